// Texture stages, blend modes, layers and the other pipeline states, against values worked by hand.
#include <gtest/gtest.h>

#include <set>

#include "render/helpers.h"

namespace gouraud {
namespace {

Texture one_texel(const Rgba& texel) { return Texture({1, 1, 4, {texel.begin(), texel.end()}}); }

Scene one_pixel(const Material& material) {
  Scene scene = pixel_space(1, 1);
  add(scene, rectangle(0, 1, 1, 0, 0.5, 0.5), material);
  return scene;
}

TEST(TextureStages, EachOperationIsItsFormulaClamped) {
  // c = 0.4, t = 0.8 and a = 0.2.
  for (const auto& [op, byte] : {std::pair{StageOp::kModulate, 82},
                                 {StageOp::kModulate2x, 163},
                                 {StageOp::kModulate4x, 255},
                                 {StageOp::kAdd, 255},
                                 {StageOp::kSubtract, 0},
                                 {StageOp::kDecal, 122}}) {
    Material material = unlit(grey(0.4));
    material.stages = {{.texture = {one_texel({204, 204, 204, 51})}, .op = op}};
    EXPECT_EQ(render(one_pixel(material)).at(0, 0)[0], byte) << static_cast<int>(op);
  }
}

TEST(TextureStages, RunInOrderAndLeaveAlphaAlone) {
  // clamp(0.61 + 0.8) = 1; 1 + 0.2 - 0.5 = 0.7; and half of that over black.
  Material material = unlit(grey(0.61), 0.5);
  material.stages = {{.texture = {one_texel({204, 0, 0, 0})}, .op = StageOp::kAdd},
                     {.texture = {one_texel({51, 0, 0, 9})}, .op = StageOp::kAddSigned}};
  EXPECT_EQ(reds(one_pixel(material))[0], 89);
}

TEST(TextureStages, TakeTheirCoordinatesFromWhereTheySay) {
  // Red rises by 16 with each of 16 texels.
  std::vector<std::uint8_t> ramp(16);
  for (int i = 0; i < 16; ++i) ramp[i] = static_cast<std::uint8_t>(16 * i);
  const auto texel_for = [&](UvSource source) {
    Scene scene;
    scene.image = {.width = 1, .height = 1};
    scene.camera = {.position = Vec3{-300, 0, 400}, .target = Vec3{-300, 0, 0}, .fov = 120};
    MeshData mesh = rectangle(-9, -9, 9, 9, 0, 0);
    for (Float3& position : mesh.positions) position[0] -= 300;
    mesh.normals.assign(4, {0.6F, 0, 0.8F});
    mesh.uvs.assign(4, {0.1F, 0});
    mesh.second_uvs.assign(4, {0.3F, 0});
    Material material = unlit(grey(1));
    material.stages = {{{grey_texture(16, 1, ramp)}, StageOp::kModulate, source, Filter::kNearest}};
    add(scene, mesh, material);
    return reds(scene)[0] / 16;
  };
  EXPECT_EQ(texel_for(UvSource::kFirst), 1);
  EXPECT_EQ(texel_for(UvSource::kSecond), 4);
  EXPECT_EQ(texel_for(UvSource::kNormal), 12);  // (1 + 0.6) / 2
  EXPECT_EQ(texel_for(UvSource::kSphere), 12);  // Straight ahead, the two agree.
}

TEST(BlendModes, EachIsItsFormula) {
  // d = 0.4, s = 0.6 and a = 0.4.
  for (const auto& [blend, byte] : {std::pair{Blend::kOver, 122},
                                    {Blend::kAdd, 163},
                                    {Blend::kSubtract, 41},
                                    {Blend::kMultiply, 86}}) {
    Material material = unlit(grey(0.6), 0.4);
    material.blend = blend;
    Scene scene = one_pixel(material);
    scene.image.background = grey(0.4);
    EXPECT_EQ(reds(scene)[0], byte) << static_cast<int>(blend);
  }
}

TEST(BlendModes, AreClampedAfterEachLayerFromFarToNear) {
  Scene scene = pixel_space(1, 1);
  scene.image.background = grey(0.6);
  const auto layer = [&](float z, Blend blend) {
    add(scene, rectangle(0, 0, 1, 1, z, z), {.diffuse = grey(0.8), .lit = false, .blend = blend});
  };
  layer(0.2F, Blend::kSubtract);
  layer(0.7F, Blend::kAdd);
  EXPECT_EQ(reds(scene)[0], 51);  // clamp(0.6 + 0.8) - 0.8
}

TEST(BlendModes, LightAddedToATransparentBackgroundShows) {
  Scene scene = one_pixel({.diffuse = {0.4, 0.1, 0}, .lit = false, .blend = Blend::kAdd});
  scene.image.background_alpha = 0;
  EXPECT_EQ(render(scene).at(0, 0), (Rgba{255, 64, 0, 102}));
}

TEST(BlendModes, AddedLightIsTheSumInAnyOrderAndAFaceWithABackCountsOnce) {
  const auto glow = [](double level) {
    return Material{.diffuse = grey(level), .lit = false, .blend = Blend::kAdd};
  };
  Scene scene = pixel_space(3, 1);
  add(scene, rectangle(0, 0, 3, 1, 0.5F, 0.5F), glow(0.2));
  add(scene, rectangle(1, 0, 3, 1, 0.9F, 0.1F), glow(0.4));
  add(scene, rectangle(2, 0, 3, 1, 0.4F, 0.4F), glow(0.6));
  EXPECT_EQ(reds(scene), (std::vector{51, 153, 255}));

  MeshData back = rectangle(0, 0, 3, 1, 0.5F, 0.5F);
  for (auto& triangle : back.triangles) std::swap(triangle[1], triangle[2]);
  add(scene, back, glow(0.2));
  for (Object& object : scene.objects) object.cull = Cull::kNone;
  EXPECT_EQ(reds(scene), (std::vector{51, 153, 255}));
}

TEST(Cutouts, ALayerBehindANearlySolidOneShowsThroughEachHole) {
  constexpr int kSide = 70;
  Image mask = {kSide, kSide, 4, std::vector<std::uint8_t>(kSide * kSide * 4, 255)};
  const std::set<std::pair<int, int>> holes = {{0, 0}, {7, 33}, {8, 34}, {40, 63}, {69, 69}};
  for (const auto& [x, y] : holes) mask.pixels[mask.offset(x, y) + 3] = 0;
  Scene scene = pixel_space(kSide, kSide);
  for (int layer = 0; layer < 3; ++layer) {
    const float z = 0.2F * static_cast<float>(layer + 1);
    Material material = unlit(grey(0.2 * (layer + 1)));
    material.alpha = AlphaMode::kCutout;
    material.filter = Filter::kNearest;
    if (layer < 2) material.diffuse_texture.texture = Texture(mask);
    add(scene, rectangle(0, kSide, kSide, 0, z, z), material).cull = Cull::kNone;
  }
  for (int y = 0; y < kSide; ++y) {
    const std::vector<int> row = reds(scene, y);
    for (int x = 0; x < kSide; ++x)
      ASSERT_EQ(row[x], holes.contains({x, y}) ? 153 : 51) << x << "," << y;
  }
}

TEST(Layers, AHigherOneIsDrawnOverWhateverItsDepth) {
  Scene scene = pixel_space(3, 1);
  add(scene, rectangle(0, 0, 1, 1, 0.9F, 0.9F), unlit(grey(1))).layer = 5;
  add(scene, rectangle(1, 0, 2, 1, 0.9F, 0.9F), unlit(grey(1), 0.25)).layer = 5;
  add(scene, rectangle(0, 0, 3, 1, 0.1F, 0.1F), unlit(grey(0.2))).layer = -1;
  EXPECT_EQ(reds(scene), (std::vector{255, 102, 51}));
}

/// A wall from depth 1 on the left to 3 on the right, whose middle pixel sees depth 1.5.
Scene slanted_wall(const Material& material) {
  Scene scene;
  scene.image = {.width = 8, .height = 8, .pixel_center = 0};
  scene.camera = {.position = Vec3{0, 0, 0}, .target = Vec3{0, 0, -1}, .fov = 90};
  add(scene, rectangle(-1, -1, 3, 1, -1, -3), material);
  return scene;
}

TEST(Fog, PerPixelTakesEachPixelsOwnDepth) {
  Scene scene = slanted_wall(unlit(grey(1)));
  scene.fog = {.mode = FogMode::kExp, .density = 1};
  EXPECT_EQ(reds(scene, 4)[4], 74);  // 3/4 exp(-1) + 1/4 exp(-3)
  scene.fog->per_pixel = true;
  EXPECT_EQ(reds(scene, 4)[4], 57);  // exp(-1.5)
  scene.objects[0].materials[0].fog = false;
  EXPECT_EQ(reds(scene, 4)[4], 255);
}

Scene lit_pixel(const Material& material) {
  Scene scene = one_pixel(material);
  scene.lights = {{.name = "a", .diffuse = grey(0.2)}, {.name = "b", .diffuse = grey(0.4)}};
  return scene;
}

TEST(Objects, TakeOnlyTheLightsThatTheyName) {
  for (const Shading shading : {Shading::kGouraud, Shading::kPhong}) {
    Scene scene = lit_pixel({});
    scene.objects[0].shading = shading;
    EXPECT_EQ(reds(scene)[0], 153);
    scene.objects[0].lights = {{"b"}};
    EXPECT_EQ(reds(scene)[0], 102);
    scene.objects[0].lights->clear();
    EXPECT_EQ(reds(scene)[0], 0);
  }
}

TEST(Normals, LeftUnnormalisedShrinkAsTheObjectGrows) {
  Scene scene = lit_pixel({});
  scene.objects[0].scale = {1, 1, 1.5};
  EXPECT_EQ(reds(scene)[0], 153);
  scene.lighting.normalize = false;
  EXPECT_EQ(reds(scene)[0], 102);
}

TEST(EmissiveMaps, AddBesideTheSpecularTerm) {
  Material material = {.emissive = grey(0.5), .diffuse_texture = {one_texel({85, 0, 0, 255})}};
  EXPECT_EQ(reds(lit_pixel(material))[0], 85);  // clamp(0.5 + 0.6) / 3
  material.emissive_texture = {one_texel({100, 0, 0, 255})};
  EXPECT_EQ(reds(lit_pixel(material))[0], 101);  // 0.6 x 85 + 0.5 x 100
}

TEST(SpecularMaps, DropOnlyAHighlightUnderAQuarterOfALevel) {
  // The diffuse term is 100.35 levels, so either highlight would round it up.
  const auto with_highlight = [](double levels) {
    Scene scene = one_pixel({.diffuse = grey(100.35 / 255),
                             .specular = grey(levels / 255),
                             .power = 0,
                             .specular_texture = {one_texel({255, 255, 255, 255})}});
    scene.lights = {{.diffuse = grey(1), .specular = grey(1)}};
    return reds(scene)[0];
  };
  EXPECT_EQ(with_highlight(0.22), 100);
  EXPECT_EQ(with_highlight(0.28), 101);
}

TEST(Alpha, AVertexsMultipliesTheOpacityOnRequest) {
  Scene scene = pixel_space(2, 1);
  MeshData mesh = rectangle(0, 0, 2, 1, 0.5, 0.5);
  mesh.alphas = {0, 1, 1, 0};
  Object& object = add(scene, mesh, unlit(grey(1), 0.8));
  EXPECT_EQ(reds(scene), (std::vector{204, 204}));
  object.materials[0].vertex_color.opacity = true;
  EXPECT_EQ(reds(scene), (std::vector{51, 153}));
}

TEST(Alpha, TheTestKeepsItsReferenceOrMore) {
  for (int reference = 1; reference < 256; ++reference) {
    const auto kept = static_cast<std::uint8_t>(reference);
    const auto lost = static_cast<std::uint8_t>(reference - 1);
    Scene scene =
        textured(2, 1, Texture({2, 1, 4, {9, 0, 0, lost, 9, 0, 0, kept}}), Filter::kNearest);
    scene.objects[0].materials[0].alpha = AlphaMode::kCutout;
    scene.objects[0].materials[0].alpha_ref = reference / 255.;
    ASSERT_EQ(reds(scene), (std::vector{0, 9})) << reference;
  }
}

TEST(Alpha, AColorKeyRemovesExactlyItsColour) {
  Scene scene = textured(2, 1, Texture({2, 1, 3, {255, 0, 255, 254, 0, 255}}), Filter::kNearest);
  scene.objects[0].materials[0].color_key = {1, 0, 1};
  EXPECT_EQ(reds(scene), (std::vector{0, 254}));
}

TEST(Alpha, TestedLayersShowTheNearestThatPasses) {
  Random random(5);
  for (const int samples : {1, 4}) {
    constexpr int kSide = 96;
    Scene scene = pixel_space(kSide, kSide);
    scene.image.samples = samples;
    std::vector<int> expected(kSide * kSide);
    for (int layer = 12; layer > 0; --layer) {
      Image mask = {kSide, kSide, 4, std::vector<std::uint8_t>(4 * kSide * kSide)};
      for (int i = 0; i < kSide * kSide; ++i) {
        if (random.below(4) > 0) continue;
        expected[i] = mask.pixels[4 * i] = static_cast<std::uint8_t>(20 * layer);
        mask.pixels[4 * i + 3] = 255;
      }
      const float z = static_cast<float>(layer) / 16;
      add(scene, rectangle(0, kSide, kSide, 0, z, z),
          {.lit = false,
           .diffuse_texture = {Texture(mask)},
           .filter = Filter::kNearest,
           .alpha = layer == 5 ? AlphaMode::kBlend : AlphaMode::kCutout});
    }
    const Image image = render(scene);
    for (int i = 0; i < kSide * kSide; ++i) ASSERT_EQ(image.pixels[3 * i], expected[i]) << i;
  }
}

TEST(LinesAndPoints, AreRectanglesAndSquaresOfTheirSize) {
  Scene scene = pixel_space(16, 16);
  Object& object = add(scene,
                       {.positions = {{2, 4.5, 0.5}, {12, 4.5, 0.5}, {8, 11, 0.5}},
                        .lines = {{0, 1}},
                        .points = {2}},
                       {.diffuse = grey(1), .opacity = 0.5});
  object.line_width = 3;
  object.point_size = 4;
  const Image image = render(scene);  // With no normals they are unlit.
  for (int i = 0; i < 256; ++i) {
    const int x = i % 16, y = i / 16;
    const bool on = (x >= 2 && x < 12 && y >= 3 && y < 6) || (x >= 6 && x < 10 && y >= 9 && y < 13);
    ASSERT_EQ(image.at(x, y)[0], on ? 128 : 0) << x << " " << y;
  }
}

TEST(LinesAndPoints, ALineIsPerspectiveCorrectAndMayPassTheEye) {
  Scene scene = slanted_wall({});
  scene.objects.clear();
  // Along z = -1 - (x + 1) / 2, red is 0.2 (x + 4).
  add(scene,
      {.positions = {{-4, 0, 0.5}, {1, 0, -2}},
       .colors = {{0, 0, 0}, {1, 0, 0}},
       .lines = {{0, 1}}},
      {});
  EXPECT_EQ(reds(scene, 4)[4], 204);
  EXPECT_EQ(reds(scene, 4)[0], 153);
  EXPECT_EQ(reds(scene, 3)[4], 0);
}

TEST(LinesAndPoints, AWireframeFillDrawsTheEdgesOfTrianglesThatAreNotCulled) {
  Scene scene = pixel_space(8, 8);
  Object& object = add(
      scene,
      {.positions = {{1.5, 1.5, 0.5}, {6.5, 1.5, 0.5}, {1.5, 6.5, 0.5}}, .triangles = {{0, 1, 2}}},
      unlit(grey(1)));
  object.fill = Fill::kWireframe;
  EXPECT_EQ(reds(scene, 3), (std::vector{0, 255, 0, 0, 255, 0, 0, 0}));
  object.fill = Fill::kPoints;
  EXPECT_EQ(count_pixels(render(scene), {255, 255, 255, 255}), 3);
  object.cull = Cull::kBack;
  EXPECT_EQ(count_pixels(render(scene), {255, 255, 255, 255}), 0);
}

}  // namespace
}  // namespace gouraud
