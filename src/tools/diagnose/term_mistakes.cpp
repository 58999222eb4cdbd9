// Mistakes in the terms of the lighting equation, in attenuation, in spot cones and in fog.
#include <algorithm>
#include <numbers>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

Color product(const Color& a, const Color& b) { return to_array(to_rgb(a) * to_rgb(b)); }

Color light_count(const Recipe& r) {
  return grey(static_cast<double>(std::ranges::count(r.scene.lights, true, &Light::enabled)));
}

void add_missing_terms(const Recipe& right, Catalog& c) {
  c.add("lighting_missing", "surfaces are not lit: each has its diffuse colour as it is",
        {each_material([](Material& m) { m.lit = false; })});
  c.add("lit_ignored", "a material with `lit = false` is lit",
        {each_material([](Material& m) { m.lit = true; })});
  c.add("surfaces_black", "every surface is black: no term of its colour reaches the image",
        {[](Recipe& r) { r.fragment_curve = [](const Rgb&) -> Rgb { return Rgb::Zero(); }; }});
  c.add("emissive_missing", "the emissive term is missing", {no_emissive()});
  c.add("ambient_missing", "the ambient term is missing", {no_ambient()});
  if (std::ranges::any_of(right.scene.lights,
                          [](const Light& l) { return l.ambient != grey(0); })) {
    c.add("ambient_missing", "the global ambient light is missing",
          {[](Recipe& r) { r.scene.lighting.ambient = grey(0); }});
    c.add("ambient_missing", "the lights' own ambient colours are missing",
          {each_light([](Light& l) { l.ambient = grey(0); })});
  }
  c.add("diffuse_missing", "the diffuse term is missing, or comes out as 0",
        {each_light([](Light& l) { l.diffuse = grey(0); })});
  c.add("specular_missing", "no highlight shows: the specular term is missing, or comes out as 0",
        {each_light([](Light& l) { l.specular = grey(0); })});
}

void add_sums_of_lights(const std::vector<Light>& lights, Catalog& c) {
  for (std::size_t i = 0; i < lights.size(); ++i) {
    c.add("light_missing", label("light", lights[i].name, i) + " adds nothing that shows",
          {[i](Recipe& r) { r.scene.lights[i].enabled = false; }});
  }
  if (lights.size() < 2) return;
  c.add("direct_light_missing", "no light adds a diffuse or a specular term", {no_direct_light()});
  c.add("only_first_light", "only the first light is used",
        {[](Recipe& r) { r.scene.lights.resize(1); }});

  const auto overwritten = [](bool diffuse, bool specular) -> Edit {
    return [diffuse, specular](Recipe& r) {
      for (std::size_t i = 0; i + 1 < r.scene.lights.size(); ++i) {
        if (diffuse) r.scene.lights[i].diffuse = grey(0);
        if (specular) r.scene.lights[i].specular = grey(0);
      }
    };
  };
  const Edit last = [](Recipe& r) { r.scene.lights = {Light(r.scene.lights.back())}; };
  const Edit no_global = no_emissive().then([](Recipe& r) { r.scene.lighting.ambient = grey(0); });
  c.add("only_last_light", "each light replaces the sum so far; add it with +=",
        {last, last.then(no_global), overwritten(true, true), overwritten(false, true),
         overwritten(true, false), overwritten(true, false).then(no_global)});

  const Edit shared = [](Recipe& r) {
    const Color share = grey(1 / light_count(r)[0]);
    for (Light& l : r.scene.lights) {
      l.diffuse = product(l.diffuse, share);
      l.specular = product(*l.specular, share);
      l.ambient = product(l.ambient, share);
    }
  };
  c.add("lights_averaged", "the lights are averaged; add them",
        {shared, [](Recipe& r) { r.weight_scale /= light_count(r)[0]; }});

  const Edit ambient = [](Recipe& r) {
    r.scene.lighting.ambient = product(r.scene.lighting.ambient, light_count(r));
  };
  const Edit emissive = [](Recipe& r) {
    each_material([&](Material& m) { m.emissive = product(m.emissive, light_count(r)); }).apply(r);
  };
  c.add("ambient_per_light", "the global ambient term is added for each light; add it once",
        {ambient, ambient.then(emissive)});
  c.add("emissive_per_light", "the emissive term is added for each light; add it once", {emissive});
}

