// Direct3D 9's fog: colour = f C + (1 - f) fog colour, with f falling from 1 to 0 with distance.
#pragma once

#include <numbers>

#include "renderer/shading/color.h"
#include "renderer/shading/parameters.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// f = (end - z) / (end - start), exp(-density z) or exp(-(density z)^2).
HWY_INLINE Float fog_factor(const EyeFog& fog, const Vector& eye_position) {
  const Float z = fog.radial ? length(eye_position) : abs(eye_position.z);
  if (fog.mode == FogMode::kLinear) return clamp01((fog.end - z) * fog.slope);
  const Float thickness = fog.slope * z;
  const Float exponent = fog.mode == FogMode::kExp2 ? thickness * thickness : thickness;
  return exp2(-std::numbers::log2e_v<float> * exponent);
}

/// Leaves alpha alone.
HWY_INLINE Color4 apply_fog(const Color4& color, const Color4& f, const Color4& fog_color) {
  return mix(color, fog_color, without_alpha(all_channels(kFull) - f));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
