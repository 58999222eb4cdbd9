// Colours after lighting. Like a graphics card's, they are fixed-point numbers from 0 to 1, here
// with 15 bits after the point, so that one instruction works on two channels.
#pragma once

#include "renderer/simd/math.h"
#include "renderer/simd/pairs.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// 1, less one step: 2^15 itself does not fit.
inline constexpr int kFull = 0x7FFF;

struct Color4 {
  Pair red_blue, green_alpha;
};

/// The same value in all four channels. `value` has it in both halves.
HWY_INLINE Color4 all_channels(Pair value) { return {value, value}; }
HWY_INLINE Color4 all_channels(int value) { return all_channels(both(value)); }

HWY_INLINE Color4 alpha_of(const Color4& c) { return all_channels(both_high(c.green_alpha)); }
HWY_INLINE Int alpha_bits(const Color4& c) { return high(c.green_alpha); }

/// The red, green and blue of one colour, with the alpha of another.
HWY_INLINE Color4 with_alpha(const Color4& rgb, const Color4& alpha) {
  return {rgb.red_blue, low_and_high(rgb.green_alpha, alpha.green_alpha)};
}
HWY_INLINE Color4 without_alpha(const Color4& c) { return {c.red_blue, {low(c.green_alpha)}}; }
HWY_INLINE Color4 with_full_alpha(const Color4& c) {
  return {c.red_blue, {c.green_alpha.bits | kFull << 16}};
}

/// Stops at 1 and at -1.
HWY_INLINE Color4 operator+(const Color4& a, const Color4& b) {
  return {add_saturated(a.red_blue, b.red_blue), add_saturated(a.green_alpha, b.green_alpha)};
}

/// Both are from 0 to 1.
HWY_INLINE Color4 operator-(const Color4& a, const Color4& b) {
  return {a.red_blue - b.red_blue, a.green_alpha - b.green_alpha};
}

/// a t, for t from -1 to 1. It is exact at t = 0, and may be a step short at t = 1.
HWY_INLINE Color4 scaled(const Color4& a, const Color4& t) {
  return {multiply_rounded(a.red_blue, t.red_blue), multiply_rounded(a.green_alpha, t.green_alpha)};
}

/// a b, written so that it is exact at b = 1: a white texture changes nothing. As unsigned
/// numbers, b's channels may be a little over 1, which counts as 1.
HWY_INLINE Color4 operator*(const Color4& a, const Color4& b) {
  return a - scaled(a, {subtract_unsigned_saturated(both(kFull), b.red_blue),
                        subtract_unsigned_saturated(both(kFull), b.green_alpha)});
}

HWY_INLINE Color4 at_most_full(const Color4& c) {
  return {min_unsigned(c.red_blue, both(kFull)), min_unsigned(c.green_alpha, both(kFull))};
}

HWY_INLINE Color4 min(const Color4& a, const Color4& b) {
  return {min(a.red_blue, b.red_blue), min(a.green_alpha, b.green_alpha)};
}
HWY_INLINE Color4 max(const Color4& a, const Color4& b) {
  return {max(a.red_blue, b.red_blue), max(a.green_alpha, b.green_alpha)};
}
HWY_INLINE Color4 not_negative(const Color4& a) { return max(a, all_channels(0)); }

/// a + t (b - a)
HWY_INLINE Color4 mix(const Color4& a, const Color4& b, const Color4& t) {
  return a + scaled(b - a, t);
}

/// Equal colours give exactly their own value.
HWY_INLINE Color4 mean(const Color4& a, const Color4& b) {
  return {mean(a.red_blue, b.red_blue), mean(a.green_alpha, b.green_alpha)};
}

HWY_INLINE Color4 select(Mask which, const Color4& yes, const Color4& no) {
  return {select(which, yes.red_blue, no.red_blue), select(which, yes.green_alpha, no.green_alpha)};
}

/// Clamps to 0..1, and leaves the result in the low 16 bits. It rounds up, so that a value whose
/// byte is a half, as 0.7 x 255, gives the byte above.
HWY_INLINE Int to_fixed(Float value) {
  return round_to_low_bits(clamp(value * 0x1p15F + 0.49F, 0.F, kFull));
}

/// With an alpha of 0.
HWY_INLINE Color4 to_fixed(const Rgb& rgb) {
  return {make_pair(to_fixed(rgb.x), to_fixed(rgb.z)), make_pair(to_fixed(rgb.y), 0)};
}

HWY_INLINE Color4 to_fixed(const Rgb& rgb, Float alpha) {
  return {to_fixed(rgb).red_blue, make_pair(to_fixed(rgb.y), to_fixed(alpha))};
}

HWY_INLINE Color4 all_channels(Float value) { return all_channels(both_low(to_fixed(value))); }

HWY_INLINE Float from_fixed(Int bits) {
  return select(bits == kFull, 1.F, to_float(bits) * 0x1p-15F);
}

HWY_INLINE Rgb rgb_of(const Color4& c) {
  return {from_fixed(low(c.red_blue)), from_fixed(low(c.green_alpha)),
          from_fixed(high(c.red_blue))};
}

/// round(255 x value) for each channel, with red in the low byte.
HWY_INLINE Int to_bytes(const Color4& c) {
  const Color4 bytes = scaled(c, all_channels(255));
  return bytes.red_blue.bits | bytes.green_alpha.bits << 8;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
