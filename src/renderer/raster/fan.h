// A clipped polygon on the screen, as a fan of triangles around its first corner.
#pragma once

#include <algorithm>
#include <limits>

#include "renderer/raster/clipping.h"
#include "renderer/raster/projection.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Every lane holds the same one.
struct Fan {
  ScreenVertex corners[kMaxPolygonCorners];
  int size;
  float area;  ///< As `doubled_area`.
};

/// Snapping can dent the polygon a little. A triangle of the fan may then be turned over, and its
/// samples covered twice. So the fan starts from the corner that turns the least area over.
HWY_INLINE Fan make_fan(const Polygon& polygon) {
  const int size = polygon.size;
  ScreenVertex outline[2 * kMaxPolygonCorners];
  for (int i = 0; i < size; ++i) {
    const auto [x, y, d, w] = polygon.corners[i];
    outline[i] = outline[size + i] = project({static_cast<float>(x), static_cast<float>(y),
                                              static_cast<float>(d), static_cast<float>(w)});
  }

  Fan fan;
  fan.size = size;
  float least_turned = std::numeric_limits<float>::infinity();
  for (int start = 0; start < size && least_turned > 0; ++start) {
    float clockwise = 0;
    float anticlockwise = 0;
    for (int i = start + 2; i < start + size; ++i) {
      const float area = first_of(doubled_area(outline[start], outline[i - 1], outline[i]));
      (area > 0 ? clockwise : anticlockwise) += std::abs(area);
    }
    if (std::min(clockwise, anticlockwise) >= least_turned) continue;
    least_turned = std::min(clockwise, anticlockwise);
    fan.area = clockwise - anticlockwise;
    for (int i = 0; i < size; ++i) fan.corners[i] = outline[start + i];
  }
  return fan;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
