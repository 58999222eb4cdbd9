// A scene written out again, as commented TOML for people to edit.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "files/scene_file/formats.h"
#include "files/scene_file/reader.h"
#include "files/scene_file/spelling.h"
#include "gouraud/scene_file.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

std::string table_name(std::string_view name) {
  const auto is_bare = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  const bool needs_quotes = name.empty() || !std::all_of(name.begin(), name.end(), is_bare);
  return needs_quotes ? spell(toml::value<std::string>(name)) : std::string(name);
}

// Prints the keys that a document has, in the order of keys.h and with its notes.
class ScenePrinter {
 public:
  ScenePrinter(const Document& document, fs::path folder)
      : document_(document), folder_(std::move(folder)) {}

  std::string run() && {
    print_keys(scene_keys(), document_.table(), "");
    return std::move(text_);
  }

 private:
  void print_keys(const SceneKey& known, const toml::node& table, const std::string& prefix) {
    for (const SceneKey& key : known.keys) {
      const toml::node* node = table.as_table()->get(key.name);
      if (node == nullptr) continue;
      const std::string path = prefix + std::string(key.name);
      switch (key.kind) {
        case SceneKey::kValue:
        case SceneKey::kText: print_key(key, spell(*node)); break;
        case SceneKey::kPath: print_key(key, spell_path(*node)); break;
        case SceneKey::kTable: print_table(key, *node, path); break;
        case SceneKey::kList:
          // An empty list of stages replaces a material's, and has no tables to show it.
          if (node->as_array()->empty() && !prefix.empty()) print_key(key, "[]");
          for (const toml::node& item : *node->as_array()) print_table(key, item, path);
          break;
        case SceneKey::kNamedTables:
          for (auto&& [name, item] : *node->as_table())
            print_table(key, item, path + "." + table_name(name));
          break;
      }
    }
  }

  void print_table(const SceneKey& key, const toml::node& table, const std::string& path) {
    text_ += key.kind == SceneKey::kList ? "\n[[" + path + "]]\n" : "\n[" + path + "]\n";
    print_keys(key, table, path + ".");
  }

  void print_key(const SceneKey& key, const std::string& value) {
    const std::string line = fmt::format("{} = {}", key.name, value);
    const bool is_noted = !key.note.empty() && noted_.insert(key.note).second;
    text_ += is_noted ? fmt::format("{:<32}  # {}\n", line, key.note) : line + "\n";
  }

  std::string spell_path(const toml::node& value) const {
    const std::string written = AsText::read(value).value();
    if (written.empty()) return spell(value);

    // A link to the file itself is kept: a model's other files are looked for beside the link.
    const fs::path file = fs::absolute(document_.resolve(written));
    const fs::path home = folder_.empty() ? fs::weakly_canonical(file.parent_path())
                                          : fs::relative(file.parent_path(), fs::absolute(folder_));
    // A folder may hold the scene itself, and is then "." or "..", whatever its name.
    const bool is_folder = !folder_.empty() && fs::is_directory(file);
    const std::string path =
        (is_folder ? fs::relative(file, fs::absolute(folder_)) : home / file.filename())
            .lexically_normal()
            .generic_string();
    std::string quoted = spell(toml::value<std::string>(path));
    if (!reads_back(quoted, path)) {
      throw Error({"a scene file cannot hold this path, which is not UTF-8; rename it", path});
    }
    return quoted;
  }

  static bool reads_back(const std::string& quoted, const std::string& text) {
    try {
      return toml::parse("text = " + quoted)["text"] == text;
    } catch (const toml::parse_error&) {
      return false;
    }
  }

  const Document& document_;
  fs::path folder_;
  std::set<std::string_view> noted_;  ///< Each note is printed once.
  std::string text_ = "# A scene for `gouraud render`. docs/scene-file.md lists every key.\n";
};

}  // namespace

std::string scene_text(const fs::path& path, const LoadOptions& options, const fs::path& folder) {
  const Document document(path, options);
  try {
    read_description(document);
    return ScenePrinter(document, folder).run();
  } catch (const Error& error) {
    throw Error(document.locate(error.diagnostic()));
  } catch (const fs::filesystem_error& error) {
    throw Error({error.code().message(), error.path1().string()});
  }
}

}  // namespace gouraud
