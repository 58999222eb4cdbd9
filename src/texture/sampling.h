// The rest of sampling: find the four texels around a point in each of two mipmap levels, then
// fetch and blend them.
#pragma once

#include "simd/memory.h"
#include "simd/pairs.h"
#include "texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The weights of all the texels in a sample add up to this.
inline constexpr int kWholeShare = 0xFFFF;

/// A place in the pyramid of levels.
struct SamplePoint {
  Float u, v;  ///< In 0..1.
  Int level;   ///< With 16 bits after the point, which are the next level's share.
};

/// A 2x2 block of texels in one level.
struct Block {
  Lanes<std::int32_t> lower, upper;  ///< Where the left texel of each row is.
  Pair weights[4];                   ///< Lower left, lower right, upper left, upper right.
};

struct TexelAddresses {
  Block blocks[2];  ///< In the finer level, and in the coarser one if any lane needs it.
  bool two_levels;
};

/// A sum of weighted texels, with 0xFFFF as full.
struct TexelSum {
  Pair red_blue, green_alpha;
};

/// Folds a coordinate into 0..1.
HWY_INLINE Float wrap(Float u, Wrap mode) {
  if (mode == Wrap::kRepeat) return max(u - floor(u), 0.F);  // NaN becomes 0.
  if (mode == Wrap::kMirror) return clamp01(abs(u - 2.F * floor(.5F * u + .5F)));
  return clamp01(u);
}

/// The coordinate of the sample point in 0..1. The nearest filter moves it to a texel's centre.
HWY_INLINE Float sample_coordinate(const Addressing& texture, int axis, Float u) {
  Float mapped = u * texture.scale[axis] + texture.offset[axis];
  if (texture.filter == Filter::kNearest) {
    mapped = (floor(mapped * texture.size[axis]) + .5F) / texture.size[axis];
  }
  return wrap(mapped, texture.wrap[axis]);
}

HWY_INLINE SamplePoint sample_point(const Addressing& texture, Float u, Float v, Float level) {
  return {sample_coordinate(texture, 0, u), sample_coordinate(texture, 1, v),
          round_to_int(level * (kWholeShare + 1.F))};
}

/// u n - 1/2 in fixed point: the whole part is the texel before u, the rest the next one's weight.
HWY_INLINE Int texel_coordinate(const Addressing& texture, int axis, Float u, Float span) {
  constexpr float kHalf = kTexelOne / 2.F;
  Float x = u * span;
  if (texture.wrap[axis] != Wrap::kRepeat) x = clamp(x, kHalf, span - kHalf);
  const Int fixed = as_int(x + (kRoundingShift - kHalf)) - as_int(kRoundingShift);
  return texture.filter == Filter::kNearest ? (fixed + kTexelOne / 2) & -kTexelOne : fixed;
}

/// A coordinate's fraction, out of 2^16, in both halves.
HWY_INLINE Pair fraction(Int coordinate) {
  return {shuffle_bytes<1, 0, 1, 0>(coordinate & (kTexelOne - 1))};
}

/// `level` is each lane's MipLevel, whose number is `index`, and `share` its share of the sample.
template <class Observer>
HWY_INLINE void find_block(const Addressing& texture, const SamplePoint& at, Int index,
                           const Float4& level, Pair share, Block& block, Observer& observer) {
  const Int x = texel_coordinate(texture, 0, at.u, level.x);
  const Int y = texel_coordinate(texture, 1, at.v, level.y);
  const Int stride = as_int(level.z);
  const Int lower_left =
      as_int(level.w) + (y >> kTexelFractionBits) * stride + (x >> kTexelFractionBits);
  block.lower.set(lower_left);
  block.upper.set(lower_left + stride);

  const Pair right = fraction(x);
  const Pair upper = multiply_high(share, fraction(y));
  const Pair lower = share - upper;
  block.weights[1] = multiply_high(lower, right);
  block.weights[0] = lower - block.weights[1];
  block.weights[3] = multiply_high(upper, right);
  block.weights[2] = upper - block.weights[3];
  observer.block(index, x, y, share, block);
}

template <class Observer>
HWY_INLINE void find_texels(const Addressing& texture, const MipLevel* levels,
                            const SamplePoint& at, TexelAddresses& found, Observer& observer) {
  const Int level = at.level >> 16;
  const Pair coarser = both_low(at.level);
  found.two_levels = any(coarser.bits != 0);
  const auto find_blocks = [&](const auto& level_after) HWY_ATTR {
    find_block(texture, at, level, level_after(0), both(kWholeShare) - coarser, found.blocks[0],
               observer);
    if (found.two_levels)
      find_block(texture, at, level + 1, level_after(1), coarser, found.blocks[1], observer);
  };

  // Neighbouring pixels mostly read the same levels.
  if (const int first = first_of(level); all(level == first)) {
    find_blocks([&](int next) HWY_ATTR { return broadcast_float4(levels + first + next); });
  } else {
    const Lanes<std::int32_t> each(level);
    find_blocks([&](int next) HWY_ATTR {
      return load_float4([&](int lane) { return levels + each[lane] + next; });
    });
  }
}

/// A byte repeated in 16 bits is the same share of full: 0xFF becomes 0xFFFF.
HWY_INLINE void add_texel(TexelSum& sum, Float texel, Pair weight) {
  sum.red_blue = sum.red_blue + multiply_high({shuffle_bytes<0, 0, 2, 2>(as_int(texel))}, weight);
  sum.green_alpha =
      sum.green_alpha + multiply_high({shuffle_bytes<1, 1, 3, 3>(as_int(texel))}, weight);
}

HWY_INLINE void add_block(TexelSum& sum, const Texel* texels, const Block& block) {
  const auto lower = load_float2([&](int lane) { return texels + block.lower[lane]; });
  add_texel(sum, lower.x, block.weights[0]);
  add_texel(sum, lower.y, block.weights[1]);
  const auto upper = load_float2([&](int lane) { return texels + block.upper[lane]; });
  add_texel(sum, upper.x, block.weights[2]);
  add_texel(sum, upper.y, block.weights[3]);
}

/// The products of a sum were rounded down. This makes that good, so that white stays white.
HWY_INLINE TexelSum restore_rounding(const TexelSum& sum) {
  return {add_unsigned_saturated(sum.red_blue, shift_right<12>(sum.red_blue)),
          add_unsigned_saturated(sum.green_alpha, shift_right<12>(sum.green_alpha))};
}

/// Adds one of several samples to their mean.
HWY_INLINE void add_share(TexelSum& mean, const TexelSum& sample, Pair share) {
  const auto add = [&](Pair sum, Pair value) HWY_ATTR {
    return add_unsigned_saturated(sum, multiply_high(value, share));
  };
  mean = {add(mean.red_blue, sample.red_blue), add(mean.green_alpha, sample.green_alpha)};
}

HWY_INLINE TexelSum filter_texels(const Texel* texels, const TexelAddresses& addresses) {
  TexelSum sum = {both(0), both(0)};
  add_block(sum, texels, addresses.blocks[0]);
  if (addresses.two_levels) add_block(sum, texels, addresses.blocks[1]);
  return restore_rounding(sum);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
