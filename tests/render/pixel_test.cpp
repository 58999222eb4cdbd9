// Interpolation, textures, multisampling and blending, against values worked out by hand.
#include <gtest/gtest.h>

#include <cmath>

#include "render/helpers.h"

namespace gouraud {
namespace {

TEST(Interpolation, IsPerspectiveCorrectUnlessAffine) {
  // The right edge is three times as far as the left, so the picture's middle is a quarter along.
  Scene scene;
  scene.image = {.width = 8, .height = 8, .pixel_center = 0};
  scene.camera = {.position = Vec3{0, 0, 0}, .target = Vec3{0, 0, -1}, .fov = 90};
  MeshData mesh = rectangle(-1, -1, 3, 1, -1, -3);
  mesh.colors = {{0, 0, 0}, {0.8F, 0, 0}, {0.8F, 0, 0}, {0, 0, 0}};
  add(scene, mesh, {.lit = false});
  EXPECT_EQ(reds(scene, 4)[4], 51);
  scene.lighting.interpolation = Interpolation::kAffine;
  EXPECT_EQ(reds(scene, 4)[4], 102);
}

TEST(Interpolation, IsTrueCloseToTheEyeOnAKilometreOfFloor) {
  // From 1/2 above the floor, row y sees it 16 / (y - 32) ahead. Red rises by 25.5 with each unit.
  Scene scene;
  scene.image = {.width = 64, .height = 64, .pixel_center = 0};
  scene.camera = {
      .position = Vec3{0, 0, 0.5}, .target = Vec3{0, 1, 0.5}, .up = {0, 0, 1}, .fov = 90};
  const TextureMapping ramp = {.wrap = Wrap::kClamp, .uv_scale = {1, 50}, .uv_offset = {0, -24.75}};
  add(scene, rectangle(-400, -500, 450, 500, 0, 0),
      {.lit = false,
       .diffuse_texture = {grey_texture(1, 2, {255, 0}), ramp},
       .filter = Filter::kBilinear});
  for (const int y : {34, 35, 37, 42, 62}) EXPECT_NEAR(reds(scene, y)[20], 25.5 * 16 / (y - 32), 1);
}

TEST(Interpolation, FlatShadingTakesTheFirstVertexButOpenGlTheLast) {
  Scene scene = pixel_space(2, 1);
  scene.lighting.shading = Shading::kFlat;
  add(scene,
      {.positions = {{0, 0, 0.5}, {9, 0, 0.5}, {0, 9, 0.5}},
       .colors = {{0.2F, 0, 0}, {0.4F, 0, 0}, {0.6F, 0, 0}},
       .triangles = {{0, 1, 2}}},
      {.lit = false});
  EXPECT_EQ(reds(scene), (std::vector{51, 51}));
  scene.lighting.model = LightingModel::kOpenGl;
  EXPECT_EQ(reds(scene), (std::vector{153, 153}));
}

TEST(Bytes, HalvesRoundUp) {
  for (const auto& [value, byte] :
       {std::pair{0.1, 26}, {0.3, 77}, {0.5, 128}, {0.7, 179}, {0.9, 230}}) {
    Scene scene = pixel_space(1, 1);
    scene.image.background = grey(value);
    EXPECT_EQ(reds(scene)[0], byte);
  }
}

TEST(Textures, EachFilterGivesAPixelAlignedTextureExactly) {
  std::vector<std::uint8_t> levels(37 * 7);
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = static_cast<std::uint8_t>(i * 151);
  for (const Filter filter : {Filter::kNearest, Filter::kBilinear, Filter::kTrilinear}) {
    const Image image = render(textured(37, 7, grey_texture(37, 7, levels), filter));
    for (int i = 0; i < 37 * 7; ++i) ASSERT_EQ(image.at(i % 37, i / 37)[1], levels[i]);
  }
}

TEST(Textures, BilinearBlendsAroundTexelCentresInEachWrapMode) {
  const Texture texture = grey_texture(2, 1, {40, 200});
  const auto row = [&](Wrap wrap) {
    return reds(textured(8, 1, texture, Filter::kBilinear, {wrap, {2, 1}, {-1, 0}}));
  };
  EXPECT_EQ(row(Wrap::kRepeat), (std::vector{80, 80, 160, 160, 80, 80, 160, 160}));
  EXPECT_EQ(row(Wrap::kClamp), (std::vector{40, 40, 40, 40, 40, 80, 160, 200}));
  EXPECT_EQ(row(Wrap::kMirror), (std::vector{200, 160, 80, 40, 40, 80, 160, 200}));
}

TEST(Textures, TrilinearBlendsLevelsThatAverageFourTexels) {
  const Texture texture = grey_texture(2, 2, {0, 40, 200, 160});
  const auto at_scale = [&](double scale) {
    // The pixel's centre stays on the lower left texel's.
    const double offset = 0.25 - scale / 2;
    return reds(textured(1, 1, texture, Filter::kTrilinear,
                         {Wrap::kRepeat, {scale, scale}, {offset, offset}}))[0];
  };
  EXPECT_EQ(at_scale(0.5), 200);
  EXPECT_EQ(at_scale(std::sqrt(0.5)), 150);
  EXPECT_EQ(at_scale(1), 100);
  EXPECT_EQ(at_scale(1000), 100);
}

TEST(Textures, TheLastLevelIsTheMeanOfTheWhole) {
  Random random(4);
  for (const auto& [width, height] : {std::pair{512, 512}, {16384, 1}}) {
    std::vector<std::uint8_t> levels(width * height);
    double mean = 0;
    for (std::uint8_t& level : levels) {
      level = static_cast<std::uint8_t>(random.below(256));
      mean += level / static_cast<double>(levels.size());
    }
    EXPECT_NEAR(reds(textured(1, 1, grey_texture(width, height, levels), Filter::kTrilinear))[0],
                mean, 1);
  }
}

TEST(Textures, APlainWhiteOneChangesNothing) {
  Scene scene;
  scene.image = {.width = 64, .height = 64};
  scene.lights = {{.direction = {-1, -1, -1}}};
  Object& ball = add(scene, make_shape(Shape::kSphere, 16), {});
  const Image plain = render(scene);
  ball.materials[0].diffuse_texture.texture =
      grey_texture(75, 131, std::vector<std::uint8_t>(75 * 131, 255));
  EXPECT_EQ(count_differing(render(scene), plain), 0);
}

TEST(Multisampling, ASliverGivesNoBrightSpeck) {
  Scene scene = pixel_space(1, 1);
  scene.image.samples = 4;
  // It holds only the sample at (0.875, 0.375). Extrapolated to the centre, its colour would be 2.
  add(scene,
      {.positions = {{0.87F, -9, 0.5}, {0.87F, 9, 0.5}, {0.9F, 0, 0.5}},
       .colors = {{0.16F, 0, 0}, {0.16F, 0, 0}, {0, 0, 0}},
       .triangles = {{0, 1, 2}}},
      {.lit = false});
  EXPECT_EQ(reds(scene)[0], 10);
}

TEST(Blending, LayersAreOrderedInEachPixelWhereTheyCross) {
  Scene scene = pixel_space(2, 1);
  add(scene, rectangle(0, 0, 2, 1, 0.1F, 0.9F), unlit({0.8, 0, 0}, 0.5));
  add(scene, rectangle(0, 0, 2, 1, 0.9F, 0.1F), unlit({0, 0, 0.8}, 0.5));
  const Image image = render(scene);
  EXPECT_EQ(image.at(0, 0), (Rgba{102, 0, 51, 255}));
  EXPECT_EQ(image.at(1, 0), (Rgba{51, 0, 102, 255}));
}

TEST(Blending, AnyNumberOfShuffledLayersBlendsFarToNear) {
  Random random(3);
  for (const int count : {2, 3, 5, 6, 7, 12, 17, 33, 300}) {
    Scene scene = pixel_space(3, 1);
    const double opacity = 1. / count;
    double expected = 0;
    for (int i = count; i > 0; --i) {
      const float z = static_cast<float>(i) / 301;
      const double level = random.below(2);
      expected += opacity * (level - expected);
      add(scene, rectangle(0, 0, 3, 1, z, z), unlit(grey(level), opacity));
      std::swap(scene.objects.back(),
                scene.objects[random.below(static_cast<int>(scene.objects.size()))]);
    }
    // Each layer is rounded to 1/128 of a level.
    EXPECT_NEAR(reds(scene)[1], 255 * expected, 0.5 + count / 256.) << count;
  }
}

TEST(Blending, StacksOfEveryHeightAcrossATileLoseNoLayer) {
  // Pixel (x, y) lies under x / 4 + 1 upright panes and y / 4 + 1 level ones.
  constexpr int kSide = 120;
  Scene scene = pixel_space(kSide, kSide);
  for (int i = 0; i < kSide; i += 4) {
    const auto edge = static_cast<float>(i);
    const float z = (edge + 1) / 128;
    add(scene, rectangle(edge, 0, kSide, kSide, z, z), unlit(grey(1), 0.03));
    add(scene, rectangle(0, edge, kSide, kSide, 0.99F - z, 0.99F - z), unlit(grey(1), 0.03));
  }
  const Image image = render(scene);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int panes = x / 4 + y / 4 + 2;
      ASSERT_NEAR(image.at(x, y)[0], 255 * (1 - std::pow(0.97, panes)), 0.7) << x << "," << y;
    }
  }
}

