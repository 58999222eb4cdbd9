// A glTF 2.0 or GLB model: its default scene at rest, as one mesh.
#include <algorithm>
#include <map>
#include <memory>

#include "base/algebra.h"
#include "files/model/gltf/nodes.h"
#include "files/model/gltf/primitive.h"
#include "files/model/model_readers.h"
#include "gouraud/limits.h"
#include "renderer/mesh/normals.h"

namespace gouraud {
namespace {

class SceneFlattener {
 public:
  SceneFlattener(const Gltf& gltf, bool with_materials)
      : gltf_(gltf), nodes_(gltf), with_materials_(with_materials) {
    for (const int index : nodes_.in_scene()) {
      const GltfValue node = gltf["nodes"].item(index);
      if (node["mesh"]) drawn_.push_back(read_node(index, node));
    }
  }

  MeshData flatten() {
    // Nodes multiply meshes, so they are counted before any is copied.
    std::uint64_t vertices = 0;
    std::uint64_t elements = 0;
    for (const DrawnNode& node : drawn_) {
      const std::uint64_t copies = nodes_.placements(node.index).size();
      for (const Piece& piece : node.pieces) {
        check_limit(vertices += copies * piece.primitive.vertex_count(), kMaxVertices, "vertices");
        check_limit(elements += copies * piece.primitive.element_count(), kMaxTriangles,
                    "triangles");
      }
    }
    if (elements == 0) throw Error({"the model's scene has no mesh to draw; export it with one"});

    std::vector<Vec3> samples;
    for_each_copy([&](const DrawnNode& /*node*/, const Piece& piece, const Pose& pose) {
      for (std::size_t i = 0; i < piece.primitive.vertex_count();
           i += vertices / kOriginSamples + 1) {
        samples.push_back(to_array(piece.primitive.position(i, pose)));
      }
    });
    MeshData mesh{.origin = choose_origin(samples)};
    mesh.positions.reserve(vertices);
    mesh.triangles.reserve(elements);
    for_each_copy([&](const DrawnNode& node, const Piece& piece, const Pose& pose) {
      const std::size_t first = mesh.triangles.size();
      piece.primitive.append_to(mesh, pose, piece.material);
      if (mesh.triangles.size() > first &&
          node.name != (mesh.parts.empty() ? "" : mesh.parts.back().name))
        mesh.parts.push_back({std::string(node.name), first});
    });

    const auto pad = [&](auto& values, auto absent) {
      if (!values.empty()) values.resize(vertices, absent);
    };
    pad(mesh.normals, Float3{});
    pad(mesh.uvs, Float2{});
    pad(mesh.second_uvs, Float2{});
    pad(mesh.colors, kNoColor);
    pad(mesh.alphas, 1.0F);
    return mesh;
  }

  /// The file's index for each of the mesh's.
  std::vector<int> materials;

 private:
  struct Piece {
    GltfPrimitive primitive;
    std::uint32_t material;
  };

  struct DrawnNode {
    int index;
    std::string_view name;
    std::span<const Piece> pieces;
    std::span<const Eigen::Affine3d> joints{};
    std::vector<double> morph_weights{};
  };

  DrawnNode read_node(int index, const GltfValue& node) {
    const GltfValue mesh = node["mesh"].item_of("meshes");
    DrawnNode drawn{index, (node.label("name").empty() ? mesh : node).label("name"),
                    pieces_of(mesh)};
    if (const GltfValue skin = node["skin"].item_of("skins")) {
      const auto [joints, is_new] = joints_.try_emplace(skin.place());
      if (is_new) joints->second = nodes_.joints(skin);
      drawn.joints = joints->second;
    }
    for (const GltfValue& weight : (node["weights"].size() > 0 ? node : mesh)["weights"].items())
      drawn.morph_weights.push_back(weight.number());
    return drawn;
  }

  const std::vector<Piece>& pieces_of(const GltfValue& mesh) {
    const auto [pieces, is_new] = pieces_.try_emplace(mesh.place());
    if (!is_new) return pieces->second;
    const GltfValue primitives = mesh["primitives"].required();
    for (const GltfValue& source : primitives.items()) {
      const int material =
          with_materials_ && source["material"] ? source["material"].index_into("materials") : -1;
      GltfPrimitive primitive(gltf_, source, vertex_needs(gltf_, material));
      if (primitive.element_count() == 0) continue;
      const auto [place, is_first_use] = material_places_.try_emplace(material, materials.size());
      if (is_first_use) materials.push_back(material);
      pieces->second.push_back({std::move(primitive), place->second});
    }
    return pieces->second;
  }

  template <class Visit>
  void for_each_copy(const Visit& visit) {
    for (const DrawnNode& node : drawn_) {
      for (const Eigen::Affine3d& placement : nodes_.placements(node.index)) {
        for (const Piece& piece : node.pieces)
          visit(node, piece, Pose{placement, node.joints, node.morph_weights});
      }
    }
  }

  const Gltf& gltf_;
  Nodes nodes_;
  std::vector<DrawnNode> drawn_;
  const bool with_materials_;
  std::map<std::string, std::vector<Piece>> pieces_;            ///< By the mesh's place.
  std::map<std::string, std::vector<Eigen::Affine3d>> joints_;  ///< By the skin's.
  std::map<int, std::uint32_t> material_places_;
};

}  // namespace

ModelContents read_gltf(ModelAssets& assets) {
  const auto gltf = std::make_shared<const Gltf>(assets);
  SceneFlattener flattener(*gltf, assets.options.read_materials);
  MeshData mesh = flattener.flatten();
  if (flattener.materials.size() == 1) mesh.materials = std::vector<std::uint32_t>();

  // The specification asks for flat shading where a primitive has no normals. That takes three
  // vertices a triangle, which a scan with facets smaller than pixels is spared.
  constexpr std::size_t kMostFacets = 1'000'000;
  if (assets.options.normals != Normals::kFile) {
    supply_normals(mesh, assets.options.normals);
  } else if (lacks_normals(mesh)) {
    const std::size_t count = mesh.triangles.size();
    compute_missing_normals(mesh,
                            std::vector(count, count > kMostFacets ? kUpToCrease : kUnsmoothed));
  }
  return {std::move(mesh), [gltf, used = flattener.materials, &assets] {
            return load_gltf_materials(*gltf, used, assets);
          }};
}

}  // namespace gouraud
