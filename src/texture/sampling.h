// Texture sampling, in three steps: find the sample's place and level of detail, find which texels
// it needs, then fetch and blend them. The mipmap level is chosen as in Williams, "Pyramidal
// Parametrics" (1983).
#pragma once

#include "shading/parameters.h"
#include "simd/math.h"
#include "simd/memory.h"
#include "texture/mipmaps.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Texture coordinates, and how much they change from one pixel to the next.
struct TexturePoint {
  Float u, v;
  Float du_dx, dv_dx, du_dy, dv_dy;
};

/// A place in the pyramid of levels.
struct SamplePoint {
  Float u, v;  ///< In 0..1.
  Float level_of_detail;
};

/// The shares of all the levels in a sample add up to this.
inline constexpr int kWholeShare = 0xFFFF;

/// A 2x2 block of texels in one level, and their weights.
struct Tap {
  Offsets block;
  Int right;  ///< The right column's weight, out of kTexelOne.
  Int lower;  ///< Each row's share, out of kWholeShare, in both halves of the lane.
  Int upper;
};

struct Footprint {
  Tap taps[2];  ///< In the finer level, and in the coarser one if any lane needs it.
  bool two_levels;
};

struct Texel {
  Rgb rgb;
  Float alpha;
};

/// Folds a coordinate into 0..1.
HWY_INLINE Float wrap(Float u, Wrap mode) {
  if (mode == Wrap::kRepeat) return max(u - floor(u), 0.F);  // NaN becomes 0.
  if (mode == Wrap::kMirror) return clamp01(abs(neg_mul_add(2.F, floor(mul_add(u, .5F, .5F)), u)));
  return clamp01(u);
}

/// The coordinate of the sample point in 0..1. The nearest filter moves it to a texel's centre.
HWY_INLINE Float sample_coordinate(const Sampler& sampler, int axis, Float u) {
  Float mapped = mul_add(u, sampler.scale[axis], sampler.offset[axis]);
  if (sampler.filter == Filter::kNearest) {
    mapped = (floor(mapped * sampler.size[axis]) + .5F) / sampler.size[axis];
  }
  return wrap(mapped, sampler.wrap);
}

/// log2 of the texels that one pixel spans, along its longer side.
HWY_INLINE Float level_of_detail(const Sampler& sampler, const TexturePoint& at) {
  const float width = sampler.scale[0] * sampler.size[0];
  const float height = sampler.scale[1] * sampler.size[1];
  const Float across[2] = {at.du_dx * width, at.dv_dx * height};
  const Float down[2] = {at.du_dy * width, at.dv_dy * height};
  const Float squared = max(mul_add(across[0], across[0], across[1] * across[1]),
                            mul_add(down[0], down[0], down[1] * down[1]));
  return min(.5F * rough_log2(max(squared, 1.F)), sampler.last_level);
}

HWY_INLINE SamplePoint find_sample_point(const Sampler& sampler, const TexturePoint& at) {
  return {sample_coordinate(sampler, 0, at.u), sample_coordinate(sampler, 1, at.v),
          sampler.filter == Filter::kTrilinear ? level_of_detail(sampler, at) : 0.F};
}

/// u n - 1/2 in fixed point: the whole part is the texel before u, the rest the next one's weight.
HWY_INLINE Int texel_coordinate(const Sampler& sampler, Float u, Int size) {
  const Int span = size << kTexelFractionBits;
  Int x = round_mul_add(u, to_float(span), -kTexelOne / 2.F);
  if (sampler.filter == Filter::kNearest) x = (x + kTexelOne / 2) & -kTexelOne;
  return sampler.wrap == Wrap::kRepeat ? x : clamp(x, 0, span - kTexelOne);
}

