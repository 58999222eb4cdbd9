#include "renderer/prepare/coplanarity.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

struct WorldPrimitive {
  explicit WorldPrimitive(const PlacedPrimitive& primitive) {
    const Eigen::Matrix4d to_world = to_eigen(primitive.instance->to_world);
    linear = to_world.topLeftCorner<3, 3>();
    Vector3d size = Vector3d::Zero();
    for (int k = 0; k < 3; ++k) {
      const Vector3d corner = widen(primitive.corners[k]);
      corners[k] = linear * corner + to_world.topRightCorner<3, 1>();
      size = size.cwiseMax(corner.cwiseAbs());
    }
    // Half of the sixth decimal, and a float's own rounding.
    rounding = Vector3d::Constant(5.5e-7) + 0x1p-23 * size;
    face = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  }

  /// How far rounding may have moved a corner along `direction`, times that vector's length.
  double error_along(const Vector3d& direction) const {
    return (linear.transpose() * direction).cwiseAbs().dot(rounding);
  }

  Eigen::Matrix3d linear;
  Vector3d rounding;
  std::array<Vector3d, 3> corners;
  Vector3d face;
};

/// The plane's height at a point is a sum over its corners, each times the point's barycentric
/// weight. So the errors of the corners count for more, the farther the point is outside.
bool lies_in(const WorldPrimitive& primitive, const WorldPrimitive& plane) {
  const double squared_area = plane.face.squaredNorm();
  if (squared_area == 0) return true;
  const double own_error = primitive.error_along(plane.face);
  const double plane_error = plane.error_along(plane.face);
  return std::all_of(primitive.corners.begin(), primitive.corners.end(), [&](const Vector3d& p) {
    const auto& [a, b, c] = plane.corners;
    const double second = (p - a).cross(c - a).dot(plane.face) / squared_area;
    const double third = (b - a).cross(p - a).dot(plane.face) / squared_area;
    const double leverage = std::abs(second) + std::abs(third) + std::abs(1 - second - third);
    return std::abs((p - a).dot(plane.face)) <= own_error + leverage * plane_error;
  });
}

}  // namespace

bool are_coplanar(const PlacedPrimitive& a, const PlacedPrimitive& b) {
  const WorldPrimitive first(a);
  const WorldPrimitive second(b);
  const bool has_area = first.face.squaredNorm() > 0 || second.face.squaredNorm() > 0;
  return has_area && lies_in(first, second) && lies_in(second, first);
}

DepthTolerance depth_tolerance(const View& view) {
  const Eigen::Matrix4d to_raster = to_eigen(view.to_raster);
  const double half_pixel = kSubpixels / 2. / to_raster.topLeftCorner<2, 2>().cwiseAbs().maxCoeff();
  const double depth_per_z = std::abs(to_raster(2, 2));
  const double w_per_z = std::abs(to_raster(3, 2));

  // Under perspective, depth = D's z / W's z + a constant / W, and a pixel grows with W. The least
  // of each result allows for a float's own rounding.
  constexpr double kLeast = 0x1p-18;
  if (w_per_z == 0) {
    return {kLeast, static_cast<float>(std::max(half_pixel, kLeast) * depth_per_z)};
  }
  const double relative = std::clamp(half_pixel * w_per_z, kLeast, 0x1p-4);
  return {static_cast<float>(relative), static_cast<float>(relative * depth_per_z / w_per_z)};
}

}  // namespace gouraud
