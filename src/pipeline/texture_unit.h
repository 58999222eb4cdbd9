// Samples one texture for a batch of fragments, one step at a time: the footprints, then the
// texels' addresses, then the texels.
#pragma once

#include "pipeline/fragments.h"
#include "pipeline/statistics.h"
#include "texture/sampling.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Indices in a batch.
using Chosen = std::span<const int>;

/// The most that rounding each product down takes from one sample, and from a mean of several.
inline constexpr int kLostInSample = 10;
inline constexpr int kLostInMean = 36;

/// Subtracts the red and blue that a TexelSum leaves under its green and alpha, and scales all to
/// 15 bits. It makes up for `lost`, so that white stays white.
HWY_INLINE Color4 color_of(const TexelSum& sum, int lost) {
  const auto scale =
      [gain = both((kFull << 16) / (0xFF00 - lost) + 1)](Pair channels)
          GOURAUD_INLINE { return min_unsigned(multiply_high(channels, gain), both(kFull)); };
  return {scale(sum.red_blue),
          scale(subtract_unsigned_saturated(sum.green_alpha, shift_right<8>(sum.red_blue)))};
}

/// Calls `loop(texture)`. Most textures repeat and use mipmaps; for those, the compiler is shown as
/// much, so that it makes a copy of the loop without the tests.
HWY_INLINE void with_usual_case_known(Addressing texture, const auto& loop) {
  if (texture.uses_mipmaps() && texture.origin == UvOrigin::kBottom &&
      texture.wrap[0] == Wrap::kRepeat && texture.wrap[1] == Wrap::kRepeat) {
    Addressing usual = texture;
    usual.filter = Filter::kTrilinear;
    usual.origin = UvOrigin::kBottom;
    usual.wrap = {Wrap::kRepeat, Wrap::kRepeat};
    return loop(usual);
  }
  loop(texture);
}

template <class Observer>
class TextureUnit {
 public:
  TextureUnit(Statistics& statistics, Observer& observer)
      : statistics_(statistics), observer_(observer) {}

  /// Calls `use(index, texel)` for each chosen fragment.
  template <class Use>
  HWY_INLINE void sample(const BoundTexture& texture, const Mask* wanted, const TexturePoint* uv,
                         Chosen chosen, const Use& use) {
    const Texel* const texels = texture.sampler.mipmaps->texels.data();
    const bool probed = texture.sampler.addressing.filter == Filter::kAnisotropic;
    if (probed) {
      sum_probes(texture.sampler, wanted, uv, chosen);
    } else if (!texture.shares_addresses || Observer::kWatching) {
      find_addresses(texture.sampler, wanted, uv, chosen);
    }
    const auto finish = [&](int i, const Color4& texel) GOURAUD_INLINE {
      observer_.texel(texel);
      use(i, texel);
    };
    if (probed) {
      for (const int i : chosen) finish(i, color_of(sums_[i], kLostInMean));
    } else {
      if (any_minified_ && texture.sampler.mipmaps->texels.size() > kTexelsInCache) {
        for (const int i : chosen) prefetch_texels(texels, addresses_[i]);
      }
      for (const int i : chosen)
        finish(i, color_of(filter_texels(texels, addresses_[i]), kLostInSample));
    }
  }

  /// The mipmap level that would average as many texels as the last sample did.
  HWY_INLINE Float blur(const Addressing& texture, int i) const {
    const bool probed = texture.filter == Filter::kAnisotropic;
    const Int level =
        probed ? probes_[i].level + level_for(texture, probes_[i].count) : points_[i].level;
    return min(to_float(level) * (1.F / (1 << kLevelFractionBits)),
               static_cast<float>(texture.last_level));
  }

 private:
  static constexpr std::size_t kTexelsInCache = 32768;  ///< So few need no prefetching.

  /// A level that the texture has not kept is noted, and the frame is then drawn again with it.
  HWY_INLINE Int kept_level(const Sampler& sampler, Int level, Mask wanted) {
    const Int first = sampler.addressing.first_level << kLevelFractionBits;
    if (const Mask missing = wanted & (level < first); HWY_UNLIKELY(any(missing))) {
      note_missing(sampler, select(missing, level, first));
    }
    return max(level, first);
  }

