// What the files that set a scene up share: Eigen, and the way to and from plain arrays.
#pragma once

#include <Eigen/Geometry>

#include "gouraud/vector.h"

namespace gouraud {

inline Eigen::Vector3d to_eigen(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline Vec3 to_array(const Eigen::Vector3d& v) { return {v.x(), v.y(), v.z()}; }

inline Eigen::Matrix4d to_eigen(const Matrix4& rows) {
  Eigen::Matrix4d matrix;
  for (int i = 0; i < 4; ++i) matrix.row(i) = Eigen::RowVector4d(rows[i].data());
  return matrix;
}

template <class Scalar, int Rows, int Columns>
auto to_rows(const Eigen::Matrix<double, Rows, Columns>& matrix) {
  std::array<std::array<Scalar, Columns>, Rows> rows;
  for (int i = 0; i < Rows; ++i) {
    for (int j = 0; j < Columns; ++j) rows[i][j] = static_cast<Scalar>(matrix(i, j));
  }
  return rows;
}

/// Normals go through the inverse transpose. The cofactors are that times the determinant, and
/// exist even where a scale of 0 has flattened the mesh. The largest entry is 1.
inline Eigen::Matrix3d normal_matrix(const Eigen::Matrix3d& linear) {
  Eigen::Matrix3d cofactors;
  for (int i = 0; i < 3; ++i) {
    cofactors.col(i) = linear.col((i + 1) % 3).cross(linear.col((i + 2) % 3));
  }
  const double largest = cofactors.cwiseAbs().maxCoeff();
  return largest > 0 ? cofactors / (linear.determinant() < 0 ? -largest : largest) : cofactors;
}

}  // namespace gouraud
