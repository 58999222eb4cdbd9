// Triangulates a simple polygon in O(n log n) time, whatever its shape.
#pragma once

#include <span>

#include "gouraud/mesh.h"

namespace gouraud {

/// Fills an anticlockwise outline of n corners with the n - 2 `triangles`, which are often thin.
/// It may fail, and returns false, if the outline touches or crosses itself.
bool triangulate_by_sweep(std::span<const Vec2> outline, std::span<Triangle> triangles);

}  // namespace gouraud
