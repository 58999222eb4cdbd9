// Walks a state's list of textures, and applies each to a batch's colours.
#pragma once

#include <numeric>

#include "renderer/pipeline/alpha_test.h"
#include "renderer/pipeline/texture_unit.h"
#include "renderer/shading/texture_stages.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The mean of red, green and blue, in every channel.
HWY_INLINE Color4 grey_of(const Color4& color) {
  const Rgb rgb = rgb_of(color);
  return all_channels((rgb.x + rgb.y + rgb.z) / 3.F);
}

template <class Observer>
class Texturer {
 public:
  /// Every batch starts at `first`.
  Texturer(Fragment* first, Statistics& statistics, Observer& observer)
      : unit_(statistics, observer), observer_(observer) {
    std::iota(every_, every_ + kBatch, first);
  }

  HWY_NOINLINE void apply(const PipelineState& state, Fragments fragments) {
    const Chosen all(every_, fragments.size());
    for (const BoundTexture& texture : state.textures) {
      if (texture.coverage.mipmaps) {
        for (Fragment& each : fragments) each.alpha_before = alpha_bits(each.diffuse);
      }
      switch (texture.use) {
        case TextureUse::kDiffuse:
          unit_.sample(texture, all, [](Fragment& out, const Color4& t) GOURAUD_INLINE {
            out.diffuse = out.diffuse * t;
          });
          break;
        case TextureUse::kSpecular:
          unit_.sample(texture, find_highlights(fragments),
                       [](Fragment& out, const Color4& t)
                           GOURAUD_INLINE { out.specular = out.specular * with_full_alpha(t); });
          break;
        case TextureUse::kEmissive:
        case TextureUse::kOpacity:
        case TextureUse::kStage:
          unit_.sample(texture, all, [&](Fragment& out, const Color4& t) GOURAUD_INLINE {
            apply_rarer(texture, at_most_full(t), out);
          });
      }
      observer_.textured(texture, fragments[0]);
      if (texture.coverage.mipmaps) apply_coverage(texture, fragments);
    }
  }

 private:
  static HWY_INLINE void apply_rarer(const BoundTexture& texture, const Color4& texel,
                                     Fragment& out) {
    Color4& color = out.diffuse;
    if (texture.use == TextureUse::kStage) {
      color = with_alpha(apply_stage(texture.op, color, texel), color);
    } else if (texture.use == TextureUse::kOpacity) {
      color = with_alpha(color,
                         color * (texture.sampler.mipmaps->translucent ? texel : grey_of(texel)));
    } else {
      out.emissive = out.emissive * texel;
    }
  }

  /// Where a cut-out's texture has been averaged over solid texels and holes, its coverage takes
  /// the place of its alpha.
  HWY_NOINLINE void apply_coverage(const BoundTexture& texture, Fragments fragments) {
    const bool anisotropic = texture.sampler.addressing.filter == Filter::kAnisotropic;
    std::size_t found = 0;
    for (Fragment& each : fragments) {
      const Int alpha = alpha_bits(each.diffuse);
      Mask minified = each.sample_point.level > 0;
      if (anisotropic) minified = minified | (each.probes.count > 1.F);
      each.averaged = each.wanted & minified & (alpha > 0) & (alpha < each.alpha_before);
      chosen_[found] = &each;
      found += any(each.averaged);
    }
    unit_.sample_again(
        texture.coverage, {chosen_, found}, [&](Fragment& out, const Color4& t) GOURAUD_INLINE {
          const Coverage coverage =
              judge_coverage(rgb_of(at_most_full(t)), out.dither, texture.least_alpha);
          const Color4 alpha =
              all_channels(both_low(out.alpha_before)) * all_channels(coverage.alpha);
          out.diffuse = select(out.averaged, with_alpha(out.diffuse, alpha), out.diffuse);
          observer_.covered(texture, coverage);
        });
  }

  /// Drops each highlight under kFaintHighlight, and lists the fragments that have one left.
  HWY_INLINE Chosen find_highlights(Fragments fragments) {
    constexpr int kVisibleBits = (kFull & -static_cast<int>(kFaintHighlight * 0x1p15)) * 0x10001;
    std::size_t found = 0;
    for (Fragment& out : fragments) {
      Color4& s = out.specular;
      const Mask dull = ((s.red_blue.bits | low(s.green_alpha)) & kVisibleBits) == 0;
      s = select(dull, with_alpha(all_channels(0), s), s);
      chosen_[found] = &out;
      found += any(but_not(out.wanted, dull)) || Observer::kWatching;
    }
    return {chosen_, found};
  }

  TextureUnit<Observer> unit_;
  Observer& observer_;
  Fragment* every_[kBatch];
  Fragment* chosen_[kBatch];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
