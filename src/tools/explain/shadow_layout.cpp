// What shadows take from a pixel whose vertices were lit, and from the ground.
#include <fmt/core.h>

#include <algorithm>

#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

void add_visibilities(Section& out, const Scene& scene, const FragmentWorking& fragment) {
  for (const ShadowWorking& shadow : fragment.shadows) {
    out.note(seen_text(label("light", shadow.light, scene.lights.at(shadow.light).name),
                       shadow.visibility));
  }
}

/// C = C_dark + sum v (C_alone - C_dark), for D or for S.
void add_shadowed(Section& out, const FragmentWorking& fragment, const std::string& symbol,
                  Color LitWorking::*term, const Color& result) {
  if (result == fragment.unshadowed.*term && result == fragment.dark.*term) return;
  const Term dark = rgb(symbol + "_dark", fragment.dark.*term);
  Expression sum = dark;
  for (const ShadowWorking& shadow : fragment.shadows) {
    const std::string suffix =
        fragment.shadows.size() > 1 ? fmt::format("_light{}", shadow.light) : "";
    sum = sum + scalar("v" + suffix, shadow.visibility) *
                    (rgb(symbol + (suffix.empty() ? "_lit" : suffix), shadow.alone.*term) - dark);
  }
  if (Equation(rgb(symbol, result), sum).exact) return out.equation(rgb(symbol, result), sum);
  out.equation(rgb("sum", sum.value(kFullPrecision)), sum);
  out.note(fmt::format("Some vertex's {0} was clamped, and {0} is never more than with every light",
                       symbol));
  out.equation(rgb(symbol, result), {});
}

}  // namespace

Section shadows_section(const Scene& scene, const FragmentWorking& fragment) {
  Section out{"Shadows"};
  add_visibilities(out, scene, fragment);
  const auto& [diffuse, specular] = fragment.unshadowed;
  if (fragment.diffuse == diffuse && fragment.specular == specular) {
    out.note("D and S stay as they are");
    return out;
  }
  out.note(
      fragment.shadows.size() > 1
          ? R"("dark" mixes the vertices without these lights' direct terms, and "light" with one's)"
          : R"("lit" is the mix above, and "dark" is the same without this light's direct terms)");
  add_shadowed(out, fragment, "D", &LitWorking::diffuse, fragment.diffuse);
  add_shadowed(out, fragment, "S", &LitWorking::specular, fragment.specular);
  return out;
}

void add_ground(Section& out, const Scene& scene, const FragmentWorking& fragment) {
  add_visibilities(out, scene, fragment);

  // Each light counts by how much of it would arrive.
  Expression lost;
  Expression all;
  for (const LightWorking& light : fragment.lighting.value().lights) {
    const Color& color = scene.lights.at(light.light).diffuse;
    const double arrives = light.attenuation * light.spot * light.n_dot_l *
                           std::max(std::ranges::max(color), -std::ranges::min(color));
    if (!light.visibility || !(arrives > 0)) continue;
    const Term e = scalar(fmt::format("E_{}", light.light), arrives);
    const Expression blocked =
        constant(1) - scalar(fmt::format("v_{}", light.light), *light.visibility);
    lost = lost + (fragment.shadows.size() > 1 ? blocked * e : blocked);
    if (fragment.shadows.size() > 1) all = all + e;
  }
  if (lost.empty()) {
    out.note("No light that casts shadows would reach it");
    return out.equation(scalar("alpha", fragment.alpha), {});
  }
  if (!all.empty()) out.note("E is how much of a light would arrive");
  out.equation(scalar("alpha", fragment.alpha),
               given("darkness", scene.image.ground_shadow) * (all.empty() ? lost : lost / all));
  out.equation(rgb("colour", fragment.color), {});
}

}  // namespace gouraud::teaching
