// load_scene: parse and apply the settings, read and check the values, load the meshes and
// textures in parallel, and give each object its materials.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "files/model/model_format.h"
#include "files/model/nearest.h"
#include "files/scene_file/asset_requests.h"
#include "files/scene_file/reader.h"
#include "gouraud/scene_file.h"
#include "renderer/mesh/positions.h"
#include "renderer/scene/textures.h"
#include "renderer/scene/validate.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

void drop_far_points(Object& object) {
  if (object.mesh.triangle_count() > 0) return;
  MeshData cloud = object.mesh.data();
  const std::vector<std::uint32_t> core = find_cloud_core(cloud);
  if (core.empty()) return;

  // What is left is in the same order.
  std::vector<std::uint32_t> materials;
  for (std::size_t i = 0; i < cloud.point_materials.size() && materials.size() < core.size(); ++i) {
    if (cloud.points[i] == core[materials.size()]) materials.push_back(cloud.point_materials[i]);
  }
  cloud.points = core;
  cloud.point_materials = materials;
  object.mesh = Mesh(std::move(cloud));
}

/// A glTF's lines and points are meant to be seen. In other formats they are mostly left over.
void draw_every_primitive(Object& object) {
  const Primitives all = {object.mesh.triangle_count() > 0, object.mesh.line_count() > 0,
                          object.mesh.point_count() > 0};
  if (all.faces && (all.lines || all.points)) object.draw = all;
}

