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
  HWY_INLINE void sample(const BoundTexture& texture, Requests requests, const TexturePoint* uv,
                         Chosen chosen, const Use& use) {
    const Texel* const texels = texture.sampler.mipmaps->texels.data();
    const bool probed = texture.sampler.addressing.filter == Filter::kAnisotropic;
    if (probed) {
      sum_probes(texture.sampler, requests, uv, chosen);
    } else if (!texture.shares_addresses || Observer::kWatching) {
      find_addresses(texture.sampler, requests, uv, chosen);
    }
    const auto finish = [&](int i, const TexelSum& sum) GOURAUD_INLINE {
      const Color4 texel = {shift_right<1>(sum.red_blue), shift_right<1>(sum.green_alpha)};
      observer_.texel(texel);
      use(i, texel);
    };
    if (probed) {
      for (const int i : chosen) finish(i, restore_rounding(sums_[i]));
    } else {
      for (const int i : chosen) finish(i, filter_texels(texels, addresses_[i]));
    }
  }

  /// The mipmap level that would average as many texels as the last sample did.
  HWY_INLINE Float blur(const Addressing& texture, int i) const {
    if (texture.filter != Filter::kAnisotropic) return to_float(points_[i].level) * 0x1p-16F;
    return min(probes_[i].level + .5F * rough_log2(probes_[i].count), texture.last_level);
  }

 private:
  /// A level that the texture has not kept is noted, and the frame is then drawn again with it.
  HWY_INLINE Float kept_level(const Sampler& sampler, Float level, Mask wanted) {
    const float first = sampler.addressing.first_level;
    if (const Mask missing = wanted & (level < first); HWY_UNLIKELY(any(missing))) {
      note_missing(sampler, select(missing, level, first));
    }
    return max(level, first);
  }

  HWY_NOINLINE void note_missing(const Sampler& sampler, Float level) {
    const Lanes<float> levels(level);
    const float finest = *std::min_element(levels.of, levels.of + kLanes);
    statistics_.miss(sampler.mipmaps, static_cast<int>(finest));
  }

  HWY_NOINLINE void find_addresses(const Sampler& sampler, Requests requests,
                                   const TexturePoint* uv, Chosen chosen) {
    const float first_level = sampler.addressing.first_level;
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      for (const int i : chosen) {
        Float level = texture.uses_mipmaps() ? trilinear_level(texture, {texture, uv[i]}) : 0.F;
        if (HWY_UNLIKELY(first_level > 0)) level = kept_level(sampler, level, requests[i].wanted);
        points_[i] = sample_point(texture, uv[i].u, uv[i].v, level);
        observer_.footprint(sampler, points_[i], Float(1.F));
      }
    });
    find_blocks(sampler, chosen);
  }

  HWY_NOINLINE void find_blocks(const Sampler& sampler, Chosen chosen) {
    const MipLevels& levels = sampler.mipmaps->levels(sampler.addressing.origin);
    with_usual_case_known(sampler.addressing, [&](const Addressing& texture) GOURAUD_INLINE {
      for (const int i : chosen) find_texels(texture, levels, points_[i], addresses_[i], observer_);
    });
  }

  /// The anisotropic filter. Each round takes the next probe of every fragment that has one left.
  HWY_NOINLINE void sum_probes(const Sampler sampler, Requests requests, const TexturePoint* uv,
                               Chosen chosen) {
    const Addressing& texture = sampler.addressing;
    const Texel* const texels = sampler.mipmaps->texels.data();
    int unfinished[kBatch];
    std::size_t count = 0;
    for (const int i : chosen) {
      Probes& probes = probes_[i] = anisotropic_probes(texture, uv[i]);
      probes.level = kept_level(sampler, probes.level, requests[i].wanted);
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
        count += any(requests[i].wanted & (done + 1 < total));
      }
    }
  }

  Statistics& statistics_;
  Observer& observer_;
  SamplePoint points_[kBatch];
  TexelAddresses addresses_[kBatch];
  Probes probes_[kBatch];
  TexelSum sums_[kBatch];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
