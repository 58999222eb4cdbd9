// Between a mesh's arrays of floats and the double precision in which meshes are built.
#pragma once

#include <Eigen/Geometry>

#include "gouraud/mesh.h"

namespace gouraud {

inline Eigen::Vector3d widen(const Float3& v) { return {v[0], v[1], v[2]}; }

/// Adding 0 turns -0 into 0, so that equal vectors have equal bits.
inline Float3 narrow(const Eigen::Vector3d& v) {
  return {static_cast<float>(v.x()) + 0.0F, static_cast<float>(v.y()) + 0.0F,
          static_cast<float>(v.z()) + 0.0F};
}

/// Points to the triangle's front, and is twice its area long.
inline Eigen::Vector3d area_vector(const Float3& a, const Float3& b, const Float3& c) {
  return (widen(b) - widen(a)).cross(widen(c) - widen(a));
}

/// Whether a normal is within 30 degrees of a face's plane.
inline bool lies_sideways(const Eigen::Vector3d& normal, const Eigen::Vector3d& face) {
  const double along = normal.dot(face);
  return 4 * along * along < normal.squaredNorm() * face.squaredNorm();
}

}  // namespace gouraud
