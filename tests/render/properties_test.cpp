// What must hold for any scene, tried on seeded random ones that mix every feature.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <thread>

#include "files/scene_file/spelling.h"
#include "gouraud/camera.h"
#include "gouraud/explain.h"
#include "render/helpers.h"

namespace gouraud {
namespace {

/// How many words a scene key such as "material.filter" takes.
int word_count(const std::string& dotted) {
  const SceneKey* key = &scene_keys();
  std::istringstream names(dotted);
  for (std::string name; key && std::getline(names, name, '.');) key = key->find(name);
  if (!key || key->words.empty()) throw std::invalid_argument(dotted);
  return static_cast<int>(key->words.size());
}

template <class Enum>
Enum pick(Random& random, const std::string& key) {
  return random.choice<Enum>(word_count(key));
}

TextureMap random_map(Random& random) {
  if (random.below(2)) return {};
  Image image{1 + random.below(40), 1 + random.below(40), 3 + random.below(2), {}};
  image.pixels.resize(image.offset(0, image.height));
  for (auto& byte : image.pixels)
    byte = static_cast<std::uint8_t>(std::clamp(random.below(400) - 70, 0, 255));
  // Some are black or white, for a colour key to match.
  for (std::size_t i = 0; i < image.pixels.size(); i += image.channels * (1 + random.below(9)))
    std::fill_n(&image.pixels[i], 3, 255 * random.below(2));
  return {Texture(image),
          {pick<Wrap>(random, "material.wrap"),
           {random.between(-4, 4), 2},
           {0.3, -0.4},
           pick<Wrap>(random, "material.wrap")}};
}

std::vector<TextureStage> random_stages(Random& random) {
  const TextureMap map = random_map(random);
  if (!map.texture) return {};
  return {{map, pick<StageOp>(random, "material.stage.op"),
           pick<UvSource>(random, "material.stage.uv"), pick<Filter>(random, "material.filter")}};
}

Material random_material(Random& random) {
  Material material = {
      .diffuse = random.vector(0, 1),
      .specular = random.vector(0, 1),
      .emissive = random.vector(0, 0.2F),
      .power = random.between(0, 80),
      .opacity = random.below(3) ? 1 : 0.7,
      .diffuse_texture = random_map(random),
      .specular_texture = random_map(random),
      .opacity_texture = random.below(3) ? TextureMap{} : random_map(random),
      .filter = pick<Filter>(random, "material.filter"),
      .alpha = pick<AlphaMode>(random, "material.alpha"),
      .blend = random.below(3) ? Blend::kOver : pick<Blend>(random, "material.blend"),
      .emissive_texture = random.below(3) ? TextureMap{} : random_map(random),
      .uv_origin = pick<UvOrigin>(random, "material.uv_origin"),
      .stages = random_stages(random)};
  material.cull = pick<Cull>(random, "material.cull");
  material.two_sided = random.below(2) == 0;
  material.lit = random.below(8) != 0;
  material.fog = random.below(8) != 0;
  material.anisotropy = 1 + random.below(16);
  material.alpha_ref = random.below(2) ? 0.5 : random.between(0, 1);
  material.alpha_filter = pick<AlphaFilter>(random, "material.alpha_filter");
  if (random.below(3) == 0) material.color_key = grey(random.below(2));
  material.vertex_color.specular = random.below(3) == 0;
  material.vertex_color.opacity = random.below(2) == 0;
  return material;
}

Scene random_scene(unsigned seed) {
  Random random(seed);
  Scene scene;
  scene.image = {.width = 70 + random.below(30),
                 .height = 40 + random.below(30),
                 .background = random.vector(0, 1),
                 .samples = 1 << random.below(4),
                 .show = random.below(3) ? Show::kColor : pick<Show>(random, "image.show"),
                 .wireframe = random.below(6) == 0,
                 .light_markers = random.below(6) == 0};
  if (random.below(3) == 0) scene.image.background_alpha = 0.3 * random.below(2);
  scene.camera = {.position = random.vector(-2, 2),
                  .projection = pick<Projection>(random, "camera.projection"),
                  .fov = 80,
                  .handedness = pick<Handedness>(random, "camera.handedness")};
  scene.lighting = {.model = pick<LightingModel>(random, "lighting.model"),
                    .shading = pick<Shading>(random, "lighting.shading"),
                    .ambient = grey(0.2),
                    .interpolation = pick<Interpolation>(random, "lighting.interpolation")};
  scene.lighting.highlight = pick<Highlight>(random, "lighting.highlight");
  scene.lighting.local_viewer = random.below(2) == 0;
  scene.lighting.normalize = random.below(3) != 0;
  if (random.below(3) == 0)
    scene.fog = {.mode = pick<FogMode>(random, "fog.mode"),
                 .end = 6,
                 .density = 0.2,
                 .per_pixel = random.below(2) == 0};
  for (int i = 0; i < 3; ++i) {
    scene.lights.push_back({.type = pick<LightType>(random, "light.type"),
                            .position = random.vector(-3, 3),
                            .direction = random.vector(-1, 1),
                            .range = 5,
                            .attenuation = {1, 0.1, 0.1},
                            .outer_angle = 140,
                            .falloff = 1.5});
    scene.lights.back().name = std::to_string(i);
    scene.lights.back().space = pick<Space>(random, "light.space");
  }
  for (int i = 0; i < word_count("object.shape"); ++i) {
    MeshData mesh = make_shape(static_cast<Shape>(i), 4 + random.below(i == 0 ? 60 : 8));
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) mesh.materials.push_back(t % 5 == 0);
    for (std::size_t v = 0; i % 3 == 0 && v < mesh.positions.size(); ++v) {
      mesh.colors.push_back({random.between(0, 1), 0.5, 1});
      mesh.alphas.push_back(std::min(random.between(0, 2), 1.F));
    }
    scene.objects.push_back(
        {.mesh = Mesh(mesh),
         .materials = {random_material(random), random_material(random)},
         .scale = random.vector(-1.5, 1.5),
         .rotate = random.vector(0, 360),
         .translate = random.vector(-1, 1),
         .cull = pick<Cull>(random, "object.cull"),
         .two_sided = random.below(2) == 0,
         .layer = random.below(8) / 7,
         .fill = random.below(4) ? Fill::kSolid : pick<Fill>(random, "object.fill"),
         .line_width = random.between(0.5, 4),
         .point_size = random.between(0.5, 4)});
    if (random.below(3) == 0) scene.objects.back().lights = {{std::to_string(random.below(3))}};
    if (random.below(2)) scene.objects.back().cull.reset(), scene.objects.back().two_sided.reset();
    if (random.below(4) == 0)
      scene.objects.back().shading = pick<Shading>(random, "lighting.shading");
  }
  // Faces in one plane, crossed by the other objects.
  for (int i = 0; i < 2; ++i) {
    Object twin = scene.objects[1];
    twin.mesh = Mesh(make_shape(Shape::kPlane, 2 + i));
    twin.materials = {random_material(random)};
    scene.objects.push_back(twin);
  }
  if (random.below(2)) {
    for (Light& light : scene.lights) light.shadows = random.below(3) != 0;
    for (Object& object : scene.objects) object.casts_shadows = random.below(5) != 0;
    scene.image.ground_shadow = 0.5 * random.below(3);
  }
  return scene;
}

/// The number of threads also sets the size of the tiles.
TEST(AnyScene, HasTheSamePixelsOnEveryInstructionSetAndNumberOfThreads) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Scene scene = random_scene(seed);
    if (seed % 4 == 0) scene.image.width = 300, scene.image.height = 260;
    const Image expected = render(scene, {.threads = 1});
    for (const std::string& simd : instruction_sets()) {
      EXPECT_EQ(count_differing(render(scene, {.threads = 2, .simd = simd}), expected), 0)
          << "seed " << seed << " on " << simd;
    }
  }
}

