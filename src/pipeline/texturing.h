// Multiplies a batch's diffuse colour, specular colour and alpha, each by its own map.
#pragma once

#include <span>

#include "pipeline/fragments.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class Texturer {
 public:
  HWY_NOINLINE void apply_maps(const Surface& surface, Batch& batch, Observer& observer) {
    const Chosen all = {kEveryFragment, kEveryFragment + batch.size};
    Fragment* const fragments = batch.fragments;
    const auto fetch = [&](const Sampler& map, int i) HWY_ATTR {
      const Texel texel = filter_texels(*map.mipmaps, footprints_[i]);
      observer.texel(surface, map, texel);
      return texel;
    };

    if (const Sampler& map = surface.opacity_map) {
      aim(map, fragments, all, observer);
      for (const int i : all) {
        const Texel texel = fetch(map, i);
        const Float grey = (texel.rgb.x + texel.rgb.y + texel.rgb.z) / 3.F;
        fragments[i].alpha = fragments[i].alpha * (map.mipmaps->translucent ? texel.alpha : grey);
      }
    }

    const Chosen shining = surface.specular_map ? find_highlights(batch) : Chosen();
    const bool aimed_alike = surface.maps_aim_alike && !Observer::kWatching;
    if (const Sampler& map = surface.diffuse_map) {
      aim(map, fragments, all, observer);
      if (aimed_alike) prefetch(surface.specular_map, shining);
      const bool colors = surface.show == Show::kColor;
      const bool fades = surface.alpha != AlphaMode::kOpaque;
      for (const int i : all) {
        const Texel texel = fetch(map, i);
        if (colors) fragments[i].diffuse = fragments[i].diffuse * texel.rgb;
        if (fades) fragments[i].alpha = fragments[i].alpha * texel.alpha;
      }
    }

    if (const Sampler& map = surface.specular_map) {
      if (!aimed_alike) aim(map, fragments, shining, observer);
      for (const int i : shining) fragments[i].specular = fragments[i].specular * fetch(map, i).rgb;
    }
  }

 private:
  /// Indices in the batch.
  using Chosen = std::span<const int>;
  static constexpr int kEveryFragment[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(std::size(kEveryFragment) >= Batch::kCapacity);

  /// A highlight fainter than the texture filter's own step, 1/16 of a level, counts as none, so
  /// that the specular map need not be fetched for it.
  HWY_INLINE Chosen find_highlights(Batch& batch) {
    constexpr float kFaintest = 1.F / (255 * 16);
    std::size_t found = 0;
    for (int i = 0, size = batch.size; i < size; ++i) {
      Rgb& specular = batch.fragments[i].specular;
      const Mask shines = batch.requests[i]->wanted & (max_component(specular) >= kFaintest);
      specular = select(shines, specular, Rgb(0.F));
      shining_[found] = i;
      found += any(shines) || Observer::kWatching;
    }
    return {shining_, found};
  }

  /// Finds the chosen fragments' footprints in the map, and sends for their texels.
  HWY_NOINLINE void aim(const Sampler& sampler, const Fragment* fragments, Chosen chosen,
                        Observer& observer) {
    const Sampler map = sampler;  // A copy stays in registers, since no store can change it.
    for (const int i : chosen) points_[i] = find_sample_point(map, fragments[i].uv);
    for (const int i : chosen) find_footprint(map, points_[i], footprints_[i], observer);
    prefetch(map, chosen);
  }

  HWY_INLINE void prefetch(const Sampler& map, Chosen chosen) const {
    for (const int i : chosen) prefetch_texels(*map.mipmaps, footprints_[i]);
  }

  SamplePoint points_[Batch::kCapacity];
  Footprint footprints_[Batch::kCapacity];
  int shining_[Batch::kCapacity];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
