#include "renderer/prepare/view_space.h"

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"
#include "renderer/prepare/contact.h"

namespace gouraud {
namespace {

using Eigen::Matrix3d;
using Eigen::Matrix4d;

/// A triangle runs clockwise if the determinant of its corners' (X, Y, W) is positive. That
/// determinant is linear in the triangle's plane, and these are its four factors.
Eigen::Vector4d clockwise_side(const Matrix4d& to_raster) {
  const auto column = [&](int j) {
    return Eigen::Vector3d(to_raster(0, j), to_raster(1, j), to_raster(3, j));
  };
  Eigen::Vector4d factors;
  for (int i = 0; i < 3; ++i) {
    factors[i] = column(3).dot(column((i + 1) % 3).cross(column((i + 2) % 3)));
  }
  factors[3] = column(0).dot(column(1).cross(column(2)));
  return factors / factors.cwiseAbs().maxCoeff();
}

Matrix3d inverse_transpose(const Matrix3d& linear) {
  // The cofactors are right but for their scale, which L^T L^-T = I gives.
  const Matrix3d cofactors = normal_matrix(linear);
  const double scale = linear.col(0).dot(cofactors.col(0));
  return cofactors / (scale > 0 ? std::clamp(scale, 1e-9, 1e9) : 1);
}

}  // namespace

MeshTransform make_transform(const Instance& instance, const View& view, bool normalizes) {
  Matrix3d axes;
  for (int i = 0; i < 3; ++i) axes.row(i) = to_eigen(view.axes[i]);

  // The eye is subtracted in double, so a scene far from the origin loses nothing.
  Matrix4d to_eye = to_eigen(instance.to_world);
  to_eye.topRightCorner<3, 1>() -= to_eigen(view.eye);
  to_eye.topRows<3>() = axes * to_eye.topRows<3>() / view.unit;
  const Matrix4d to_raster = to_eigen(view.to_raster) * to_eye;

  const Matrix3d linear = to_eigen(instance.to_world).topLeftCorner<3, 3>();
  const bool clockwise = view.front_is_clockwise != (linear.determinant() < 0);
  const Eigen::Vector4f front = ((clockwise ? 1 : -1) * clockwise_side(to_raster)).cast<float>();
  const double close = view.rays_meet_at_eye ? 2 * kCloseShare * to_eye.col(3).head<3>().norm() : 0;
  return {
      to_rows<float, 4, 4>(to_raster),
      to_rows<float, 3, 4>(to_eye.topRows<3>()),
      to_rows<float, 3, 3>(axes * (normalizes ? normal_matrix(linear) : inverse_transpose(linear))),
      {front.x(), front.y(), front.z()},
      front.w(),
      clockwise,
      static_cast<float>(close)};
}

double facing_of(const MeshTransform& transform, const std::array<Float3, 3>& corners) {
  const auto& [a, b, c] = corners;
  return area_vector(a, b, c).dot(widen(transform.towards_eye) +
                                  double{transform.convergence} * widen(a));
}

}  // namespace gouraud
