#include "explain/lighting_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/angles.h"
#include "explain/wording.h"

namespace gouraud::teaching {
namespace {

/// Of the lights that give something, and again of those that give nothing.
constexpr std::size_t kMostLights = 3;

using Lights = std::vector<const LightWorking*>;

/// A product or a sum, in symbols and in numbers side by side.
class Expression {
 public:
  Expression(std::string_view between_symbols, std::string_view between_numbers)
      : between_symbols_(between_symbols), between_numbers_(between_numbers) {}

  Expression& with(std::string_view symbol, const std::string& value) {
    if (parts_++ > 0) {
      symbols_ += between_symbols_;
      numbers_ += between_numbers_;
    }
    symbols_ += symbol;
    numbers_ += value;
    return *this;
  }

  /// "a b = 2 x 3 = 6", without the steps that would say nothing.
  std::string equals(const Color& result) const {
    if (parts_ == 0) return color(result);
    if (parts_ == 1) return fmt::format("{} = {}", symbols_, color(result));
    return fmt::format("{} = {} = {}", symbols_, numbers_, color(result));
  }

 private:
  std::string_view between_symbols_;
  std::string_view between_numbers_;
  std::string symbols_;
  std::string numbers_;
  int parts_ = 0;
};

double brightness(const LightWorking& light) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) {
    sum += std::abs(light.ambient[i]) + std::abs(light.diffuse[i]) + std::abs(light.specular[i]);
  }
  return sum;
}

Color total(std::span<const LightWorking* const> lights, Color LightWorking::*term) {
  Color sum{};
  for (const LightWorking* light : lights) {
    for (int i = 0; i < 3; ++i) sum[i] += (light->*term)[i];
  }
  return sum;
}

/// The start of a term: those of att and spot that this kind of light has.
Expression reach(const Light& source, const LightWorking& light, bool attenuated) {
  Expression product(" ", " x ");
  if (attenuated && source.type != LightType::kDirectional) {
    product.with("att", number(light.attenuation));
  }
  if (source.type == LightType::kSpot) product.with("spot", number(light.spot));
  return product;
}

std::string attenuation_text(const Light& source, const LightWorking& light) {
  const auto& [a0, a1, a2] = source.attenuation;
  const std::string d = number(light.distance);
  if (a1 == 0 && a2 == 0) return fmt::format("d = {}  att = {}", d, number(light.attenuation));
  // Coefficients are often far smaller than `number` shows.
  return fmt::format("d = {}  att = 1 / ({:.4g} + {:.4g} d + {:.4g} d^2) = {}", d, a0, a1, a2,
                     number(light.attenuation));
}

std::string spot_text(LightingModel model, const Light& source, const LightWorking& light) {
  const std::string start = fmt::format("rho = {}  spot = ", number(light.rho));
  if (model != LightingModel::kD3d9) {
    if (light.spot == 1) return start + "1";
    return fmt::format("{}rho^{} = {}", start, number(source.exponent), number(light.spot));
  }
  const double inner = sin_cos(source.inner_angle / 2).cos;
  if (light.rho >= inner) return start + number(light.spot) + ", inside the inner cone";
  return fmt::format("{0}((rho - {1:.5g}) / ({2:.5g} - {1:.5g}))^{3} = {4}", start,
                     sin_cos(source.outer_angle / 2).cos, inner, number(source.falloff),
                     number(light.spot));
}

/// How much of the light gets to the point, and from where.
std::string path_text(LightingModel model, const Light& source, const LightWorking& light) {
  std::string text =
      fmt::format("    L = {}  N.L = {}\n", triple(light.to_light), number(light.n_dot_l));
  if (source.type != LightType::kDirectional) {
    text += fmt::format("    {}\n", attenuation_text(source, light));
  }
  if (source.type == LightType::kSpot) {
    text += fmt::format("    {}\n", spot_text(model, source, light));
  }
  return text;
}

std::string highlight_text(const LightingWorking& point, const LightWorking& light) {
  const bool half = point.highlight == Highlight::kHalf;
  return fmt::format("{0} = {1}  s = ({2})^p = {3}^{4} = {5}", half ? "H" : "R",
                     triple(light.half_or_reflection), half ? "N.H" : "R.V",
                     number(light.highlight_cosine), number(point.power), number(light.highlight));
}

