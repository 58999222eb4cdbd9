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
      : gltf_(gltf), nodes_(gltf), with_materials_(with_materials) {}

  MeshData flatten() {
    // Nodes multiply meshes, so they are counted before any is copied.
    std::uint64_t vertices = 0;
    std::uint64_t elements = 0;
    for (const int node : drawn_) {
      const std::uint64_t copies = nodes_.placements(node).size();
      for (const Piece& piece : pieces_of(gltf_.nodes[node].mesh)) {
        check_limit(vertices += copies * piece.primitive.vertex_count(), kMaxVertices, "vertices");
        check_limit(elements += copies * piece.primitive.element_count(), kMaxTriangles,
                    "triangles");
      }
    }
    if (elements == 0) throw Error({"the model's scene has no mesh to draw; export it with one"});

    std::vector<Vec3> samples;
    for_each_copy([&](const tinygltf::Node& /*node*/, const Piece& piece, const Pose& pose) {
      for (std::size_t i = 0; i < piece.primitive.vertex_count();
           i += vertices / kOriginSamples + 1) {
        samples.push_back(to_array(piece.primitive.position(i, pose)));
      }
    });
    MeshData mesh{.origin = choose_origin(samples)};
    mesh.positions.reserve(vertices);
    mesh.triangles.reserve(elements);
    for_each_copy([&](const tinygltf::Node& node, const Piece& piece, const Pose& pose) {
      const std::size_t first = mesh.triangles.size();
      piece.primitive.append_to(mesh, pose, piece.material);
      const std::string& name = node.name.empty() ? gltf_.meshes[node.mesh].name : node.name;
      if (mesh.triangles.size() > first &&
          name != (mesh.parts.empty() ? "" : mesh.parts.back().name))
        mesh.parts.push_back({name, first});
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

  const std::vector<Piece>& pieces_of(int mesh) {
    const auto [pieces, is_new] = pieces_.try_emplace(mesh);
    if (!is_new) return pieces->second;
    for (const tinygltf::Primitive& source : item_at(gltf_.meshes, mesh, "mesh").primitives) {
      GltfPrimitive primitive(gltf_, source,
                              vertex_needs(gltf_, with_materials_ ? source.material : -1));
      if (primitive.element_count() == 0) continue;
      const auto [place, is_first_use] =
          material_places_.try_emplace(source.material, materials.size());
      if (is_first_use) materials.push_back(source.material);
      pieces->second.push_back({std::move(primitive), place->second});
    }
    return pieces->second;
  }

  template <class Visit>
  void for_each_copy(const Visit& visit) {
    for (const int index : drawn_) {
      const tinygltf::Node& node = gltf_.nodes[index];
      const auto [joints, is_new] = joints_.try_emplace(node.skin);
      if (is_new && node.skin != -1) joints->second = nodes_.joints(node.skin);
      const std::vector<double>& weights =
          node.weights.empty() ? gltf_.meshes[node.mesh].weights : node.weights;
      for (const Eigen::Affine3d& placement : nodes_.placements(index)) {
        for (const Piece& piece : pieces_of(node.mesh))
          visit(node, piece, Pose{placement, joints->second, weights});
      }
    }
  }

  const Gltf& gltf_;
  const Nodes nodes_;
  const std::vector<int> drawn_ = nodes_.drawn();
  const bool with_materials_;
  std::map<int, std::vector<Piece>> pieces_;
  std::map<int, std::vector<Eigen::Affine3d>> joints_;
  std::map<int, std::uint32_t> material_places_;
};

}  // namespace

ModelContents read_gltf(ModelAssets& assets) {
  const auto gltf = std::make_shared<const Gltf>(parse_gltf(assets));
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
