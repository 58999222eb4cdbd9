// A scene written out again: as commented TOML to edit, and as JSON of every value in effect.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "gouraud/scene_file.h"
#include "scene_file/keys.h"
#include "scene_file/reader.h"
#include "scene_file/source.h"
#include "scene_file/spelling.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

bool is_file_key(std::string_view name) { return name == "mesh" || name.ends_with("_texture"); }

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
  void print_list(const std::string& name) {
    if (const toml::array* list = document_.table()[name].as_array()) {
      for (const toml::node& table : *list) print_table<Fields>("[[" + name + "]]", &table);
    }
  }

  template <class Field, class Format>
  void operator()(std::string_view name, const Field&, Format, std::string_view note = {}) {
    print_key(name, note);
  }

  const std::string& text() const { return text_; }

 private:
  void print_key(std::string_view name, std::string_view note) {
    const toml::node* value = table_->get(name);
    if (value == nullptr || !printed_.insert(name).second) return;
    const std::string line =
        fmt::format("{} = {}", name, is_file_key(name) ? spell_path(*value) : spell(*value));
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
    const std::string path = (home / file.filename()).lexically_normal().string();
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

std::string table_name(std::string_view name) {
  const auto is_bare = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  const bool needs_quotes = name.empty() || !std::all_of(name.begin(), name.end(), is_bare);
  return needs_quotes ? spell(toml::value<std::string>(name)) : std::string(name);
}

std::string print_scene(const Document& document, const fs::path& folder) {
  const toml::table& scene = document.table();
  ScenePrinter printer(document, folder);
  printer.print_table<ImageSettings>("[image]", scene.get("image"));
  printer.print_table<Camera>("[camera]", scene.get("camera"));
  printer.print_table<Lighting>("[lighting]", scene.get("lighting"));
  printer.print_table<Fog>("[fog]", scene.get("fog"));
  printer.print_list<Light>("light");
  if (const toml::table* materials = scene["material"].as_table()) {
    for (auto&& [name, table] : *materials) {
      printer.print_table<MaterialEntry>("[material." + table_name(name) + "]", &table);
    }
  }
  printer.print_list<ObjectEntry>("object");
  printer.print_table<Tolerance>("[test]", scene.get("test"));
  return printer.text();
}

// Collects the fields that have a value.
struct ValueCollector {
  toml::table table;

  template <class Field, class Format>
  void operator()(std::string_view name, const Field& field, Format format, std::string_view = {}) {
    table.insert(name, format.write(field));
  }

  template <class Field, class Format>
  void operator()(std::string_view name, const std::optional<Field>& field, Format format,
                  std::string_view = {}) {
    if (field) (*this)(name, *field, format);
  }
};

template <class Fields>
toml::table values_of(Fields fields) {
  ValueCollector collector;
  visit_keys(fields, collector);
  return std::move(collector.table);
}

toml::table lighting_values(Lighting lighting) {
  const bool is_luna = lighting.model == LightingModel::kLuna;
  lighting.local_viewer =
      is_luna || lighting.local_viewer.value_or(lighting.model != LightingModel::kOpenGl);
  lighting.highlight =
      lighting.highlight.value_or(is_luna ? Highlight::kReflection : Highlight::kHalf);
  return values_of(lighting);
}

toml::array light_values(const std::vector<Light>& lights) {
  toml::array values;
  for (Light light : lights) {
    light.specular = light.specular.value_or(light.diffuse);
    values.push_back(values_of(light));
  }
  return values;
}

toml::table material_values(const std::vector<Object>& objects) {
  toml::table values;
  for (const Object& object : objects) {
    for (const Material& material : object.materials) {
      if (values.contains(material.name)) continue;
      MaterialEntry entry{.material = material};
      entry.material.ambient = material.ambient.value_or(material.diffuse);
      values.insert(material.name, values_of(entry));
    }
  }
  return values;
}

}  // namespace

std::string spelling(LightingModel model) { return kAsLightingModel.write(model); }
std::string spelling(Shading shading) { return kAsShading.write(shading); }
std::string spelling(Highlight highlight) { return kAsHighlight.write(highlight); }
std::string spelling(LightType type) { return kAsLightType.write(type); }
std::string spelling(Show show) { return kAsShow.write(show); }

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

std::string scene_values(const LoadedScene& loaded) {
  const Scene& scene = loaded.scene;
  toml::array objects;
  if (loaded.source) {
    for (const ObjectEntry& entry : loaded.source->objects) objects.push_back(values_of(entry));
  }

  toml::table values;
  values.insert("image", values_of(scene.image));
  values.insert("camera", values_of(scene.camera));
  values.insert("lighting", lighting_values(scene.lighting));
  if (scene.fog) values.insert("fog", values_of(*scene.fog));
  values.insert("light", light_values(scene.lights));
  values.insert("material", material_values(scene.objects));
  values.insert("object", std::move(objects));
  values.insert("test", values_of(scene.test));

  std::ostringstream json;
  json << toml::json_formatter(values);
  return json.str();
}

}  // namespace gouraud
