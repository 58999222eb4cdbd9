// How much of each corner is in a pixel, after Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates" (1997).
//
// Take the corners as vectors (X, Y, W), and the pixel as p = (x, y, 1). The raw weight of each
// corner is p . (the cross product of the other two). That is the screen-space area opposite the
// corner, divided by its W, and times W0 W1 W2. Dividing by the sum of all three removes that
// common factor, and leaves the perspective-correct weight. A raw weight is linear in x and y, so
// its plane is set up once for each triangle. It needs no division by W, so a corner behind the eye
// does no harm.
#pragma once

#include "renderer/simd/math.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// value = plane.x dx + plane.y dy + plane.z, with (dx, dy) in pixels from the origin.
using Plane = Vector;

/// The raw weights of corners 1 and 2, and the sum of all three.
struct WeightPlanes {
  Plane second, third, sum;
  Float origin_x, origin_y;
};

/// The corners are measured from the origin. Affine weights leave the division by W out; they have
/// no meaning for a triangle that reaches behind the eye, which keeps the correct ones.
HWY_INLINE void undo_perspective(Plane (&raw)[3], const Vector (&corners)[3]) {
  const Mask in_front = min(min(corners[0].z, corners[1].z), corners[2].z) > 0.F;
  for (int k = 0; k < 3; ++k) raw[k] = select(in_front, corners[k].z, 1.F) * raw[k];
}

/// A line's weights stay the same across it, as if a third corner lay infinitely far to its side.
HWY_INLINE Vector sideways(const Vector& from, const Vector& to) {
  const Vector normal = cross(from, to);
  const Float scale = 1.F / max(abs(normal.x), abs(normal.y));
  return {scale * normal.x, scale * normal.y, 0.F};
}

/// The weights of corners 1 and 2, or their rates of change. Corner 0 has the rest.
struct WeightPair {
  Float second, third;
};

struct Barycentrics {
  WeightPair weights;
  Float scale;  ///< 1 / the sum of the raw weights.
};

/// For a pixel that is (dx, dy) from the planes' origin.
HWY_INLINE Barycentrics barycentrics(const WeightPlanes& planes, Float dx, Float dy) {
  const auto value = [&](const Plane& plane)
                         GOURAUD_INLINE { return (plane.x * dx + plane.z) + plane.y * dy; };
  const Float scale = 1.F / value(planes.sum);
  return {{value(planes.second) * scale, value(planes.third) * scale}, scale};
}

/// The weights' change over one pixel to the right, and one down.
struct WeightSlopes {
  WeightPair per_x, per_y;
};

/// By the quotient rule.
HWY_INLINE WeightSlopes slopes(const WeightPlanes& planes, const Barycentrics& at) {
  const auto& [second, third] = at.weights;
  return {{(planes.second.x - second * planes.sum.x) * at.scale,
           (planes.third.x - third * planes.sum.x) * at.scale},
          {(planes.second.y - second * planes.sum.y) * at.scale,
           (planes.third.y - third * planes.sum.y) * at.scale}};
}

/// A value at corner 0, and how much more it is at corners 1 and 2.
struct CornerValues {
  Float first, to_second, to_third;

  HWY_INLINE CornerValues(Float a, Float b, Float c)
      : first(a), to_second(b - a), to_third(c - a) {}

  HWY_INLINE Float change(const WeightPair& weights) const {
    return weights.second * to_second + weights.third * to_third;
  }

  /// Equal corners give exactly their own value.
  HWY_INLINE Float at(const WeightPair& weights) const { return first + change(weights); }
};

/// How fast such a value changes on the screen. Its `change` is a plane over the sum's plane, so
/// this is the quotient rule again.
class ValueSlopes {
 public:
  HWY_INLINE ValueSlopes(const WeightPlanes& planes, const CornerValues& value)
      : per_x_(value.change({planes.second.x, planes.third.x})),
        per_y_(value.change({planes.second.y, planes.third.y})) {}

  /// Over one pixel to the right, and one down.
  HWY_INLINE std::array<Float, 2> at(const WeightPlanes& planes, const Barycentrics& pixel,
                                     Float change) const {
    return {(per_x_ - change * planes.sum.x) * pixel.scale,
            (per_y_ - change * planes.sum.y) * pixel.scale};
  }

 private:
  Float per_x_, per_y_;
};

/// With multisampling, a pixel's centre can lie outside the triangle, where a thin one would give a
/// bright speck. This holds a value between its corners'.
HWY_INLINE Float confine(Float value, Float a, Float b, Float c) {
  return clamp(value, min(min(a, b), c), max(max(a, b), c));
}

/// A weight under this counts as outside: exactly on an edge, the nearest texel may be beyond it.
inline constexpr float kMargin = 0x1p-12F;

HWY_INLINE Mask is_outside(const WeightPair& weights, float margin = kMargin) {
  return min(min(weights.second, weights.third), 1.F - weights.second - weights.third) < margin;
}

/// For a centre outside the triangle, the weights of the nearest point just inside it. Texture
/// coordinates take these, since the texels beyond an edge may belong to another part of an atlas.
HWY_INLINE WeightPair move_inside(const WeightPair& weights, const WeightSlopes& slope,
                                  float margin = kMargin) {
  // Find the most negative weight, and its gradient on the screen.
  Vector worst = {-(slope.per_x.second + slope.per_x.third),
                  -(slope.per_y.second + slope.per_y.third), 1.F - weights.second - weights.third};
  worst = select(weights.second < worst.z, {slope.per_x.second, slope.per_y.second, weights.second},
                 worst);
  worst =
      select(weights.third < worst.z, {slope.per_x.third, slope.per_y.third, weights.third}, worst);

  // Step along the gradient until that weight is positive.
  const Float step = (margin - worst.z) / (worst.x * worst.x + worst.y * worst.y);
  const Float dx = step * worst.x;
  const Float dy = step * worst.y;
  const Float second = weights.second + slope.per_x.second * dx + slope.per_y.second * dy;
  const Float third = weights.third + slope.per_x.third * dx + slope.per_y.third * dy;

  // Beyond a corner, another weight is still negative.
  const Float inner_second = clamp(second, margin, 1 - 2 * margin);
  const Mask outside = is_outside(weights, margin);
  return {select(outside, inner_second, weights.second),
          select(outside, clamp(third, margin, (1 - margin) - inner_second), weights.third)};
}

/// In pixels.
HWY_INLINE Float distance_to_nearest_edge(const WeightPlanes& planes, const Barycentrics& at) {
  const auto squared = [&](const Plane& plane, Float weight) GOURAUD_INLINE {
    const Float per_x = plane.x * at.scale;
    const Float per_y = plane.y * at.scale;
    return weight * weight / (per_x * per_x + per_y * per_y);
  };
  const auto& [second, third] = at.weights;
  return sqrt(min(min(squared(planes.second, second), squared(planes.third, third)),
                  squared(planes.sum - planes.second - planes.third, 1.F - second - third)));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