  HWY_NOINLINE void note_missing(const Sampler& sampler, Int level) {
    const Lanes<std::int32_t> levels(level >> kLevelFractionBits);
    statistics_.miss(sampler.mipmaps, *std::min_element(levels.of, levels.of + kLanes));
  }

  HWY_NOINLINE void find_addresses(const Sampler& sampler, const Mask* wanted,
                                   const TexturePoint* uv, Chosen chosen) {
    const int first_level = sampler.addressing.first_level;
    const MipLevels& levels = sampler.mipmaps->levels(sampler.addressing.origin);
    int minified[kBatch];
    std::size_t count = 0;
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      const LevelLayout finest = layout_of(levels, 0, [](const auto* entry) { return *entry; });
      for (const int i : chosen) {
        const Float size =
            texture.uses_mipmaps() ? Footprint(texture, uv[i]).longer_squared() : 0.F;
        SamplePoint at = sample_point(texture, uv[i].u, uv[i].v, 0);

        // Close by, every lane reads level 0 alone.
        if (first_level == 0 && !any(size > 1.F)) {
          points_[i].level = at.level;
          observer_.footprint(sampler, at, Float(1.F));
          addresses_[i].two_levels = false;
          find_block(texture, at, 0, finest, both(kWholeShare), addresses_[i].blocks[0], observer_);
          continue;
        }
        at.level = level_for(texture, size);
        if (HWY_UNLIKELY(first_level > 0)) at.level = kept_level(sampler, at.level, wanted[i]);
        observer_.footprint(sampler, at, Float(1.F));
        points_[i] = {at.u, at.v, at.level};
        minified[count++] = i;
      }
    });
    any_minified_ = count > 0;
    if (any_minified_) find_blocks(sampler, {minified, count});
  }

  HWY_NOINLINE void find_blocks(const Sampler& sampler, Chosen chosen) {
    const MipLevels& levels = sampler.mipmaps->levels(sampler.addressing.origin);
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      for (const int i : chosen) find_texels(texture, levels, points_[i], addresses_[i], observer_);
    });
  }

  /// The anisotropic filter. Each round takes the next probe of every fragment that has one left.
  HWY_NOINLINE void sum_probes(const Sampler sampler, const Mask* wanted, const TexturePoint* uv,
                               Chosen chosen) {
    const Addressing& texture = sampler.addressing;
    const Texel* const texels = sampler.mipmaps->texels.data();
    int unfinished[kBatch];
    std::size_t count = 0;
    for (const int i : chosen) {
      Probes& probes = probes_[i] = anisotropic_probes(texture, uv[i]);
      probes.level = kept_level(sampler, probes.level, wanted[i]);
      sums_[i] = {both(0), both(0)};
      unfinished[count++] = i;
      observer_.footprint(sampler, sample_point(texture, uv[i].u, uv[i].v, probes.level),
                          probes.count);
    }

    for (int round = 0; count > 0; ++round) {
      const Chosen now(unfinished, std::exchange(count, 0));
      const auto done = static_cast<float>(round);
      for (const int i : now) {
        const Probes& probes = probes_[i];
        const Float steps = min(done, probes.count) - .5F * (probes.count - 1.F);
        points_[i] = sample_point(texture, uv[i].u + steps * probes.step_u,
                                  uv[i].v + steps * probes.step_v, probes.level);
      }
      find_blocks(sampler, now);
      for (const int i : now) {
        const Float total = probes_[i].count;
        const Pair share = both_low(
            round_to_low_bits(only(done < total, min(0x1p16F / total + .49F, kWholeShare))));
        add_share(sums_[i], filter_texels(texels, addresses_[i]), share);
        unfinished[count] = i;
        count += any(wanted[i] & (done + 1 < total));
      }
    }
  }

  Statistics& statistics_;
  Observer& observer_;
  SamplePoint points_[kBatch];
  TexelAddresses addresses_[kBatch];
  bool any_minified_ = false;  ///< Some of those are not in level 0 alone.
  Probes probes_[kBatch];
  TexelSum sums_[kBatch];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
