#include "tools/diagnose/lighting.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/angles.h"

namespace gouraud::diagnosis {
namespace {

double positive_power(double base, double exponent) {
  return base > 0 ? std::pow(base, exponent) : 0;
}

Rgb wrapped_as_byte(const Rgb& color) { return color - (color * 255 / 256).floor() * 256 / 255; }

}  // namespace

EyeLighting::EyeLighting(const Recipe& recipe)
    : recipe_(recipe),
      model_(recipe.scene.lighting.model),
      world_eye_(to_eigen(*recipe.scene.camera.position)) {
  for (const Light& light : recipe.scene.lights) {
    if (!light.enabled) continue;
    const Matrix4d to_eye =
        light.space == Space::kCamera ? Matrix4d::Identity() : recipe.lighting_view;
    Vector3d axis = to_eye.topLeftCorner<3, 3>() * to_eigen(light.direction);
    if (!recipe.has(light.type == LightType::kSpot ? kSpotAxisNotUnit : kDirectionNotUnit)) {
      axis.normalize();
    }
    lights_.push_back({&light, (to_eye * to_eigen(light.position).homogeneous()).head<3>(), axis,
                       sin_cos(light.inner_angle / 2).cos, sin_cos(light.outer_angle / 2).cos});
  }
}

Vector3d EyeLighting::to_viewer(const Vector3d& position) const {
  const Vector3d world_origin = recipe_.lighting_view.col(3).head<3>();
  Vector3d v = -position;
  if (!*recipe_.scene.lighting.local_viewer) v = {0, 0, -recipe_.forward};
  if (recipe_.has(kViewerAtWorldOrigin)) v = world_origin - position;
  if (recipe_.has(kViewerAtWorldEye)) v = world_eye_ - position;
  if (recipe_.has(kViewerConstant)) v = -world_origin;
  if (recipe_.has(kViewerAlongWorldZ)) v = recipe_.lighting_view.col(2).head<3>();
  if (recipe_.has(kViewerNegated)) v = -v;
  return recipe_.has(kViewerNotUnit) ? v : v.normalized();
}

double EyeLighting::spot_factor(const EyeLight& light, double rho) const {
  const bool has_cone = model_ == LightingModel::kOpenGl;
  if (has_cone && light.light->outer_angle == 360) return 1;
  if (model_ != LightingModel::kD3d9) {
    return has_cone && rho < light.cos_outer ? 0 : positive_power(rho, light.light->exponent);
  }

  double ramp = (rho - light.cos_outer) / (light.cos_inner - light.cos_outer);
  if (recipe_.has(kRampIsCosine)) return ramp > 0 ? positive_power(rho, light.light->falloff) : 0;
  if (recipe_.has(kRampNotCapped)) return positive_power(ramp, light.light->falloff);
  if (recipe_.has(kRampUnordered)) return positive_power(std::min(ramp, 1.0), light.light->falloff);
  if (rho > light.cos_inner) return 1;
  if (rho <= light.cos_outer) return 0;
  if (recipe_.has(kRampOfAngles)) {
    const double outer = std::acos(light.cos_outer);
    ramp = (outer - std::acos(rho)) / (outer - std::acos(light.cos_inner));
  }
  if (recipe_.has(kRampSmooth)) return ramp * ramp * (3 - 2 * ramp);
  return positive_power(ramp, light.light->falloff);
}

EyeLighting::Path EyeLighting::path_to(const EyeLight& light, const Vector3d& position) const {
  if (light.light->type == LightType::kDirectional) return {-light.axis};

  Vector3d offset = light.position - position;
  if (recipe_.has(kPointLightNegated)) offset = -offset;
  Path path{recipe_.has(kPointLightNotUnit) ? offset : offset.normalized()};
  if (recipe_.has(kLightFromEye)) path.to_light = light.position.normalized();
  if (recipe_.has(kLightFromWorldOrigin)) {
    path.to_light = (light.position - recipe_.lighting_view.col(3).head<3>()).normalized();
  }

  double d = recipe_.has(kDistanceFromEye) ? position.norm() : offset.norm();
  if (recipe_.has(kDistanceSquared)) d *= d;
  const auto& [a0, a1, a2] = light.light->attenuation;
  const double divisor = std::max(a0 + a1 * d + a2 * d * d, 1e-18);
  path.attenuation = recipe_.has(kAttenuationMultiplies) ? divisor : 1 / divisor;
  if (recipe_.has(kAttenuationTwice)) path.attenuation /= divisor;
  if (recipe_.has(kAttenuationClamped)) path.attenuation = std::min(path.attenuation, 1.0);
  if (model_ == LightingModel::kD3d9 && d > light.light->range) path.attenuation = 0;

  if (light.light->type == LightType::kSpot) {
    path.spot = spot_factor(light, -path.to_light.dot(light.axis));
  }
  return path;
}

double EyeLighting::highlight(const Vector3d& n, Vector3d l, const Vector3d& v,
                              double power) const {
  const double n_dot_l = n.dot(l);
  const bool needs_lit_side = model_ != LightingModel::kLuna && !recipe_.has(kHighlightOnUnlitSide);
  if (needs_lit_side && n_dot_l <= 1e-5) return 0;

  if (recipe_.has(kHighlightLightNegated)) l = -l;
  const bool halfway = recipe_.scene.lighting.highlight == Highlight::kHalf;
  Vector3d direction = 2 * n.dot(l) * n - l;
  if (halfway) {
    direction = l + v;
    if (!recipe_.has(kHalfNotUnit)) direction /= recipe_.has(kHalfIsMean) ? 2 : direction.norm();
  }
  double cosine = direction.dot(halfway != recipe_.has(kHighlightAgainstOther) ? n : v);
  if (recipe_.has(kHighlightOfNDotL)) cosine = n_dot_l;
  if (recipe_.has(kHighlightOfNDotV)) cosine = n.dot(v);
  if (recipe_.has(kHighlightCosineAbsolute)) cosine = std::abs(cosine);

  double s = positive_power(cosine, power);
  if (recipe_.has(kPowerMultiplies)) s = std::fmax(cosine, 0) * power;
  if (recipe_.has(kPowerAsBase) && cosine > 0) s = std::pow(power, cosine);
  return std::min(s, 1e30) * (recipe_.has(kHighlightTimesNDotL) ? n_dot_l : 1);
}

LitColors EyeLighting::light_point(const SurfacePoint& point, const Object& object,
                                   const Material& material) const {
  const auto reflectance = [&](const Color& own, bool from_vertex) -> Rgb {
    if (!point.color || !from_vertex) return to_rgb(own);
    return recipe_.has(kVertexColorMultiplies) ? *point.color * to_rgb(own) : *point.color;
  };
  const Rgb md = reflectance(material.diffuse, material.vertex_color.diffuse);
  if (!material.lit) return {clamp01(md)};
  Rgb ms = reflectance(material.specular, material.vertex_color.specular);
  if (recipe_.has(kPowerAfterColor)) ms = ms.max(0).pow(material.power);

  // The light that arrives, sorted by the material colour that will reflect it.
  const Vector3d v = to_viewer(point.position_for_viewer);
  Rgb global_ambient = to_rgb(recipe_.scene.lighting.ambient);
  Rgb ambient = Rgb::Zero();
  Rgb diffuse = Rgb::Zero();
  Rgb specular = Rgb::Zero();
  for (const EyeLight& eye_light : lights_) {
    const Light& light = *eye_light.light;
    if (object.lights && std::ranges::count(*object.lights, light.name) == 0) continue;
    const Path path = path_to(eye_light, point.position);
    const auto reach = [&](bool without_attenuation, bool without_cone) {
      return (without_attenuation ? 1 : path.attenuation) * (without_cone ? 1 : path.spot);
    };

    if (recipe_.has(kGlobalAmbientAttenuated)) global_ambient *= reach(false, false);
    ambient += to_rgb(light.ambient) *
               reach((model_ == LightingModel::kLuna) != recipe_.has(kAmbientNotAttenuated),
                     recipe_.has(kAmbientOutsideCone));

    double n_dot_l = point.normal.dot(path.to_light);
    if (recipe_.has(kNDotLAbsolute)) n_dot_l = std::abs(n_dot_l);
    if (recipe_.has(kNDotLMissing)) n_dot_l = 1;
    if (recipe_.has(kNDotLSign)) n_dot_l = n_dot_l > 0 ? 1 : 0;
    if (recipe_.has(kNDotLRescaled)) n_dot_l = (n_dot_l + 1) / 2;
    if (!recipe_.has(kNDotLSigned)) n_dot_l = std::max(n_dot_l, 0.0);
    if (recipe_.has(kAmbientTimesNDotL)) global_ambient *= n_dot_l;
    diffuse += reach(false, false) * n_dot_l * to_rgb(light.diffuse);

    const double share =
        reach(recipe_.has(kSpecularNotAttenuated), recipe_.has(kSpecularOutsideCone));
    if (share == 0 || (ms == 0).all()) continue;
    specular +=
        share * highlight(point.normal, path.to_light, v, material.power) * to_rgb(*light.specular);
  }

  // A term that the texture does not multiply travels with S.
  LitColors lit{md * diffuse, ms * specular};
  if (recipe_.has(kGlobalAmbientAlone)) lit.diffuse += std::exchange(global_ambient, Rgb::Zero());
  const Rgb ambient_term =
      reflectance(*material.ambient, material.vertex_color.ambient) * (global_ambient + ambient);
  if (recipe_.has(kAmbientMultiplies)) {
    lit.diffuse *= ambient_term;
  } else {
    (recipe_.has(kAmbientUntextured) ? lit.specular : lit.diffuse) += ambient_term;
  }
  (recipe_.has(kEmissiveUntextured) ? lit.specular : lit.diffuse) +=
      reflectance(material.emissive, material.vertex_color.emissive);
  if (recipe_.has(kSummedAtVertices)) lit = {lit.diffuse + lit.specular};
  if (recipe_.has(kVertexBytesWrap))
    return {wrapped_as_byte(lit.diffuse), wrapped_as_byte(lit.specular)};
  if (recipe_.has(kVertexRescaled)) lit.diffuse /= std::max(lit.diffuse.maxCoeff(), 1.0);
  if (recipe_.has(kVertexNotClamped)) return lit;
  return {clamp01(lit.diffuse), clamp01(lit.specular)};
}

double fog_factor(const Recipe& recipe, const Vector3d& position) {
  if (!recipe.scene.fog) return 1;
  const Fog& fog = *recipe.scene.fog;
  const double z = fog.radial ? position.norm() : std::abs(position.z());
  const double thickness = fog.density * z;
  const double f = fog.mode == FogMode::kLinear
                       ? std::fmin(std::fmax((fog.end - z) / (fog.end - fog.start), 0), 1)
                       : std::exp(fog.mode == FogMode::kExp ? -thickness : -thickness * thickness);
  return recipe.has(kFogReversed) ? 1 - f : f;
}

}  // namespace gouraud::diagnosis
