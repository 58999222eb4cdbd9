// An explanation ends in the bytes that are rendered, and its steps lead to them.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "gouraud/teaching.h"

namespace gouraud {
namespace {

/// How many checks of each kind were made, so that a test can tell that it made some.
struct Checked {
  int sums = 0;
  int mixes = 0;
  int bytes = 0;
};

void expect_sums(const LightingWorking& point, int channel, Checked& checked) {
  if (!point.lit) return;
  double diffuse = point.material_emissive[channel] + point.global_ambient[channel];
  double specular = 0;
  for (const LightWorking& light : point.lights) {
    diffuse += light.ambient[channel] + light.diffuse[channel];
    specular += light.specular[channel];
  }
  EXPECT_NEAR(std::clamp(diffuse, 0., 1.), point.diffuse[channel], 1e-5);
  EXPECT_NEAR(std::clamp(specular, 0., 1.), point.specular[channel], 1e-5);
  ++checked.sums;
}

/// The sums of the lights and the mix of the vertices, done again from the reported terms.
void expect_terms_add_up(const FragmentWorking& fragment, int channel, Checked& checked) {
  if (fragment.lighting) {
    expect_sums(*fragment.lighting, channel, checked);
    EXPECT_NEAR(fragment.lighting->diffuse[channel], fragment.diffuse[channel], 1e-4);
    return;
  }
  double mix = 0;
  std::array<double, 3> colors{};
  for (int k = 0; k < 3; ++k) {
    ASSERT_TRUE(fragment.vertices[k].lighting);
    const LightingWorking& point = *fragment.vertices[k].lighting;
    expect_sums(point, channel, checked);
    colors[k] = point.diffuse[channel];
    mix += colors[k] * (fragment.flat_vertex ? *fragment.flat_vertex == k : fragment.weights[k]);
  }
  // Outside the triangle the colour stays between its corners', and has fewer bits.
  const auto [least, most] = std::ranges::minmax(colors);
  const double lowest_weight = std::ranges::min(fragment.weights);
  const double unshadowed =
      (fragment.shadows.empty() ? fragment.diffuse : fragment.unshadowed.diffuse)[channel];
  if (!fragment.shadows.empty()) {
    double sum = fragment.dark.diffuse[channel];
    for (const ShadowWorking& shadow : fragment.shadows)
      sum += shadow.visibility * (shadow.alone.diffuse[channel] - fragment.dark.diffuse[channel]);
    EXPECT_NEAR(std::min(sum, unshadowed), fragment.diffuse[channel],
                lowest_weight < 0 ? 2e-2 : 3e-4);
  }
  if (lowest_weight > -8) {
    EXPECT_NEAR(std::clamp(mix, least, most), unshadowed, lowest_weight < 0 ? 2e-3 : 1e-4);
    ++checked.mixes;
  }
}

/// The fragments, laid over one another and averaged, give the bytes.
void expect_fragments_add_up(const Scene& scene, const PixelWorking& pixel, int channel,
                             Checked& checked) {
  const double background = scene.image.show >= Show::kNormal ? 0 : scene.image.background[channel];
  double sum = 0;
  for (const SampleWorking& sample : pixel.samples) {
    double d = background * scene.image.background_alpha.value_or(1);
    for (auto index = sample.fragments.rbegin(); index != sample.fragments.rend(); ++index) {
      const FragmentWorking& fragment = pixel.fragments.at(*index);
      const double s = fragment.color[channel];
      const std::array changes = {s - d, s, -s, d * (s - 1)};  // In the order of Blend.
      d = std::clamp(d + fragment.alpha * changes[static_cast<int>(fragment.blend)], 0., 1.);
      d += fragment.wireframe * (kWireframeColor[channel] - d);
    }
    sum += d;
  }
  // The bytes have straight alpha. Multiplying it in adds its own rounding.
  EXPECT_NEAR(255 * sum / static_cast<double>(pixel.samples.size()),
              pixel.rgba[channel] * pixel.rgba[3] / 255., pixel.rgba[3] == 255 ? 0.55 : 1.05);
  checked.bytes += !pixel.fragments.empty();
}

void expect_agreement(const Scene& scene, int pixels, Checked& checked) {
  const Image image = render(scene);
  const Explainer explainer(scene);
  std::mt19937 random(1);
  for (int i = 0; i < pixels && !testing::Test::HasFailure(); ++i) {
    const int x = static_cast<int>(random() % image.width);
    const int y = static_cast<int>(random() % image.height);
    SCOPED_TRACE(testing::Message() << "pixel " << x << "," << y);
    const PixelWorking pixel = explainer.pixel(x, y);
    EXPECT_EQ(pixel.rgba, image.at(x, y));
    expect_fragments_add_up(scene, pixel, i % 3, checked);
    for (const FragmentWorking& each : pixel.fragments) {
      if (scene.image.show < Show::kNormal) expect_terms_add_up(each, i % 3, checked);
    }
    EXPECT_EQ(pixel_text(scene, pixel).find("nan"), std::string::npos);
  }
}

TEST(Explanations, AgreeWithEveryFeatureScene) {
  int scenes = 0;
  Checked checked;
  for (const auto& file :
       std::filesystem::directory_iterator(GOURAUD_SOURCE_DIR "/scenes/features")) {
    if (file.path().extension() != ".toml") continue;
    SCOPED_TRACE(file.path());
    expect_agreement(load_scene(file.path()).scene, 60, checked);
    ++scenes;
  }
  EXPECT_GE(scenes, 80);
  EXPECT_GT(std::min({checked.sums, checked.mixes, checked.bytes}), 20 * scenes);
}

TEST(Explanations, AgreeInEveryMode) {
  Scene scene = load_scene(GOURAUD_SOURCE_DIR "/scenes/features/mesh-mtl.toml",
                           {.settings = {"image={width=48, height=36, normal_markers=true}",
                                         "camera.fov=24", "fog={start=4, end=12, color=0.5}"}})
                    .scene;
  std::mt19937 random(2);
  for (int mode = 0; mode < (static_cast<int>(Show::kMaterial) + 1) * 3 * 3; ++mode) {
    SCOPED_TRACE(mode);
    scene.image.show = static_cast<Show>(mode / 9);
    scene.lighting.model = static_cast<LightingModel>(mode / 3 % 3);
    scene.lighting.shading = static_cast<Shading>(mode % 3);
    scene.lighting.interpolation = static_cast<Interpolation>(random() % 2);
    scene.image.samples = 1 << random() % 4;
    scene.lights[0].shadows = random() % 2 == 0;
    scene.image.ground_shadow = 0.5;
    scene.image.wireframe = random() % 4 == 0;
    scene.image.background_alpha = random() % 4 == 0 ? std::optional(0.) : std::nullopt;
    Checked checked;
    expect_agreement(scene, 40, checked);
    EXPECT_GT(checked.bytes, 0);
    EXPECT_EQ(checked.sums > 0, scene.image.show < Show::kNormal);
  }
}

}  // namespace
}  // namespace gouraud
