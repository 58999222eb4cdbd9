// Texture sampling, in two steps: find which texels a pixel needs, then fetch and blend them.
// The mipmap level is chosen as in Williams, "Pyramidal Parametrics" (1983).
#pragma once

#include "shading/mipmaps.h"
#include "shading/parameters.h"
#include "simd/math.h"
#include "simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Texture coordinates, and how much they change from one pixel to the next.
struct TexturePoint {
  Float u, v;
  Float du_dx, dv_dx, du_dy, dv_dy;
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
  if (mode == Wrap::kRepeat) return clamp01(u - floor(u));
  if (mode == Wrap::kMirror) return clamp01(abs(neg_mul_add(2.F, floor(mul_add(u, .5F, .5F)), u)));
  return clamp01(u);
}

/// The coordinate of the sample point in 0..1. The nearest filter moves it to a texel's centre.
HWY_INLINE Float sample_coordinate(const Sampler& sampler, int axis, int size, Float u) {
  Float mapped = mul_add(u, sampler.scale[axis], sampler.offset[axis]);
  if (sampler.filter == Filter::kNearest) {
    const auto texels = static_cast<float>(size);
    mapped = (floor(mapped * texels) + .5F) / texels;
  }
  return wrap(mapped, sampler.wrap);
}

/// u n - 1/2 in fixed point: the whole part is the texel before u, the rest the next one's weight.
HWY_INLINE Int texel_coordinate(const Sampler& sampler, Float u, Int size) {
  const Int span = size << kTexelFractionBits;
  Int x = round_mul_add(u, to_float(span), -kTexelOne / 2.F);
  if (sampler.filter == Filter::kNearest) x = (x + kTexelOne / 2) & -kTexelOne;
  return sampler.wrap == Wrap::kRepeat ? x : clamp(x, 0, span - kTexelOne);
}

/// log2 of the texels that one pixel spans, along its longer side.
HWY_INLINE Float level_of_detail(const Sampler& sampler, const TexturePoint& at) {
  const MipLevel& base = sampler.mipmaps->levels[0];
  const float width = sampler.scale[0] * static_cast<float>(base.width);
  const float height = sampler.scale[1] * static_cast<float>(base.height);
  const Float across[2] = {at.du_dx * width, at.dv_dx * height};
  const Float down[2] = {at.du_dy * width, at.dv_dy * height};
  const Float squared = max(mul_add(across[0], across[0], across[1] * across[1]),
                            mul_add(down[0], down[0], down[1] * down[1]));
  return min(.5F * log2(max(squared, 1.F)), static_cast<float>(sampler.mipmaps->last_level));
}

/// Each lane's MipLevel. Neighbouring pixels nearly always want the same one.
HWY_INLINE Quad mip_levels(const Mipmaps& mipmaps, Int level) {
  const int first = first_of(level);
  return all(level == first) ? broadcast_quad(&mipmaps.levels[first])
                             : load_quads(mipmaps.levels.data(), level << 2);
}

template <class Observer>
HWY_INLINE void place_tap(const Sampler& sampler, Float u, Float v, Int level, Int share, Tap& tap,
                          Observer& observer) {
  const auto [width, height, stride, origin] = mip_levels(*sampler.mipmaps, level);
  const Int x = texel_coordinate(sampler, u, as_int(width));
  const Int y = texel_coordinate(sampler, v, as_int(height));
  const Int column = x >> kTexelFractionBits;
  const Int row = y >> kTexelFractionBits;
  tap.block.set(as_int(origin) + row * as_int(stride) + column + column);

  const Int upper = (share * (y & (kTexelOne - 1))) >> kTexelFractionBits;
  const Int lower = share - upper;
  tap.right = x & (kTexelOne - 1);
  tap.lower = lower | lower << 16;
  tap.upper = upper | upper << 16;
  observer.tap(sampler, level, x, y, share, tap);
}

template <class Observer>
HWY_INLINE void find_footprint(const Sampler& sampler, const TexturePoint& at, Footprint& footprint,
                               Observer& observer) {
  const MipLevel& base = sampler.mipmaps->levels[0];
  const Float u = sample_coordinate(sampler, 0, base.width, at.u);
  const Float v = sample_coordinate(sampler, 1, base.height, at.v);

  // The whole part of the level of detail picks a level, and the rest is the next one's share.
  const Float lod = sampler.filter == Filter::kTrilinear ? level_of_detail(sampler, at) : 0.F;
  const Int fixed_lod = round_mul_add(lod, kWholeShare + 1.F, 0);
  const Int level = fixed_lod >> 16;
  const Int coarser = fixed_lod & kWholeShare;
  observer.footprint(u, v, lod);

  place_tap(sampler, u, v, level, kWholeShare - coarser, footprint.taps[0], observer);
  footprint.two_levels = any(coarser != 0);
  if (footprint.two_levels) {
    place_tap(sampler, u, v, level + 1, coarser, footprint.taps[1], observer);
  }
}

/// The bilinear blend of two channels at once, each in 16 bits with 8 after the point.
/// `shift` is 0 for red and blue, and 8 for green and alpha.
HWY_INLINE Int blend_channel_pair(const Quad& block, const Tap& tap, int shift) {
  constexpr int kPair = 0x00FF00FF;
  const Int left = kTexelOne - tap.right;
  const Int lower =
      (as_int(block.x) >> shift & kPair) * left + (as_int(block.z) >> shift & kPair) * tap.right;
  const Int upper =
      (as_int(block.y) >> shift & kPair) * left + (as_int(block.w) >> shift & kPair) * tap.right;
  return multiply_high_pairs(lower, tap.lower) + multiply_high_pairs(upper, tap.upper);
}

/// One channel of a blended pair, as 0..1 in steps of 1/16 of a level.
HWY_INLINE Float channel(Int pair, int shift) {
  return to_float(pair >> (shift + 4) & 0xFFF) * (1.F / (255 * 16));
}

HWY_INLINE Texel filter_texels(const Mipmaps& mipmaps, const Footprint& footprint) {
  // The products are truncated. Starting here makes that good, so a plain area keeps its colour.
  constexpr int kRounding = 0x000A000A;
  Int red_blue = kRounding;
  Int green_alpha = kRounding;
  for (int i = 0; i < 2; ++i) {
    const Tap& tap = footprint.taps[i];
    const Quad block = load_quads(mipmaps.words.data(), tap.block);
    red_blue = red_blue + blend_channel_pair(block, tap, 0);
    green_alpha = green_alpha + blend_channel_pair(block, tap, 8);
    if (!footprint.two_levels) break;
  }
  return {{channel(red_blue, 0), channel(green_alpha, 0), channel(red_blue, 16)},
          channel(green_alpha, 16)};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
