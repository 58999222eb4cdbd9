#include "tools/diagnose/tell_apart.h"

#include <fmt/core.h>

#include <algorithm>

#include "gouraud/camera.h"

namespace gouraud::diagnosis {
namespace {

/// Settings, and the same change made to a recipe's scene.
struct Variation {
  std::string settings;
  Edit edit;
};

std::string toml_array(const Vec3& v) {
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", v[0], v[1], v[2]);
}

Variation other_view(const Camera& camera, double degrees) {
  const Camera moved = orbit(camera, degrees);
  return {fmt::format("`camera.position={}` and `camera.target={}`", toml_array(*moved.position),
                      toml_array(*moved.target)),
          [moved](Recipe& r) { r.scene.camera = moved; }};
}

/// The simplest come first.
std::vector<Variation> variations(const Scene& scene) {
  const Vec3 towards_target =
      to_array(to_eigen(*scene.camera.target) - to_eigen(*scene.camera.position));
  const Edit shiny = each_material([](Material& m) {
    m.specular = {0.7, 0.5, 0.3};
    m.power = 7;
  });
  const Light headlight = {.type = LightType::kPoint, .position = *scene.camera.position};
  return {{"`object.*.cull=none`", each_object([](Object& o) { o.cull = Cull::kNone; })},
          {"`object.*.cull=back`", each_object([](Object& o) { o.cull = Cull::kBack; })},
          {"`image.background=0.5`", [](Recipe& r) { r.scene.image.background = grey(0.5); }},
          {"`lighting.ambient=0.4`", [](Recipe& r) { r.scene.lighting.ambient = grey(0.4); }},
          {"`material.*.ambient=[0.2, 0.5, 0.8]`", each_material([](Material& m) {
             m.ambient = {0.2, 0.5, 0.8};
           })},
          {"`material.*.emissive=0.2`", each_material([](Material& m) { m.emissive = grey(0.2); })},
          {"`material.*.specular=[0.7, 0.5, 0.3]` and `material.*.power=7`", shiny},
          {"`light.*.diffuse=[0.9, 0.6, 0.3]` and `light.*.specular=[0.3, 0.6, 0.9]`",
           each_light([](Light& l) {
             l.diffuse = {0.9, 0.6, 0.3};
             l.specular = {0.3, 0.6, 0.9};
           })},
          other_view(scene.camera, 50),
          other_view(scene.camera, 170),
          {fmt::format("`image.width={}`", 2 * scene.image.height),
           [](Recipe& r) { r.scene.image.width = 2 * r.scene.image.height; }},
          {"`object.*.rotate=[20, 30, 40]`", each_object([](Object& o) {
             o.rotate = {20, 30, 40};
           })},
          {"`object.*.scale=[1.3, 0.6, 0.9]` and `object.*.rotate=[20, 30, 40]`",
           each_object([](Object& o) {
             o.scale = {1.3, 0.6, 0.9};
             o.rotate = {20, 30, 40};
           })},
          {fmt::format("`light.*.type=directional` and `light.*.direction={}`",
                       toml_array(towards_target)),
           each_light([towards_target](Light& l) {
             l.type = LightType::kDirectional;
             l.direction = towards_target;
           })},
          {fmt::format("one more light, `light.{}={{type=\"point\", position={}}}`",
                       scene.lights.size(), toml_array(headlight.position)),
           [headlight](Recipe& r) { r.scene.lights.push_back(headlight); }}};
}

/// How many plainly different images the mistakes give.
std::size_t count_images(const Case& problem, const std::vector<std::size_t>& mistakes,
                         const Variation& variation) {
  Recipe varied = problem.right;
  variation.edit.apply(varied);
  varied = Recipe(varied.scene, varied.assets);

  const ImageSettings& image = varied.scene.image;
  const int step = 1 + std::max(image.width, image.height) / 64;
  std::vector<Pixel> pixels;
  for (int y = 0; y < image.height; y += step) {
    for (int x = 0; x < image.width; x += step) pixels.push_back({x, y});
  }

  std::vector<Drawing> images;
  for (const std::size_t mistake : mistakes) {
    Recipe recipe = varied;
    problem.catalog.mistakes[mistake].edit.apply(recipe);
    Drawing drawing = draw(recipe, pixels);
    const auto alike = [&](const Drawing& other) {
      int differing = 0;
      for (std::size_t i = 0; i < other.size(); ++i) {
        differing += contrast(drawing[i].rgba, other[i].rgba) > 3 * kSlack ? 1 : 0;
      }
      return differing < 5;
    };
    if (std::ranges::none_of(images, alike)) images.push_back(std::move(drawing));
  }
  return images.size();
}

}  // namespace

std::string tell_apart(const Case& problem, const std::vector<std::size_t>& mistakes) {
  std::size_t most = 1;
  std::string best;
  for (const Variation& variation : variations(problem.right.scene)) {
    const std::size_t count = count_images(problem, mistakes, variation);
    if (count > most) best = variation.settings;
    most = std::max(most, count);
    if (most == mistakes.size()) break;
  }
  if (most == 1) return "No other view, light or material that was tried tells them apart.";
  return fmt::format("To tell {} apart, draw the scene with {}.",
                     most == mistakes.size() ? "them" : "some of them", best);
}

}  // namespace gouraud::diagnosis
