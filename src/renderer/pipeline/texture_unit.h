// Samples one texture for a batch of fragments, one step at a time: the footprints, then the
// texels' addresses, then the texels.
#pragma once

#include "renderer/pipeline/fragments.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/texture/sampling.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Some of a batch.
using Chosen = std::span<Fragment* const>;

/// The most that rounding each product down takes from one sample, and from a mean of several.
inline constexpr int kLostInSample = 10;
inline constexpr int kLostInMean = 36;

/// Subtracts the red and blue that a TexelSum leaves under its green and alpha, and scales all to
/// 15 bits. It makes up for `lost`, so that white stays white. White may then be a little over 1.
HWY_INLINE Color4 color_of(const TexelSum& sum, int lost) {
  const auto scale = [gain = both((kFull << 16) / (0xFF00 - lost) + 1)](Pair channels)
                         GOURAUD_INLINE { return multiply_high(channels, gain); };
  return {scale(sum.red_blue),
          scale(subtract_unsigned_saturated(sum.green_alpha, shift_right<8>(sum.red_blue)))};
}

/// Calls `loop(texture)`. Most textures repeat, use mipmaps and are not moved or scaled. For those,
/// the compiler is shown as much, so that it makes a copy of the loop without the tests.
HWY_INLINE void with_usual_case_known(Addressing texture, const auto& loop) {
  if (!texture.uses_mipmaps() || texture.wrap != std::array{Wrap::kRepeat, Wrap::kRepeat} ||
      texture.scale != Float2{1, 1} || texture.offset != Float2{})
    return loop(texture);
  const auto usual = [&](UvOrigin origin) GOURAUD_INLINE {
    Addressing known = texture;
    known.filter = Filter::kTrilinear;
    known.origin = origin;
    known.wrap = {Wrap::kRepeat, Wrap::kRepeat};
    known.scale = {1, 1};
    known.offset = {-0.F, -0.F};  // Adding 0 would change -0, so compilers must keep it.
    loop(known);
  };
  texture.origin == UvOrigin::kBottom ? usual(UvOrigin::kBottom) : usual(UvOrigin::kTop);
}

template <class Observer>
class TextureUnit {
 public:
  TextureUnit(Statistics& statistics, Observer& observer)
      : statistics_(statistics), observer_(observer) {}

  /// Calls `use(fragment, texel)` for each chosen fragment. The texel is as `color_of` gives it.
  template <class Use>
  HWY_INLINE void sample(const BoundTexture& texture, Chosen chosen, const Use& use) {
    const Texel* const texels = texture.sampler.mipmaps->texels.data();
    const auto source = static_cast<int>(texture.uv);
    const auto finish = [&](Fragment* fragment, const Color4& texel) GOURAUD_INLINE {
      observer_.texel(at_most_full(texel));
      use(*fragment, texel);
    };
    if (texture.sampler.addressing.filter == Filter::kAnisotropic) {
      sum_probes(texture.sampler, source, chosen);
      for (Fragment* each : chosen) finish(each, color_of(each->sum, kLostInMean));
      return;
    }

    if (!texture.shares_addresses || Observer::kWatching)
      find_addresses(texture.sampler, source, chosen);
    if (any_minified_ && texture.sampler.mipmaps->texels.size() > kTexelsInCache) {
      for (const Fragment* each : chosen) prefetch_texels(texels, each->addresses);
    }
    for (Fragment* each : chosen)
      finish(each, color_of(filter_texels(texels, each->addresses), kLostInSample));
  }

