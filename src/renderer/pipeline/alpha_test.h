// The alpha test: alpha becomes 1 where it reaches a threshold, and 0 elsewhere. Mipmaps blur
// alpha, so the threshold moves with the level to keep the same share of the surface.
#pragma once

#include "renderer/pipeline/fragments.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The mipmap level that would average as many texels as the fragment's last sample did.
HWY_INLINE Float blur(const Addressing& texture, const Fragment& fragment) {
  const Probes& probes = fragment.probes;
  const Int level = texture.filter == Filter::kAnisotropic
                        ? probes.level + level_for(texture, probes.count)
                        : fragment.sample_point.level;
  return min(to_float(level) * (1.F / (1 << kLevelFractionBits)),
             static_cast<float>(texture.last_level));
}

inline constexpr float kLeastThreshold = 1.F / 512;

/// The alpha test's threshold for a texture sampled at this mipmap level.
HWY_INLINE Float threshold_at(const AlphaThresholds& table, Float level, Float x, Float y) {
  const Float place = level * static_cast<float>(AlphaThresholds::kStepsInALevel);
  const Float whole = floor(place);
  const Int step = round_to_int(whole);
  const auto look_up = [&](const auto& values) GOURAUD_INLINE {
    const Lanes<std::int32_t> steps(step);
    const auto [finer, coarser] = load_float2([&](int lane) { return &values[steps[lane]]; });
    return finer + (place - whole) * (coarser - finer);
  };
  // Roberts's R2 sequence spreads the thresholds evenly over any patch of pixels.
  const Float pattern = 0.75487767F * x + 0.56984029F * y;
  const Float dither = (pattern - floor(pattern) - .5F) * look_up(table.dither);
  return clamp(look_up(table.threshold) + dither, kLeastThreshold, 1.F);
}

/// The texture filter's rounding may not decide an alpha that is meant to be equal to `threshold`.
HWY_INLINE Color4 test_alpha(const Color4& color, Float threshold) {
  constexpr float kRounding = 6;
  const Mask passes = to_float(alpha_bits(color)) >= threshold * 0x1p15F - kRounding;
  return select(passes, with_full_alpha(color), without_alpha(color));
}

/// `mask`, if there is one, has thresholds, and is the texture that the fragments sampled last.
template <class Observer>
HWY_NOINLINE void test_alpha(const PipelineState& state, const BoundTexture* mask,
                             Requests requests, Fragments fragments, Observer& observer) {
  const bool skips = !Observer::kWatching && state.alpha_ref >= kLeastThreshold;
  const Request* request = requests.data();
  const Fragment* top = fragments.data();  // That request's first.
  for (Fragment& fragment : fragments) {
    // Every threshold keeps an alpha of 1 and drops one of 0, and most vectors hold no other.
    if (skips && all(((alpha_bits(fragment.diffuse) + 1) & (kFull - 1)) == 0)) continue;

    Float threshold = state.alpha_ref;
    if (mask) {
      while (&fragment - top >= request->rows) top += request++->rows;
      const Float level = blur(mask->sampler.addressing, fragment);
      const Float y = request->y + static_cast<float>(&fragment - top);
      threshold =
          select(level > 0.F, threshold_at(*mask->thresholds, level, request->x, y), threshold);
    }
    observer.alpha_tested(fragment.diffuse, threshold);
    fragment.diffuse = test_alpha(fragment.diffuse, threshold);
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
