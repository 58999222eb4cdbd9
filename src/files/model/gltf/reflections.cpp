// Only +, -, x, / and square roots are used, so the maps are the same on every processor.
#include "files/model/gltf/reflections.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/image/pixels.h"
#include "files/model/gltf/recoloring.h"

namespace gouraud {
namespace {

/// Materials that are nearly alike share a map.
double in_sixteenths(double level) { return std::round(16 * std::clamp(level, 0.0, 1.0)) / 16; }

/// Goes smoothly from 0 at x = -width to 1 at x = width.
double soft_edge(double x, double width) {
  const double t = std::clamp((x / width + 1) / 2, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

/// The studio's brightness in a view-space direction, as an sRGB level of about 1 on average. It
/// has a bright sky, a darker floor, and a lamp where a bare model has each of its two lights.
double studio(const Vec3& direction, double roughness) {
  const auto towards = [&](double x, double y, double z) {
    return x * direction[0] + y * direction[1] + z * direction[2];
  };
  const double blur = 0.05 + 1.5 * roughness * roughness;
  const double height = towards(0, 0.96, 0.28);  // The usual camera looks a little down.
  const double sky = 1.15 - 0.45 * height;
  const double floor = 0.38 - 0.4 * height + 0.16 * direction[0];
  const double key = soft_edge(towards(-0.48, 0.57, 0.67) - 0.92, blur / 2);
  const double fill = soft_edge(towards(0.96, -0.1, 0.26) - 0.94, blur / 2);
  return floor + (sky - floor) * soft_edge(height, blur) + 0.9 * key + 0.55 * fill;
}

/// `shade` is given the reflected direction and N.V, and returns red, green, blue and alpha.
using BallShader = std::function<std::array<double, 4>(const Vec3&, double)>;

TextureStage sphere_stage(TextureDecoder& decoder, StageOp op, const std::string& recipe,
                          const BallShader& shade) {
  const Texture map = decoder.derive(white_texture(), recipe, [shade](Image& image) {
    constexpr int kSide = 64;
    image = blank_image(kSide, kSide, 4);
    for (int row = 0; row < kSide; ++row) {
      for (int column = 0; column < kSide; ++column) {
        // The ball's normal is (x, y, z), and the way to the viewer is (0, 0, 1).
        const double x = (2 * column + 1.0) / kSide - 1;
        const double y = 1 - (2 * row + 1.0) / kSide;
        const double z = std::sqrt(std::max(1 - x * x - y * y, 0.0));
        const std::array texel = shade({2 * z * x, 2 * z * y, 2 * z * z - 1}, z);
        for (int c = 0; c < 4; ++c)
          image.pixels[image.offset(column, row) + c] = std::lround(255 * std::min(texel[c], 1.0));
      }
    }
  });
  return {.texture = {map, {.wrap = Wrap::kClamp}},
          .op = op,
          .uv = UvSource::kSphere,
          .filter = Filter::kBilinear};
}

/// A metal tints what it reflects, so the studio multiplies its lit colour.
TextureStage metal_stage(TextureDecoder& decoder, double contrast, double roughness) {
  return sphere_stage(
      decoder, StageOp::kModulate2x, fmt::format("metal {} {}", contrast, roughness),
      [=](const Vec3& reflection, double /*facing*/) {
        const double half = (1 + contrast * (studio(reflection, roughness) - 1)) / 2;
        return std::array{half, half, half, 1.0};
      });
}

/// Gloss and sheen add linear light, which brightens a dark sRGB colour more than a light one. A
/// decal does that too. Its alpha is the one that is right for a surface of the level `under`.
TextureStage gloss_stage(TextureDecoder& decoder, double gloss, double roughness,
                         const Color& sheen, double under) {
  const auto shade = [=](const Vec3& reflection, double facing) {
    const double light = studio(reflection, roughness);
    const double side = 1 - facing;
    // Schlick's Fresnel term. A rough surface hides much of its reflection from the viewer.
    const double fresnel = 0.04 + 0.5 * (1 - roughness) * side * side * side * side * side;
    const double white = gloss * (1 - 0.6 * roughness) * fresnel * light * light;
    Color added{};
    for (int c = 0; c < 3; ++c) added[c] = white + sheen[c] * (0.06 + 0.7 * side * side) * light;

    const double most = std::ranges::max(added);
    const Color hue = to_srgb(added);
    const double level = to_srgb(most);
    const double alpha = (to_srgb(under + most) - to_srgb(under)) / (1 - to_srgb(under));
    return std::array{hue[0] / level, hue[1] / level, hue[2] / level, alpha};
  };
  return sphere_stage(
      decoder, StageOp::kDecal,
      fmt::format("gloss {} {} {} {} {} {}", gloss, roughness, sheen[0], sheen[1], sheen[2], under),
      shade);
}

}  // namespace

std::vector<TextureStage> reflection_stages(const Finish& finish, TextureDecoder& decoder) {
  std::vector<TextureStage> stages;
  constexpr double kMirror = 0.25;
  constexpr double kDull = 0.7;
  const double polish = std::clamp((kDull - finish.roughness) / (kDull - kMirror), 0.0, 1.0);
  if (const double contrast = in_sixteenths(finish.metalness * polish); contrast > 0)
    stages.push_back(metal_stage(decoder, contrast, in_sixteenths(finish.roughness)));

  // Dark colours need the finest steps.
  const auto coarse = [](double linear) {
    const double root = in_sixteenths(linear > 0 ? std::sqrt(linear) : 0);
    return root * root;
  };
  constexpr double kUsualLevel = 0.1;
  const double gloss = in_sixteenths(finish.gloss);
  const Color sheen = {coarse(finish.sheen[0]), coarse(finish.sheen[1]), coarse(finish.sheen[2])};
  if (gloss > 0 || sheen != grey(0)) {
    stages.push_back(gloss_stage(decoder, gloss, in_sixteenths(finish.gloss_roughness), sheen,
                                 coarse(std::min(finish.brightness, kUsualLevel))));
  }
  return stages;
}

}  // namespace gouraud