double blended(const FragmentWorking& fragment, double d) {
  const double a = fragment.alpha, s = fragment.color[0];
  const double results[] = {d + a * (s - d), d + a * s, d - a * s, d * (1 + a * (s - 1))};
  return std::clamp(results[static_cast<int>(fragment.blend)], 0., 1.);
}

TEST(AnyScene, IsExplainedWithTheBytesThatAreRendered) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Scene scene = random_scene(seed);
    const Image image = render(scene);
    const Explainer explainer(scene);
    for (int i = 0; i < image.width * image.height; i += 97) {
      const PixelWorking pixel = explainer.pixel(i % image.width, i / image.width);
      ASSERT_EQ(pixel.rgba, image.at(pixel.x, pixel.y)) << "seed " << seed << " at " << i;
      if (scene.image.wireframe) continue;

      // The fragments that are listed, blended far to near, are the sample.
      for (const SampleWorking& sample : pixel.samples) {
        double red = scene.image.background[0] * scene.image.background_alpha.value_or(1);
        if (scene.image.show >= Show::kNormal) red = 0;
        for (auto f = sample.fragments.rbegin(); f != sample.fragments.rend(); ++f) {
          red = blended(pixel.fragments[*f], red);
        }
        // Each blend rounds a few times to 15 bits.
        ASSERT_NEAR(red, sample.color[0],
                    1e-4 * (1. + static_cast<double>(sample.fragments.size())))
            << "seed " << seed << " at " << i;
      }
    }
  }
}

