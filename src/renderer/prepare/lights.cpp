#include "renderer/prepare/view_space.h"

#include <algorithm>
#include <limits>

#include "base/algebra.h"
#include "base/angles.h"
#include "renderer/prepare/materials.h"

namespace gouraud {
namespace {

constexpr float kLargestFloat = std::numeric_limits<float>::max();

float saturated(double value) {
  return static_cast<float>(std::clamp<double>(value, -kLargestFloat, kLargestFloat));
}

Cone cone_of(const Light& light, LightingModel model) {
  if (light.type != LightType::kSpot) return Cone::kNone;
  if (model == LightingModel::kD3d9) return Cone::kRamp;
  if (model == LightingModel::kLuna) return Cone::kPower;
  return light.outer_angle == 360 ? Cone::kNone : Cone::kCutoff;
}

/// A point exactly on a cone is dark in Direct3D and lit in OpenGL. The cone moves by a hair, so
/// that rounding does not decide.
float cone_cosine(double whole_angle, LightingModel model) {
  constexpr double kHair = 2e-4;  // Degrees.
  const double shift = model == LightingModel::kD3d9 ? -kHair : kHair;
  return static_cast<float>(sin_cos(whole_angle / 2 + shift).cos);
}

EyeLight make_light(const Light& light, int index, LightingModel model, const View& view) {
  const bool d3d9 = model == LightingModel::kD3d9;
  const auto [x, y, z] = view.unit_direction(light.direction, light.space);
  const auto [a0, a1, a2] = light.attenuation;

  // A point on the light, or exactly at its range, is so only to within rounding in view space.
  constexpr double kRounding = 0x1p-20;
  const Vec3 position = view.point(light.position, light.space);
  const double touching = std::max(kRounding * to_eigen(position).norm(), 1e-18);
  const double range = light.range / view.unit * (1 + kRounding) + touching;
  return {.index = index,
          .directional = light.type == LightType::kDirectional,
          .position = to_floats(position),
          .against_axis = to_floats({-x, -y, -z}),
          .ambient = bounded_color(light.ambient),
          .diffuse = bounded_color(light.diffuse),
          .specular = bounded_color(*resolve(light).specular),
          .touching = saturated(touching),
          .range = d3d9 ? saturated(range) : kLargestFloat,
          .attenuation = {saturated(a0), saturated(a1 * view.unit),
                          saturated(a2 * view.unit * view.unit)},
          .cone = cone_of(light, model),
          .cos_inner = cone_cosine(light.inner_angle, model),
          .cos_outer = cone_cosine(light.outer_angle, model),
          .cone_exponent = saturated(d3d9 ? light.falloff : light.exponent)};
}

}  // namespace

EyeLighting make_lighting(const Scene& scene, const View& view) {
  const Lighting settings = resolve(scene.lighting);
  const bool luna = settings.model == LightingModel::kLuna;
  EyeLighting lighting = {.lights = {},
                          .global_ambient = bounded_color(settings.ambient),
                          .local_viewer = *settings.local_viewer,
                          .to_infinite_viewer = to_floats({0, 0, -view.forward}),
                          .highlight = *settings.highlight,
                          .highlight_needs_lit_side = !luna,
                          .attenuates_ambient = !luna,
                          .normalizes = settings.normalize,
                          .most_n_dot_l = settings.model == LightingModel::kD3d9 ? 1 : 1e12F};
  for (int i = 0; i < std::ssize(scene.lights); ++i) {
    if (!scene.lights[i].enabled) continue;
    lighting.lights.push_back(make_light(scene.lights[i], i, settings.model, view));
    if (scene.lights[i].shadows) lighting.lights.back().shadow = lighting.shadows++;
  }
  return lighting;
}

EyeLighting only_lights(EyeLighting lighting, const std::vector<Light>& lights,
                        const std::vector<std::string>& names) {
  std::erase_if(lighting.lights, [&](const EyeLight& light) {
    return std::find(names.begin(), names.end(), lights[light.index].name) == names.end();
  });
  return lighting;
}

EyeFog make_fog(const Fog& fog, bool per_pixel, const View& view) {
  double slope = fog.density;
  if (fog.mode == FogMode::kLinear) {
    // With start = end, Direct3D fogs every vertex, but per pixel the fog begins in a step.
    const double step = per_pixel ? kLargestFloat / view.unit : 0;
    slope = fog.start == fog.end ? step : 1 / (fog.end - fog.start);
  }
  return {fog.mode, saturated(fog.end / view.unit), saturated(slope * view.unit), fog.radial};
}

}  // namespace gouraud
