// A scene written out again, as commented TOML for people to edit.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "files/scene_file/keys.h"
#include "files/scene_file/reader.h"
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

  template <class Fields>
  void print_table(const std::string& header, const toml::node* table) {
    if (table == nullptr) return;
    text_ += "\n" + header + "\n";
    table_ = table->as_table();
    printed_.clear();
    Fields fields;
    visit_keys(fields, *this);
  }

  template <class Fields>
  void print_list(const std::string& name, const toml::node* list) {
    if (list == nullptr) return;
    for (const toml::node& table : *list->as_array()) {
      print_table<Fields>("[[" + name + "]]", &table);
    }
  }

  void print_materials(const std::string& key, const toml::node* tables) {
    if (tables == nullptr) return;
    for (auto&& [name, table] : *tables->as_table()) {
      const std::string own_key = key + "." + table_name(name);
      print_table<MaterialEntry>("[" + own_key + "]", &table);
      print_list<StageEntry>(own_key + ".stage", table.as_table()->get("stage"));
    }
  }

  // An empty list has no tables to show that it is there.
  void operator()(std::string_view name, const MaterialEntry&, AsStages) {
    const toml::array* list = table_->get_as<toml::array>(name);
    if (list != nullptr && list->empty()) print_key(name, {}, false);
  }

  void operator()(std::string_view name, const MaterialEntries&, AsMaterials) {
    print_materials(fmt::format("object.{}", name), table_->get(name));
  }

  template <class Field, class Format>
  void operator()(std::string_view name, const Field&, Format, std::string_view note = {}) {
    print_key(name, note, std::is_same_v<Format, AsPath>);
  }

  const std::string& text() const { return text_; }

 private:
  void print_key(std::string_view name, std::string_view note, bool is_path) {
    const toml::node* value = table_->get(name);
    if (value == nullptr || !printed_.insert(name).second) return;
    const std::string line =
        fmt::format("{} = {}", name, is_path ? spell_path(*value) : spell(*value));
    const bool is_noted = !note.empty() && noted_.insert(note).second;
    text_ += is_noted ? fmt::format("{:<32}  # {}\n", line, note) : line + "\n";
  }

  std::string spell_path(const toml::node& value) const {
    const std::string written = AsText::read(value).value();
    if (written.empty()) return spell(value);

    // A link to the file itself is kept: a model's other files are looked for beside the link.
    const fs::path file = fs::absolute(document_.resolve(written));
    const fs::path home = folder_.empty() ? fs::weakly_canonical(file.parent_path())
                                          : fs::relative(file.parent_path(), fs::absolute(folder_));
    const std::string path = (home / file.filename()).lexically_normal().generic_string();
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
  const toml::table* table_ = nullptr;
  std::set<std::string_view> printed_;  ///< In this table.
  std::set<std::string_view> noted_;    ///< Each note is printed once.
  std::string text_ = "# A scene for `gouraud render`. docs/scene-file.md lists every key.\n";
};

std::string print_scene(const Document& document, const fs::path& folder) {
  const toml::table& scene = document.table();
  ScenePrinter printer(document, folder);
  printer.print_table<ImageSettings>("[image]", scene.get("image"));
  printer.print_table<Camera>("[camera]", scene.get("camera"));
  printer.print_table<Lighting>("[lighting]", scene.get("lighting"));
  printer.print_table<Fog>("[fog]", scene.get("fog"));
  printer.print_list<Light>("light", scene.get("light"));
  printer.print_materials("material", scene.get("material"));
  printer.print_list<ObjectEntry>("object", scene.get("object"));
  printer.print_table<TestEntry>("[test]", scene.get("test"));
  return printer.text();
}

}  // namespace

std::string scene_text(const fs::path& path, const LoadOptions& options, const fs::path& folder) {
  const Document document(path, options);
  try {
    read_description(document);
    return print_scene(document, folder);
  } catch (const Error& error) {
    throw Error(document.locate(error.diagnostic()));
  } catch (const fs::filesystem_error& error) {
    throw Error({error.code().message(), error.path1().string()});
  }
}

}  // namespace gouraud
