#include "tools/explain/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "renderer/prepare/preparation.h"

namespace gouraud::teaching {
namespace {

/// Why none of the light gets to the point, if none does.
std::string why_unreached(const Scene& scene, const LightWorking& working) {
  const Light& light = scene.lights.at(working.light);
  if (!working.in_range) {
    return fmt::format("out of range (d = {}, range = {})", number(working.distance),
                       number(light.range));
  }
  if (working.spot != 0)
    return working.visibility == 0 && working.n_dot_l > 0 ? "the pixel is in its shadow" : "";
  const double off_axis = std::acos(std::clamp(working.rho, -1., 1.)) * 180 / std::numbers::pi;
  if (scene.lighting.model == LightingModel::kLuna || off_axis < light.outer_angle / 2 - 0.01) {
    return fmt::format("the spot has faded to 0 ({} degrees off its axis)", number(off_axis));
  }
  return fmt::format("outside the cone ({} degrees off its axis; the cone ends at {})",
                     number(off_axis), number(light.outer_angle / 2));
}

std::string why_not_facing(const LightingWorking& point, const LightWorking& light) {
  if (point.normal == Vec3{}) return "the normal is zero";
  if (light.to_light == Vec3{}) return "the light is at this very point";
  if (light.n_dot_l > 0) return {};
  if (light.n_dot_l == 0) return "the surface is edge-on to it (N.L = 0)";
  return fmt::format("the surface faces away from it (N.L = {})", number(light.n_dot_l));
}

/// Why a term is 0 whatever the geometry, if it is.
std::string why_black(const Scene& scene, Show term, const Color& material, const Color& light) {
  if (scene.image.show != Show::kColor && scene.image.show != term) {
    return fmt::format("the image shows only the {} term", spelling(scene.image.show));
  }
  if (material == kBlack) return fmt::format("the material's {} colour is 0", spelling(term));
  if (light == kBlack) return fmt::format("the light's {} colour is 0", spelling(term));
  for (int i = 0; i < 3; ++i) {
    if (material[i] != 0 && light[i] != 0) return {};
  }
  return "the material reflects none of the light's colour";
}

std::string why_no_highlight(const LightingWorking& point, const LightWorking& light) {
  return fmt::format("the eye is outside the highlight ({} = {})",
                     point.highlight == Highlight::kHalf ? "N.H" : "R.V",
                     number(light.highlight_cosine));
}

std::string first_given(std::initializer_list<std::string> candidates) {
  for (const std::string& candidate : candidates) {
    if (!candidate.empty()) return candidate;
  }
  return "too little of it arrives to count";
}

}  // namespace

std::string number(double value, int precision) {
  double whole = 1;  // From here up, a number is written whole.
  for (int i = 1; i < precision; ++i) whole *= 10;
  if (std::abs(value) >= whole && std::abs(value) < 1e9) return fmt::format("{:.0f}", value);
  if (std::abs(value) >= 1) return fmt::format("{:.{}g}", value, precision);
  std::string text = fmt::format("{:.{}f}", value, precision);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

bool shows_buffer(const Scene& scene) { return is_buffer(scene.image.show); }

bool mixes_shadows(const Scene& scene, const FragmentWorking& fragment) {
  return !fragment.shadows.empty() && !fragment.lighting && !shows_buffer(scene);
}

std::string seen_text(std::string_view light, double visibility) {
  const char* const share = visibility == 1 ? "all" : visibility == 0 ? "none" : "part";
  return fmt::format("The pixel sees {} of {}: v = {}", share, light, number(visibility));
}

std::string_view object_name(const Scene& scene, std::size_t object) {
  if (object >= scene.objects.size()) return "marker";
  return scene.objects[object].name;
}

std::string_view material_name(const Scene& scene, std::size_t object, std::size_t material) {
  if (object >= scene.objects.size() || scene.objects[object].materials.empty()) return {};
  return scene.objects[object].materials.at(material).name;
}

std::string part_name(const Scene& scene, const FragmentWorking& fragment) {
  if (fragment.object >= scene.objects.size() || fragment.kind != PrimitiveKind::kTriangle)
    return {};
  return scene.objects[fragment.object].mesh.part_name(fragment.triangle);
}

std::string primitive_name(PrimitiveKind kind) {
  return std::array{"triangle", "line", "point"}[static_cast<int>(kind)];
}

Shading shading_of(const Scene& scene, const FragmentWorking& fragment) {
  if (fragment.object >= scene.objects.size()) return scene.lighting.shading;
  return resolve(scene.objects[fragment.object], scene.lighting).shading.value();
}

std::string label(std::string_view kind, std::size_t index, std::string_view name) {
  return fmt::format("{} {}{}", kind, index, name.empty() ? "" : " " + json_string(name));
}

Reasons reasons(const Scene& scene, const LightingWorking& point, const LightWorking& light) {
  const Light& source = scene.lights.at(light.light);
  const std::string unreached = why_unreached(scene, light);
  const std::string not_facing = why_not_facing(point, light);
  Reasons why;
  if (light.diffuse == kBlack) {
    why.no_diffuse = first_given(
        {unreached, why_black(scene, Show::kDiffuse, point.material_diffuse, source.diffuse),
         not_facing});
  }
  if (light.specular == kBlack) {
    why.no_specular = first_given({unreached,
                                   why_black(scene, Show::kSpecular, point.material_specular,
                                             resolve(source).specular.value()),
                                   scene.lighting.model == LightingModel::kLuna ? "" : not_facing,
                                   light.highlight == 0 ? why_no_highlight(point, light) : ""});
  }
  if (light.ambient == kBlack && light.diffuse == kBlack && light.specular == kBlack) {
    why.nothing = scene.image.show == Show::kSpecular ? why.no_specular : why.no_diffuse;
  }
  return why;
}

const FragmentWorking* chief_fragment(const PixelWorking& pixel) {
  std::vector<double> shares(pixel.fragments.size());
  for (const SampleWorking& sample : pixel.samples) {
    double unhidden = 1;
    for (const std::size_t i : sample.fragments) {
      shares[i] += unhidden * pixel.fragments[i].alpha;
      if (pixel.fragments[i].blend == Blend::kOver) unhidden *= 1 - pixel.fragments[i].alpha;
    }
  }
  if (shares.empty()) return nullptr;
  return &pixel.fragments[std::max_element(shares.begin(), shares.end()) - shares.begin()];
}

}  // namespace gouraud::teaching
