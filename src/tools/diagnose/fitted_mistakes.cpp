// Mistakes that make one number wrong by any amount. No list could hold every amount, so it is read
// from the image. Each description says only what that number is, which is true whatever made it
// so.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {
namespace {

using enum PipelineStage;

Color times(const Color& color, double factor) { return to_array(to_rgb(color) * factor); }

std::string zoom_in_words(const Recipe& right, double factor) {
  std::string words =
      fmt::format("the projection scales x and y by {:.2f} times what it should", factor);
  if (right.projection(3, 2) == 0) return words;
  const auto fov = [&](double zoom) {
    return std::atan(1 / std::abs(zoom * right.projection(1, 1))) * 360 / std::numbers::pi;
  };
  return words + fmt::format(", as if the field of view were {:.1f} degrees and not {:.4g}",
                             fov(factor), fov(1));
}

void add_projection_factors(const Recipe& right, std::vector<FittedMistake>& all) {
  all.push_back({"projection_scale", kGeometry, 0.05, 10,
                 [](Recipe& r, double k) { r.projection.topRows<2>() *= k; },
                 [right](double k) { return zoom_in_words(right, k); }});
  for (const int axis : {0, 1}) {
    all.push_back({"projection_stretch", kGeometry, 0.1, 10,
                   [axis](Recipe& r, double k) { r.projection.row(axis) *= k; },
                   [axis](double k) {
                     return fmt::format(
                         "{} alone is scaled by {:.2f}; check the aspect ratio and the length of "
                         "the camera's axes",
                         axis == 0 ? "x" : "y", k);
                   }});
  }
}

}  // namespace

std::vector<FittedMistake> fitted_mistakes(const Recipe& right) {
  std::vector<FittedMistake> all;
  add_projection_factors(right, all);

  const auto add = [&](const char* id, PipelineStage stage, double least, double most,
                       const char* words, void (*apply)(Recipe&, double)) {
    all.push_back({id, stage, least, most, apply,
                   [words](double k) { return fmt::format(fmt::runtime(words), k); }});
  };
  add("ambient_amount", kLighting, 0.02, 20,
      "the global ambient term is {:.2f} times what it should be",
      [](Recipe& r, double k) { r.scene.lighting.ambient = times(r.scene.lighting.ambient, k); });
  add("ambient_amount", kLighting, 0.01, 2,
      "the global ambient light is a grey of {:.2f}; use the scene's own",
      [](Recipe& r, double k) { r.scene.lighting.ambient = grey(k); });
  add("diffuse_amount", kLighting, 0.02, 20, "the diffuse term is {:.2f} times what it should be",
      [](Recipe& r, double k) {
        for (Light& light : r.scene.lights) light.diffuse = times(light.diffuse, k);
      });
  add("specular_amount", kLighting, 0.02, 20, "the specular term is {:.2f} times what it should be",
      [](Recipe& r, double k) {
        for (Light& light : r.scene.lights) light.specular = times(*light.specular, k);
      });
  add("light_amount", kLighting, 0.02, 20,
      "the diffuse and specular terms are {:.2f} times what they should be",
      [](Recipe& r, double k) {
        for (Light& light : r.scene.lights) {
          light.diffuse = times(light.diffuse, k);
          light.specular = times(*light.specular, k);
        }
      });
  add("power_fixed", kLighting, 0.5, 1000,
      "every highlight has a power of about {:.0f}; use each material's own",
      [](Recipe& r, double k) { each_material([k](Material& m) { m.power = k; }).apply(r); });
  add("power_scaled", kLighting, 0.02, 50,
      "each material's power is about {:.2g} times what it should be",
      [](Recipe& r, double k) { each_material([k](Material& m) { m.power *= k; }).apply(r); });
  add("bytes_scale", kOutput, 0.02, 20,
      "every byte is {:.2f} times what it should be; a byte is round(255 x value)",
      [](Recipe& r, double k) { r.pixel_curve = [k](const Rgb& v) -> Rgb { return k * v; }; });
  add("gamma", kOutput, 0.2, 5,
      "gamma is applied (the power {:.2f}); a byte is just round(255 x value)",
      [](Recipe& r, double k) { r.pixel_curve = [k](const Rgb& v) -> Rgb { return v.pow(k); }; });
  return all;
}

}  // namespace gouraud::diagnosis