TEST(AnyScene, LeavesNothingBehindInARendererThatIsReused) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Scene scene = random_scene(seed);
    scene.image.light_markers = true;
    Renderer renderer(scene);
    Image image;
    for (const Camera& camera : turntable(scene, 3)) {
      renderer.set_camera(camera);
      renderer.render(image);
      scene.camera = camera;
      EXPECT_EQ(count_differing(image, render(scene)), 0) << "seed " << seed;
    }
  }
}

TEST(AnyScene, ShowsADirectionalLightsMarkerInViewAndSmall) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Scene scene = random_scene(seed);
    scene.image = {.width = 200 + random.below(200), .height = 300, .light_markers = true};
    scene.camera.fov = random.between(1, 90);
    if (seed % 2) scene.camera.near = 0.5;
    for (Object& object : scene.objects) object.lights.reset();
    scene.lights = {{.direction = random.vector(-1, 1), .diffuse = {1e-9, 0, 1e-9}}};
    const Image image = render(scene);
    const Rgba magenta = {255, 0, 255, 255};
    EXPECT_THAT(count_pixels(image, magenta), testing::AllOf(testing::Ge(1), testing::Le(120)))
        << "seed " << seed;
  }
}

TEST(AnyScene, CanBeRenderedOnSeveralThreadsAtOnce) {
  const Scene scene = random_scene(5);
  std::vector<Image> images(4);
  std::vector<std::thread> threads;
  threads.reserve(images.size());
  for (Image& image : images) threads.emplace_back([&] { image = render(scene); });
  for (std::thread& thread : threads) thread.join();
  for (const Image& image : images) EXPECT_EQ(count_differing(image, render(scene)), 0);
}

TEST(AnyScene, FitsInsideThePictureFromEveryTurntableFrameAndNearlyFillsOne) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Scene scene = random_scene(seed);
    scene.image = {.width = 60, .height = 40, .background_alpha = 0, .show = Show::kObject};
    scene.camera.position.reset();
    for (Object& object : scene.objects) {
      object.materials.clear();
      object.cull = Cull::kNone;
      object.fill = Fill::kSolid;
    }
    int least_margin = 40;
    for (const Camera& camera : turntable(scene, 5)) {
      scene.camera = camera;
      const Image image = render(scene);
      for (int i = 0; i < 60 * 40; ++i) {
        if (image.at(i % 60, i / 60)[3] == 0) continue;
        least_margin = std::min({least_margin, i % 60, 59 - i % 60, i / 60, 39 - i / 60});
      }
    }
    EXPECT_THAT(least_margin, testing::AllOf(testing::Ge(2), testing::Le(6))) << "seed " << seed;
  }
}

TEST(AnyScene, SurvivesHugeAndTinyNumbersWithTheSamePixelsEverywhere) {
  const std::array extremes = {0., 1e-38, 1e-20, 1., -1., 1e7, 1e19, -3e38, 3e38};
  for (unsigned seed = 0; seed < 200; ++seed) {
    Scene scene = random_scene(seed);
    Random random(seed);
    const auto extreme = [&] { return extremes[random.below(extremes.size())]; };
    scene.objects[random.below(6)].scale = {extreme(), extreme(), 1e-9};
    scene.objects[random.below(6)].translate = {extreme(), 0, 0};
    scene.objects[random.below(6)].materials[0].diffuse_texture.mapping.uv_scale = {extreme(), 1};
    scene.lights[0].position = {extreme(), extreme(), extreme()};
    scene.camera.target = Vec3{0, 0, 0};
    scene.camera.height = 4;  // A fitted one could be too large for a float, which is an error.
    EXPECT_EQ(count_differing(render(scene), render(scene, {.threads = 1, .simd = "scalar"})), 0)
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace gouraud