  /// Likewise, but in one probe at the level of the last sample, whose texture had the same size.
  template <class Use>
  HWY_INLINE void sample_again(const Sampler& sampler, Chosen chosen, const Use& use) {
    for (Fragment* each : chosen) {
      const Int level = kept_level(sampler, each->sample_point.level, each->averaged);
      each->sample_point = sample_point(sampler.addressing, each->uv[0].u, each->uv[0].v, level);
    }
    observer_.resampled(sampler);
    find_blocks(sampler, chosen);
    const Texel* const texels = sampler.mipmaps->texels.data();
    for (Fragment* each : chosen)
      use(*each, color_of(filter_texels(texels, each->addresses), kLostInSample));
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

  HWY_NOINLINE void find_addresses(const Sampler& sampler, int source, Chosen chosen) {
    const int first_level = sampler.addressing.first_level;
    const MipLevels& levels = sampler.mipmaps->levels(sampler.addressing.origin);
    // If level 0 is not kept, no length is small enough to read it.
    const Float most_magnified = first_level == 0 ? 1.F : -1.F;
    Fragment* minified[kBatch];
    std::size_t count = 0;
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      const LevelLayout finest = layout_of(levels, 0, [](const auto* entry) { return *entry; });
      for (Fragment* each : chosen) {
        const Float length_squared =
            texture.uses_mipmaps() ? Footprint(texture, each->uv[source]).longer_squared() : 0.F;
        SamplePoint at = sample_point(texture, each->uv[source].u, each->uv[source].v, 0);

        // Close by, every lane reads level 0 alone.
        if (all(length_squared <= most_magnified)) {
          each->sample_point.level = at.level;
          observer_.footprint(sampler, at, Float(1.F));
          each->addresses.two_levels = false;
          find_block(texture, at, 0, finest, both(kWholeShare), each->addresses.blocks[0],
                     observer_);
          continue;
        }
        at.level = level_for(texture, length_squared);
        if (HWY_UNLIKELY(first_level > 0)) at.level = kept_level(sampler, at.level, each->wanted);
        observer_.footprint(sampler, at, Float(1.F));
        each->sample_point = {at.u, at.v, at.level};
        minified[count++] = each;
      }
    });
    any_minified_ = count > 0;
    if (any_minified_) find_blocks(sampler, {minified, count});
  }

  HWY_NOINLINE void find_blocks(const Sampler& sampler, Chosen chosen) {
    const MipLevels& levels = sampler.mipmaps->levels(sampler.addressing.origin);
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      for (Fragment* each : chosen)
        find_texels(texture, levels, each->sample_point, each->addresses, observer_);
    });
  }

  /// The anisotropic filter. Each round takes the next probe of every fragment that has one left.
  HWY_NOINLINE void sum_probes(const Sampler sampler, int source, Chosen chosen) {
    const Addressing& texture = sampler.addressing;
    const Texel* const texels = sampler.mipmaps->texels.data();
    Fragment* unfinished[kBatch];
    std::size_t count = 0;
    for (Fragment* each : chosen) {
      Probes& probes = each->probes = anisotropic_probes(texture, each->uv[source]);
      probes.level = kept_level(sampler, probes.level, each->wanted);
      each->sum = {both(0), both(0)};
      unfinished[count++] = each;
      observer_.footprint(
          sampler, sample_point(texture, each->uv[source].u, each->uv[source].v, probes.level),
          probes.count);
    }

    for (int round = 0; count > 0; ++round) {
      const Chosen now(unfinished, std::exchange(count, 0));
      const auto done = static_cast<float>(round);
      for (Fragment* each : now) {
        const Probes& probes = each->probes;
        const Float steps = min(done, probes.count) - .5F * (probes.count - 1.F);
        each->sample_point = sample_point(texture, each->uv[source].u + steps * probes.step_u,
                                          each->uv[source].v + steps * probes.step_v, probes.level);
      }
      find_blocks(sampler, now);
      for (Fragment* each : now) {
        const Float total = each->probes.count;
        const Pair share = both_low(
            round_to_low_bits(only(done < total, min(0x1p16F / total + .49F, kWholeShare))));
        add_share(each->sum, filter_texels(texels, each->addresses), share);
        unfinished[count] = each;
        count += any(each->wanted & (done + 1 < total));
      }
    }
  }

  Statistics& statistics_;
  Observer& observer_;
  bool any_minified_ = false;  ///< Some of the last addresses are not in level 0 alone.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
