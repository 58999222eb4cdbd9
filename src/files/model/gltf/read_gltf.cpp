// A glTF 2.0 or GLB model: the parts of its default scene, with their meshes, skins and clips.
#include <fmt/core.h>

#include <atomic>
#include <map>
#include <memory>

#include "files/model/gltf/compression.h"
#include "files/model/gltf/readers.h"
#include "files/model/model_readers.h"

namespace gouraud {
namespace {

class SceneReader {
 public:
  SceneReader(Gltf& gltf, GltfNodes& nodes, ModelContents& contents, bool with_materials)
      : gltf_(gltf), nodes_(nodes), rig_(contents.rig), with_materials_(with_materials) {
    std::vector<std::optional<std::size_t>> part_of(gltf["nodes"].size());
    std::vector<bool> is_hidden(part_of.size());
    std::vector<Shown> shown;
    for (const int index : nodes.in_scene()) {
      const GltfValue node = gltf["nodes"].item(index);
      std::string name(node.label("name"));
      if (name.empty()) name = node["mesh"].item_of("meshes").label("name");
      if (name.empty()) name = fmt::format("node_{}", index);
      const int parent = nodes.parent(index);
      const std::size_t part = contents.parts.size();
      contents.parts.push_back({name, parent == -1 ? std::nullopt : part_of[parent]});
      part_of[index] = part;
      is_hidden[index] = (parent != -1 && is_hidden[parent]) ||
                         !node.extension("KHR_node_visibility")["visible"].flag(true);
      if (node["mesh"] && !is_hidden[index])
        shown.push_back({index, part, mesh_of(node["mesh"].item_of("meshes"))});
    }
    read_primitives();
    for (const Shown& one : shown) add_drawn(one);
    if (rig_.drawn.empty())
      throw Error({"the model's scene has no mesh to draw; export it with one"});
    rig_.has_one_material = materials.size() == 1;
  }

  std::vector<int> materials;            ///< The file's index for each of the model's.
  std::optional<Diagnostic> skin_fault;  ///< A broken skin leaves its mesh as it is stored.

 private:
  /// A node of the file that has a mesh, and its places in the model.
  struct Shown {
    int node;
    std::size_t part, mesh;
  };

  /// A primitive that is still to be read.
  struct Pending {
    GltfValue source;
    std::size_t mesh;
    int material;
  };

  void add_drawn(const Shown& shown) {
    const GltfValue node = gltf_["nodes"].item(shown.node);
    DrawnPart drawn{.part = shown.part, .mesh = shown.mesh};
    if (rig_.meshes[drawn.mesh].primitives.empty()) return;
    drawn.node = nodes_.add(shown.node, rig_.nodes);
    try {
      if (const GltfValue skin = node["skin"].item_of("skins")) drawn.skin = skin_of(skin);
    } catch (const Error& error) {
      if (!skin_fault) skin_fault = error.diagnostic();
    }
    rig_.nodes[drawn.node].weights = read_weights(node);
    read_instances(gltf_, node, drawn);
    rig_.drawn.push_back(std::move(drawn));
  }

  std::size_t mesh_of(const GltfValue& mesh) {
    const auto [place, is_new] = places_.try_emplace(mesh.place(), rig_.meshes.size());
    if (!is_new) return place->second;
    rig_.meshes.emplace_back();
    const GltfValue sources = mesh["primitives"].required();
    for (const GltfValue& source : sources.items()) {
      const int material =
          with_materials_ && source["material"] ? source["material"].index_into("materials") : -1;
      pending_.push_back({source, place->second, material});
      check_limit(claimed_ += draco_triangle_count(gltf_, source), kMaxTriangles, "triangles");
    }
    return place->second;
  }

  void read_primitives() {
    std::vector<Primitive> primitives(pending_.size());
    std::atomic<std::uint64_t> elements = 0;
    // Draco can take seconds to find a stream damaged, so none is begun after one that failed.
    std::atomic<std::size_t> failed = SIZE_MAX;
    for_each_index(pending_.size(), [&](std::size_t i) {
      if (i > failed) return;
      try {
        check_limit(elements, kMaxTriangles, "triangles");
        primitives[i] =
            read_primitive(gltf_, pending_[i].source, vertex_needs(gltf_, pending_[i].material));
      } catch (...) {
        failed = i;
        throw;
      }
      elements += primitives[i].element_count();
    });
    check_limit(elements, kMaxTriangles, "triangles");

    for (std::size_t i = 0; i < primitives.size(); ++i) {
      if (primitives[i].element_count() == 0) continue;
      const int material = pending_[i].material;
      const auto [number, is_first_use] = material_places_.try_emplace(material, materials.size());
      if (is_first_use) materials.push_back(material);
      primitives[i].material = number->second;
      rig_.meshes[pending_[i].mesh].primitives.push_back(std::move(primitives[i]));
    }
  }

  std::optional<std::size_t> skin_of(const GltfValue& source) {
    const auto [place, is_new] = skin_places_.try_emplace(source.place());
    if (!is_new) return place->second;
    rig_.skins.push_back(read_skin(gltf_, source, nodes_, rig_.nodes));
    return place->second = rig_.skins.size() - 1;
  }

  Gltf& gltf_;
  GltfNodes& nodes_;
  Rig& rig_;
  const bool with_materials_;
  std::vector<Pending> pending_;
  std::uint64_t claimed_ = 0;  ///< The triangles that their Draco streams claim.
  // Where in the model each mesh, skin and material of the file has gone.
  std::map<std::string, std::size_t> places_;
  std::map<std::string, std::optional<std::size_t>> skin_places_;
  std::map<int, std::uint32_t> material_places_;
};

}  // namespace

ModelContents read_gltf(ModelAssets& assets) {
  const auto gltf = std::make_shared<Gltf>(assets);
  const auto nodes = std::make_shared<GltfNodes>(*gltf);
  ModelContents contents;
  const SceneReader scene(*gltf, *nodes, contents, assets.options.read_materials);
  contents.rig.storage = gltf;
  contents.rig.storage_bytes = gltf->bytes_held();
  contents.clips = read_clips(gltf, nodes, scene.skin_fault);
  if (std::optional<Diagnostic> fault = scene.skin_fault) {
    if (contents.clips.empty()) throw Error(*fault);
    fault->message = "a mesh is drawn without its skin, since " + fault->message;
    fault->file = assets.model.string();
    assets.warnings.add(*fault);
  }
  for (std::size_t i = 0; i < scene.materials.size(); ++i) {
    if (asks_for_linear_filter(*gltf, scene.materials[i])) contents.smooth_materials.insert(i);
  }
  contents.load_materials = [gltf, used = scene.materials, &assets] {
    return load_gltf_materials(*gltf, used, assets);
  };
  assets.source.describe = [gltf, path = assets.model](const ModelSource& source) {
    return describe_gltf(gltf, path, source);
  };
  return contents;
}

}  // namespace gouraud
