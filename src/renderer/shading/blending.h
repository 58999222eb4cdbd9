// Blending, after Porter and Duff, "Compositing Digital Images" (1984), and the final bytes.
//
// The colour d that is already at a sample has been multiplied by its alpha. A fragment with colour
// s and alpha a becomes a layer (c, k), which then makes d' = clamp01(d (1 - k) + c):
//
//   over: c = a s, k = a       add: c = a s, k = 0       subtract: c = -a s, k = 0
//
// Multiplying needs a factor for each channel, so its layer holds those, with k = -1 as its mark.
#pragma once

#include "gouraud/scene.h"
#include "renderer/shading/color.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Color4 premultiplied(const Color4& fragment) {
  return alpha_of(fragment) * with_full_alpha(fragment);
}

HWY_INLINE Color4 make_layer(const Color4& fragment, Blend blend) {
  switch (blend) {
    case Blend::kOver: break;
    case Blend::kAdd: return without_alpha(premultiplied(fragment));
    case Blend::kSubtract: return all_channels(0) - without_alpha(premultiplied(fragment));
    case Blend::kMultiply:
      return with_alpha(mix(all_channels(kFull), fragment, alpha_of(fragment)), all_channels(-1));
  }
  return premultiplied(fragment);
}

HWY_INLINE Color4 over(const Color4& layer, const Color4& behind) {
  return not_negative(behind - scaled(behind, alpha_of(layer)) + layer);
}

HWY_INLINE Color4 apply_layer(const Color4& layer, const Color4& behind) {
  const Mask multiplies = layer.green_alpha.bits < 0;
  if (!any(multiplies)) return over(layer, behind);
  return select(multiplies, behind * with_alpha(layer, all_channels(kFull)), over(layer, behind));
}

/// Whether nothing behind a layer can show.
HWY_INLINE Mask hides_what_is_behind(const Color4& layer) { return alpha_bits(layer) == kFull; }

/// RGBA bytes with straight alpha. Where nothing is there at all, the colour is `empty`. Light that
/// was added to nothing has no alpha of its own, so it takes as much as it needs to show.
HWY_INLINE Int to_straight_bytes(const Color4& color, const Rgb& empty) {
  const Rgb rgb = rgb_of(color);
  const Float alpha = max(from_fixed(alpha_bits(color)), max_component(rgb));
  return to_bytes(to_fixed(select(alpha > 0.F, (1.F / alpha) * rgb, empty), alpha));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
