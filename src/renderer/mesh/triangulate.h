// Polygons to triangles.
#pragma once

#include <span>

#include "gouraud/mesh.h"

namespace gouraud {

/// Fills an outline of n >= 3 corners with the n - 2 `triangles`, wound as it is, which index it.
/// A convex one becomes a fan from its first corner. An outline that crosses itself has no right
/// answer, and gets some triangles.
void triangulate(std::span<const Float3> outline, std::span<Triangle> triangles);

/// Takes O(n log n) time, whatever the shape. Fills an anticlockwise outline of n corners with the
/// n - 2 `triangles`, which are often thin. It may fail, and returns false, if the outline touches
/// or crosses itself.
bool triangulate_by_sweep(std::span<const Vec2> outline, std::span<Triangle> triangles);

}  // namespace gouraud
