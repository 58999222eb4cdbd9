// Mistakes in the lighting equation: in its vectors N, L, V, H and R, and in its terms.
#include <algorithm>
#include <numbers>
#include <utility>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

using M = const Matrix4d&;

Edit normals_by(const LightingTransform& transform) {
  return [transform](Recipe& r) { r.normal_transform = transform; };
}

void add_normal_mistakes(Catalog& c) {
  const Edit not_unit = [](Recipe& r) { r.scene.lighting.normalize = false; };
  const Edit by_model = normals_by([](M model, M view) { return linear_part(view * model); });
  c.add("normal_negated", "N is negated: the normals point into the surface",
        {normals_by([](M model, M view) { return inverse_transpose(-view * model); })});
  c.add("normal_not_normalized", "N is not normalised after it is transformed",
        {not_unit, by_model + not_unit});
  c.add("normal_matrix", "normals go through the model matrix; they need its inverse transpose",
        {by_model});
  c.add("normal_matrix_transposed",
        "the normal matrix is only inverted or only transposed; it is the inverse transpose",
        {normals_by([](M model, M view) { return linear_part((view * model).inverse()); }),
         normals_by([](M model, M view) { return linear_part((view * model).transpose()); }),
         normals_by([](M model, M view) { return linear_part(view * model.inverse()); })});
  c.add("normal_not_transformed",
        "normals do not go through the model matrix, or through any matrix",
        {normals_by([](M, M view) { return linear_part(view); }),
         normals_by([](M, M) { return Matrix4d::Identity(); })});
  c.add("normal_in_wrong_space",
        "N is in world space and the other vectors are in view space, or the other way round",
        {normals_by([](M model, M) { return inverse_transpose(model); }),
         normals_by([](M model, M view) { return inverse_transpose(view * view * model); })});
  c.add("normal_translated", "normals are translated like points; a direction has w = 0",
        {normals_by([](M model, M view) -> Matrix4d { return view * model; }),
         normals_by([](M model, M view) -> Matrix4d { return linear_part(view) * model; })});
  c.add("pixel_normal_not_normalized", "N is not normalised again after it is interpolated",
        {kPixelNormalNotUnit});
  c.add("two_sided_missing", "back faces are lit without reversing their normals",
        {each_object([](Object& o) { o.two_sided = false; })});
}

/// Puts a vector of each world-space light through a matrix, in place of the view matrix.
Edit lights_by(Vec3 Light::*vector, Matrix4d (*instead)(M view)) {
  return [vector, instead](Recipe& r) {
    const Matrix4d view =
        vector == &Light::position ? r.lighting_view : linear_part(r.lighting_view);
    const Matrix4d change = view.inverse() * instead(r.lighting_view);
    for (Light& light : r.scene.lights) {
      if (light.space != Space::kWorld) continue;
      light.*vector = to_array((change * to_eigen(light.*vector).homogeneous()).head<3>());
    }
  };
}

Edit reversed_lights(LightType type) {
  return each_light([type](Light& light) {
    if (light.type == type) light.direction = to_array(-to_eigen(light.direction));
  });
}

void add_light_mistakes(Catalog& c) {
  const Edit directional = reversed_lights(LightType::kDirectional);
  const Edit spots = reversed_lights(LightType::kSpot);
  c.add("light_negated",
        "L is negated for one or more types of light; it should point from the surface towards the "
        "light",
        {directional, directional + kPointLightNegated, directional + kPointLightNegated + spots,
         kPointLightNegated, spots + kPointLightNegated});
  c.add("spot_axis_negated", "a spot light points backwards; rho is -L.A, not L.A", {spots});
  c.add("light_not_normalized", "L or a spot light's axis is not normalised",
        {kDirectionNotUnit, kPointLightNotUnit, kSpotAxisNotUnit,
         Edit(kDirectionNotUnit) + kPointLightNotUnit, Edit(kDirectionNotUnit) + kSpotAxisNotUnit});

  const auto unmoved = [](M) -> Matrix4d { return Matrix4d::Identity(); };
  const Edit directions = lights_by(&Light::direction, unmoved);
  const Edit positions = lights_by(&Light::position, unmoved);
  c.add("light_in_wrong_space",
        "a light's position or direction stays in world space while surfaces are in view space; "
        "apply the view matrix to both",
        {directions + positions, directions, positions});
  c.add("light_in_wrong_space", "lights are moved to view space while surfaces stay in world space",
        {lights_by(&Light::direction, [](M view) { return linear_part(view * view); }) +
         lights_by(&Light::position, [](M view) -> Matrix4d { return view * view; })});
  c.add("light_in_wrong_space", "a light that is given in camera space is taken as in world space",
        {each_light([](Light& light) { light.space = Space::kWorld; })});
  c.add("light_direction_translated",
        "a light's direction is translated like a point; a direction has w = 0",
        {lights_by(&Light::direction, [](M view) { return view; })});
  c.add("light_position_not_translated",
        "a light's position is transformed like a direction; a point has w = 1",
        {lights_by(&Light::position, linear_part)});
  c.add("light_position_as_direction",
        "a light's position is used as L; subtract the surface's position from it first",
        {kLightFromWorldOrigin, kLightFromEye});
  c.add("position_in_wrong_space", "P, the point that is lit, is not in the space of the lights",
        {kLightFromWorldPosition,
         [](Recipe& r) { r.position_transform = [](M model, M) { return model; }; },
         [](Recipe& r) { r.position_transform = [](M, M view) { return view; }; },
         [](Recipe& r) { r.position_transform = [](M, M) { return Matrix4d::Identity(); }; }});
}

