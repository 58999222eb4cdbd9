// Direct3D 9's fog: colour = f C + (1 - f) fog colour, with f falling from 1 to 0 with distance.
#pragma once

#include <numbers>

#include "shading/parameters.h"
#include "simd/math.h"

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

HWY_INLINE Rgb apply_fog(const EyeFog& fog, Float f, const Rgb& color) {
  return mul_add(f, color, (1.F - f) * Rgb(fog.color));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
