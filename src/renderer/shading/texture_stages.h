// Direct3D 9's texture stages: how each further texture changes the colour so far, and the texture
// coordinates that are made from a vertex's normal.
#pragma once

#include "gouraud/scene.h"
#include "renderer/shading/color.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// c with the texel t applied, clamped. The result's alpha has no meaning.
HWY_INLINE Color4 apply_stage(StageOp op, const Color4& c, const Color4& t) {
  const auto doubled = [](const Color4& x) GOURAUD_INLINE { return x + x; };
  switch (op) {
    case StageOp::kModulate: break;
    case StageOp::kModulate2x: return doubled(c * t);
    case StageOp::kModulate4x: return doubled(doubled(c * t));
    case StageOp::kAdd: return c + t;
    case StageOp::kAddSigned: return not_negative(c + (t - all_channels(kFull / 2)));
    case StageOp::kSubtract: return not_negative(c - t);
    case StageOp::kDecal: return mix(c, t, alpha_of(t));
  }
  return c * t;
}

/// GL_SPHERE_MAP: a mirror ball as the camera sees it shows the reflection R where its normal is
/// halfway between R and the way to the viewer. This is that normal; its x and y place the texel.
HWY_INLINE Vector mirror_ball_normal(const Vector& position, const Vector& normal,
                                     const Vector& to_infinite_viewer) {
  const Vector ray = unit(position);
  const Vector reflection = ray - (2.F * dot(normal, ray)) * normal;
  return unit(reflection + to_infinite_viewer);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