template <class Observer>
HWY_INLINE void place_tap(const Sampler& sampler, const SamplePoint& at, Int level, Int share,
                          Tap& tap, Observer& observer) {
  const Mipmaps& mipmaps = *sampler.mipmaps;
  const Int width = max(Int(mipmaps.width) >> level, 1);
  const Int height = max(Int(mipmaps.height) >> level, 1);
  const Int x = texel_coordinate(sampler, at.u, width);
  const Int y = texel_coordinate(sampler, at.v, height);
  const Int entry = (y >> kTexelFractionBits) * (width + 2) + (x >> kTexelFractionBits);
  tap.block.set(look_up(mipmaps.origins, level) + entry + entry);

  const Int upper = (share * (y & (kTexelOne - 1))) >> kTexelFractionBits;
  const Int lower = share - upper;
  tap.right = x & (kTexelOne - 1);
  tap.lower = lower | lower << 16;
  tap.upper = upper | upper << 16;
  observer.tap(sampler, level, x, y, share, tap);
}

template <class Observer>
HWY_INLINE void find_footprint(const Sampler& sampler, const SamplePoint& at, Footprint& footprint,
                               Observer& observer) {
  // The whole part of the level of detail picks a level, and the rest is the next one's share.
  const Int fixed = round_mul_add(at.level_of_detail, kWholeShare + 1.F, 0);
  const Int level = fixed >> 16;
  const Int coarser = fixed & kWholeShare;
  observer.footprint(at.u, at.v, at.level_of_detail);

  footprint.two_levels = any(coarser != 0);
  if (!footprint.two_levels)
    return place_tap(sampler, at, level, kWholeShare, footprint.taps[0], observer);
  place_tap(sampler, at, level, kWholeShare - coarser, footprint.taps[0], observer);
  place_tap(sampler, at, level + 1, coarser, footprint.taps[1], observer);
}

/// Starts the texels on their way from memory.
HWY_INLINE void prefetch_texels(const Mipmaps& mipmaps, const Footprint& footprint) {
  for (int i = 0; i <= footprint.two_levels; ++i) {
    HWY_UNROLL(16)
    for (int lane = 0; lane < kLanes; ++lane) {
      __builtin_prefetch(mipmaps.words.data() + footprint.taps[i].block.of_lane[lane]);
    }
  }
}

/// The bilinear blend of two channels at once, each in 16 bits with 8 after the point.
/// The texels come as lower left, upper left, lower right, upper right.
HWY_INLINE Int blend_channel_pair(const Int (&texels)[4], const Tap& tap) {
  const Int left = kTexelOne - tap.right;
  return multiply_high_pairs(texels[0] * left + texels[2] * tap.right, tap.lower) +
         multiply_high_pairs(texels[1] * left + texels[3] * tap.right, tap.upper);
}

HWY_INLINE Int red_and_blue(Float texel) { return as_int(texel) & 0x00FF00FF; }
HWY_INLINE Int green_and_alpha(Float texel) { return high_bytes_of_pairs(as_int(texel)); }

/// One channel of a blended pair, as 0..1 in steps of 1/16 of a level.
HWY_INLINE Float low_channel(Int pair) { return to_float(pair & 0xFFF0) * (1.F / (255 * 256)); }
HWY_INLINE Float high_channel(Int pair) { return low_channel(pair >> 16); }

HWY_INLINE Texel filter_texels(const Mipmaps& mipmaps, const Footprint& footprint) {
  // The products are truncated. Starting here makes that good, so a plain area keeps its colour.
  constexpr int kRounding = 0x000A000A;
  Int red_blue = kRounding;
  Int green_alpha = kRounding;
  for (int i = 0; i < 2; ++i) {
    const Tap& tap = footprint.taps[i];
    const auto [a, b, c, d] = load_quads(mipmaps.words.data(), tap.block);
    red_blue =
        red_blue + blend_channel_pair(
                       {red_and_blue(a), red_and_blue(b), red_and_blue(c), red_and_blue(d)}, tap);
    green_alpha = green_alpha + blend_channel_pair({green_and_alpha(a), green_and_alpha(b),
                                                    green_and_alpha(c), green_and_alpha(d)},
                                                   tap);
    if (!footprint.two_levels) break;
  }
  return {{low_channel(red_blue), low_channel(green_alpha), high_channel(red_blue)},
          high_channel(green_alpha)};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
