// Gouraud shading (Gouraud, "Continuous Shading of Curved Surfaces", 1971). A triangle is lit at
// its corners, and each pixel mixes those three colours by its barycentric weights:
//
//   C = C0 + w1 (C1 - C0) + w2 (C2 - C0)
#pragma once

#include "renderer/shading/color.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

struct CornerColors {
  Color4 first;      ///< C0
  Color4 to_second;  ///< C1 - C0
  Color4 to_third;   ///< C2 - C0

  HWY_INLINE CornerColors(const Color4& c0, const Color4& c1, const Color4& c2)
      : first(c0), to_second(c1 - c0), to_third(c2 - c0) {}
};

/// A whole number of steps of 1 / kFull, in every channel.
HWY_INLINE Color4 steps(Float count) { return all_channels(both_low(round_to_low_bits(count))); }

/// For a pixel whose centre is in the triangle.
HWY_INLINE Color4 interpolate_color(const CornerColors& c, Float w1, Float w2) {
  const auto times = [](Float weight, const Color4& color) GOURAUD_INLINE {
    return scaled(color, steps(clamp01(weight) * static_cast<float>(kFull)));
  };
  return not_negative(c.first + times(w1, c.to_second) + times(w2, c.to_third));
}

/// For a centre that may be outside, as with multisampling. The equation is the same.
HWY_INLINE Color4 extrapolate_color(const CornerColors& c, Float w1, Float w2) {
  // The weights may pass 1, which fixed point cannot hold. So divide them by a power of two, which
  // is what remains of a float when only its exponent is kept.
  const Float size = abs(w1) + abs(w2);
  const Float gain = 2.F * as_float(as_int(clamp(size, .5F, 32.F)) & 0x7F800000);
  const Float scale = static_cast<float>(kFull) / max(size, gain);
  const Color4 part = scaled(c.to_second, steps(clamp(scale * w1, -kFull, kFull))) +
                      scaled(c.to_third, steps(clamp(scale * w2, -kFull, kFull)));

  // Multiply the sum by it again, as far as that does not overflow.
  const Color4 none = all_channels(0);
  const Color4 most = steps(floor(static_cast<float>(kFull) / gain));
  const Color4 bounded = min(max(part, none - most), most);
  const Pair factor = steps(gain).red_blue;
  const Color4 change = {multiply_low(bounded.red_blue, factor),
                         multiply_low(bounded.green_alpha, factor)};

  // Keep the colour between its corners', or a thin triangle would leave a bright speck.
  return c.first + min(max(change, min(min(c.to_second, c.to_third), none)),
                       max(max(c.to_second, c.to_third), none));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