void add_highlight_mistakes(const Lighting& lighting, Catalog& c) {
  c.add("viewer_negated", "V is negated; it should point from the surface towards the eye",
        {kViewerNegated});
  c.add("viewer_not_normalized", "V is not normalised", {kViewerNotUnit});
  c.add("viewer_in_wrong_space",
        "V points to the wrong place; the eye is the origin in view space, and only there",
        {kViewerAtWorldOrigin, kViewerAtWorldEye});
  c.add("infinite_viewer", "V is the same everywhere; it should point from each vertex to the eye",
        {[](Recipe& r) { r.scene.lighting.local_viewer = false; }, kViewerAlongWorldZ});
  c.add("local_viewer",
        "V points from each vertex to the eye; here it should be the same everywhere",
        {[](Recipe& r) { r.scene.lighting.local_viewer = true; }});

  const Edit reflection = [](Recipe& r) { r.scene.lighting.highlight = Highlight::kReflection; };
  if (lighting.highlight == Highlight::kHalf) {
    const Edit negated = reflection + kHighlightLightNegated;
    c.add("reflection_vector",
          "highlights use the reflection vector, R.V; use the half vector, N.H",
          {reflection, reflection + kHighlightOnUnlitSide});
    c.add("reflection_negated", "highlights use R.V with R negated; use the half vector, N.H",
          {negated, negated + kHighlightOnUnlitSide});
  }
  c.add("half_vector", "highlights use the half vector, N.H; use the reflection vector, R.V",
        {[](Recipe& r) { r.scene.lighting.highlight = Highlight::kHalf; }});
  c.add("half_vector_not_normalized", "H is not normalised; it is unit(L + V)",
        {kHalfNotUnit, kHalfIsMean});
  c.add("highlight_light_negated", "L has the wrong sign in H = unit(L + V) or R = 2 (N.L) N - L",
        {kHighlightLightNegated});
  c.add("highlight_wrong_vectors", "the highlight is the dot product of the wrong two vectors",
        {kHighlightAgainstOther, reflection + kHighlightAgainstOther});
  c.add("highlight_on_unlit_side", "there are highlights where N.L <= 0", {kHighlightOnUnlitSide});
  c.add("highlight_not_clamped", "a negative cosine is raised to the power; clamp it to 0 first",
        {kHighlightCosineAbsolute, Edit(kHighlightCosineAbsolute) + kHighlightOnUnlitSide});
  c.add("highlight_times_n_dot_l", "highlights are multiplied by N.L", {kHighlightTimesNDotL});
  c.add("power_missing", "the highlight's cosine is not raised to the material's power",
        {each_material([](Material& m) { m.power = 1; })});
}

Color product(const Color& a, const Color& b) { return to_array(to_rgb(a) * to_rgb(b)); }

