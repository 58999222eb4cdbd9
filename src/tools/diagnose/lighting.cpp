// The plain rasterizer's lighting equation. docs/lighting.md defines its symbols.
#include <algorithm>
#include <cmath>

#include "base/angles.h"
#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {
namespace {

double positive_power(double base, double exponent) {
  return base > 0 ? std::pow(base, exponent) : 0;
}

Vector3d world_origin(const Recipe& recipe) { return recipe.lighting_view.col(3).head<3>(); }

Vector3d to_viewer(const Recipe& recipe, const Vector3d& position) {
  Vector3d v = -position;
  if (!*recipe.scene.lighting.local_viewer) v = {0, 0, -recipe.forward};
  if (recipe.has(kViewerAtWorldOrigin)) v = world_origin(recipe) - position;
  if (recipe.has(kViewerAtWorldEye)) v = to_eigen(*recipe.scene.camera.position) - position;
  if (recipe.has(kViewerAlongWorldZ)) v = recipe.lighting_view.col(2).head<3>();
  if (recipe.has(kViewerNegated)) v = -v;
  return recipe.has(kViewerNotUnit) ? v : v.normalized();
}

double spot_factor(const Recipe& recipe, const PlacedLight& placed, double rho) {
  const Light& light = *placed.light;
  const LightingModel model = recipe.scene.lighting.model;
  if (model == LightingModel::kOpenGl && light.outer_angle == 360) return 1;
  if (model == LightingModel::kOpenGl && rho < placed.cos_outer) return 0;
  if (model != LightingModel::kD3d9) return positive_power(rho, light.exponent);

  if (!recipe.has(kRampUnordered) && rho > placed.cos_inner) return 1;
  if (!recipe.has(kRampUnordered) && rho <= placed.cos_outer) return 0;
  const double ramp = (rho - placed.cos_outer) / (placed.cos_inner - placed.cos_outer);
  return positive_power(std::min(ramp, 1.0), light.falloff);
}

struct Path {
  Vector3d to_light;
  double attenuation = 1;
  double spot = 1;
};

Path path_to(const Recipe& recipe, const PlacedLight& placed, Vector3d position) {
  const Light& light = *placed.light;
  if (light.type == LightType::kDirectional) return {-placed.axis};

  if (recipe.has(kLightFromWorldPosition)) {
    position = (recipe.lighting_view.inverse() * position.homogeneous()).head<3>();
  }
  Vector3d offset = placed.position - position;
  if (recipe.has(kPointLightNegated)) offset = -offset;
  Path path{offset};
  if (recipe.has(kLightFromEye)) path.to_light = placed.position;
  if (recipe.has(kLightFromWorldOrigin)) path.to_light = placed.position - world_origin(recipe);
  if (!recipe.has(kPointLightNotUnit)) path.to_light.normalize();

  const double d = recipe.has(kDistanceSquared) ? offset.squaredNorm() : offset.norm();
  const auto& [a0, a1, a2] = light.attenuation;
  const double divisor = std::max(a0 + a1 * d + a2 * d * d, 1e-18);
  path.attenuation = recipe.has(kAttenuationMultiplies) ? divisor : 1 / divisor;
  if (recipe.has(kAttenuationTwice)) path.attenuation /= divisor;
  if (recipe.has(kAttenuationClamped)) path.attenuation = std::min(path.attenuation, 1.0);
  const bool has_range = recipe.scene.lighting.model == LightingModel::kD3d9;
  if (has_range && d > light.range * (1 + recipe.leeway)) path.attenuation = 0;

  if (light.type == LightType::kSpot) {
    path.spot = spot_factor(recipe, placed, -path.to_light.dot(placed.axis));
  }
  return path;
}

double lambert(const Recipe& recipe, double n_dot_l) {
  if (recipe.has(kNDotLSigned)) return n_dot_l;
  if (recipe.has(kNDotLAbsolute)) return std::abs(n_dot_l);
  if (recipe.has(kNDotLMissing)) return 1;
  if (recipe.has(kNDotLRescaled)) return (n_dot_l + 1) / 2;
  const bool capped = recipe.caps_cosines && recipe.scene.lighting.model == LightingModel::kD3d9;
  return std::clamp(n_dot_l, 0.0, capped ? 1 : HUGE_VAL);
}

double highlight(const Recipe& recipe, const Vector3d& n, Vector3d l, const Vector3d& v,
                 double power) {
  const Lighting& lighting = recipe.scene.lighting;
  const double n_dot_l = n.dot(l);
  const bool any_side = lighting.model == LightingModel::kLuna || recipe.has(kHighlightOnUnlitSide);
  if (!any_side && n_dot_l <= 1e-5 - recipe.leeway) return 0;

  if (recipe.has(kHighlightLightNegated)) l = -l;
  const bool halfway = lighting.highlight == Highlight::kHalf;
  Vector3d direction = 2 * n.dot(l) * n - l;
  if (halfway) {
    direction = l + v;
    if (!recipe.has(kHalfNotUnit)) direction /= recipe.has(kHalfIsMean) ? 2 : direction.norm();
  }
  double cosine = direction.dot(halfway != recipe.has(kHighlightAgainstOther) ? n : v);
  if (recipe.has(kHighlightCosineAbsolute)) cosine = std::abs(cosine);
  const double s = std::min(positive_power(cosine, power), recipe.caps_cosines ? 1 : 1e30);
  return recipe.has(kHighlightTimesNDotL) ? s * n_dot_l : s;
}

}  // namespace

