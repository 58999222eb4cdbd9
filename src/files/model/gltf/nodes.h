// The tree of nodes in a glTF file, at rest.
#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "files/model/gltf/gltf_file.h"

namespace gouraud {

/// Everything here throws Error.
class Nodes {
 public:
  explicit Nodes(const Gltf& gltf);

  /// Those in the default scene that have a mesh, parents first.
  std::vector<int> drawn() const;

  /// The node's transform into the world, or one for each of its instances if it has those.
  std::vector<Eigen::Affine3d> placements(int node) const;

  /// For each joint of a skin, the transform from the bind pose into the world.
  std::vector<Eigen::Affine3d> joints(int skin) const;

 private:
  std::vector<int> with_descendants(std::vector<int> roots) const;

  const Gltf& gltf_;
  std::vector<int> roots_;
  std::vector<Eigen::Affine3d> to_world_;
};

}  // namespace gouraud