void add_missing_terms(const std::vector<Light>& lights, Catalog& c) {
  const Edit no_emissive = each_material([](Material& m) { m.emissive = grey(0); });
  const Edit no_global = [](Recipe& r) { r.scene.lighting.ambient = grey(0); };
  const Edit no_own = each_light([](Light& l) { l.ambient = grey(0); });
  c.add("lighting_missing", "surfaces are not lit: each has its diffuse colour as it is",
        {each_material([](Material& m) { m.lit = false; })});
  c.add("lit_ignored", "a material with `lit = false` is lit",
        {each_material([](Material& m) { m.lit = true; })});
  c.add("surfaces_black", "every surface is black: no term of its colour reaches the image",
        {[](Recipe& r) { r.fragment_curve = [](const Rgb&) { return Rgb::Zero(); }; }});
  c.add("emissive_missing", "the emissive term is missing", {no_emissive});
  c.add("ambient_missing", "the ambient term, or a part of it, is missing",
        {no_global + no_own, no_global, no_own});
  c.add("diffuse_missing", "the diffuse term is missing, or comes out as 0", {no_diffuse()});
  c.add("specular_missing", "no highlight shows: the specular term is missing, or comes out as 0",
        {no_specular()});
  for (std::size_t i = 0; i < lights.size(); ++i) {
    c.add("light_missing", label("light", lights[i].name, i) + " adds nothing that shows",
          {[i](Recipe& r) { r.scene.lights[i].enabled = false; }});
  }
  if (lights.size() < 2) return;

  c.add("direct_light_missing", "no light adds a diffuse or a specular term",
        {no_diffuse() + no_specular()});
  c.add("only_first_light", "only the first light is used",
        {[](Recipe& r) { r.scene.lights.resize(1); }});
  const Edit last_as_it_was = [last = lights.back()](Recipe& r) { r.scene.lights.back() = last; };
  const Edit only_last = no_diffuse() + no_specular() + no_own + last_as_it_was;
  c.add("only_last_light", "each light replaces the sum so far; add it with +=",
        {only_last, only_last + no_global + no_emissive, no_specular() + last_as_it_was,
         no_diffuse() + last_as_it_was, no_diffuse() + last_as_it_was + no_global + no_emissive});
  const Color count = grey(static_cast<double>(std::ranges::count(lights, true, &Light::enabled)));
  const Edit ambient_each = [count](Recipe& r) {
    r.scene.lighting.ambient = product(r.scene.lighting.ambient, count);
  };
  const Edit emissive_each =
      each_material([count](Material& m) { m.emissive = product(m.emissive, count); });
  c.add("ambient_per_light", "the global ambient term is added for each light; add it once",
        {ambient_each, ambient_each + emissive_each});
}

void add_wrong_factors(Catalog& c) {
  c.add("ambient_without_material", "ambient light is not multiplied by the material's Ma",
        {each_material([](Material& m) {
          m.ambient = grey(1);
          m.vertex_color.ambient = false;
        })});
  c.add("ambient_times_diffuse", "ambient light is multiplied by Md; it takes Ma alone",
        {each_material([](Material& m) { m.ambient = m.diffuse; }),
         each_material([](Material& m) { m.ambient = product(*m.ambient, m.diffuse); })});
  c.add("diffuse_without_material", "diffuse light is not multiplied by the material's Md",
        {each_material([](Material& m) { m.diffuse = grey(1); })});
  c.add("material_twice", "the material's diffuse colour is multiplied in twice; D has it already",
        {kDiffuseTermTimesMd, kDTimesMd, Edit(kDTimesMd) + kVertexNotClamped,
         Edit(kDTimesMd) + kSTimesMd, Edit(kDTimesMd) + kSTimesMd + kVertexNotClamped});
  c.add("specular_without_material", "highlights are not multiplied by the material's Ms",
        {each_material([](Material& m) { m.specular = grey(1); })});
  c.add("specular_times_diffuse", "highlights are multiplied by Md; they take Ms alone",
        {each_material([](Material& m) { m.specular = product(m.specular, m.diffuse); }),
         each_material([](Material& m) { m.specular = m.diffuse; })});
  c.add("specular_from_diffuse_light", "highlights take the light's Ld; they take its Ls",
        {each_light([](Light& l) { l.specular = l.diffuse; })});
  const Edit white_diffuse = each_light([](Light& l) { l.diffuse = grey(1); });
  const Edit white_specular = each_light([](Light& l) { l.specular = grey(1); });
  c.add("light_color_ignored", "a term is not multiplied by the light's colour",
        {white_diffuse, white_specular, white_diffuse + white_specular});
  c.add("vertex_colors_ignored", "vertex colours are ignored",
        {each_material([](Material& m) { m.vertex_color = {.diffuse = false}; })});
  c.add("vertex_colors_multiplied",
        "a vertex colour is multiplied by the material's diffuse colour; it replaces it",
        {kVertexColorMultiplies});
  c.add("ambient_vertex_color",
        "Ma is wrong at vertex colours; it follows them only if the material has no `ambient`",
        {each_material([](Material& m) { m.vertex_color.ambient = false; }),
         each_material([](Material& m) { m.vertex_color.ambient = true; })});

  c.add("n_dot_l_not_clamped", "a negative N.L takes light away; use max(N.L, 0)",
        {kNDotLSigned, Edit(kNDotLSigned) + kVertexNotClamped});
  c.add("n_dot_l_absolute", "the diffuse term uses |N.L|; use max(N.L, 0)",
        {kNDotLAbsolute, Edit(kNDotLAbsolute) + kHighlightOnUnlitSide});
  c.add("n_dot_l_missing", "the diffuse term is not multiplied by N.L", {kNDotLMissing});
  c.add("n_dot_l_rescaled", "the diffuse term uses (N.L + 1) / 2; use max(N.L, 0)",
        {kNDotLRescaled});
  c.add("vertex_clamp_missing",
        "D and S are not clamped to 0..1 where they are lit, before interpolation and texturing",
        {kVertexNotClamped});
}

