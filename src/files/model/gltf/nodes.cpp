// The tree of nodes in a glTF file.
#include <algorithm>
#include <utility>

#include "files/model/gltf/readers.h"

namespace gouraud {
namespace {

Node read_transform(const GltfValue& node) {
  if (const GltfValue matrix = node["matrix"])
    return {.matrix = Eigen::Affine3d(Eigen::Matrix4d(matrix.numbers<16>({}).data()))};
  return {.transform = {Eigen::Vector3d(node["translation"].numbers<3>({0, 0, 0}).data()),
                        Eigen::Vector4d(node["rotation"].numbers<4>({0, 0, 0, 1}).data()),
                        Eigen::Vector3d(node["scale"].numbers<3>({1, 1, 1}).data())}};
}

std::vector<int> node_indices(const GltfValue& list) {
  std::vector<int> indices;
  for (const GltfValue& index : list.items()) indices.push_back(index.index_into("nodes"));
  return indices;
}

}  // namespace

GltfNodes::GltfNodes(const Gltf& gltf)
    : gltf_(gltf),
      is_backwards_(gltf.lists("extensionsUsed", "VRM")),
      links_(gltf["nodes"].size()) {
  for (int node = 0; node < std::ssize(links_); ++node) {
    links_[node].children = node_indices(gltf["nodes"].item(node)["children"]);
    for (const int child : links_[node].children) {
      if (std::exchange(links_[child].parent, node) != -1)
        throw gltf["nodes"].item(child).fault("has two parents");
    }
  }
  for (int node = 0; node < std::ssize(links_); ++node) {
    if (links_[node].parent == -1) roots_.push_back(node);
  }
  if (with_descendants(roots_).size() < links_.size())
    throw gltf_is_broken("a node is its own ancestor");
}

std::size_t GltfNodes::add(int node, std::vector<Node>& nodes) {
  // A VRM 0 avatar faces -z, where every other model faces +z. The rig's first node turns it.
  if (is_backwards_ && nodes.empty()) nodes.push_back({.transform = {.rotation = {0, 1, 0, 0}}});
  std::vector<int> absent;
  for (int next = node; next != -1 && !place(next); next = parent(next)) absent.push_back(next);
  for (; !absent.empty(); absent.pop_back()) {
    Links& links = links_[absent.back()];
    nodes.push_back(read_transform(gltf_["nodes"].item(absent.back())));
    if (is_backwards_) nodes.back().parent = 0;
    if (links.parent != -1) nodes.back().parent = place(links.parent);
    links.place = nodes.size() - 1;
  }
  return place(node).value_or(0);
}

/// Depth first, and each node once.
std::vector<int> GltfNodes::with_descendants(std::vector<int> roots) const {
  std::vector<int> order;
  std::vector<bool> is_seen(links_.size());
  std::vector<int> waiting = std::move(roots);
  std::ranges::reverse(waiting);
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    const std::vector<int>& children = links_[node].children;
    if (is_seen[node]) continue;
    is_seen[node] = true;
    order.push_back(node);
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::vector<int> GltfNodes::in_scene() const {
  if (gltf_["scenes"].size() == 0) return with_descendants(roots_);
  const GltfValue scene =
      gltf_["scene"] ? gltf_["scene"].item_of("scenes") : gltf_["scenes"].item(0);
  return with_descendants(node_indices(scene["nodes"]));
}

std::vector<double> read_weights(const GltfValue& node) {
  const GltfValue owner = node["weights"].size() > 0 ? node : node["mesh"].item_of("meshes");
  std::vector<double> weights;
  for (const GltfValue& weight : owner["weights"].items()) weights.push_back(weight.number());
  return weights;
}

void read_instances(const Gltf& gltf, const GltfValue& node, DrawnPart& drawn) {
  const GltfValue instances = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  drawn.translations = read_accessor(gltf, instances["TRANSLATION"], {"VEC3"});
  drawn.rotations = read_accessor(gltf, instances["ROTATION"], {"VEC4"});
  drawn.scales = read_accessor(gltf, instances["SCALE"], {"VEC3"});
}

Skin read_skin(const Gltf& gltf, const GltfValue& source, GltfNodes& tree,
               std::vector<Node>& nodes) {
  Skin skin;
  const GltfValue joints = source["joints"].required();
  for (const GltfValue& joint : joints.items())
    skin.joints.push_back(tree.add(joint.index_into("nodes"), nodes));
  skin.inverse_binds = read_accessor(gltf, source["inverseBindMatrices"], {"MAT4"});
  if (skin.inverse_binds && skin.inverse_binds.size < skin.joints.size())
    throw source["inverseBindMatrices"].fault("has fewer matrices than there are joints");
  return skin;
}

}  // namespace gouraud