std::string light_text(const Scene& scene, const LightingWorking& point,
                       const LightWorking& light) {
  const Light& source = scene.lights.at(light.light);
  const Reasons why = reasons(scene, point, light);
  std::string text =
      fmt::format("  {}, {}\n{}", label("Light", light.light, source.name), spelling(source.type),
                  path_text(scene.lighting.model, source, light));
  if (why.no_specular.empty()) text += fmt::format("    {}\n", highlight_text(point, light));

  Expression ambient = reach(source, light, scene.lighting.model != LightingModel::kLuna);
  ambient.with("Ma", color(point.material_ambient)).with("La", color(source.ambient));
  if (light.ambient != kBlack) text += "    ambient  = " + ambient.equals(light.ambient) + "\n";

  Expression diffuse = reach(source, light, true);
  diffuse.with("Md", color(point.material_diffuse)).with("Ld", color(source.diffuse));
  diffuse.with("N.L", number(light.n_dot_l));
  text += "    diffuse  = " +
          (why.no_diffuse.empty() ? diffuse.equals(light.diffuse) : "0: " + why.no_diffuse) + "\n";

  // A matt material has already been said to have Ms = 0.
  if (point.material_specular == kBlack) return text;
  Expression specular = reach(source, light, true);
  specular.with("Ms", color(point.material_specular));
  specular.with("Ls", color(source.specular.value_or(source.diffuse)));
  specular.with("s", number(light.highlight));
  return text + "    specular = " +
         (why.no_specular.empty() ? specular.equals(light.specular) : "0: " + why.no_specular) +
         "\n";
}

std::string count_of_others(std::size_t count) {
  return fmt::format("{} other {}", count, count == 1 ? "light gives" : "lights give");
}

/// The brightest in full, in the scene's order, and the rest as one line.
std::string giving_text(const Scene& scene, const LightingWorking& point, Lights lights) {
  std::sort(lights.begin(), lights.end(), [](const LightWorking* a, const LightWorking* b) {
    return std::pair(-brightness(*a), a) < std::pair(-brightness(*b), b);
  });
  const std::span shown = std::span(lights).first(std::min(lights.size(), kMostLights));
  const std::span rest = std::span(lights).subspan(shown.size());
  std::sort(shown.begin(), shown.end());

  std::string text;
  for (const LightWorking* light : shown) text += light_text(scene, point, *light);
  if (rest.empty()) return text;
  return text + fmt::format("  {} ambient {}, diffuse {}, specular {}\n",
                            count_of_others(rest.size()),
                            color(total(rest, &LightWorking::ambient)),
                            color(total(rest, &LightWorking::diffuse)),
                            color(total(rest, &LightWorking::specular)));
}

std::string dark_text(const Scene& scene, const LightingWorking& point, const Lights& lights) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lights.size(), kMostLights); ++i) {
    text += fmt::format("  {} gives nothing: {}\n",
                        label("Light", lights[i]->light, scene.lights.at(lights[i]->light).name),
                        reasons(scene, point, *lights[i]).nothing);
  }
  if (lights.size() <= kMostLights) return text;
  return text + fmt::format("  {} nothing\n", count_of_others(lights.size() - kMostLights));
}

std::string clamp_note(const Color& sum, const Color& clamped) {
  return sum == clamped ? "" : ", clamped to " + color(clamped);
}

std::string sums_text(const LightingWorking& point, const Lights& lights) {
  Expression diffuse(" + ", " + ");
  const auto add = [&](std::string_view symbol, const Color& term) {
    if (term != kBlack) diffuse.with(symbol, color(term));
  };
  add("Me", point.material_emissive);
  add("Ma G", point.global_ambient);
  add("ambient", total(lights, &LightWorking::ambient));
  add("diffuse", total(lights, &LightWorking::diffuse));
  return fmt::format("  D = {}{}\n  S = {}{}{}\n", diffuse.equals(point.diffuse_sum),
                     clamp_note(point.diffuse_sum, point.diffuse),
                     point.specular_sum == kBlack ? "" : "specular = ", color(point.specular_sum),
                     clamp_note(point.specular_sum, point.specular));
}

}  // namespace

std::string material_text(const LightingWorking& point) {
  return fmt::format("  Me = {}  Ma = {}  Md = {}  Ms = {}  p = {}\n",
                     color(point.material_emissive), color(point.material_ambient),
                     color(point.material_diffuse), color(point.material_specular),
                     number(point.power));
}

std::string lighting_text(const Scene& scene, const LightingWorking& point) {
  if (!point.lit) return fmt::format("  The material is not lit: D = {}\n", color(point.diffuse));
  Lights giving;
  Lights dark;
  for (const LightWorking& light : point.lights) {
    (brightness(light) > 0 ? giving : dark).push_back(&light);
  }
  return fmt::format("  P = {}  N = {}  V = {}\n", triple(point.position), triple(point.normal),
                     triple(point.to_viewer)) +
         (point.lights.empty() ? "  No light is on\n" : "") + giving_text(scene, point, giving) +
         dark_text(scene, point, dark) + sums_text(point, giving);
}

}  // namespace gouraud::teaching
