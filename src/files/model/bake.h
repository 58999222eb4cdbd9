// Baking: copies of primitives, morphed, skinned and moved into their places, as one mesh.
#pragma once

#include <span>
#include <string_view>

#include "files/model/rig.h"

namespace gouraud {

/// How one copy of a mesh is placed.
struct Placement {
  Eigen::Affine3d to_world = Eigen::Affine3d::Identity();
  std::span<const Eigen::Affine3d> joints{};  ///< They replace `to_world` for a skinned vertex.
  std::span<const double> morph_weights{};
};

struct MeshCopy {
  const SharedMesh& mesh;
  Placement placement{};
  std::size_t part = 0;
  std::string_view name{};
};

/// A list of copies, as a function that visits each. There may be millions, so none is stored.
using MeshCopies = std::function<void(const std::function<void(const MeshCopy&)>&)>;

struct BakedMesh {
  MeshData mesh{};  ///< With the normals that the rig asks for.
  std::vector<PartRun> runs{};
};

/// Throws Error for a position that is not finite, or a joint that a skin lacks.
BakedMesh bake(const Rig& rig, const MeshCopies& for_each_copy);

}  // namespace gouraud