std::vector<PlacedLight> place_lights(const Recipe& recipe) {
  std::vector<PlacedLight> placed;
  for (const Light& light : recipe.scene.lights) {
    if (!light.enabled) continue;
    const Matrix4d to_eye =
        light.space == Space::kCamera ? Matrix4d::Identity() : recipe.lighting_view;
    Vector3d axis = to_eye.topLeftCorner<3, 3>() * to_eigen(light.direction);
    const Slip not_unit = light.type == LightType::kSpot ? kSpotAxisNotUnit : kDirectionNotUnit;
    if (!recipe.has(not_unit)) axis.normalize();
    placed.push_back({&light, (to_eye * to_eigen(light.position).homogeneous()).head<3>(), axis,
                      sin_cos(light.inner_angle / 2).cos, sin_cos(light.outer_angle / 2).cos});
  }
  return placed;
}

LitColors illuminate(const Recipe& recipe, std::span<const PlacedLight> lights,
                     const Object& object, const Material& material, const SurfacePoint& point) {
  const auto reflectance = [&](const Color& own, bool from_vertex) {
    if (!point.color || !from_vertex) return to_rgb(own);
    return recipe.has(kVertexColorMultiplies) ? Rgb(*point.color * to_rgb(own)) : *point.color;
  };
  const Rgb md = reflectance(material.diffuse, material.vertex_color.diffuse);
  if (!material.lit) return {clamp01(recipe.has(kDTimesMd) ? Rgb(md * md) : md)};
  const Rgb ms = reflectance(material.specular, material.vertex_color.specular);

  // The light that arrives, sorted by the material colour that will reflect it.
  const Lighting& lighting = recipe.scene.lighting;
  const Vector3d v = to_viewer(recipe, point.position);
  Rgb ambient = to_rgb(lighting.ambient);
  Rgb diffuse = Rgb::Zero();
  Rgb specular = Rgb::Zero();
  for (const PlacedLight& placed : lights) {
    const Light& light = *placed.light;
    if (object.lights && std::ranges::count(*object.lights, light.name) == 0) continue;
    const auto [l, att, spot] = path_to(recipe, placed, point.position);
    ambient += (lighting.model == LightingModel::kLuna ? 1 : att) * spot * to_rgb(light.ambient);
    diffuse += att * spot * lambert(recipe, point.normal.dot(l)) * to_rgb(light.diffuse);
    const double reach = (recipe.has(kSpecularNotAttenuated) ? 1 : att) *
                         (recipe.has(kSpecularOutsideCone) ? 1 : spot);
    if (reach == 0 || (ms == 0).all()) continue;
    const double s = highlight(recipe, point.normal, l, v, material.power);
    specular += reach * s * to_rgb(*light.specular);
  }

  // A term that the texture does not multiply travels with S.
  LitColors lit{md * diffuse, ms * specular};
  if (recipe.has(kDiffuseTermTimesMd)) lit.diffuse *= md;
  (recipe.has(kAmbientUntextured) ? lit.specular : lit.diffuse) +=
      reflectance(*material.ambient, material.vertex_color.ambient) * ambient +
      reflectance(material.emissive, material.vertex_color.emissive);
  if (recipe.has(kSummedAtVertices)) lit = {lit.diffuse + lit.specular};
  if (!recipe.has(kVertexNotClamped)) lit = {clamp01(lit.diffuse), clamp01(lit.specular)};
  if (recipe.has(kDTimesMd)) lit.diffuse *= md;
  if (recipe.has(kSTimesMd)) lit.specular *= md;
  return lit;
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
