// The alpha test: alpha becomes 1 where it reaches a threshold, and 0 elsewhere.
#pragma once

#include "renderer/shading/color.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The texture filter's rounding must not decide an alpha that is meant to be equal to `threshold`.
HWY_INLINE Color4 test_alpha(const Color4& color, Float threshold) {
  // In steps of 2^-15: the most that filtering and multiplying lose.
  constexpr float kRounding = 6;
  const Mask passes = to_float(alpha_bits(color)) >= threshold * 0x1p15F - kRounding;
  return select(passes, with_full_alpha(color), without_alpha(color));
}

/// A number from 0 to 1 for each pixel. Roberts's R2 sequence spreads them evenly over any patch.
/// The triangle's corner shifts the sequence, so that leaves which overlap fill each other's gaps.
HWY_INLINE Float dither_pattern(Float x, Float y, Float corner_x, Float corner_y) {
  const Float sum = (0.75487767F * x + 0.56984029F * y) + (13.819F * corner_x + 7.671F * corner_y);
  return sum - floor(sum);
}

/// How much of a pixel a cut-out texture covers, and what follows from that.
struct Coverage {
  Float share;
  Float needed;  ///< For the pixel to be drawn: a half, moved by the dithering.
  Float alpha;   ///< The mean of the texels that pass, or 0 if they are too few.
};

/// `sample` is from the mipmaps of `make_coverage`, whose texels pass from `least_alpha` on.
HWY_INLINE Coverage judge_coverage(const Rgb& sample, Float dither, float least_alpha) {
  constexpr float kHalfByteStep = 1.F / 512;
  const auto& [share, evenness, mean_alpha] = sample;

  // Dithering would only fray the edge of a large shape. Where the detail has blurred away, nothing
  // else can show its share. It stays short of full near an edge, whose blur would leave specks.
  const Float dithering = min(3.F * evenness, .9F + .1F * evenness);
  const Float needed = clamp(.5F + dithering * (dither - .5F), kHalfByteStep, 1 - kHalfByteStep);
  return {share, needed, only(share >= needed, max(mean_alpha / share, least_alpha))};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
