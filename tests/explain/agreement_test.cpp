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

/// The sums and the blend, done again from the reported terms.
void expect_terms_add_up(const FragmentWorking& fragment, int channel) {
  double blend = 0;
  for (int k = 0; k < 3; ++k) {
    const std::optional<LightingWorking>& point = fragment.vertices[k].lighting;
    if (!point || !point->lit) return;
    double diffuse = point->material_emissive[channel] + point->global_ambient[channel];
    double specular = 0;
    for (const LightWorking& light : point->lights) {
      diffuse += light.ambient[channel] + light.diffuse[channel];
      specular += light.specular[channel];
    }
    EXPECT_NEAR(std::clamp(diffuse, 0., 1.), point->diffuse[channel], 1e-5);
    EXPECT_NEAR(std::clamp(specular, 0., 1.), point->specular[channel], 1e-5);
    const double weight = fragment.flat_vertex ? *fragment.flat_vertex == k : fragment.weights[k];
    blend += weight * point->diffuse[channel];
  }
  if (*std::min_element(fragment.weights.begin(), fragment.weights.end()) < 0) return;
  EXPECT_NEAR(blend, fragment.diffuse[channel], 1e-4);
}

/// The fragments, laid over one another and averaged, give the bytes.
void expect_fragments_add_up(const Scene& scene, const PixelWorking& pixel, int channel) {
  if (scene.image.wireframe || scene.image.background_alpha) return;
  double sum = 0;
  for (const SampleWorking& sample : pixel.samples) {
    double d = scene.image.show >= Show::kNormal ? 0 : scene.image.background[channel];
    for (auto index = sample.fragments.rbegin(); index != sample.fragments.rend(); ++index) {
      const FragmentWorking& fragment = pixel.fragments.at(*index);
      const double s = fragment.color[channel];
      const std::array changes = {s - d, s, -s, d * (s - 1)};  // In the order of Blend.
      d = std::clamp(d + fragment.alpha * changes[static_cast<int>(fragment.blend)], 0., 1.);
    }
    sum += d;
  }
  EXPECT_NEAR(255 * sum / static_cast<double>(pixel.samples.size()), pixel.rgba[channel], 0.55);
}

void expect_agreement(const Scene& scene, int pixels) {
  const Image image = render(scene);
  const Explainer explainer(scene);
  std::mt19937 random(1);
  for (int i = 0; i < pixels && !testing::Test::HasFailure(); ++i) {
    const int x = static_cast<int>(random() % image.width);
    const int y = static_cast<int>(random() % image.height);
    SCOPED_TRACE(testing::Message() << "pixel " << x << "," << y);
    const PixelWorking pixel = explainer.pixel(x, y);
    EXPECT_EQ(pixel.rgba, image.at(x, y));
    expect_fragments_add_up(scene, pixel, i % 3);
    for (const FragmentWorking& each : pixel.fragments) expect_terms_add_up(each, i % 3);
    EXPECT_EQ(pixel_text(scene, pixel).find("nan"), std::string::npos);
  }
}

TEST(Explanations, AgreeWithEveryFeatureScene) {
  int scenes = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(GOURAUD_SOURCE_DIR "/scenes/features")) {
    if (file.path().extension() != ".toml") continue;
    SCOPED_TRACE(file.path());
    expect_agreement(load_scene(file.path()).scene, 60);
    ++scenes;
  }
  EXPECT_GE(scenes, 80);
}

TEST(Explanations, AgreeInEveryMode) {
  Scene scene = load_scene(GOURAUD_SOURCE_DIR "/scenes/features/mesh-mtl.toml",
                           {.settings = {"image={width=48, height=36, normal_markers=true}",
                                         "camera.fov=24", "fog={start=4, end=12, color=0.5}"}})
                    .scene;
  std::mt19937 random(2);
  for (int mode = 0; mode < 9 * 3 * 3; ++mode) {
    SCOPED_TRACE(mode);
    scene.image.show = static_cast<Show>(mode / 9);
    scene.lighting.model = static_cast<LightingModel>(mode / 3 % 3);
    scene.lighting.shading = static_cast<Shading>(mode % 3);
    scene.lighting.interpolation = static_cast<Interpolation>(random() % 2);
    scene.image.samples = 1 << random() % 4;
    scene.image.wireframe = random() % 4 == 0;
    scene.image.background_alpha = random() % 4 == 0 ? std::optional(0.) : std::nullopt;
    expect_agreement(scene, 40);
  }
}

}  // namespace
}  // namespace gouraud
