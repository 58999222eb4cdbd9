// The tree of nodes in a glTF file, at rest.
#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "files/model/gltf/gltf_file.h"

namespace gouraud {

/// Everything here throws Error.
class Nodes {
 public:
  explicit Nodes(const Gltf& gltf);

  /// Those in the default scene, parents first.
  std::vector<int> in_scene() const;

  /// The node's transform into the world, or one for each of its instances if it has those.
  std::vector<Eigen::Affine3d> placements(int node);

  /// For each joint of a skin, the transform from the bind pose into the world.
  std::vector<Eigen::Affine3d> joints(const GltfValue& skin);

 private:
  struct Node {
    int parent = -1;
    std::vector<int> children{};
    std::optional<Eigen::Affine3d> to_world{};  ///< Unset until a mesh or a joint needs it.
  };

  std::vector<int> with_descendants(std::vector<int> roots) const;
  Eigen::Affine3d to_world(int node);

  const Gltf& gltf_;
  std::vector<Node> nodes_;
  std::vector<int> roots_;
};

}  // namespace gouraud
