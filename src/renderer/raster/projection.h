// From raster space to the screen: the perspective divide, snapping, and what lies outside.
#pragma once

#include <array>

#include "renderer/raster/tile.h"
#include "renderer/simd/math.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

using RasterMatrix = std::array<std::array<float, 4>, 4>;

/// (X, Y, D, W): the screen position and the reversed depth, each times W.
struct Homogeneous {
  Float x, y, d, w;
};

struct ScreenVertex {
  Int x, y;     ///< Subpixels.
  Float depth;  ///< Reversed.
};

HWY_INLINE Homogeneous to_raster(const RasterMatrix& matrix, const Vector& position) {
  return {transform(matrix[0], position), transform(matrix[1], position),
          transform(matrix[2], position), transform(matrix[3], position)};
}

HWY_INLINE Float clamp_to_guard_band(Float subpixels) {
  return clamp(subpixels, static_cast<float>(-kGuardBand), static_cast<float>(kGuardBand));
}

/// Divides by W and snaps to whole subpixels. From here on, coverage is exact.
HWY_INLINE ScreenVertex project(const Homogeneous& point) {
  const Float scale = 1.F / point.w;
  return {round_to_int(clamp_to_guard_band(point.x * scale)),
          round_to_int(clamp_to_guard_band(point.y * scale)), point.d * scale};
}

/// Whether a point is so far inside the guard band that `project` gives its true place.
HWY_INLINE Mask within_guard_band(const Homogeneous& point) {
  const Float limit = static_cast<float>(kGuardBand - kSubpixels) * point.w;
  return (abs(point.x) < limit) & (abs(point.y) < limit);
}

/// A bit for each side of a region that a point is beyond. A shape whose corners all share one
/// lies wholly outside (Cohen and Sutherland).
enum Outcode {
  kLeft = 1,
  kRight = 2,
  kAbove = 4,
  kBelow = 8,
  kTooNear = 16,
  kTooFar = 32,
  kAnySide = 63,
  kNeedsClipping = 64,
};

HWY_INLINE Int outcode(const Homogeneous& point, const Rectangle& region, DepthLimits limits) {
  // A pixel to spare holds all of its samples, and any rounding.
  const auto left = static_cast<float>((region.left - 1) * kSubpixels);
  const auto right = static_cast<float>(region.right * kSubpixels);
  const auto top = static_cast<float>((region.top - 1) * kSubpixels);
  const auto bottom = static_cast<float>(region.bottom * kSubpixels);
  const Float past_near = point.d - limits.nearest * point.w;
  const Float before_far = point.d - limits.farthest * point.w;
  const Mask clear = within_guard_band(point) & (past_near <= 0.F) & (before_far >= 0.F);

  Int code = select(clear, Int(0), kNeedsClipping);
  code = select(point.x < left * point.w, code | kLeft, code);
  code = select(point.x > right * point.w, code | kRight, code);
  code = select(point.y < top * point.w, code | kAbove, code);
  code = select(point.y > bottom * point.w, code | kBelow, code);
  code = select(past_near > 0.F, code | kTooNear, code);
  return select(before_far < 0.F, code | kTooFar, code);
}

/// The first pixel whose centre is at or after a coordinate: ceil(subpixels / 256).
HWY_INLINE Int pixel_from(Int subpixels) { return (subpixels + (kSubpixels - 1)) >> kSubpixelBits; }

/// Twice the area, positive if the corners run clockwise in the image. Its sign is exact.
HWY_INLINE Float doubled_area(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
  return determinant(b.x - a.x, c.x - a.x, b.y - a.y, c.y - a.y);
}

HWY_INLINE Float tolerance_at(const DepthTolerance& tolerance, Float depth) {
  return tolerance.relative * abs(depth) + tolerance.absolute;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
