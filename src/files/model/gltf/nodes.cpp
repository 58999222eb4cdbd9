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

template <class Vector>
Vector vector_or(const std::vector<double>& numbers, const Vector& absent) {
  if (numbers.empty()) return absent;
  if (std::ssize(numbers) != absent.size())
    throw gltf_is_broken("a node's transform has the wrong count of numbers");
  return Vector(numbers.data());
}

Affine3d own_transform(const tinygltf::Node& node) {
  if (!node.matrix.empty())
    return Affine3d(vector_or<Eigen::Matrix4d>(node.matrix, Eigen::Matrix4d::Identity()));
  return compose(vector_or<Vector3d>(node.translation, Vector3d::Zero()),
                 vector_or<Vector4d>(node.rotation, Vector4d::UnitW()),
                 vector_or<Vector3d>(node.scale, Vector3d::Ones()));
}

}  // namespace

Nodes::Nodes(const Gltf& gltf) : gltf_(gltf), to_world_(gltf.nodes.size()) {
  std::vector<int> parents(gltf.nodes.size(), -1);
  for (int node = 0; node < std::ssize(parents); ++node) {
    for (const int child : gltf.nodes[node].children) {
      if (item_at(parents, child, "node") != -1) throw gltf_is_broken("a node has two parents");
      parents[child] = node;
    }
  }
  for (int node = 0; node < std::ssize(parents); ++node) {
    if (parents[node] == -1) roots_.push_back(node);
  }
  const std::vector<int> order = with_descendants(roots_);
  if (order.size() < parents.size()) throw gltf_is_broken("a node is its own ancestor");
  for (const int node : order) {
    const Affine3d own = own_transform(gltf.nodes[node]);
    to_world_[node] = parents[node] == -1 ? own : to_world_[parents[node]] * own;
  }
}

/// Depth first, and each node once.
std::vector<int> Nodes::with_descendants(std::vector<int> roots) const {
  std::vector<int> order;
  std::vector<bool> is_seen(gltf_.nodes.size());
  std::vector<int> waiting = std::move(roots);
  std::ranges::reverse(waiting);
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    const std::vector<int>& children = item_at(gltf_.nodes, node, "node").children;
    if (is_seen[node]) continue;
    is_seen[node] = true;
    order.push_back(node);
    waiting.insert(waiting.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::vector<int> Nodes::drawn() const {
  std::vector<int> nodes = with_descendants(
      gltf_.scenes.empty() ? roots_
                           : item_at(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scene").nodes);
  std::erase_if(nodes, [&](int node) { return gltf_.nodes[node].mesh == -1; });
  return nodes;
}

std::vector<Affine3d> Nodes::placements(int node) const {
  const tinygltf::Value& attributes = member_of(
      extension_of(gltf_.nodes[node].extensions, "EXT_mesh_gpu_instancing"), "attributes");
  const auto accessor = [&](const char* name) {
    return index_in(attributes, name) == -1 ? Accessor()
                                            : Accessor(gltf_, index_in(attributes, name));
  };
  const Accessor translations = accessor("TRANSLATION");
  const Accessor rotations = accessor("ROTATION");
  const Accessor scales = accessor("SCALE");
  std::vector<Affine3d> placements(
      std::max({translations.size(), rotations.size(), scales.size(), std::size_t{1}}));
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const auto value = [&](const Accessor& values, const Vector4d& absent) {
      return i < values.size() ? values.at(i) : absent;
    };
    placements[i] = to_world_[node] * compose(value(translations, Vector4d::Zero()).head<3>(),
                                              value(rotations, Vector4d::UnitW()),
                                              value(scales, Vector4d::Ones()).head<3>());
  }
  return placements;
}

std::vector<Affine3d> Nodes::joints(int skin) const {
  const tinygltf::Skin& bones = item_at(gltf_.skins, skin, "skin");
  const Accessor unbind =
      bones.inverseBindMatrices == -1 ? Accessor() : Accessor(gltf_, bones.inverseBindMatrices);
  std::vector<Affine3d> joints;
  for (std::size_t i = 0; i < bones.joints.size(); ++i) {
    Affine3d from_bind_pose = Affine3d::Identity();
    for (int column = 0; column < 4 && i < unbind.size(); ++column)
      from_bind_pose.matrix().col(column) = unbind.at(i, column);
    joints.push_back(item_at(to_world_, bones.joints[i], "node") * from_bind_pose);
  }
  return joints;
}

}  // namespace gouraud