/// a0, a1 and a2 multiply these powers of d, in place of 0, 1 and 2. With -1, one is left out.
Edit powers_of_d(const std::array<int, 3>& powers) {
  return each_light([powers](Light& l) {
    const Vec3 right = std::exchange(l.attenuation, {});
    for (int i = 0; i < 3; ++i) {
      if (powers[i] >= 0) l.attenuation[powers[i]] += right[i];
    }
  });
}

void add_attenuation_mistakes(Catalog& c) {
  const auto fixed = [](const Vec3& a) { return each_light([a](Light& l) { l.attenuation = a; }); };
  const Edit endless = each_light([](Light& l) { l.range = Light().range; });
  c.add("attenuation_missing", "attenuation with distance is missing",
        {fixed({1, 0, 0}), fixed({1, 0, 0}) + endless});
  c.add("range_ignored", "a light reaches beyond its `range`", {endless});
  c.add("attenuation_multiplies", "light is multiplied by a0 + a1 d + a2 d^2; divide by it",
        {kAttenuationMultiplies});
  c.add("attenuation_formula", "attenuation is not 1 / (a0 + a1 d + a2 d^2): a term is wrong",
        {powers_of_d({2, 1, 0}), powers_of_d({0, 2, 1}), powers_of_d({0, 1, 1}),
         powers_of_d({0, 1, -1}), powers_of_d({0, -1, 2}), powers_of_d({-1, 1, 2}),
         fixed({0, 0, 1}), fixed({0, 1, 0})});
  c.add("distance_after_normalizing", "d is measured after L is normalised, so it is always 1",
        {powers_of_d({0, 0, 0}) + endless, powers_of_d({0, 0, 0})});
  c.add("distance_squared", "d is the squared distance; take its square root", {kDistanceSquared});
  c.add("attenuation_twice", "attenuation is applied twice", {kAttenuationTwice});
  c.add("attenuation_clamped", "att is clamped to 1; near a light it may be larger",
        {kAttenuationClamped});
  c.add("specular_not_attenuated",
        "highlights lack the factor att or the factor spot; they take both",
        {kSpecularNotAttenuated, kSpecularOutsideCone,
         Edit(kSpecularNotAttenuated) + kSpecularOutsideCone});
}

Edit scaled_cones(double factor) {
  return each_light([factor](Light& l) {
    l.inner_angle *= factor;
    l.outer_angle *= factor;
  });
}

void add_spot_mistakes(Catalog& c) {
  c.add("spot_cone_missing", "a spot light shines in every direction", {each_light([](Light& l) {
          if (l.type == LightType::kSpot) l.type = LightType::kPoint;
        })});
  c.add("spot_angles_not_halved",
        "a spot light's angles are not halved; each spans the whole cone, so use cos(angle / 2)",
        {scaled_cones(2)});
  const Edit radians = scaled_cones(180 / std::numbers::pi);
  c.add("spot_angles_in_radians", "a spot light's angles are taken as radians; they are degrees",
        {radians, radians + kRampUnordered});
  const Edit swapped = each_light([](Light& l) { std::swap(l.inner_angle, l.outer_angle); });
  c.add("spot_cones_swapped", "a spot light's inner and outer angles are swapped",
        {swapped, swapped + kRampUnordered});
  c.add("spot_hard_edge", "a spot light has a hard edge; it fades between its two cones",
        {each_light([](Light& l) { l.inner_angle = l.outer_angle; }),
         each_light([](Light& l) { l.outer_angle = l.inner_angle; })});
  c.add("spot_falloff_ignored", "a spot light's `falloff` or `exponent` is ignored",
        {each_light([](Light& l) { l.falloff = l.exponent = 1; }),
         each_light([](Light& l) { l.exponent = 0; })});
}

}  // namespace

void add_lighting_mistakes(const Recipe& right, Catalog& c) {
  add_light_mistakes(c);
  add_normal_mistakes(c);
  add_highlight_mistakes(right.scene.lighting, c);
  add_missing_terms(right.scene.lights, c);
  add_wrong_factors(c);
  add_attenuation_mistakes(c);
  add_spot_mistakes(c);
  c.add("fog_missing", "the fog is missing", {[](Recipe& r) { r.scene.fog.reset(); }});
  c.add("fog_reversed", "the fog is reversed; f is the share of the surface's own colour",
        {kFogReversed});
  c.add("fog_distance", "the fog confuses depth with the distance from the eye", {[](Recipe& r) {
          if (r.scene.fog) r.scene.fog->radial = !r.scene.fog->radial;
        }});
}

}  // namespace gouraud::diagnosis
