// Three-component vectors and powers, built from the operations that are exact everywhere.
#pragma once

#include <array>
#include <cstddef>

#include "renderer/simd/pairs.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A point, a direction or a colour in each lane.
struct Vector {
  Float x, y, z;

  Vector() = default;
  HWY_INLINE Vector(Float first, Float second, Float third) : x(first), y(second), z(third) {}
  HWY_INLINE Vector(const std::array<float, 3>& each) : x(each[0]), y(each[1]), z(each[2]) {}
  HWY_INLINE explicit Vector(Float each) : x(each), y(each), z(each) {}
};

using Rgb = Vector;

HWY_INLINE Vector operator+(const Vector& a, const Vector& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vector operator-(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vector operator*(const Vector& a, const Vector& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Vector operator*(Float a, const Vector& b) { return Vector(a) * b; }
HWY_INLINE Vector select(Mask which, const Vector& yes, const Vector& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.z, no.z)};
}
HWY_INLINE Vector clamp01(const Vector& a) { return {clamp01(a.x), clamp01(a.y), clamp01(a.z)}; }
HWY_INLINE Float max_component(const Vector& a) { return max(max(a.x, a.y), a.z); }

HWY_INLINE Float dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Float length(const Vector& a) { return sqrt(dot(a, a)); }

/// a / length, where the zero vector stays zero.
HWY_INLINE Vector unit(const Vector& a) { return (1.F / max(length(a), 1e-18F)) * a; }

/// One row of a matrix times (point, 1).
HWY_INLINE Float transform(const std::array<float, 4>& row, const Vector& point) {
  return (row[0] * point.x + row[1] * point.y) + (row[2] * point.z + row[3]);
}

/// a d - b c for whole numbers under 2^23: exact under 2^24, and never of the wrong sign. The
/// products overflow, but where they nearly cancel, wrapping arithmetic still gives their
/// difference.
HWY_INLINE Float determinant(Int a, Int b, Int c, Int d) {
  const Float rough = to_float(a) * to_float(d) - to_float(b) * to_float(c);
  return select(abs(rough) < 0x1p30F, to_float(a * d - b * c), rough);
}

/// c0 + c1 x + c2 x^2 + ..., by Estrin's scheme: (c0 + c1 x) + (c2 + c3 x) x^2 + ... is a
/// polynomial in x^2 with half as many terms. Unlike Horner's steps, the pairs need not wait for
/// each other.
template <std::size_t Terms>
HWY_INLINE Float polynomial([[maybe_unused]] Float x, const Float (&c)[Terms]) {
  if constexpr (Terms == 1) {
    return c[0];
  } else {
    Float pairs[(Terms + 1) / 2];
    pairs[(Terms - 1) / 2] = c[Terms - 1];
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < Terms / 2; ++i) pairs[i] = c[2 * i + 1] * x + c[2 * i];
    return polynomial(x * x, pairs);
  }
}

/// For x > 0, with a relative error under 2e-6 even close to 1, where high powers need it.
HWY_INLINE Float log2(Float x) {
  // x = 2^e (1 + t), with 1 + t between the square roots of 1/2 and 2.
  const Int e = (as_int(x) - as_int(0.70710678F)) >> 23;
  const Float t = as_float(as_int(x) - (e << 23)) - 1.F;
  const Float slope = polynomial(t, {1.44269645F, -0.721363576F, 0.480626767F, -0.359371652F,
                                     0.295699547F, -0.269320144F, 0.171624364F});
  return t * slope + to_float(e);
}

/// For x >= 1, with 15 bits after the point. It is within 0.008, and exact at powers of 2. A
/// float's bits, read as a number, are its exponent e plus its fraction t; a parabola bends the
/// straight line t into log2(1 + t), which is about t + 0.3466 t (1 - t).
HWY_INLINE Int rough_log2(Float x) {
  const Int e_plus_t = (as_int(x) - as_int(1.F)) >> 8;
  const Pair t = {e_plus_t + e_plus_t};  // In the low half, out of 2^16.
  const Pair bend = {static_cast<int>(0.3466 * 0x1p15)};
  return e_plus_t + multiply_high(multiply_high(t, both(0) - t), bend).bits;
}

/// For x <= 0, with a relative error under 4e-7. It stops at 2^-60, clear of slow subnormals.
HWY_INLINE Float exp2(Float x) {
  // 2^x = 2^n 2^t, with n whole and |t| <= 1/2.
  const Float bounded = max(x, -60.F);
  const Int n = round_to_int(bounded);
  const Float t = bounded - to_float(n);
  const Float fraction = polynomial(
      t, {1.F, 0.693147144F, 0.240223513F, 0.0555050021F, 0.00966624542F, 0.00133335382F});
  return as_float(as_int(fraction) + (n << 23));
}

/// Raises bases of up to 1 to one exponent of 0 or more, within 1e-5. A base of 0 or less gives 0.
class Power {
 public:
  HWY_INLINE explicit Power(float exponent)
      : least_base_(exponent < 1 ? 0.F : exp2(-60 / exponent)),
        exponent_(exponent),
        whole_(exponent <= kMostWhole && exponent == static_cast<float>(static_cast<int>(exponent))
                   ? static_cast<unsigned>(exponent)
                   : 0) {}

  HWY_INLINE Float operator()(Float base) const {
    const Float bounded = min(base, 1.F);
    if (whole_ != 0) return by_squaring(only(counts(base), bounded));
    return only(counts(base), exp2(exponent_ * log2(bounded)));
  }

 private:
  static constexpr float kMostWhole = 256;

  /// Whether any base is large enough to give more than 0.
  HWY_INLINE Mask counts(Float base) const { return base > least_base_; }

  /// Most exponents are whole: x^24 is five products, where log2 and exp2 take 35 operations.
  HWY_INLINE Float by_squaring(Float base) const {
    Float result = base;
    for (unsigned bit = std::bit_floor(whole_) / 2; bit != 0; bit /= 2) {
      result = result * result;
      if (whole_ & bit) result = result * base;
    }
    return result;
  }

  Float least_base_;  ///< Its power is 2^-60. Lower ones would lead to slow subnormals.
  float exponent_;
  unsigned whole_;  ///< The exponent, or 0 if it is not a small whole number.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
