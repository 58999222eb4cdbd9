// The lighting equation of Direct3D 9's fixed-function pipeline, with Luna's and OpenGL's
// variations.
//
//   D = clamp01(Me + Ma (G + sum att spot La) + Md sum att spot Ld max(N.L, 0))
//   S = clamp01(Ms sum att spot Ls s)
//
// The lanes are vertices under flat and Gouraud shading, and pixels under Phong shading.
// docs/lighting.md defines every symbol and corner case.
#pragma once

#include <concepts>
#include <span>

#include "gouraud/limits.h"
#include "renderer/shading/parameters.h"
#include "renderer/simd/math.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Light that comes straight from its source, so that a shadow can block it.
struct DirectLight {
  Rgb diffuse, specular;
};

/// Light that arrives at a point, sorted by the material colour that will reflect it.
struct Incident {
  Rgb ambient;
  DirectLight direct;
};

/// A point to be lit, in view space.
struct SurfacePoint {
  Vector position;  ///< P
  Vector normal;    ///< N
  Rgb color;        ///< The vertex colour, if the material takes one; negative if there is none.

  // Filled in by `gather_light`.
  Vector to_viewer;  ///< V
  Incident incident;
  DirectLight blockable[kMaxShadowLights];  ///< Of each light that casts shadows; see `admit`.
};

/// Me, Ma, Md and Ms at a point.
struct MaterialColors {
  Rgb emissive, ambient, diffuse, specular;
};

/// D and S before their clamp. They stay apart until each has been multiplied by its own texture.
struct LitColors {
  Rgb diffuse, specular;
};

/// The way from a point to a light.
struct LightPath {
  Vector to_light;    ///< L
  Float distance;     ///< d
  Float attenuation;  ///< att
  Float rho;          ///< The cosine of the angle off a spot light's axis.
  Float spot;
};

struct SpecularTerm {
  Vector direction;  ///< H or R, of any length.
  Float cosine;      ///< N.H or R.V.
  Float strength;    ///< s
};

HWY_INLINE Float spot_factor(const EyeLight& light, const Power& power, Float rho) {
  if (light.cone == Cone::kRamp) {
    // ((rho - cos(phi/2)) / (cos(theta/2) - cos(phi/2))) ^ falloff, between the cones.
    const Float ramp = (rho - light.cos_outer) * (1 / (light.cos_inner - light.cos_outer));
    return select(rho > light.cos_inner, 1.F, power(ramp));
  }
  return light.cone == Cone::kCutoff ? only(rho >= light.cos_outer, power(rho)) : power(rho);
}

template <LightType Type>
HWY_INLINE LightPath path_to(const EyeLight& light, const Power& cone_power, const Vector& point) {
  if constexpr (Type == LightType::kDirectional) return {light.against_axis, 0.F, 1.F, 1.F, 1.F};

  Vector offset = light.position - point;
  Float d = length(offset);
  Vector to_light = only(d > light.touching, 1.F / d) * offset;

  // att = 1 / (a0 + a1 d + a2 d^2) up to the light's range. It may exceed 1, but stays finite.
  const auto& [a0, a1, a2] = light.attenuation;
  Float attenuation = only(d <= light.range, 1.F / max(a0 + (a1 + a2 * d) * d, 1e-18F));

  Float rho = dot(to_light, light.against_axis);
  return {to_light, d, attenuation, rho,
          Type == LightType::kSpot ? spot_factor(light, cone_power, rho) : 1.F};
}

/// s = (N.H)^p with H = unit(L + V), or s = (R.V)^p with R = 2 (N.L) N - L.
HWY_INLINE SpecularTerm specular_term(const EyeLighting& lighting, const Vector& n, const Vector& l,
                                      const Vector& v, Float n_dot_l, const Power& power) {
  const bool halfway = lighting.highlight == Highlight::kHalf;
  const Vector direction = halfway ? l + v : (n_dot_l + n_dot_l) * n - l;
  const Float cosine =
      halfway ? dot(n, direction) / max(length(direction), 1e-18F) : dot(direction, v);
  const Float s = power(cosine);

  // A light that grazes the surface has N.L = 0, which rounding must not turn into a highlight.
  return {direction, cosine, lighting.highlight_needs_lit_side ? only(n_dot_l > 1e-5F, s) : s};
}

