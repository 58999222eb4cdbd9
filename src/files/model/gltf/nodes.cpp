#include "files/model/gltf/nodes.h"

#include <algorithm>
#include <utility>

#include "files/model/gltf/accessor.h"

namespace gouraud {
namespace {

using Eigen::Affine3d;
using Eigen::Vector3d;
using Eigen::Vector4d;

/// Scales, rotates by a quaternion x y z w, and translates.
Affine3d compose(const Vector3d& translation, const Vector4d& rotation, const Vector3d& scale) {
  Affine3d transform = Affine3d::Identity();
  transform.linear() =
      Eigen::Quaterniond(rotation.normalized()).toRotationMatrix() * scale.asDiagonal();
  transform.translation() = translation;
  return transform;
}

Affine3d own_transform(const GltfValue& node) {
  if (const GltfValue matrix = node["matrix"])
    return Affine3d(Eigen::Matrix4d(matrix.numbers<16>({}).data()));
  return compose(Vector3d(node["translation"].numbers<3>({0, 0, 0}).data()),
                 Vector4d(node["rotation"].numbers<4>({0, 0, 0, 1}).data()),
                 Vector3d(node["scale"].numbers<3>({1, 1, 1}).data()));
}

std::vector<int> node_indices(const GltfValue& list) {
  std::vector<int> indices;
  for (const GltfValue& index : list.items()) indices.push_back(index.index_into("nodes"));
  return indices;
}

}  // namespace

Nodes::Nodes(const Gltf& gltf) : gltf_(gltf), nodes_(gltf["nodes"].size()) {
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    nodes_[node].children = node_indices(gltf["nodes"].item(node)["children"]);
    for (const int child : nodes_[node].children) {
      if (std::exchange(nodes_[child].parent, node) != -1)
        throw gltf["nodes"].item(child).fault("has two parents");
    }
  }
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    if (nodes_[node].parent == -1) roots_.push_back(node);
  }
  if (with_descendants(roots_).size() < nodes_.size())
    throw gltf_is_broken("a node is its own ancestor");
}

Affine3d Nodes::to_world(int node) {
  std::vector<int> unplaced;
  Affine3d transform = Affine3d::Identity();
  for (; node != -1; node = nodes_[node].parent) {
    if (const std::optional<Affine3d>& known = nodes_[node].to_world) {
      transform = *known;
      break;
    }
    unplaced.push_back(node);
  }
  for (; !unplaced.empty(); unplaced.pop_back()) {
    Node& next = nodes_[unplaced.back()];
    const Affine3d own = own_transform(gltf_["nodes"].item(unplaced.back()));
    next.to_world = transform = next.parent == -1 ? own : transform * own;
  }
  return transform;
}

/// Depth first, and each node once.
std::vector<int> Nodes::with_descendants(std::vector<int> roots) const {
  std::vector<int> order;
  std::vector<bool> is_seen(nodes_.size());
  std::vector<int> waiting = std::move(roots);
  std::ranges::reverse(waiting);
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    const std::vector<int>& children = nodes_[node].children;
    if (is_seen[node]) continue;
    is_seen[node] = true;
    order.push_back(node);
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::vector<int> Nodes::in_scene() const {
  if (gltf_["scenes"].size() == 0) return with_descendants(roots_);
  const GltfValue scene =
      gltf_["scene"] ? gltf_["scene"].item_of("scenes") : gltf_["scenes"].item(0);
  return with_descendants(node_indices(scene["nodes"]));
}

std::vector<Affine3d> Nodes::placements(int node) {
  const GltfValue attributes =
      gltf_["nodes"].item(node).extension("EXT_mesh_gpu_instancing")["attributes"];
  const Accessor translations(gltf_, attributes["TRANSLATION"], {"VEC3"});
  const Accessor rotations(gltf_, attributes["ROTATION"], {"VEC4"});
  const Accessor scales(gltf_, attributes["SCALE"], {"VEC3"});
  std::vector<Affine3d> placements(
      std::max({translations.size(), rotations.size(), scales.size(), std::size_t{1}}));
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const auto value = [&](const Accessor& values, const Vector4d& absent) {
      return i < values.size() ? values.at(i) : absent;
    };
    placements[i] = to_world(node) * compose(value(translations, Vector4d::Zero()).head<3>(),
                                             value(rotations, Vector4d::UnitW()),
                                             value(scales, Vector4d::Ones()).head<3>());
  }
  return placements;
}

std::vector<Affine3d> Nodes::joints(const GltfValue& skin) {
  const std::vector<int> bones = node_indices(skin["joints"].required());
  const Accessor unbind(gltf_, skin["inverseBindMatrices"], {"MAT4"});
  if (unbind && unbind.size() < bones.size())
    throw skin["inverseBindMatrices"].fault("has fewer matrices than there are joints");
  std::vector<Affine3d> joints;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    Affine3d from_bind_pose = Affine3d::Identity();
    for (int column = 0; column < 4 && unbind; ++column)
      from_bind_pose.matrix().col(column) = unbind.at(i, column);
    joints.push_back(to_world(bones[i]) * from_bind_pose);
  }
  return joints;
}

}  // namespace gouraud
