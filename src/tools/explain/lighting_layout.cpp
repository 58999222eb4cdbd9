// The lighting equation at one point, with its numbers filled in.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/angles.h"
#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

/// Of the lights that give something, and again of those that give nothing.
constexpr std::size_t kMostLights = 3;

using Lights = std::vector<const LightWorking*>;

double brightness(const LightWorking& light) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    sum += std::abs(light.ambient[i]) + std::abs(light.diffuse[i]) + std::abs(light.specular[i]);
  }
  return sum;
}

void add_attenuation(Section& out, const Light& source, const LightWorking& light) {
  const auto& [a0, a1, a2] = source.attenuation;
  const Term d = scalar("d", light.distance);
  const Term att = scalar("att", light.attenuation);
  if (source.attenuation == Vec3{1, 0, 0} || light.distance == 0) return out.facts({d, att});
  out.equation(att, constant(1) / (given("a_0", a0) + given("a_1", a1) * d +
                                   given("a_2", a2) * raised(d, constant(2))));
}

void add_spot(Section& out, LightingModel model, const Light& source, const LightWorking& light) {
  const Term rho = scalar("rho", light.rho);
  const Term spot = scalar("spot", light.spot);
  const Term inner = scalar("cos(theta/2)", sin_cos(source.inner_angle / 2).cos);
  const Term outer = scalar("cos(phi/2)", sin_cos(source.outer_angle / 2).cos);
  if (light.spot == 0 || light.spot == 1) {
    out.facts({rho, spot});
    if (model == LightingModel::kD3d9 && light.rho >= inner.values[0]) {
      out.note("The point is inside the inner cone");
    }
  } else if (model == LightingModel::kD3d9) {
    out.equation(spot, raised((rho - outer) / (inner - outer), given("falloff", source.falloff)));
  } else {
    out.equation(spot, raised(rho, given("exponent", source.exponent)));
  }
}

Section light_section(const Scene& scene, const LightingWorking& point, const LightWorking& light) {
  const Light source = resolve(scene.lights.at(light.light));
  const Reasons why = reasons(scene, point, light);
  Section out{label("Light", light.light, source.name), spelling(source.type)};

  // How much of the light gets to the point, and from where.
  const Term n_dot_l = scalar("N.L", light.n_dot_l);
  out.facts({vector("L", light.to_light), n_dot_l});
  Expression att;
  Expression spot;
  if (source.type != LightType::kDirectional) {
    att = scalar("att", light.attenuation);
    add_attenuation(out, source, light);
  }
  if (source.type == LightType::kSpot) {
    spot = scalar("spot", light.spot);
    add_spot(out, scene.lighting.model, source, light);
  }
  Expression v;
  if (light.visibility) {
    v = scalar("v", *light.visibility);
    out.note(seen_text("it", *light.visibility));
  }

  // Its three terms.
  if (light.ambient != kBlack) {
    out.equation(rgb("ambient", light.ambient),
                 (scene.lighting.model == LightingModel::kLuna ? spot : att * spot) *
                     rgb("M_a", point.material_ambient) * rgb("L_a", source.ambient));
  }
  if (why.no_diffuse.empty()) {
    out.equation(
        rgb("diffuse", light.diffuse),
        v * att * spot * rgb("M_d", point.material_diffuse) * rgb("L_d", source.diffuse) * n_dot_l);
  } else {
    out.note("No diffuse: " + why.no_diffuse);
  }
  if (why.no_specular.empty()) {
    const bool half = point.highlight == Highlight::kHalf;
    const Term s = scalar("s", light.highlight);
    out.facts({vector(half ? "H" : "R", light.half_or_reflection)});
    out.equation(s, raised(scalar(half ? "(N.H)" : "(R.V)", light.highlight_cosine),
                           given("p", point.power)));
    out.equation(rgb("specular", light.specular), v * att * spot *
                                                      rgb("M_s", point.material_specular) *
                                                      rgb("L_s", source.specular.value()) * s);
  } else if (point.material_specular != kBlack) {
    out.note("No specular: " + why.no_specular);
  }
  return out;
}