/// Adds one light's share to each point's sums. A term is skipped where every lane's would be 0.
template <LightType Type, class Point, class Observer>
HWY_NOINLINE void add_light(const EyeLight light, const EyeLighting& lighting, bool shiny,
                            const Power power, std::span<Point> points, Observer& observer) {
  const Power cone_power(Type == LightType::kSpot ? light.cone_exponent : 1);
  const bool has_ambient = light.ambient != Float3{};
  for (SurfacePoint& point : points) {
    Incident& sum = point.incident;
    DirectLight& direct = light.shadow < 0 ? sum.direct : point.blockable[light.shadow];

    // How much of the light gets here.
    LightPath path = path_to<Type>(light, cone_power, point.position);
    const Float reach = path.attenuation * path.spot;
    if (Type == LightType::kSpot && !Observer::kWatching && !any(path.spot > 0.F)) continue;

    // Ambient light comes from no direction.
    Float ambient = path.spot;
    if (lighting.attenuates_ambient) ambient = reach;
    if (has_ambient) sum.ambient = sum.ambient + ambient * Rgb(light.ambient);

    // Diffuse light spreads over more surface as it comes in lower: Lambert's cosine.
    const Float n_dot_l = dot(point.normal, path.to_light);
    const Float diffuse = reach * clamp(n_dot_l, 0.F, lighting.most_n_dot_l);
    direct.diffuse = direct.diffuse + diffuse * Rgb(light.diffuse);

    // The highlight is the costly part.
    const bool possible = lighting.highlight_needs_lit_side ? any(diffuse > 0.F) : any(reach > 0.F);
    if (!Observer::kWatching && !(shiny && possible)) continue;
    SpecularTerm highlight =
        specular_term(lighting, point.normal, path.to_light, point.to_viewer, n_dot_l, power);
    const Float specular = reach * highlight.strength;
    direct.specular = direct.specular + specular * Rgb(light.specular);
    observer.light(light, path, n_dot_l, highlight, Vector(ambient, diffuse, specular));
  }
}

/// Sums the lights at each point. The lights are the outer loop: each point's work is a long chain
/// of roots and divisions, and a short loop lets the processor overlap several chains.
/// The observer sees each step; when rendering it is empty and compiles away.
template <std::derived_from<SurfacePoint> Point, class Observer>
HWY_INLINE void gather_light(std::span<Point> points, const Reflectance& material,
                             const EyeLighting& lighting, Observer& observer) {
  if (!material.lit) return;
  const Rgb black(0.F);
  const bool local_viewer = lighting.local_viewer && (material.shiny || Observer::kWatching);
  for (SurfacePoint& point : points) {
    point.to_viewer = local_viewer ? unit(black - point.position) : lighting.to_infinite_viewer;
    point.incident = {lighting.global_ambient, {black, black}};
  }
  for (int k = 0; k < lighting.shadows; ++k) {
    for (SurfacePoint& point : points) point.blockable[k] = {black, black};
  }
  const Power power(material.power);
  for (const EyeLight& light : lighting.lights) {
    const auto add = light.directional ? add_light<LightType::kDirectional, Point, Observer>
                     : light.cone == Cone::kNone ? add_light<LightType::kPoint, Point, Observer>
                                                 : add_light<LightType::kSpot, Point, Observer>;
    add(light, lighting, material.shiny, power, points, observer);
  }
}

/// `gather_light` keeps a light that casts shadows apart. This adds the share v of it that is seen.
HWY_INLINE void admit(SurfacePoint& point, int shadow, Float v) {
  DirectLight& sum = point.incident.direct;
  const DirectLight& light = point.blockable[shadow];
  sum = {sum.diffuse + v * light.diffuse, sum.specular + v * light.specular};
}

HWY_INLINE Rgb term_color(const Reflectance::Term& term, const SurfacePoint& point) {
  return term.from_vertex ? select(point.color.x < 0.F, term.color, point.color) : term.color;
}

/// The material reflects its share of each sum that `gather_light` has made.
template <class Observer>
HWY_INLINE LitColors reflect(const SurfacePoint& point, const Reflectance& material,
                             Observer& observer) {
  const MaterialColors m = {
      term_color(material.emissive, point), term_color(material.ambient, point),
      term_color(material.diffuse, point), term_color(material.specular, point)};
  if (!material.lit) {
    observer.unlit(m.diffuse);
    return {m.diffuse, Rgb(0.F)};
  }
  const Incident& sum = point.incident;
  const LitColors total = {m.emissive + m.ambient * sum.ambient + m.diffuse * sum.direct.diffuse,
                           m.specular * sum.direct.specular};
  observer.lit(point, m, material.power, total);
  return total;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