void add_wrong_factors(Catalog& c) {
  c.add("ambient_without_material", "ambient light is not multiplied by the material's Ma",
        {no_ambient().then(each_material([](Material& m) { m.ambient = grey(1); })),
         kGlobalAmbientAlone});
  c.add("ambient_without_light", "the material's Ma is not multiplied by the ambient light",
        {[](Recipe& r) { r.scene.lighting.ambient = grey(1); }});
  c.add("ambient_times_diffuse", "ambient light is multiplied by Md; it takes Ma alone",
        {each_material([](Material& m) { m.ambient = m.diffuse; }),
         each_material([](Material& m) { m.ambient = product(*m.ambient, m.diffuse); })});
  c.add("ambient_from_diffuse_light", "the ambient term takes a light's Ld; it takes G and La",
        {each_light([](Light& l) { l.ambient = l.diffuse; }).then([](Recipe& r) {
           r.scene.lighting.ambient = grey(0);
         }),
         [](Recipe& r) {
           if (r.scene.lights.empty()) return;
           r.scene.lighting.ambient = product(r.scene.lighting.ambient, r.scene.lights[0].diffuse);
         }});
  c.add("ambient_times_n_dot_l", "ambient light is multiplied by N.L", {kAmbientTimesNDotL});
  c.add("ambient_multiplies", "the ambient term multiplies the diffuse term; add them",
        {kAmbientMultiplies});
  c.add("ambient_attenuated", "the global ambient light is attenuated like a light's own",
        {kGlobalAmbientAttenuated});
  c.add("emissive_multiplied", "the emissive colour is multiplied by another; it is only added",
        {each_material([](Material& m) { m.emissive = product(m.emissive, m.diffuse); }),
         [](Recipe& r) {
           const Color ambient = r.scene.lighting.ambient;
           each_material([&](Material& m) { m.emissive = product(m.emissive, ambient); }).apply(r);
         }});
  c.add("diffuse_without_material", "diffuse light is not multiplied by the material's Md",
        {each_material([](Material& m) { m.diffuse = grey(1); })});
  c.add("diffuse_wrong_color",
        "diffuse light is multiplied by Ma, or by Md twice; it takes Md once",
        {each_material([](Material& m) { m.diffuse = *m.ambient; }),
         each_material([](Material& m) { m.diffuse = product(m.diffuse, m.diffuse); })});
  c.add("diffuse_over_pi", "the diffuse term is divided by pi",
        {each_light([](Light& l) { l.diffuse = product(l.diffuse, grey(std::numbers::inv_pi)); })});
  c.add("specular_without_material", "highlights are not multiplied by the material's Ms",
        {each_material([](Material& m) { m.specular = grey(1); }), each_material([](Material& m) {
           if (m.specular != grey(0)) m.specular = grey(1);
         })});
  c.add("specular_times_diffuse", "highlights are multiplied by Md; they take Ms alone",
        {each_material([](Material& m) { m.specular = product(m.specular, m.diffuse); }),
         each_material([](Material& m) { m.specular = m.diffuse; })});
  c.add("specular_from_diffuse_light", "highlights take the light's Ld; they take its Ls",
        {each_light([](Light& l) { l.specular = l.diffuse; })});

  const Edit white_diffuse = each_light([](Light& l) { l.diffuse = grey(1); });
  const Edit white_specular = each_light([](Light& l) { l.specular = grey(1); });
  c.add("light_color_ignored", "a term is not multiplied by the light's colour",
        {white_diffuse, white_specular, white_diffuse.then(white_specular)});
  c.add("first_material_everywhere", "every object has the first one's material", {[](Recipe& r) {
          for (Object& o : r.scene.objects) o.materials = {r.scene.objects[0].materials[0]};
        }});
  c.add("vertex_colors_ignored", "vertex colours are ignored",
        {each_material([](Material& m) { m.vertex_color = {.diffuse = false}; })});
  c.add("vertex_colors_multiplied", "vertex colours multiply the material's; they replace them",
        {kVertexColorMultiplies});
}

