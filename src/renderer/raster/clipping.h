// Cutting a triangle down to what lies between the near and far planes and inside the guard band,
// after Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).
//
// Only the outline is clipped. Colours are always interpolated over the whole original triangle.
#pragma once

#include <array>

#include "renderer/raster/tile.h"

namespace gouraud {

/// (X, Y, D, W) in raster space.
using ClipVertex = std::array<double, 4>;

/// Each of six planes adds at most one corner.
inline constexpr int kMaxPolygonCorners = 9;

struct Polygon {
  std::array<ClipVertex, kMaxPolygonCorners> corners;
  int size = 0;
};

/// Two triangles that share an edge get the same points on it, so clipping opens no crack.
/// A triangle with a coordinate that is not finite vanishes.
Polygon clip_triangle(const std::array<ClipVertex, 3>& triangle, DepthLimits limits);

}  // namespace gouraud
