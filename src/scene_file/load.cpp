// load_scene: parse and apply the settings, read and check the values, load the meshes and
// textures in parallel, and give each object its materials.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gouraud/scene_file.h"
#include "scene/validate.h"
#include "scene_file/asset_requests.h"
#include "scene_file/nearest.h"
#include "scene_file/reader.h"
#include "scene_file/source.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

// Joins a description with the assets that it names.
class Assembler {
 public:
  Assembler(const Document& document, const SceneDescription& description, AssetRequests& requests)
      : document_(document), description_(description), requests_(requests) {}

  std::vector<Object> make_objects() {
    // The meshes load together with the textures that objects are known to use.
    for (std::size_t i = 0; i < description_.objects.size(); ++i) {
      const ObjectEntry& entry = description_.objects[i];
      meshes_.push_back(requests_.ask_for_mesh(entry, i));
      use_material(kEveryMaterial);
      if (entry.material) use_material(*entry.material);
      if (entry.default_material) use_material(*entry.default_material);
    }
    requests_.load();
    check_triangle_count();

    // Only now is it known which other tables change a material of an MTL file.
    for (const AssetHandle& asset : requests_.assets()) {
      for (const Material& material : asset->model.materials) use_material(material.name);
    }
    requests_.load();

    std::vector<Object> objects;
    objects.reserve(meshes_.size());
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      Object& object = objects.emplace_back(description_.objects[i].object);
      object.mesh = requests_[meshes_[i]].model.mesh;
      object.materials = materials_of(description_.objects[i], meshes_[i]);
    }
    return objects;
  }

  // A scene may keep spare materials, so one that nothing uses is worth a warning only if a
  // setting made it or if it looks like a slip for a name in an MTL file.
  void check_unused_materials(Warnings& warnings) {
    std::vector<std::string> unchanged;
    for (const std::string& name : used_) {
      if (name != kEveryMaterial && !name.empty() && !description_.materials.contains(name)) {
        unchanged.push_back(name);
      }
    }
    for (const auto& [name, entry] : description_.materials) {
      if (used_.contains(name) || name == kEveryMaterial || name.empty()) continue;
      for_each_texture(name, entry, [&](const std::string& written, const std::string& key) {
        requests_.existing_file(written, key);
      });
      const bool from_setting = is_from_setting(*document_.table()["material"][name].node());
      if (!from_setting && !nearest_name(name, unchanged)) continue;
      const std::string key = "material." + key_part(name);
      const std::string advice =
          unchanged.empty() ? "name it in an object's `material`" : suggest(name, unchanged);
      warnings.push_back({.message = fmt::format("nothing uses {}; {}", key, advice), .key = key});
    }
  }

 private:
  template <class Function>
  static void for_each_texture(const std::string& name, const MaterialEntry& entry, Function use) {
    for (std::size_t i = 0; i < kTextureKeys.size(); ++i) {
      if (entry.textures[i].value_or("").empty()) continue;
      use(*entry.textures[i], fmt::format("material.{}.{}", key_part(name), kTextureKeys[i].name));
    }
  }

  void use_material(const std::string& name) {
    const auto table = description_.materials.find(name);
    if (!used_.insert(name).second || table == description_.materials.end()) return;
    for_each_texture(name, table->second, [&](const std::string& written, const std::string& key) {
      textures_[written] = requests_.ask_for_texture(written, key);
    });
  }

  // Before the objects are made, each of which has a copy of its materials.
  void check_triangle_count() const {
    std::size_t triangles = 0;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      triangles += requests_[meshes_[i]].model.mesh.triangle_count();
      validate_triangle_count(triangles, fmt::format("object.{}", i));
    }
  }

  Material edited(const Material& original) const {
    MaterialEntry entry = edit_material(document_, original);
    for (std::size_t i = 0; i < kTextureKeys.size(); ++i) {
      if (const std::optional<std::string>& written = entry.textures[i]) {
        (entry.material.*kTextureKeys[i].map).texture =
            written->empty() ? Texture() : requests_[textures_.at(*written)].texture;
      }
    }
    return entry.material;
  }

  const std::vector<Material>& materials_of(const ObjectEntry& entry, std::size_t mesh) {
    const std::string fallback = entry.material.value_or(entry.default_material.value_or(""));
    std::vector<Material>& materials = materials_[{mesh, fallback}];
    if (!materials.empty()) return materials;

    for (const Material& material : requests_[mesh].model.materials) {
      const bool is_replaced = material.name.empty() && !fallback.empty();
      materials.push_back(edited(is_replaced ? Material{.name = fallback} : material));
    }
    if (materials.empty()) materials.push_back(edited({.name = fallback}));
    return materials;
  }

  const Document& document_;
  const SceneDescription& description_;
  AssetRequests& requests_;
  std::vector<std::size_t> meshes_;              ///< Each object's ticket.
  std::map<std::string, std::size_t> textures_;  ///< Tickets, by the path as written.
  std::set<std::string> used_;                   ///< Names of materials.
  std::map<std::pair<std::size_t, std::string>, std::vector<Material>> materials_;
};

template <class T, class Identify>
void remove_repeats(std::vector<T>& items, Identify identify) {
  std::set<std::string> seen;
  std::vector<T> distinct;
  for (T& item : items) {
    if (seen.insert(identify(item)).second) distinct.push_back(std::move(item));
  }
  items = std::move(distinct);
}

void load_into(LoadedScene& loaded, SceneSource& source, AssetCache& cache) {
  SceneDescription description = read_description(source.document);
  AssetRequests requests(source.document, cache, loaded.files);
  Assembler assembler(source.document, description, requests);
  loaded.scene = description.scene;
  loaded.scene.objects = assembler.make_objects();
  validate(loaded.scene);

  loaded.warnings = description.warnings;
  assembler.check_unused_materials(loaded.warnings);
  for (const AssetHandle& asset : requests.assets()) {
    const Warnings& warnings = asset->model.warnings;
    loaded.warnings.insert(loaded.warnings.end(), warnings.begin(), warnings.end());
  }
  for (Diagnostic& warning : loaded.warnings) warning = source.document.locate(warning);
  remove_repeats(loaded.warnings, [](const Diagnostic& warning) { return warning.text(""); });

  source.objects = std::move(description.objects);
  source.assets = requests.assets();
}

}  // namespace

LoadedScene load_scene(const fs::path& path, const LoadOptions& options) {
  const std::shared_ptr<AssetCache> cache = options.assets ? options.assets : make_asset_cache();
  LoadedScene loaded;
  if (!options.text) loaded.files.push_back(path);

  std::optional<Diagnostic> fault;
  try {
    const auto source = std::make_shared<SceneSource>(SceneSource{Document(path, options)});
    loaded.source = source;
    load_into(loaded, *source, *cache);
  } catch (const Error& error) {
    fault = locate(loaded, error.diagnostic());
  }
  cache->trim();

  remove_repeats(loaded.files, [](const fs::path& file) { return file.string(); });
  if (options.on_file) std::for_each(loaded.files.begin(), loaded.files.end(), options.on_file);
  if (fault) throw Error(*fault);
  if (options.strict && !loaded.warnings.empty()) throw Error(loaded.warnings.front());
  return loaded;
}

Diagnostic locate(const LoadedScene& loaded, Diagnostic diagnostic) {
  return loaded.source ? loaded.source->document.locate(std::move(diagnostic)) : diagnostic;
}

}  // namespace gouraud