TEST(Blending, HundredsOfLayersInOnePlaneLoseNone) {
  Scene scene = pixel_space(64, 16);
  scene.image.samples = 8;
  for (int i = 0; i < 150; ++i) add(scene, rectangle(0, 0, 32, 16, 0.5, 0.5), unlit(grey(1), 0.01));
  const Image image = render(scene);
  EXPECT_EQ(count_pixels(image, {199, 199, 199, 255}), 32 * 16);  // 255 (1 - 0.99^150) = 198.53.
}

TEST(Blending, ACutOutKeepsAlphaOfAHalfOrMore) {
  Scene scene =
      textured(2, 1, Texture({2, 1, 4, {200, 0, 0, 127, 200, 0, 0, 128}}), Filter::kNearest);
  EXPECT_EQ(reds(scene), (std::vector{100, 100}));
  scene.objects[0].materials[0].alpha = AlphaMode::kCutout;
  EXPECT_EQ(reds(scene), (std::vector{0, 200}));
  scene.objects[0].materials[0].alpha = AlphaMode::kOpaque;
  EXPECT_EQ(reds(scene), (std::vector{200, 200}));
}

TEST(Blending, ATransparentBackgroundLeavesNoDarkFringe) {
  Scene scene = pixel_space(3, 1);
  scene.image.samples = 4;
  scene.image.background_alpha = 0;
  add(scene, rectangle(0, 0, 1.5, 1, 0.5, 0.5), unlit({1, 0.6, 0.2}));
  EXPECT_EQ(render(scene).pixels,
            (std::vector<std::uint8_t>{255, 153, 51, 255, 255, 153, 51, 128, 0, 0, 0, 0}));
}

TEST(Buffers, ObjectColoursAreNeverBlended) {
  Scene scene = pixel_space(3, 1);
  scene.image.samples = 8;
  scene.image.show = Show::kObject;
  add(scene, rectangle(0, 0, 3, 1, 0.5, 0.5), {});
  add(scene, rectangle(0, 0, 1.6F, 1, 0.4F, 0.4F), {.opacity = 0.3});
  const Image image = render(scene);
  EXPECT_EQ(image.at(1, 0), object_color(1));
  EXPECT_EQ(image.at(2, 0), object_color(0));
}

TEST(Buffers, DepthIsLinearOnItsStatedScale) {
  Scene scene = pixel_space(2, 1);
  scene.image.show = Show::kDepth;
  add(scene, rectangle(0, 0, 2, 1, 0.25, 0.75), {});
  EXPECT_EQ(depth_scale(scene).white, 0.25);
  EXPECT_EQ(depth_scale(scene).black, 0.875);
  EXPECT_EQ(reds(scene), (std::vector{204, 102}));
}

}  // namespace
}  // namespace gouraud
