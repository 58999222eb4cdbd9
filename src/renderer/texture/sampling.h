// The rest of sampling: find the four texels around a point in each of two mipmap levels, then
// fetch and blend them.
#pragma once

#include "renderer/simd/memory.h"
#include "renderer/texture/footprint.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The weights of all the texels in a sample add up to this.
inline constexpr int kWholeShare = 0xFFFF;

/// A place in the pyramid of levels.
struct SamplePoint {
  Float u, v;  ///< In 0..1.
  Int level;
};

/// A 2x2 block of texels in one level.
struct Block {
  Lanes<std::int32_t> first;  ///< Where its lower left texel is.
  Pair weights[4];            ///< Lower left, lower right, upper left, upper right.
};

struct TexelAddresses {
  Block blocks[2];  ///< In the finer level, and in the coarser one if any lane needs it.
  bool two_levels;
};

/// A sum of weighted texels, with 0xFF00 as full. To save a step for each texel, the green is still
/// followed by its red as a low byte, and the alpha by its blue.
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

HWY_INLINE SamplePoint sample_point(const Addressing& texture, Float u, Float v, Int level) {
  return {sample_coordinate(texture, 0, u), sample_coordinate(texture, 1, v), level};
}

/// u n + 1/2, in fixed point in the low three bytes. The whole part is the texel before u, counted
/// from the border, and the rest is the next one's weight.
HWY_INLINE Int texel_coordinate(const Addressing& texture, int axis, Float u, Float span) {
  constexpr float kHalf = kTexelOne / 2.F;
  Float x = u * span;
  if (texture.wrap[axis] != Wrap::kRepeat) x = clamp(x, kHalf, span - kHalf);
  const Int fixed = as_int(x + (0x1p23F + kHalf));  // Adding 2^23 rounds, as kRoundingShift does.
  return texture.filter == Filter::kNearest ? (fixed + kTexelOne / 2) & -kTexelOne : fixed;
}

HWY_INLINE Int whole_part(Int coordinate) {
  return shuffle_bytes<1, 2, kZeroByte, kZeroByte>(coordinate);
}

/// A coordinate's fraction, out of 2^16, in both halves.
HWY_INLINE Pair fraction(Int coordinate) {
  return {shuffle_bytes<kZeroByte, 0, kZeroByte, 0>(coordinate)};
}

/// Each lane's entries of MipLevels.
struct LevelLayout {
  Float u_span, v_span;
  Int band_gap, origin;
};

/// `look_up` takes a table from entry `first` on.
HWY_INLINE LevelLayout layout_of(const MipLevels& levels, int first, const auto& look_up) {
  return {look_up(&levels.u_span[first]), look_up(&levels.v_span[first]),
          look_up(&levels.band_gap[first]), look_up(&levels.origin[first])};
}

/// `share` is this level's share of the sample. MipLevels, in mipmaps.h, gives a texel's address.
template <class Observer>
HWY_INLINE void find_block(const Addressing& texture, const SamplePoint& at, Int index,
                           const LevelLayout& level, Pair share, Block& block, Observer& observer) {
  const bool flipped = texture.origin == UvOrigin::kTop;
  const Int x = texel_coordinate(texture, 0, at.u, level.u_span);
  const Int y = texel_coordinate(texture, 1, at.v, level.v_span);
  const Int column = whole_part(x);
  const Int up = whole_part(y) * (flipped ? -kRowStride : kRowStride);
  block.first.set(level.origin + column + up + (column >> kBandBits) * level.band_gap);

  const Pair right = fraction(x);
  const Pair next = multiply_high(share, fraction(y));
  const Pair lower = flipped ? next : share - next;
  const Pair upper = flipped ? share - next : next;
  block.weights[1] = multiply_high(lower, right);
  block.weights[0] = lower - block.weights[1];
  block.weights[3] = multiply_high(upper, right);
  block.weights[2] = upper - block.weights[3];
  observer.block(index, x, y, share, flipped, block);
}

template <class Observer>
HWY_INLINE void find_texels(const Addressing& texture, const MipLevels& levels,
                            const SamplePoint& at, TexelAddresses& found, Observer& observer) {
  const Int level = at.level >> kLevelFractionBits;
  const Pair coarser = both_low(at.level);
  found.two_levels = !all(coarser.bits == 0);
  const auto find_blocks = [&](const auto& look_up) GOURAUD_INLINE {
    const auto find = [&](int next, Pair share) GOURAUD_INLINE {
      find_block(texture, at, level + next, layout_of(levels, next, look_up), share,
                 found.blocks[next], observer);
    };
    find(0, both(kWholeShare) - coarser);
    if (found.two_levels) find(1, coarser);
  };

  // The levels that a vector reads nearly always fit in one vector of the table.
  const int first = kLanes >= 8 ? 0 : std::max(first_of(level) - kLanes / 2, 0);
  const Int lane = level - first;
  if (HWY_LIKELY(all((lane & -kLanes) == 0))) {
    find_blocks([&](const auto* table) GOURAUD_INLINE { return pick(load(table + first), lane); });
  } else {
    find_blocks([&](const auto* table) GOURAUD_INLINE { return gather(table, level); });
  }
}

/// Sends for the texels at the two ends of a vector, which are nearly all its cache lines. The
/// filter could wait for only a few vectors' worth at once. A magnified texture is soon cached.
HWY_INLINE void prefetch_texels(const Texel* texels, const TexelAddresses& addresses) {
  if (!addresses.two_levels) return;
  for (const Block& block : addresses.blocks) {
    __builtin_prefetch(texels + block.first[0]);
    __builtin_prefetch(texels + block.first[kLanes - 1] + kRowStride);
  }
  __builtin_prefetch(texels + addresses.blocks[0].first[0] + kRowStride);
  __builtin_prefetch(texels + addresses.blocks[0].first[kLanes - 1]);
}

/// `bytes` is a Float only because it was loaded as one. Its bits are the RGBA texel.
HWY_INLINE void add_texel(TexelSum& sum, Float bytes, Pair weight) {
  const Pair texel = {as_int(bytes)};
  sum.red_blue = sum.red_blue + multiply_high(shift_left<8>(texel), weight);
  sum.green_alpha = sum.green_alpha + multiply_high(texel, weight);
}

HWY_INLINE void add_block(TexelSum& sum, const Texel* texels, const Block& block) {
  const auto lower = load_float2([&](int lane) { return texels + block.first[lane]; });
  add_texel(sum, lower.x, block.weights[0]);
  add_texel(sum, lower.y, block.weights[1]);
  const auto upper = load_float2([&](int lane) { return texels + kRowStride + block.first[lane]; });
  add_texel(sum, upper.x, block.weights[2]);
  add_texel(sum, upper.y, block.weights[3]);
}

/// Adds one of several samples to their mean.
HWY_INLINE void add_share(TexelSum& mean, const TexelSum& sample, Pair share) {
  const auto add = [&](Pair sum, Pair value) GOURAUD_INLINE {
    return add_unsigned_saturated(sum, multiply_high(value, share));
  };
  mean = {add(mean.red_blue, sample.red_blue), add(mean.green_alpha, sample.green_alpha)};
}

HWY_INLINE TexelSum filter_texels(const Texel* texels, const TexelAddresses& addresses) {
  TexelSum sum = {both(0), both(0)};
  add_block(sum, texels, addresses.blocks[0]);
  if (addresses.two_levels) add_block(sum, texels, addresses.blocks[1]);
  return sum;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
