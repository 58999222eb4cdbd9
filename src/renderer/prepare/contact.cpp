#include "renderer/prepare/contact.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {

Contact contact(const Eye& eye, const Instance& instance, const std::array<Float3, 3>& corners) {
  using Eigen::Vector3d;
  if (!eye.exists) return Contact::kNone;

  // The corners as seen from the eye, and the largest length that went into them.
  const Eigen::Matrix4d to_world = to_eigen(instance.to_world);
  const Eigen::Matrix3d linear = to_world.topLeftCorner<3, 3>();
  const Vector3d offset = to_world.topRightCorner<3, 1>() - to_eigen(eye.position);
  std::array<Vector3d, 3> points;
  double size = 0;
  for (int k = 0; k < 3; ++k) {
    const Vector3d corner = widen(corners[k]);
    points[k] = linear * corner + offset;
    size = std::max(size, (linear.cwiseAbs() * corner.cwiseAbs() + offset.cwiseAbs()).norm());
  }

  // Each coordinate is rounded to 24 bits four times on its way to raster space.
  const double rounding = 0x1p-21 * size;
  const Vector3d normal = (points[1] - points[0]).cross(points[2] - points[0]).stableNormalized();
  const double height = std::abs(normal.dot(points[0]));
  if (normal.isZero() || !(height < rounding)) return Contact::kNone;

  // From well beyond one of its edges, the triangle is a mere line, which coverage handles.
  for (int k = 0; k < 3; ++k) {
    const Vector3d along = (points[(k + 1) % 3] - points[k]).stableNormalized();
    if (normal.cross(along).dot(points[k]) > kCloseShare * size) return Contact::kNone;
  }
  return height < eye.negligible ? Contact::kEdgeOn : Contact::kUncertain;
}

}  // namespace gouraud
