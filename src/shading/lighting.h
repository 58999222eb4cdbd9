// The lighting equation of Direct3D 9's fixed-function pipeline, with Luna's and OpenGL's
// variations.
//
//   D = clamp01(Me + Ma (G + sum att spot La) + Md sum att spot Ld max(N.L, 0))
//   S = clamp01(Ms sum att spot Ls s)
//
// The lanes are vertices under flat and Gouraud shading, and pixels under Phong shading.
// docs/lighting.md defines every symbol and corner case.
#pragma once

#include "shading/parameters.h"
#include "simd/math.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A point to be lit, in view space.
struct SurfacePoint {
  Vector position;  ///< P
  Vector normal;    ///< N, of length 1 or 0.
  Rgb color;        ///< The vertex colour; negative if there is none.
};

/// Me, Ma, Md and Ms at a point.
struct MaterialColors {
  Rgb emissive, ambient, diffuse, specular;
};

/// Light that arrives at a point, sorted by the material colour that will reflect it.
struct Incident {
  Rgb ambient, diffuse, specular;
};

/// D and S. They stay apart until each has been multiplied by its own texture.
struct LitColors {
  Rgb diffuse, specular;
};

/// The way from a point to a light.
struct LightPath {
  Vector to_light;    ///< L
  Float distance;     ///< d
  Float in_range;     ///< 1 or 0.
  Float attenuation;  ///< att
  Float rho;          ///< The cosine of the angle off a spot light's axis.
  Float spot;
};

struct Glint {
  Vector direction;  ///< H or R.
  Float cosine;      ///< N.H or R.V.
  Float strength;    ///< s
};

HWY_INLINE Float spot_factor(const EyeLight& light, Float rho) {
  switch (light.cone) {
    case Cone::kNone: break;
    case Cone::kRamp: {
      // ((rho - cos(phi/2)) / (cos(theta/2) - cos(phi/2))) ^ falloff, between the cones.
      const Float ramp = (rho - light.cos_outer) * (1 / (light.cos_inner - light.cos_outer));
      return select(rho > light.cos_inner, 1.F, pow(ramp, light.cone_exponent));
    }
    case Cone::kCutoff: return select(rho < light.cos_outer, 0.F, pow(rho, light.cone_exponent));
    case Cone::kPower: return pow(rho, light.cone_exponent);
  }
  return 1.F;
}

HWY_INLINE LightPath path_to(const EyeLight& light, const Vector& position) {
  if (light.directional) return {light.against_axis, 0.F, 1.F, 1.F, 1.F, 1.F};

  const Vector offset = light.position - position;
  const Float d = length(offset);
  const Vector to_light = select(d > light.touching, 1.F / d, 0.F) * offset;

  // att = 1 / (a0 + a1 d + a2 d^2) up to the light's range. It may exceed 1, but stays finite.
  const auto& [a0, a1, a2] = light.attenuation;
  const Float in_range = select(d <= light.range, Float(1.F), 0.F);
  const Float attenuation = in_range / max(polynomial(d, {a0, a1, a2}), 1e-18F);

  const Float rho = dot(to_light, light.against_axis);
  return {to_light, d, in_range, attenuation, rho, spot_factor(light, rho)};
}

/// s = (N.H)^p with H = unit(L + V), or s = (R.V)^p with R = 2 (N.L) N - L.
HWY_INLINE Glint glint(const EyeLighting& lighting, const Vector& n, const Vector& l,
                       const Vector& v, Float n_dot_l, float power) {
  const bool halfway = lighting.highlight == Highlight::kHalf;
  const Vector direction = halfway ? unit(l + v) : (n_dot_l + n_dot_l) * n - l;
  const Float cosine = dot(direction, halfway ? n : v);
  const Float s = pow(cosine, power);

  // A light that grazes the surface has N.L = 0, which rounding must not turn into a highlight.
  const Mask lit_side = n_dot_l > 1e-5F;
  return {direction, cosine, lighting.highlight_needs_lit_side ? select(lit_side, s, 0.F) : s};
}

HWY_INLINE Rgb term_color(const Reflectance::Term& term, const Rgb& vertex_color) {
  return term.from_vertex ? select(vertex_color.x < 0.F, term.color, vertex_color) : term.color;
}

HWY_INLINE MaterialColors material_colors(const Reflectance& material, const Rgb& vertex_color) {
  return {term_color(material.emissive, vertex_color), term_color(material.ambient, vertex_color),
          term_color(material.diffuse, vertex_color), term_color(material.specular, vertex_color)};
}

/// Lights a point. The observer sees each step; when rendering it is empty and compiles away.
template <class Observer>
HWY_INLINE LitColors light_point(const SurfacePoint& point, const Reflectance& material,
                                 const EyeLighting& lighting, Observer& observer) {
  const Rgb black(0.F);
  if (!material.lit) {
    const Rgb color = clamp01(term_color(material.diffuse, point.color));
    observer.unlit(color);
    return {color, black};
  }

  const bool shiny = material.shiny || Observer::kWatching;
  const Vector& n = point.normal;
  const Vector v = shiny && lighting.local_viewer ? unit(black - point.position)
                                                  : Vector(lighting.to_infinite_viewer);

  Incident sum = {lighting.global_ambient, black, black};
  for (const EyeLight& light : lighting.lights) {
    // How much of the light gets here.
    const LightPath path = path_to(light, point.position);
    const Float reach = path.attenuation * path.spot;

    // Ambient light comes from no direction.
    const Float ambient = lighting.attenuates_ambient ? reach : path.spot;
    sum.ambient = mul_add(ambient, light.ambient, sum.ambient);

    // Diffuse light spreads over more surface as it comes in lower: Lambert's cosine.
    const Float n_dot_l = dot(n, path.to_light);
    const Float diffuse = reach * max(n_dot_l, 0.F);
    sum.diffuse = mul_add(diffuse, light.diffuse, sum.diffuse);

    // The highlight is the costly part, so it is skipped where every lane's would be 0.
    const Float possible = lighting.highlight_needs_lit_side ? diffuse : reach;
    if (shiny && (Observer::kWatching || any(possible > 0.F))) {
      const Glint highlight = glint(lighting, n, path.to_light, v, n_dot_l, material.power);
      const Float specular = reach * highlight.strength;
      sum.specular = mul_add(specular, light.specular, sum.specular);
      observer.light(light, path, n_dot_l, highlight, Vector(ambient, diffuse, specular));
    }
  }

  // The material reflects its share of each, and the sums are clamped before any texture.
  const MaterialColors m = material_colors(material, point.color);
  const LitColors total = {
      mul_add(m.diffuse, sum.diffuse, mul_add(m.ambient, sum.ambient, m.emissive)),
      m.specular * sum.specular};
  const LitColors clamped = {clamp01(total.diffuse), clamp01(total.specular)};
  observer.lit(point, v, m, material.power, total, clamped);
  return clamped;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
