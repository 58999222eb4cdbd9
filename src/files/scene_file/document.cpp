#include "files/scene_file/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "files/model/model_format.h"
#include "files/model/text_file.h"
#include "files/platform/folder.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1 && !text.empty(); --number) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string_view advice_for_syntax(std::string_view fault, std::string_view line) {
  if (fault.find("utf-8") != std::string_view::npos) return "save the file as UTF-8";
  if (fault.find("after '\\r'") != std::string_view::npos) return "end lines with LF or CR LF";
  if (line.find("\u00A0") != std::string_view::npos) return "type a space for each no-break space";
  if (line.find("\u201C") != std::string_view::npos) return "type straight quotes for curly ones";
  if (line.find('\\') != std::string_view::npos) return "write paths with / in place of \\";
  if (fault.find("redefine") != std::string_view::npos) {
    return "give each key once, and start each light with [[light]] and object with [[object]]";
  }
  return "TOML reads like: key = \"word\", key = 0.5, key = [1, 0.5, 0]";
}

toml::table parse_scene(std::string_view text, const fs::path& path) {
  try {
    return parse_toml(text);
  } catch (const toml::parse_error& error) {
    const bool is_binary = text.find('\0') != std::string_view::npos;
    if ((path.has_extension() || is_binary) && extension_of(path) != ".toml") {
      throw Error(
          {fmt::format(
               "this is neither a scene file (.toml) nor a model ({}); export models as GLB",
               kModelExtensions),
           path.string()});
    }
    const std::size_t number = error.source().begin.line;
    const std::string_view line = line_of(text, number);
    throw Error({fmt::format("cannot read {}: {}; {}", quote(line), error.description(),
                             advice_for_syntax(error.description(), line)),
                 path.string(), static_cast<int>(number)});
  }
}

std::string read_text(const fs::path& path) {
  TextFile file(path, "");
  std::string text;
  for (std::string piece; !(piece = file.next_piece()).empty();) text += piece;
  return text;
}

// The line of the key or, if it was left out, of the nearest table around it. 0 if there is none.
int line_of_key(const toml::table& scene, const KeyPath& key) {
  int line = 0;
  const toml::node* node = &scene;
  for (const std::string& part : key) {
    node = child_of(*node, part);
    if (node == nullptr) break;
    line = static_cast<int>(node->source().begin.line);
  }
  return line;
}

// Settings that give both a position and a target mean to move the camera, however the file
// places it.
void drop_replaced_pose(toml::table& scene) {
  toml::table* camera = scene["camera"].as_table();
  const auto is_set = [&](const char* name) {
    return camera != nullptr && camera->contains(name) && is_from_setting(*camera->get(name));
  };
  if (is_set("position") && is_set("target") && !is_set("world_to_camera")) {
    camera->erase("world_to_camera");
  }
}

}  // namespace

Document::Document(fs::path path, const LoadOptions& options)
    : path_(std::move(path)), asset_root_(options.asset_root) {
  if (!options.text) refuse_unread_model_format(path_);
  const std::optional<ModelFormat> format = options.text ? std::nullopt : model_format(path_);
  if (format && !options.scene.empty()) {
    use_studio(options, *format);
  } else if (format) {
    is_bare_mesh_ = true;
    table_ = bare_mesh_scene(path_.filename().string(), *format);
  } else {
    table_ = parse_scene(options.text ? *options.text : read_text(path_), path_);
  }
  const bool was_empty = table_.empty();
  for (const std::string& setting : options.settings) apply(setting);
  drop_replaced_pose(table_);

  if (format) light_seen_side(table_, *format);
  if (was_empty && !table_["object"][0]) {
    throw Error(
        {"the scene is empty; `gouraud init model.obj` prints one to start from", path_.string()});
  }
}

void Document::use_studio(const LoadOptions& options, ModelFormat format) {
  model_ = std::exchange(path_, options.scene);
  table_ = parse_scene(read_text(path_), path_);
  put_in_studio(bare_mesh_scene(fs::absolute(model_).string(), format), table_, options.settings);
}

void Document::apply(const std::string& setting) {
  try {
    for (KeyPath& key : apply_setting(setting, table_)) {
      last_setting_of_[std::move(key)] = settings_.size();
    }
    settings_.push_back(setting);
  } catch (const Error& error) {
    throw Error({fmt::format("-D {}: {}", setting, error.diagnostic().message), path_.string()});
  }
}

fs::path Document::resolve(const std::string& written) const {
  if (!model_.empty() && written == fs::absolute(model_).string()) return model_;
  // A scene from Windows separates folders with backslashes.
  std::string portable = written;
  std::replace(portable.begin(), portable.end(), '\\', '/');
  std::error_code ignored;
  const bool as_written = portable == written || fs::exists(path_.parent_path() / written, ignored);
  return path_.parent_path() / (as_written ? written : portable);
}

std::vector<fs::path> Document::model_roots() const {
  std::vector<fs::path> roots = {(model_.empty() ? path_ : model_).parent_path() / "."};
  if (!asset_root_.empty()) roots.push_back(asset_root_);
  return roots;
}

// The last setting that set this key or a table around it.
const std::string* Document::setting_behind(const KeyPath& key) const {
  std::optional<std::size_t> last;
  for (KeyPath around = key; !around.empty(); around.pop_back()) {
    const auto found = last_setting_of_.find(around);
    if (found != last_setting_of_.end()) last = std::max(last.value_or(0), found->second);
  }
  if (last) return &settings_[*last];

  // Or one that made it, on the way to a key inside it.
  const auto inside = last_setting_of_.lower_bound(key);
  const bool made_it = inside != last_setting_of_.end() && inside->first.size() > key.size() &&
                       std::equal(key.begin(), key.end(), inside->first.begin()) &&
                       line_of_key(table_, key) == 0;
  return made_it ? &settings_[inside->second] : nullptr;
}

Diagnostic Document::locate(Diagnostic diagnostic) const {
  if (!diagnostic.file.empty()) return diagnostic;
  diagnostic.file = path_.string();
  if (diagnostic.key.empty()) return diagnostic;

  KeyPath key;
  try {
    key = split_key(diagnostic.key);
  } catch (const Error&) {
    return diagnostic;  // A name that no key can spell, such as one with a line break in it.
  }
  if (const std::string* setting = setting_behind(key)) {
    diagnostic.message = fmt::format("-D {}: {}", *setting, diagnostic.message);
  } else if (!is_bare_mesh_) {
    diagnostic.line = line_of_key(table_, key);
  }
  return diagnostic;
}

}  // namespace gouraud