void add_cosine_mistakes(Catalog& c) {
  c.add("n_dot_l_not_clamped", "a negative N.L takes light away; use max(N.L, 0)",
        {kNDotLSigned, Edit(kNDotLSigned).then(kVertexNotClamped)});
  c.add("n_dot_l_absolute", "the diffuse term uses |N.L|; use max(N.L, 0)",
        {kNDotLAbsolute, Edit(kNDotLAbsolute).then(kHighlightOnUnlitSide)});
  c.add("n_dot_l_missing", "the diffuse term is not multiplied by N.L",
        {kNDotLMissing, kNDotLSign});
  c.add("n_dot_l_rescaled", "the diffuse term uses (N.L + 1) / 2; use max(N.L, 0)",
        {kNDotLRescaled});
  c.add("highlight_on_unlit_side", "there are highlights where N.L <= 0", {kHighlightOnUnlitSide});
  c.add("highlight_not_clamped", "a negative cosine is raised to the power; clamp it to 0 first",
        {kHighlightCosineAbsolute, Edit(kHighlightCosineAbsolute).then(kHighlightOnUnlitSide)});
  c.add("highlight_times_n_dot_l", "highlights are multiplied by N.L", {kHighlightTimesNDotL});
  c.add("power_missing", "the highlight's cosine is not raised to the material's power",
        {each_material([](Material& m) { m.power = 1; }), kPowerMultiplies, kPowerAsBase});
  c.add("power_after_color", "Ms is raised to the power too; raise only the cosine",
        {kPowerAfterColor});
  c.add("vertex_clamp_missing",
        "D and S are not clamped to 0..1 where they are lit, before interpolation and texturing",
        {kVertexNotClamped});
}

Edit coefficients(Vec3 (*wrong)(double a0, double a1, double a2)) {
  return each_light([wrong](Light& l) {
    l.attenuation = wrong(l.attenuation[0], l.attenuation[1], l.attenuation[2]);
  });
}

