// Every value that is in effect in a loaded scene, as JSON with the scene file's keys.
#include <map>
#include <sstream>
#include <utility>

#include "files/scene_file/keys.h"
#include "files/scene_file/reader.h"
#include "files/scene_file/spelling.h"
#include "gouraud/scene_file.h"

namespace gouraud {
namespace {

template <class Fields>
toml::table values_of(Fields fields);

// Collects the fields that have a value.
struct ValueCollector {
  toml::table table;

  template <class Value>
  void insert(std::string_view name, Value value) {
    table.insert(name, std::move(value));
  }

  template <class... Kinds>
  void insert(std::string_view name, std::variant<Kinds...> either) {
    std::visit([&](auto& value) { table.insert(name, std::move(value)); }, either);
  }

  template <class Field, class Format>
  void operator()(std::string_view name, const Field& field, Format format, std::string_view = {}) {
    insert(name, format.write(field));
  }

  template <class Field, class Format>
  void operator()(std::string_view name, const std::optional<Field>& field, Format format,
                  std::string_view = {}) {
    if (field) (*this)(name, *field, format);
  }

  void operator()(std::string_view name, const MaterialEntry& entry, AsStages) {
    toml::array stages;
    for (const TextureStage& stage : entry.material.stages) {
      stages.push_back(values_of(StageEntry{stage}));
    }
    table.insert(name, std::move(stages));
  }

  void operator()(std::string_view, const MaterialEntries&, AsMaterials) {}  // Added later.
};

template <class Fields>
toml::table values_of(Fields fields) {
  ValueCollector collector;
  visit_keys(fields, collector);
  return std::move(collector.table);
}

toml::array light_values(const std::vector<Light>& lights) {
  toml::array values;
  for (const Light& light : lights) values.push_back(values_of(resolve(light)));
  return values;
}

// Adds to `first` the object's materials whose names are new, and returns those that differ from
// the one of their name there.
toml::table material_values(const Object& object, toml::table& first) {
  toml::table different;
  const std::vector<std::string> names = numbered_names(object.materials);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Material& material = object.materials[i];
    const toml::table values = key_values(material, object.mesh);
    if (*first.insert(material.name, values).first->second.as_table() != values) {
      different.insert(names[i], values);
    }
  }
  return different;
}

void add_objects_and_materials(const LoadedScene& loaded, toml::table& values) {
  const Scene& scene = loaded.scene;
  toml::array objects;
  toml::table materials;
  std::map<const std::vector<Material>*, toml::table> different;  // Once for each shared list.
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const auto [own, is_new] = different.try_emplace(&object.materials.read());
    if (is_new) own->second = material_values(object, materials);
    if (!loaded.source || i >= loaded.source->objects.size()) continue;

    ObjectEntry entry = loaded.source->objects[i];
    entry.object = resolve(object, scene.lighting);
    const auto take_if_shared = [&](auto& own_value, auto member) {
      const std::vector<Material>& list = object.materials;
      const auto first = list.empty() ? Material().*member : list[0].*member;
      const auto is_alike = [&](const Material& material) { return material.*member == first; };
      if (!own_value && std::ranges::all_of(list, is_alike)) own_value = first;
    };
    take_if_shared(entry.object.cull, &Material::cull);
    take_if_shared(entry.object.two_sided, &Material::two_sided);
    toml::table table = values_of(std::move(entry));
    table.insert("materials", own->second);
    objects.push_back(std::move(table));
  }
  values.insert("material", std::move(materials));
  values.insert("object", std::move(objects));
}

}  // namespace

toml::table key_values(const Camera& camera) { return values_of(camera); }
toml::table key_values(const ObjectEntry& object) { return values_of(object); }

toml::table key_values(const Material& material, const Mesh& mesh) {
  MaterialEntry entry{.material = resolve(material, mesh)};
  entry.material.alpha = material.alpha;  // What this comes to may differ from mesh to mesh.
  return values_of(std::move(entry));
}

std::vector<MaterialKey> material_keys(const LoadedScene& loaded, std::size_t object) {
  const std::vector<Material>& materials = loaded.scene.objects[object].materials;
  const toml::table& file = loaded.source->document.table();
  const auto own = file["object"][object]["materials"];
  std::vector<MaterialKey> keys;
  for (const std::string& numbered : numbered_names(materials)) {
    const std::string& name = materials[keys.size()].name;
    keys.push_back({name, numbered, own[kEveryMaterial] || own[name] || own[numbered],
                    file["material"][name]["stage"].is_array()});
  }
  return keys;
}

std::string scene_values(const LoadedScene& loaded) {
  const Scene& scene = loaded.scene;
  toml::table values;
  values.insert("image", values_of(scene.image));
  values.insert("camera", values_of(scene.camera));
  values.insert("lighting", values_of(resolve(scene.lighting)));
  if (scene.fog) values.insert("fog", values_of(*scene.fog));
  values.insert("light", light_values(scene.lights));
  add_objects_and_materials(loaded, values);
  values.insert("test", values_of(TestEntry{scene.test, scene.test_turntable}));

  std::ostringstream json;
  json << toml::json_formatter(values);
  return json.str();
}

}  // namespace gouraud
