#include "renderer/prepare/coplanarity.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// Half of the sixth decimal, with a little to spare. Nothing coarser is put down to rounding.
constexpr double kMostRounding = 5.5e-7;

/// Half of the last decimal that a coordinate was written with, which the float `held` tells. A
/// number with four decimals or fewer is taken as exact.
double decimal_rounding(double held, double origin) {
  const auto has_at_most = [&](double steps_in_a_unit) {
    const double steps = (held + origin) * steps_in_a_unit;
    return std::abs(steps - std::round(steps)) <= 0x1p-23 * std::abs(held) * steps_in_a_unit;
  };
  if (has_at_most(1e4)) return 0;
  for (const double steps : {1e6, 1e7, 1e8, 1e9}) {
    if (has_at_most(steps)) return kMostRounding * 1e6 / steps;
  }
  return 0;
}

struct WorldPrimitive {
  explicit WorldPrimitive(const PlacedPrimitive& primitive) : mesh(*primitive.instance->mesh) {
    const Eigen::Matrix4d to_world = to_eigen(primitive.instance->to_world);
    linear = to_world.topLeftCorner<3, 3>();
    for (int k = 0; k < 3; ++k) {
      const Vector3d corner = widen(primitive.corners[k]);
      corners[k] = linear * corner + to_world.topRightCorner<3, 1>();
      box.extend(corner);
      for (int axis = 0; axis < 3 && mesh.precision == Precision::kDecimal; ++axis)
        decimals = std::max(decimals, decimal_rounding(corner[axis], mesh.origin[axis]));
    }
    size = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs());
    face = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  }

  double world_size() const { return (linear.cwiseAbs() * size).maxCoeff(); }

  /// How far rounding may have moved a corner along `direction`, times that vector's length.
  double error_along(const Vector3d& direction, const WorldPrimitive& other) const {
    double error = 0x1p-44 * corners[0].norm() * direction.norm();  // This file's own arithmetic.
    for (int axis = 0; axis < 3; ++axis) {
      const bool square_to_axis = box.sizes()[axis] == 0;
      if (square_to_axis && mesh.precision == Precision::kExact) continue;
      const double gain = std::abs(linear.col(axis).dot(direction));

      // An exporter's rotation leaves a little of the largest coordinate in the others.
      const double stray = gain * std::min({size[axis], 0x1p-22 * size.maxCoeff(), kMostRounding});

      // Equal numbers round alike. So decimals move a face that is square to an axis off its plane
      // only by the chance of such a stray, and never by a share of the smaller face's size.
      double written = 0;
      if (mesh.precision == Precision::kDecimal)
        written = gain * std::max(decimals, other.decimals);
      if (square_to_axis) {
        const double smaller = std::min(world_size(), other.world_size());
        written = std::min(written, 0x1p-18 * smaller * direction.norm());
      }
      error += gain * 0x1p-23 * size[axis] + std::max(stray, written);
    }
    return error;
  }

  const MeshData& mesh;
  Eigen::AlignedBox3d box;  ///< In the mesh's own space,
  Vector3d size;            ///< as are its largest coordinates,
  double decimals = 0;      ///< and the coarsest `decimal_rounding` of any.
  Eigen::Matrix3d linear;
  std::array<Vector3d, 3> corners;
  Vector3d face;
};

/// The plane's height at a point is a sum over its corners, each times the point's barycentric
/// weight. So the errors of the corners count for more, the farther the point is outside.
bool lies_in(const WorldPrimitive& primitive, const WorldPrimitive& plane) {
  const double squared_area = plane.face.squaredNorm();
  if (squared_area == 0) return true;
  const double own_error = primitive.error_along(plane.face, plane);
  const double plane_error = plane.error_along(plane.face, primitive);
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