bool is_gltf(const Model& model) {
  return !model.files.empty() && model_format(model.files.front()) == ModelFormat::kGltf;
}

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
      use_material(fallback_of(entry));
      if (entry.default_material) use_material(*entry.default_material);
      for (const auto& [name, table] : entry.materials) ask_for_textures(own_key(i, name), table);
    }
    requests_.load();

    // Only now is it known which other tables change a material of an MTL file.
    for (const AssetHandle& asset : requests_.assets()) {
      for (const Material& material : asset->model.materials) use_material(material.name);
    }
    for (std::size_t i = 0; i < meshes_.size(); ++i)
      poses_.push_back(requests_.ask_for_pose(meshes_[i], description_.objects[i].pose, i));
    requests_.load();

    std::vector<Object> objects;
    objects.reserve(meshes_.size());
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      Object& object = objects.emplace_back(description_.objects[i].object);
      object.mesh = requests_[poses_[i]].model.mesh;
      object.materials = materials_of(i);
      if (is_fitted() && !requests_[poses_[i]].model.framing_warnings.empty())
        drop_far_points(object);
      if (!object.draw && is_gltf(requests_[meshes_[i]].model)) draw_every_primitive(object);
    }
    return objects;
  }

  const std::vector<std::size_t>& mesh_tickets() const { return meshes_; }

  void check_poses(Warnings& warnings) const {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      const Model& posed = requests_[poses_[i]].model;
      if (is_fitted()) std::ranges::copy(posed.framing_warnings, std::back_inserter(warnings));
      if (posed.mesh.vertex_count() > 0 || description_.objects[i].pose.hide.empty()) continue;
      warnings.push_back({.message = "this hides the whole model; name fewer parts",
                          .key = fmt::format("object.{}.hide", i)});
    }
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
      const std::string key = "material." + key_part(name);
      for_each_path(key, entry, [&](const std::string& written, const std::string& path_key) {
        requests_.existing_file(written, path_key);
      });
      const bool from_setting = is_from_setting(*document_.table()["material"][name].node());
      if (!from_setting && !nearest_name(name, unchanged)) continue;
      const std::string advice =
          unchanged.empty() ? "name it in an object's `material`" : suggest(name, unchanged);
      warnings.push_back({.message = fmt::format("nothing uses {}; {}", key, advice), .key = key});
    }
  }

  void check_own_materials(const std::vector<Object>& objects, Warnings& warnings) const {
    for (std::size_t i = 0; i < objects.size(); ++i) {
      if (description_.objects[i].materials.empty()) continue;
      std::set<std::string> names;
      for (const Material& material : objects[i].materials) names.insert(material.name);
      for (const std::string& name : numbered_names(objects[i].materials)) names.insert(name);
      const std::vector<std::string> named(names.upper_bound(""), names.end());
      for (const auto& [name, entry] : description_.objects[i].materials) {
        if (name == kEveryMaterial || names.contains(name)) continue;
        const std::string advice =
            named.empty() ? R"(its material has no name, so use "*")" : suggest(name, named);
        warnings.push_back(
            {.message = fmt::format("object.{} has no material '{}'; {}", i, name, advice),
             .key = own_key(i, name)});
      }
    }
  }

 private:
  bool is_fitted() const {
    const Camera& camera = description_.scene.camera;
    return !camera.position && !camera.world_to_camera;
  }

  /// The name of the material for faces that have none of their own. It may be "".
  static std::string fallback_of(const ObjectEntry& entry) {
    return entry.material.value_or(entry.default_material.value_or(""));
  }

  static std::string own_key(std::size_t object, const std::string& name) {
    return fmt::format("object.{}.materials.{}", object, key_part(name));
  }

  template <class Function>
  static void for_each_path(const std::string& table, const MaterialEntry& entry, Function use) {
    for (const auto& [key, written] : entry.textures) {
      if (!written.empty()) use(written, fmt::format("{}.{}", table, key));
    }
  }

  void ask_for_textures(const std::string& table, const MaterialEntry& entry) {
    for_each_path(table, entry, [&](const std::string& written, const std::string& key) {
      textures_[written] = requests_.ask_for_texture(written, key);
    });
  }

  void use_material(const std::string& name) {
    const auto table = description_.materials.find(name);
    if (!used_.insert(name).second || table == description_.materials.end()) return;
    ask_for_textures("material." + key_part(name), table->second);
  }

  Material edited(std::size_t object, const Material& original, const std::string& name) const {
    MaterialEntry entry = edit_material(document_, object, original, name);
    for_each_texture(entry.material, [&](const std::string& key, TextureMap& map) {
      const auto path = entry.textures.find(key);
      if (path == entry.textures.end()) return;
      const std::string& written = path->second;
      map.texture = written.empty() ? Texture() : requests_[textures_.at(written)].texture;
    });
    return entry.material;
  }

  // Objects of one mesh share one list, unless they have tables of their own.
  SharedList<Material> materials_of(std::size_t object) {
    const ObjectEntry& entry = description_.objects[object];
    const std::size_t mesh = meshes_[object];
    const std::string fallback = fallback_of(entry);
    const auto make = [&] {
      Material plain = {.name = fallback,
                        .filter = entry.rules.default_filter.value_or(Material().filter)};
      std::vector<Material> list;
      for (const Material& material : requests_[mesh].model.materials) {
        const bool is_replaced = material.name.empty() && !fallback.empty();
        plain.cull = material.cull;  // glTF's default material has one side.
        list.push_back(is_replaced ? plain : material);
      }
      if (list.empty()) list.push_back(plain);
      const std::vector<std::string> names = numbered_names(list);
      for (std::size_t i = 0; i < list.size(); ++i) list[i] = edited(object, list[i], names[i]);
      return SharedList<Material>::share(std::move(list));
    };
    if (!entry.materials.empty()) return make();
    SharedList<Material>& shared = materials_[{mesh, fallback, entry.rules.default_filter}];
    if (shared.empty()) shared = make();
    return shared;
  }

  const Document& document_;
  const SceneDescription& description_;
  AssetRequests& requests_;
  std::vector<std::size_t> meshes_;              ///< Each object's ticket.
  std::vector<std::size_t> poses_;               ///< The same, for its mesh as it is drawn.
  std::map<std::string, std::size_t> textures_;  ///< Tickets, by the path as written.
  std::set<std::string> used_;                   ///< Names of materials.
  std::map<std::tuple<std::size_t, std::string, std::optional<Filter>>, SharedList<Material>>
      materials_;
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
  AssetRequests requests(source.document, description.scene, cache, loaded.files);
  Assembler assembler(source.document, description, requests);
  loaded.scene = description.scene;
  loaded.scene.objects = assembler.make_objects();
  validate(loaded.scene);

  loaded.warnings = description.warnings;
  assembler.check_unused_materials(loaded.warnings);
  assembler.check_own_materials(loaded.scene.objects, loaded.warnings);
  for (const AssetHandle& asset : requests.assets()) {
    std::ranges::copy(asset->model.warnings, std::back_inserter(loaded.warnings));
  }
  assembler.check_poses(loaded.warnings);
  for (Diagnostic& warning : loaded.warnings) warning = source.document.locate(warning);
  remove_repeats(loaded.warnings, [](const Diagnostic& warning) { return warning.text(""); });

  for (const ObjectEntry& entry : description.objects) {
    loaded.models.push_back(entry.mesh ? source.document.resolve(*entry.mesh) : fs::path());
  }
  source.objects = std::move(description.objects);
  source.assets = requests.assets();
  source.asset_of_object = assembler.mesh_tickets();
}

}  // namespace

LoadedScene load_scene(const fs::path& path, const LoadOptions& options) {
  const std::shared_ptr<AssetCache> cache = options.assets ? options.assets : make_asset_cache();
  LoadedScene loaded;
  if (!options.text) loaded.files.push_back(path);
  if (!options.scene.empty()) loaded.files.push_back(options.scene);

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

std::shared_ptr<const Model> model_of(const LoadedScene& loaded, std::size_t object) {
  const SceneSource* const source = loaded.source.get();
  if (source == nullptr || object >= source->objects.size() || source->objects[object].shape)
    return nullptr;
  const AssetHandle& asset = source->assets[source->asset_of_object[object]];
  return {asset, &asset->model};
}

Pose pose_of(const LoadedScene& loaded, std::size_t object) {
  return model_of(loaded, object) ? loaded.source->objects[object].pose : Pose();
}

Diagnostic locate(const LoadedScene& loaded, Diagnostic diagnostic) {
  return loaded.source ? loaded.source->document.locate(std::move(diagnostic)) : diagnostic;
}

}  // namespace gouraud
