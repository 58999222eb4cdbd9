// Two-sided lighting must know which side of a triangle its normals point to. Where an exporter has
// turned the positions but not the normals, many lie along the surface, and the answer would change
// from one triangle to the next.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "gouraud/mesh.h"

namespace gouraud {

/// Whether a normal is within 30 degrees of a face's plane.
inline bool lies_sideways(const Eigen::Vector3d& normal, const Eigen::Vector3d& face) {
  const double along = normal.dot(face);
  return 4 * along * along < normal.squaredNorm() * face.squaredNorm();
}

/// For each triangle, whether it is in a smooth patch over a quarter of which the normals lie
/// sideways. There the winding is the better guide.
std::vector<bool> find_turned_patches(const MeshData& mesh);

}  // namespace gouraud
