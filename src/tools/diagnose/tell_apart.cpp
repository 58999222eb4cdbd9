// Finds a change to the scene under which mistakes that give one image give different ones.
#include <fmt/core.h>

#include <algorithm>

#include "gouraud/camera.h"
#include "tools/diagnose/search.h"

namespace gouraud::diagnosis {
namespace {

/// Settings for `-D`, and the same change made to a recipe's scene. The simplest come first.
std::vector<std::pair<std::string, Edit>> variations(const Scene& scene) {
  const Camera moved = orbit(scene.camera, 50);
  const auto toml = [](const Vec3& v) {
    return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", v[0], v[1], v[2]);
  };
  static constexpr Color kTint = {0.7, 0.5, 0.3};
  static constexpr Vec3 kScale = {1.3, 0.6, 0.9};
  static constexpr Vec3 kTurn = {20, 30, 40};
  return {{"`object.*.cull=none`", each_object([](Object& o) { o.cull = Cull::kNone; })},
          {"`image.background=0.5`", [](Recipe& r) { r.scene.image.background = grey(0.5); }},
          {"`lighting.ambient=0.4`", [](Recipe& r) { r.scene.lighting.ambient = grey(0.4); }},
          {fmt::format("`material.*.diffuse={0}` and `material.*.specular={0}`", toml(kTint)),
           each_material([](Material& m) { m.diffuse = m.specular = kTint; })},
          {fmt::format("`camera.position={}` and `camera.target={}`", toml(*moved.position),
                       toml(*moved.target)),
           [moved](Recipe& r) { r.scene.camera = moved; }},
          {fmt::format("`image.width={}`", 2 * scene.image.height),
           [](Recipe& r) { r.scene.image.width = 2 * r.scene.image.height; }},
          {fmt::format("`object.*.scale={}` and `object.*.rotate={}`", toml(kScale), toml(kTurn)),
           each_object([](Object& o) { std::tie(o.scale, o.rotate) = std::pair(kScale, kTurn); })}};
}

/// How many plainly different images the mistakes give in a varied scene.
std::size_t count_images(const Case& problem, const std::vector<std::size_t>& mistakes,
                         const Edit& variation) {
  Recipe varied = problem.right;
  variation.apply(varied);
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
    problem.mistake(mistake).edit.apply(recipe);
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
  for (const auto& [settings, edit] : variations(problem.right.scene)) {
    const std::size_t count = count_images(problem, mistakes, edit);
    if (count > most) best = settings;
    most = std::max(most, count);
    if (most == mistakes.size()) break;
  }
  if (most == 1) return "No other view or material that was tried tells them apart.";
  return fmt::format("To tell {} apart, draw the scene with {}.",
                     most == mistakes.size() ? "them" : "some of them", best);
}

}  // namespace gouraud::diagnosis
