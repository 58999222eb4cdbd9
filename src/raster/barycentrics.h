// How much of each corner is in a pixel, after Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates" (1997).
//
// With the corners (X, Y, W) measured from the pixel, each corner's weight is the determinant of
// the other two. That is the screen-space area opposite the corner, divided by its W: exactly the
// perspective-correct weight. No corner is ever divided by W, so one behind the eye does no harm.
#pragma once

#include "raster/tile.h"
#include "simd/math.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

struct Corner {
  Float x, y, w;
};

/// A number for each of a triangle's corners.
using PerCorner = Vector;

struct Barycentrics {
  PerCorner raw;        ///< The weights before they are made to add up to 1.
  PerCorner raw_dx;     ///< Their change over one subpixel to the right,
  PerCorner raw_dy;     ///< and down.
  Float scale;          ///< 1 / their sum.
  Float second, third;  ///< The finished weights of corners 1 and 2; corner 0 has the rest.
};

HWY_INLINE Float sum(const PerCorner& values) { return values.x + values.y + values.z; }

HWY_INLINE Vector cross(const Vector& a, const Vector& b) {
  return {neg_mul_add(a.z, b.y, a.y * b.z), neg_mul_add(a.x, b.z, a.z * b.x),
          neg_mul_add(a.y, b.x, a.x * b.y)};
}

/// At (x, y) in subpixels. Affine weights leave the division by W out; they have no meaning for a
/// triangle that reaches behind the eye, which keeps the correct ones.
HWY_INLINE Barycentrics barycentrics(const Corner& a, const Corner& b, const Corner& c, Float x,
                                     Float y, bool affine) {
  const PerCorner w = {a.w, b.w, c.w};
  const PerCorner across = mul_add(-x, w, {a.x, b.x, c.x});
  const PerCorner down = mul_add(-y, w, {a.y, b.y, c.y});
  Barycentrics weights;
  weights.raw = cross(across, down);
  weights.raw_dx = cross(down, w);
  weights.raw_dy = cross(w, across);
  if (affine) {
    const PerCorner undo = select(min(min(a.w, b.w), c.w) > 0.F, w, PerCorner(1.F));
    weights.raw = weights.raw * undo;
    weights.raw_dx = weights.raw_dx * undo;
    weights.raw_dy = weights.raw_dy * undo;
  }
  weights.scale = 1.F / sum(weights.raw);
  weights.second = weights.raw.y * weights.scale;
  weights.third = weights.raw.z * weights.scale;
  return weights;
}

/// The weights of corners 1 and 2, or their rates of change.
struct WeightPair {
  Float second, third;
};

/// The weights' change over one pixel, from `raw_dx` or `raw_dy`, by the quotient rule.
HWY_INLINE WeightPair change_per_pixel(const Barycentrics& weights, const PerCorner& raw_change) {
  const Float total = sum(raw_change);
  const Float scale = weights.scale * static_cast<float>(kSubpixels);
  return {neg_mul_add(weights.second, total, raw_change.y) * scale,
          neg_mul_add(weights.third, total, raw_change.z) * scale};
}

/// How much a value changes when the weights change by this much.
HWY_INLINE Float change(const WeightPair& weights, Float a, Float b, Float c) {
  return mul_add(weights.second, b - a, weights.third * (c - a));
}

/// Equal corners give exactly their own value.
HWY_INLINE Float interpolate(const WeightPair& weights, Float a, Float b, Float c) {
  return mul_add(weights.second, b - a, mul_add(weights.third, c - a, a));
}

/// With multisampling, a pixel's centre can lie outside the triangle, where a thin one would give a
/// bright speck. This holds a value between its corners'.
HWY_INLINE Float confine(Float value, Float a, Float b, Float c) {
  return clamp(value, min(min(a, b), c), max(max(a, b), c));
}

/// In pixels.
HWY_INLINE Float distance_to_nearest_edge(const Barycentrics& weights) {
  const PerCorner slope = mul_add(weights.raw_dx, weights.raw_dx, weights.raw_dy * weights.raw_dy);
  const PerCorner height = weights.raw * weights.raw;
  const Float squared = min(min(height.x / slope.x, height.y / slope.y), height.z / slope.z);
  return sqrt(squared) * (1.F / kSubpixels);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
