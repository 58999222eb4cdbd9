#include "renderer/raster/clipping.h"

#include <algorithm>
#include <cmath>

namespace gouraud {
namespace {

/// The inside is where sign x coordinate <= limit x W.
struct Plane {
  int coordinate;
  double sign;
  double limit;

  double depth_inside(const ClipVertex& vertex) const {
    return limit * vertex[3] - sign * vertex[coordinate];
  }
};

/// Always measured from the inner end, so that it is the same for both triangles on the edge.
ClipVertex crossing(const ClipVertex& inner, const ClipVertex& outer, const Plane& plane) {
  const double depth = plane.depth_inside(inner);
  const double t = depth / (depth - plane.depth_inside(outer));
  ClipVertex point;
  for (int i = 0; i < 4; ++i) point[i] = inner[i] + t * (outer[i] - inner[i]);
  return point;
}

Polygon clip(const Polygon& polygon, const Plane& plane) {
  Polygon kept;
  // Rounding can make a flat polygon cross a plane more than twice, so the size is checked.
  const auto keep = [&](const ClipVertex& corner) {
    if (kept.size < kMaxPolygonCorners) kept.corners[kept.size++] = corner;
  };
  for (int i = 0; i < polygon.size; ++i) {
    const ClipVertex& from = polygon.corners[i];
    const ClipVertex& to = polygon.corners[(i + 1) % polygon.size];
    const bool from_inside = plane.depth_inside(from) >= 0;
    const bool to_inside = plane.depth_inside(to) >= 0;
    if (from_inside) keep(from);
    if (from_inside != to_inside) {
      keep(from_inside ? crossing(from, to, plane) : crossing(to, from, plane));
    }
  }
  return kept;
}

}  // namespace

Polygon clip_triangle(const std::array<ClipVertex, 3>& triangle, DepthLimits limits) {
  Polygon polygon;
  for (const ClipVertex& corner : triangle) {
    if (!std::isfinite(corner[0] + corner[1] + corner[2] + corner[3])) return {};
    polygon.corners[polygon.size++] = corner;
  }
  for (const Plane& plane :
       {Plane{0, -1, kGuardBand}, Plane{0, 1, kGuardBand}, Plane{1, -1, kGuardBand},
        Plane{1, 1, kGuardBand}, Plane{2, 1, limits.nearest}, Plane{2, -1, -limits.farthest}}) {
    polygon = clip(polygon, plane);
  }
  return polygon;
}

}  // namespace gouraud
