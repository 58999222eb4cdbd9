// Translucency, after Porter and Duff, "Compositing Digital Images" (1984), and the final bytes.
#pragma once

#include "simd/math.h"
#include "simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A colour already multiplied by its alpha, and how much of what is behind it shows: 1 - alpha.
struct Layer {
  Rgb color;
  Float transparency;
};

HWY_INLINE Layer clear_layer() { return {Rgb(0.F), 1.F}; }

HWY_INLINE Layer make_layer(const Rgb& color, Float alpha) { return {alpha * color, 1.F - alpha}; }

/// `over` is associative, so piling layers up from the nearest gives what blending from the
/// farthest does, and can stop at the first that is opaque.
HWY_INLINE Layer over(const Layer& front, const Layer& back) {
  return {mul_add(front.transparency, back.color, front.color),
          front.transparency * back.transparency};
}

HWY_INLINE Layer mean(const Layer& a, const Layer& b) {
  return {.5F * (a.color + b.color), .5F * (a.transparency + b.transparency)};
}

HWY_INLINE Layer select(Mask which, const Layer& yes, const Layer& no) {
  return {select(which, yes.color, no.color), select(which, yes.transparency, no.transparency)};
}

/// round(255 x value) for a value in 0..1, with halves going up. The excess of the factor over 255
/// is one step of a float: enough to tip a half that float cannot hold exactly, as 255 x 0.7.
HWY_INLINE Int to_byte(Float value) { return round_mul_add(value, 0x1.FE0002p7F, 0); }

/// Red in the low byte.
HWY_INLINE Int pack_rgb(const Rgb& color) {
  return to_byte(color.x) | to_byte(color.y) << 8 | to_byte(color.z) << 16;
}

/// With straight alpha. Where nothing is there at all, the colour is `empty`.
HWY_INLINE Int pack_rgba(const Layer& layer, const Rgb& empty) {
  const Float alpha = 1.F - layer.transparency;
  const Rgb straight = select(alpha > 0.F, clamp01((1.F / alpha) * layer.color), empty);
  return pack_rgb(straight) | to_byte(alpha) << 24;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