std::string count_of_others(std::size_t count) {
  return fmt::format("{} other {}", count, count == 1 ? "light gives" : "lights give");
}

/// The sums that the lights add to.
struct Sums {
  Expression diffuse;
  Expression specular;

  static void add(Expression& sum, const std::string& symbol, const Color& term) {
    if (term != kBlack) sum = sum + rgb(symbol, term);
  }

  void add(const LightWorking& light, const std::string& suffix) {
    add(diffuse, "ambient" + suffix, light.ambient);
    add(diffuse, "diffuse" + suffix, light.diffuse);
    add(specular, "specular" + suffix, light.specular);
  }
};

/// The brightest in full, in the scene's order, and the rest as one.
void add_giving(Section& out, const Scene& scene, const LightingWorking& point, Lights lights,
                Sums& sums) {
  std::sort(lights.begin(), lights.end(), [](const LightWorking* a, const LightWorking* b) {
    return std::pair(-brightness(*a), a) < std::pair(-brightness(*b), b);
  });
  const std::span shown = std::span(lights).first(std::min(lights.size(), kMostLights));
  const std::span rest = std::span(lights).subspan(shown.size());
  std::sort(shown.begin(), shown.end());
  for (const LightWorking* light : shown) {
    out.add(light_section(scene, point, *light));
    sums.add(*light, lights.size() > 1 ? fmt::format("_{}", light->light) : "");
  }
  if (rest.empty()) return;

  LightWorking total;
  for (const LightWorking* light : rest) {
    for (const auto term :
         {&LightWorking::ambient, &LightWorking::diffuse, &LightWorking::specular}) {
      for (int i = 0; i < 3; ++i) (total.*term)[i] += (light->*term)[i];
    }
  }
  Section others{count_of_others(rest.size())};
  others.facts({rgb("ambient'", total.ambient), rgb("diffuse'", total.diffuse),
                rgb("specular'", total.specular)});
  out.add(std::move(others));
  sums.add(total, "'");
}

void add_dark(Section& out, const Scene& scene, const LightingWorking& point,
              const Lights& lights) {
  for (std::size_t i = 0; i < std::min(lights.size(), kMostLights); ++i) {
    const LightWorking& light = *lights[i];
    out.note(fmt::format("{} gives nothing: {}",
                         label("Light", light.light, scene.lights.at(light.light).name),
                         reasons(scene, point, light).nothing));
  }
  if (lights.size() > kMostLights) {
    out.note(count_of_others(lights.size() - kMostLights) + " nothing");
  }
}

void add_sum(Section& out, const std::string& symbol, const Expression& terms, const Color& sum,
             const Color& result) {
  if (sum == result) return out.equation(rgb(symbol, result), terms);
  out.equation(rgb("sum", sum), terms);
  out.equation(rgb(symbol, result), clamped(rgb("sum", sum)));
}

}  // namespace

void add_lighting(Section& out, const Scene& scene, const LightingWorking& point, bool painted) {
  if (!point.lit) {
    out.note(painted ? "It is not lit, so D is the vertex colour"
                     : "It is not lit, so D is the material's diffuse colour");
    return out.equation(rgb("D", point.diffuse), {});
  }
  out.facts({vector("P", point.position), vector("N", point.normal), vector("V", point.to_viewer)});
  if (painted) out.note("Md is the vertex colour");
  if (point.lights.empty()) out.note("No light is on for it");

  Sums sums;
  Sums::add(sums.diffuse, "M_e", point.material_emissive);
  if (point.global_ambient != kBlack) {
    sums.diffuse =
        sums.diffuse + rgb("M_a", point.material_ambient) * rgb("G", scene.lighting.ambient);
  }
  Lights giving;
  Lights dark;
  for (const LightWorking& light : point.lights) {
    (brightness(light) > 0 ? giving : dark).push_back(&light);
  }
  add_giving(out, scene, point, giving, sums);
  add_dark(out, scene, point, dark);
  add_sum(out, "D", sums.diffuse, point.diffuse_sum, point.diffuse);
  add_sum(out, "S", sums.specular, point.specular_sum, point.specular);
}

}  // namespace gouraud::teaching