void add_attenuation_mistakes(Catalog& c) {
  using D = double;
  const Edit constant = coefficients([](D, D, D) { return Vec3{1, 0, 0}; });
  const Edit endless = each_light([](Light& l) { l.range = Light().range; });
  c.add("attenuation_missing", "attenuation with distance is missing",
        {constant, constant.then(endless)});
  c.add("range_ignored", "a light reaches beyond its `range`", {endless});
  c.add("attenuation_multiplies", "light is multiplied by a0 + a1 d + a2 d^2; divide by it",
        {kAttenuationMultiplies});
  c.add("attenuation_formula", "attenuation is not 1 / (a0 + a1 d + a2 d^2): a term is wrong",
        {coefficients([](D a0, D a1, D a2) {
           return Vec3{a2, a1, a0};
         }),
         coefficients([](D a0, D a1, D a2) {
           return Vec3{a0, a2, a1};
         }),
         coefficients([](D a0, D a1, D a2) {
           return Vec3{a0, a1 + a2, 0};
         }),
         coefficients([](D a0, D a1, D a2) {
           return Vec3{a0, 0, a1 + a2};
         }),
         coefficients([](D a0, D a1, D) {
           return Vec3{a0, a1, 0};
         }),
         coefficients([](D a0, D, D a2) {
           return Vec3{a0, 0, a2};
         }),
         coefficients([](D, D a1, D a2) {
           return Vec3{0, a1, a2};
         }),
         coefficients([](D, D, D) {
           return Vec3{0, 0, 1};
         }),
         coefficients([](D, D, D) {
           return Vec3{0, 1, 0};
         })});
  const Edit unit_distance = coefficients([](D a0, D a1, D a2) {
    return Vec3{a0 + a1 + a2, 0, 0};
  });
  c.add("distance_after_normalizing", "d is measured after L is normalised, so it is always 1",
        {unit_distance.then(endless), unit_distance});
  c.add("distance_squared", "d is the squared distance; take its square root", {kDistanceSquared});
  c.add("distance_from_eye", "d is the distance to the eye; it is the distance to the light",
        {kDistanceFromEye});
  c.add("attenuation_clamped", "attenuation is clamped to 1; it may be more",
        {kAttenuationClamped});
  c.add("attenuation_twice", "attenuation is applied twice", {kAttenuationTwice});
  c.add("specular_not_attenuated",
        "highlights lack the factor att or the factor spot; they take both",
        {kSpecularNotAttenuated, kSpecularOutsideCone,
         Edit(kSpecularNotAttenuated).then(kSpecularOutsideCone)});
  c.add("light_ambient_attenuation", "a light's own ambient colour has the wrong att or spot",
        {kAmbientNotAttenuated, kAmbientOutsideCone,
         Edit(kAmbientNotAttenuated).then(kAmbientOutsideCone)});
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
  c.add("spot_angles_halved_twice", "a spot light's angles are halved twice", {scaled_cones(0.5)});
  const Edit radians = scaled_cones(180 / std::numbers::pi);
  c.add("spot_angles_in_radians", "a spot light's angles are taken as radians; they are degrees",
        {radians, radians.then(kRampUnordered)});
  const Edit swapped = each_light([](Light& l) { std::swap(l.inner_angle, l.outer_angle); });
  c.add("spot_cones_swapped", "a spot light's inner and outer angles are swapped",
        {swapped, swapped.then(kRampUnordered)});
  c.add("spot_hard_edge", "a spot light has a hard edge; it fades between its two cones",
        {each_light([](Light& l) { l.inner_angle = l.outer_angle; }),
         each_light([](Light& l) { l.outer_angle = l.inner_angle; })});
  c.add("spot_falloff_ignored", "a spot light's `falloff` or `exponent` is ignored",
        {each_light([](Light& l) { l.falloff = l.exponent = 1; }),
         each_light([](Light& l) { l.exponent = 0; })});
  c.add("spot_ramp", "the ramp between a spot light's cones has the wrong formula",
        {kRampNotCapped, kRampOfAngles, kRampSmooth, kRampIsCosine});
}

void add_fog_mistakes(Catalog& c) {
  const auto fog = [](const std::function<void(Fog&)>& change) -> Edit {
    return [change](Recipe& r) {
      if (r.scene.fog) change(*r.scene.fog);
    };
  };
  c.add("fog_missing", "the fog is missing", {[](Recipe& r) { r.scene.fog.reset(); }});
  c.add("fog_reversed", "the fog is reversed; f is the share of the surface's own colour",
        {kFogReversed});
  c.add("fog_distance", "the fog confuses depth with the distance from the eye",
        {fog([](Fog& f) { f.radial = !f.radial; })});
  c.add("fog_per_pixel", "the fog is evaluated at pixels in place of vertices, or the other way",
        {fog([](Fog& f) { f.per_pixel = !f.per_pixel; })});
  for (const FogMode mode : {FogMode::kLinear, FogMode::kExp, FogMode::kExp2}) {
    c.add("fog_formula", "the fog has another mode's formula",
          {fog([mode](Fog& f) { f.mode = mode; })});
  }
}

}  // namespace

void add_term_mistakes(const Recipe& right, Catalog& catalog) {
  add_missing_terms(right, catalog);
  add_sums_of_lights(right.scene.lights, catalog);
  add_wrong_factors(catalog);
  add_cosine_mistakes(catalog);

  const auto has = [&](LightType type) {
    return std::ranges::count(right.scene.lights, type, &Light::type) > 0;
  };
  if (has(LightType::kPoint) || has(LightType::kSpot)) add_attenuation_mistakes(catalog);
  if (has(LightType::kSpot)) add_spot_mistakes(catalog);
  if (right.scene.fog) add_fog_mistakes(catalog);
}

}  // namespace gouraud::diagnosis
