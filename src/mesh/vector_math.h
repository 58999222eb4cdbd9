// The little vector arithmetic that building meshes needs, in double precision.
#pragma once

#include <cmath>

#include "gouraud/mesh.h"

namespace gouraud::mesh_math {

inline Vec3 widen(const Float3& v) { return {v[0], v[1], v[2]}; }

/// Adding 0 turns -0 into 0, so that equal vectors have equal bits.
inline Float3 narrow(const Vec3& v) {
  return {static_cast<float>(v[0]) + 0.0F, static_cast<float>(v[1]) + 0.0F,
          static_cast<float>(v[2]) + 0.0F};
}

inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Vec3 operator*(double k, const Vec3& v) { return {k * v[0], k * v[1], k * v[2]}; }

inline double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// A zero vector stays zero.
inline Vec3 unit(const Vec3& v) {
  const double length = std::sqrt(dot(v, v));
  return length > 0 ? (1 / length) * v : v;
}

/// Points to the triangle's front, and is twice its area long.
inline Vec3 area_vector(const Float3& a, const Float3& b, const Float3& c) {
  return cross(widen(b) - widen(a), widen(c) - widen(a));
}

}  // namespace gouraud::mesh_math
