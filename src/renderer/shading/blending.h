// Blending, after Porter and Duff, "Compositing Digital Images" (1984), and the final bytes.
//
// The destination is the colour d that is already at a sample, multiplied by its alpha. A fragment
// with colour s and alpha a becomes a source (c, k), which then makes d' = clamp01(d (1 - k) + c):
//
//   over: c = a s, k = a       add: c = a s, k = 0       subtract: c = -a s, k = 0
//
// Multiplying needs a factor for each channel, so its source holds those, with k = -1 as its mark.
#pragma once

#include "gouraud/scene.h"
#include "renderer/shading/color.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Color4 premultiplied(const Color4& fragment) {
  return alpha_of(fragment) * with_full_alpha(fragment);
}

HWY_INLINE Color4 make_source(const Color4& fragment, Blend mode) {
  switch (mode) {
    case Blend::kOver: break;
    case Blend::kAdd: return without_alpha(premultiplied(fragment));
    case Blend::kSubtract: return all_channels(0) - without_alpha(premultiplied(fragment));
    case Blend::kMultiply:
      return with_alpha(mix(all_channels(kFull), fragment, alpha_of(fragment)), all_channels(-1));
  }
  return premultiplied(fragment);
}

HWY_INLINE Color4 over(const Color4& source, const Color4& destination) {
  return not_negative(destination - scaled(destination, alpha_of(source)) + source);
}

HWY_INLINE Mask multiplies(const Color4& source) { return source.green_alpha.bits < 0; }

HWY_INLINE Color4 blend(const Color4& source, const Color4& destination) {
  if (!any(multiplies(source))) return over(source, destination);
  return select(multiplies(source), destination * with_alpha(source, all_channels(kFull)),
                over(source, destination));
}

/// Whether nothing behind a source can show.
HWY_INLINE Mask is_opaque(const Color4& source) { return alpha_bits(source) == kFull; }

/// RGBA bytes with straight alpha. Where nothing is there at all, the colour is `empty`. Light that
/// was added to nothing has no alpha of its own, so it takes as much as it needs to show.
HWY_INLINE Int to_straight_bytes(const Color4& color, const Rgb& empty) {
  const Rgb rgb = rgb_of(color);
  const Float alpha = max(from_fixed(alpha_bits(color)), max_component(rgb));
  return to_bytes(to_fixed(select(alpha > 0.F, (1.F / alpha) * rgb, empty), alpha));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
