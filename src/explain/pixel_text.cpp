// One pixel's working, in the order that it is done: vertices, pixel, fragments, samples, bytes.
#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "explain/json.h"
#include "explain/lighting_text.h"
#include "explain/wording.h"
#include "gouraud/render.h"
#include "gouraud/teaching.h"

namespace gouraud {
namespace teaching {
namespace {

constexpr std::size_t kMostFragments = 8;

std::string pair(const Vec2& value) {
  return fmt::format("({}, {})", number(value[0]), number(value[1]));
}

std::string bytes(const Rgba& rgba, bool with_alpha) {
  return fmt::format("{} {} {}{}", rgba[0], rgba[1], rgba[2],
                     with_alpha ? fmt::format(" {}", rgba[3]) : "");
}

std::string heading(const Scene& scene, const PixelWorking& pixel) {
  std::string text = fmt::format(
      "Pixel {},{} is {}\n{} lighting, {} shading; positions and directions are in view space\n",
      pixel.x, pixel.y, bytes(pixel.rgba, scene.image.background_alpha.has_value()),
      spelling(scene.lighting.model), spelling(scene.lighting.shading));
  if (scene.image.show != Show::kColor && !shows_buffer(scene)) {
    text += fmt::format("Only the {} term is shown: the material's other colours count as 0\n",
                        spelling(scene.image.show));
  }
  const auto off = std::count_if(scene.lights.begin(), scene.lights.end(),
                                 [](const Light& light) { return !light.enabled; });
  if (off == 0) return text;
  text += fmt::format("{} {} not enabled\n", off, off == 1 ? "light is" : "lights are");
  return text;
}

std::string surface_text(const Scene& scene, const FragmentWorking& fragment) {
  if (fragment.object >= scene.objects.size()) return "A marker";
  const std::string_view material = material_name(scene, fragment.object, fragment.material);
  return fmt::format(
      "{}{}, triangle {}", label("Object", fragment.object, object_name(scene, fragment.object)),
      material.empty() ? "" : ", material " + json_string(material), fragment.triangle);
}

bool uses_uv(const Scene& scene, const FragmentWorking& fragment) {
  return fragment.diffuse_texture || fragment.specular_texture || fragment.opacity_texture ||
         scene.image.show == Show::kUv;
}

std::string vertex_heading(const VertexWorking& vertex, bool with_uv) {
  return fmt::format("Vertex {}, {}{}{}{}\n", vertex.index,
                     vertex.screen ? "at pixel " + pair(*vertex.screen) : "behind the eye",
                     with_uv ? ", with uv " + pair(vertex.uv) : "",
                     vertex.color ? ", coloured " + color(*vertex.color) : "",
                     vertex.normal_turned ? ", its normal turned to the side that is seen" : "");
}

/// The material is written again only where a vertex colour has changed it.
std::string vertices_text(const Scene& scene, const FragmentWorking& fragment) {
  std::string text;
  std::string last_material;
  for (int k = 0; k < 3; ++k) {
    const VertexWorking& vertex = fragment.vertices[k];
    text += "\n" + vertex_heading(vertex, uses_uv(scene, fragment));
    if (fragment.flat_vertex && *fragment.flat_vertex != k) {
      text += "  Flat shading does not use its colours\n";
    } else if (!vertex.lighting || shows_buffer(scene)) {
      text += fmt::format("  P = {}  N = {}\n", triple(vertex.position), triple(vertex.normal));
    } else {
      const std::string material = vertex.lighting->lit ? material_text(*vertex.lighting) : "";
      if (material != last_material) text += material;
      last_material = material;
      text += lighting_text(scene, *vertex.lighting);
    }
    if (fragment.fog && !fragment.lighting)
      text += fmt::format("  f = {}, the share that fog leaves\n", number(vertex.fog));
  }
  return text;
}

/// "D = w0 x D0 + w1 x D1 + w2 x D2", and its value.
std::string blend_text(const FragmentWorking& fragment, std::string_view symbol,
                       Color LightingWorking::*at_vertex, const Color& result) {
  std::string terms;
  bool all_alike = true;
  for (int k = 0; k < 3; ++k) {
    const Color value = fragment.vertices[k].lighting.value().*at_vertex;
    all_alike = all_alike && value == result;
    terms +=
        fmt::format("{}{} x {}", k > 0 ? " + " : "", number(fragment.weights[k]), color(value));
  }
  if (all_alike) return fmt::format("  {} = {}, as at every vertex\n", symbol, color(result));
  return fmt::format("  {} = {}\n    = {}\n", symbol, terms, color(result));
}

std::string buffer_text(const Scene& scene) {
  if (scene.image.show == Show::kNormal) return "N / 2 + 1/2";
  if (scene.image.show == Show::kUv) return "(u, v, 0), repeating";
  if (scene.image.show == Show::kObject) return "the object's own colour";
  const DepthScale scale = depth_scale(scene);
  return fmt::format("depth, as white at {} and black at {}", number(scale.white),
                     number(scale.black));
}

/// Where D and S at the pixel come from.
std::string shading_text(const Scene& scene, const FragmentWorking& fragment) {
  if (fragment.lighting) {
    return (fragment.lighting->lit ? material_text(*fragment.lighting) : "") +
           lighting_text(scene, *fragment.lighting);
  }
  if (fragment.flat_vertex) {
    return fmt::format("  D = {} and S = {}, from vertex {}\n", color(fragment.diffuse),
                       color(fragment.specular), fragment.vertices[*fragment.flat_vertex].index);
  }
  if (!fragment.vertices[0].lighting) return fmt::format("  D = {}\n", color(fragment.diffuse));
  return blend_text(fragment, "D", &LightingWorking::diffuse, fragment.diffuse) +
         blend_text(fragment, "S", &LightingWorking::specular, fragment.specular);
}

/// Texels of one colour are counted together.
std::string level_text(const LevelWorking& level) {
  std::string sum;
  std::array<double, 4> weights = level.weights;
  for (int i = 0; i < 4; ++i) {
    for (int j = i + 1; j < 4; ++j) {
      if (level.texels[j] == level.texels[i]) weights[i] += std::exchange(weights[j], 0);
    }
    if (weights[i] == 0) continue;
    sum += fmt::format("{}{} x [{}]", sum.empty() ? "" : " + ", number(weights[i]),
                       bytes(level.texels[i], level.texels[i][3] != 255));
  }
  return fmt::format("    {} of level {} ({}x{}): {}\n", number(level.share), level.level,
                     level.width, level.height, sum);
}

std::string texture_text(std::string_view symbol, const std::optional<TextureWorking>& texture) {
  if (!texture) return {};
  std::string text = fmt::format(
      "  {} = {}{}, from the texels at {}:\n", symbol, color(texture->color),
      texture->alpha < 1 ? " with alpha " + number(texture->alpha) : "", pair(texture->uv));
  for (const LevelWorking& level : texture->levels) text += level_text(level);
  return text;
}

std::string color_text(const Scene& scene, const FragmentWorking& fragment) {
  if (shows_buffer(scene)) {
    const bool marker = fragment.object >= scene.objects.size();
    return fmt::format("  colour = {}{}\n", color(fragment.color),
                       marker ? "" : ": " + buffer_text(scene));
  }
  const std::string sum =
      fmt::format("clamp({} + {}) = clamp({} + {})", fragment.diffuse_texture ? "D Td" : "D",
                  fragment.specular_texture ? "S Ts" : "S", color(fragment.textured_diffuse),
                  color(fragment.textured_specular));
  if (!fragment.fog || !scene.fog) {
    return fmt::format("  colour = {} = {}\n", sum, color(fragment.color));
  }
  return fmt::format("  C = {}\n  colour = f C + (1 - f) fog = {} x C + {} x {} = {}\n", sum,
                     number(*fragment.fog), number(1 - *fragment.fog), color(scene.fog->color),
                     color(fragment.color));
}

std::string combination_text(const Scene& scene, const FragmentWorking& fragment) {
  std::string text = color_text(scene, fragment);
  if (fragment.alpha < 1) text += fmt::format("  alpha = {}\n", number(fragment.alpha));
  if (fragment.wireframe > 0) {
    text += fmt::format("  The wireframe's line covers {} of it\n", number(fragment.wireframe));
  }
  return text;
}

std::string fragment_text(const Scene& scene, const FragmentWorking& fragment) {
  const bool affine = scene.lighting.interpolation == Interpolation::kAffine;
  const bool outside = *std::min_element(fragment.weights.begin(), fragment.weights.end()) < -1e-4;
  return fmt::format("\n{}, seen from {}\n", surface_text(scene, fragment),
                     fragment.front ? "the front" : "behind") +
         vertices_text(scene, fragment) +
         fmt::format("\nAt the pixel, the vertices weigh {}{}\n", triple(fragment.weights),
                     affine ? ", with no correction for perspective" : "") +
         (outside ? "  Its centre is off the triangle; colours stay in the vertices' range\n"
                  : "") +
         (shows_buffer(scene) ? "" : shading_text(scene, fragment)) +
         (uses_uv(scene, fragment) ? fmt::format("  uv = {}\n", pair(fragment.uv)) : "") +
         texture_text("Td", fragment.diffuse_texture) +
         texture_text("Ts", fragment.specular_texture) +
         texture_text("Opacity map", fragment.opacity_texture) + combination_text(scene, fragment);
}

/// The first few fragments, and the one that was worked out above.
std::string fragments_text(const Scene& scene, const PixelWorking& pixel,
                           const FragmentWorking* chief) {
  if (pixel.fragments.size() < 2) return {};
  std::string text = "\nSeveral triangles have a fragment in this pixel\n";
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < pixel.fragments.size(); ++i) {
    const FragmentWorking& each = pixel.fragments[i];
    if (i >= kMostFragments && &each != chief) {
      ++left_out;
      continue;
    }
    text += fmt::format("  {}: {}: colour {}, alpha {}{}\n", i, surface_text(scene, each),
                        color(each.color), number(each.alpha), &each == chief ? " (above)" : "");
  }
  return left_out == 0 ? text : text + fmt::format("  and {} more\n", left_out);
}

/// "fragment 0 over fragment 2 over the background"
std::string stack_text(const PixelWorking& pixel, const SampleWorking& sample) {
  std::string text;
  const auto add = [&](const std::string& layer) {
    text += text.empty() ? layer : " over " + layer;
  };
  const std::size_t shown = std::min(sample.fragments.size(), kMostFragments / 2);
  for (std::size_t i = 0; i < shown; ++i) {
    add(pixel.fragments.size() == 1 ? "the triangle"
                                    : fmt::format("fragment {}", sample.fragments[i]));
  }
  if (shown < sample.fragments.size()) add(fmt::format("{} more", sample.fragments.size() - shown));
  if (sample.sees_background) add("the background");
  return text;
}

std::string seers_text(std::ptrdiff_t count, std::ptrdiff_t samples) {
  if (samples == 1) return "The pixel sees";
  if (count == samples) return fmt::format("All {} samples see", samples);
  return fmt::format("{} of {} samples {}", count, samples, count == 1 ? "sees" : "see");
}

/// Samples that see the same fragments share a line.
std::string samples_text(const Scene& scene, const PixelWorking& pixel) {
  const std::vector<SampleWorking>& samples = pixel.samples;
  std::string text = "\n";
  const double share = 1 / static_cast<double>(samples.size());
  Color mean{};
  double alpha = 0;
  bool all_alike = false;
  for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
    for (int i = 0; i < 3; ++i) mean[i] += share * sample->color[i];
    alpha += share * sample->alpha;
    const auto alike = [&](const SampleWorking& other) {
      return other.fragments == sample->fragments;
    };
    if (std::any_of(samples.begin(), sample, alike)) continue;
    const auto count = std::count_if(sample, samples.end(), alike);
    all_alike = count == std::ssize(samples);
    text += fmt::format(
        "{} {}: {}{}\n", seers_text(count, std::ssize(samples)), stack_text(pixel, *sample),
        color(sample->color),
        sample->alpha < 1 ? ", already multiplied by its alpha of " + number(sample->alpha) : "");
  }
  const bool translucent = pixel.rgba[3] > 0 && pixel.rgba[3] < 255;
  if (!all_alike) {
    text += fmt::format("Their mean is {}{}\n", color(mean),
                        translucent ? ", with alpha " + number(alpha) : "");
  }
  return text + fmt::format("bytes = round(255 x {}{}) = {}\n", color(mean),
                            translucent ? " / " + number(alpha) : "",
                            bytes(pixel.rgba, scene.image.background_alpha.has_value()));
}

}  // namespace
}  // namespace teaching

std::string pixel_text(const Scene& scene, const PixelWorking& working) {
  using namespace teaching;
  const FragmentWorking* chief = chief_fragment(working);
  return heading(scene, working) + (chief != nullptr ? fragment_text(scene, *chief) : "") +
         fragments_text(scene, working, chief) + samples_text(scene, working);
}

}  // namespace gouraud
