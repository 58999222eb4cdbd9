// Cast shadows, beside rays that are traced here and images that have no shadows.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "gouraud/camera.h"
#include "gouraud/limits.h"
#include "render/helpers.h"
#include "renderer/pipeline/binning.h"
#include "renderer/pipeline/shadow_maps.h"

namespace gouraud {
namespace {

using testing::HasSubstr;

Object plane(double half_side, const Vec3& centre, const Material& material = {}) {
  return {.mesh = Mesh(make_shape(Shape::kPlane, 2)),
          .materials = {material},
          .scale = {half_side, half_side, half_side},
          .translate = centre};
}

/// A floor from above, 20 pixels to a unit, with the origin between pixels 79 and 80. The light is
/// at (-4, 4, 0) or shines from there, and a card with a side of 1 floats at (-2, 2, 0).
Scene card_over_floor(LightType type) {
  Scene scene;
  scene.image = {.width = 160, .height = 160};
  scene.camera = {.position = Vec3{0, 10, 0},
                  .target = Vec3{0, 0, 0},
                  .up = {0, 0, -1},
                  .projection = Projection::kOrthographic,
                  .height = 8};
  scene.lighting.ambient = grey(0.1);
  scene.lights = {{.type = type,
                   .position = {-4, 4, 0},
                   .direction = {1, -1, 0},
                   .diffuse = grey(0.8),
                   .ambient = grey(0.1),
                   .inner_angle = 150,
                   .outer_angle = 170,
                   .shadows = true}};
  scene.objects = {plane(4, {0, 0, 0}, {.specular = grey(0.3), .power = 2}),
                   plane(0.5, {-2, 2, 0})};
  return scene;
}

Image without_shadows(Scene scene) {
  for (Light& light : scene.lights) light.shadows = false;
  return render(scene);
}

Image without_direct_light(Scene scene, const std::vector<int>& lights) {
  for (const int i : lights) scene.lights[i].specular = scene.lights[i].diffuse = grey(0);
  return without_shadows(scene);
}

std::vector<float> visibility(const Scene& scene) {
  RenderTarget target = {.show = Show::kShadow, .exact = true};
  Renderer(scene).render({&target, 1});
  return target.numbers;
}

TEST(Shadows, FallWhereSimilarTrianglesSayAndTakeOnlyTheDirectLight) {
  for (int mode = 0; mode < 18; ++mode) {
    SCOPED_TRACE(mode);
    const auto type = static_cast<LightType>(mode % 3);
    Scene scene = card_over_floor(type);
    scene.lighting.shading = static_cast<Shading>(mode / 3 % 3);
    scene.image.samples = mode < 9 ? 1 : 4;
    const Image image = render(scene);
    const Image lit = without_shadows(scene);
    const Image dark = without_direct_light(scene, {0});

    // The card is half way from the lamp to the floor, so the lamp's shadow is twice as wide.
    const double half_side = type == LightType::kDirectional ? 10 : 20;
    for (int y = 0; y < 160; ++y) {
      for (int x = 0; x < 160; ++x) {
        const double outside = std::max(std::abs(x - 79.5), std::abs(y - 79.5)) - half_side;
        if (outside > 1.5) {
          ASSERT_LE(delta(image.at(x, y), lit.at(x, y)), 1) << x << "," << y;
        }
        if (outside < -1.5) {
          ASSERT_LE(delta(image.at(x, y), dark.at(x, y)), 1) << x << "," << y;
        }
      }
    }
    EXPECT_EQ(image.at(80, 80), (Rgba{51, 51, 51, 255}));  // 0.1 + 0.1 of 255.
    EXPECT_GT(lit.at(80, 80)[0], 100);
  }
}

TEST(Shadows, OfSeveralLightsEachTakeTheirOwnEvenWhereTheSumIsClamped) {
  for (const Shading shading : {Shading::kGouraud, Shading::kPhong}) {
    Scene scene = card_over_floor(LightType::kDirectional);
    scene.lighting.shading = shading;
    scene.lights.push_back(
        {.direction = {1.25, -1, 0}, .diffuse = {0.9, 0.5, 0.1}, .shadows = true});
    scene.lights.push_back({.direction = {0, -1, 0}, .diffuse = {0, 0, 0.2}});
    const Image image = render(scene);
    EXPECT_EQ(image.at(120, 80)[0], 255);
    EXPECT_LE(delta(image.at(75, 80), without_direct_light(scene, {0}).at(75, 80)), 1);
    EXPECT_LE(delta(image.at(85, 80), without_direct_light(scene, {0, 1}).at(85, 80)), 1);
    EXPECT_LE(delta(image.at(95, 80), without_direct_light(scene, {1}).at(95, 80)), 1);
  }
}

TEST(Shadows, AreCastOnlyBySolidFacesAndTheSolidPartOfACutOut) {
  const auto shadowed = [](const auto& change) {
    Scene scene = card_over_floor(LightType::kDirectional);
    change(scene.objects[1]);
    const std::vector<float> seen = visibility(scene);
    return std::pair(seen[80 * 160 + 75] == 0, seen[80 * 160 + 85] == 0);
  };
  constexpr std::pair kBoth(true, true), kNeither(false, false);
  EXPECT_EQ(shadowed([](Object& card) { card.cull = Cull::kFront; }), kBoth);
  EXPECT_EQ(shadowed([](Object& card) { card.layer = 3; }), kBoth);
  EXPECT_EQ(shadowed([](Object& card) { card.materials[0].lit = false; }), kBoth);
  EXPECT_EQ(shadowed([](Object& card) { card.casts_shadows = false; }), kNeither);
  EXPECT_EQ(shadowed([](Object& card) { card.materials[0].opacity = 0.9; }), kNeither);
  EXPECT_EQ(shadowed([](Object& card) { card.materials[0].blend = Blend::kAdd; }), kNeither);
  EXPECT_EQ(shadowed([](Object& card) { card.fill = Fill::kWireframe, card.line_width = 99; }),
            kNeither);
  EXPECT_EQ(shadowed([](Object& card) {
              card.materials = {{.opacity_texture = {grey_texture(2, 1, {255, 0})},
                                 .filter = Filter::kNearest,
                                 .alpha = AlphaMode::kCutout}};
            }),
            std::pair(true, false));
}

/// A lone slope has nothing to shadow it. The ball behind it keeps it in the maps.
TEST(Shadows, LeaveNoAcneAtAnyScalePlaceOrAngle) {
  for (unsigned seed = 0; seed < 90; ++seed) {
    Random random(seed);
    const double size = std::pow(10., random.below(17) - 8);
    const Vec3 offset = random.vector(-1e3, 1e3);
    const auto at = [&](const Vec3& p) {
      return Vec3{size * (p[0] + offset[0]), size * (p[1] + offset[1]), size * (p[2] + offset[2])};
    };
    const Vec3 lamp = {random.between(-3, 3), random.between(0.02F, 2), random.between(-3, 3)};
    Scene scene;
    scene.image = {.width = 96, .height = 64, .samples = 1 << random.below(3)};
    scene.camera = {.position = at({random.between(-2, 2), random.between(0.2F, 2), 2}),
                    .target = at({})};
    scene.lighting.interpolation = random.choice<Interpolation>(2);
    scene.lights = {{.type = static_cast<LightType>(seed % 3),
                     .position = at(lamp),
                     .direction = {-lamp[0], -lamp[1], -lamp[2]},
                     .diffuse = grey(3),
                     .outer_angle = 170,
                     .shadows = true}};
    scene.objects = {plane(size * std::pow(10., random.below(5)), at({})),
                     {.mesh = Mesh(make_shape(Shape::kSphere, 8)),
                      .materials = {unlit(grey(1))},
                      .scale = {size, size, size},
                      .translate = at({0, -2, 0})}};
    scene.objects[0].rotate = {0, random.between(0, 90), 0};
    EXPECT_EQ(count_differing(render(scene), without_shadows(scene), 1), 0) << "seed " << seed;
  }
}

TEST(Shadows, LeaveASmoothBallAlmostAsItWas) {
  Scene scene;
  scene.image = {.width = 200, .height = 200};
  scene.lights = {{.direction = {-1, -0.4, 0}, .shadows = true}};
  scene.objects = {{.mesh = Mesh(make_shape(Shape::kSphere, 24))}};
  EXPECT_LT(count_differing(render(scene), without_shadows(scene), 16), 30);
}

TEST(Shadows, StartAtTheFootOfAThinWallAndStaySharpOnAWideFloor) {
  for (const double floor : {4., 4000.}) {
    Scene scene = card_over_floor(LightType::kDirectional);
    scene.objects = {plane(floor, {0, 0, 0}), plane(1, {0, 1, 0})};
    scene.objects[1].rotate = {0, 0, 90};

    // The wall is 2 high and the light is at 45 degrees, so the shadow covers pixels 80 to 119.
    const std::vector<float> seen = visibility(scene);
    for (int x = 0; x < 160; ++x) {
      if (x < 79 || x > 120) {
        EXPECT_EQ(seen[80 * 160 + x], 1) << x;
      }
      if (x > 80 && x < 118) {
        EXPECT_EQ(seen[80 * 160 + x], 0) << x;
      }
    }
  }
}

TEST(Shadows, FromALampFallEveryWay) {
  for (int axis = 0; axis < 6; ++axis) {
    Vec3 way{};
    way[axis % 3] = axis < 3 ? 1 : -1;
    Scene scene;
    scene.image = {.width = 64, .height = 64};
    scene.camera = {.position = Vec3{2 * way[0], 2 * way[1], 2 * way[2]},
                    .target = Vec3{4 * way[0], 4 * way[1], 4 * way[2]},
                    .up = {1, 2, 3},
                    .fov = 90};
    scene.lights = {{.type = LightType::kPoint, .shadows = true}};
    scene.objects = {
        {.mesh = Mesh(make_shape(Shape::kCube)), .scale = {4, 4, 4}, .two_sided = true},
        {.mesh = Mesh(make_shape(Shape::kSphere)), .scale = {.25, .25, .25}, .translate = way}};

    // The ball hides a cone with a sine of 1/4, which is 4 tan = 1.03 wide on the wall: 16.5
    // pixels.
    const std::vector<float> seen = visibility(scene);
    for (int i = 0; i < 64 * 64; ++i) {
      const int row = i / 64;
      const double outside = std::hypot(i % 64 - 31.5, row - 31.5) - 16.5;
      if (std::abs(outside) > 1.5) {
        ASSERT_EQ(seen[i], outside > 0 ? 1 : 0) << axis << " " << i;
      }
    }
  }
}

TEST(Shadows, AreKeptWhileTheLightStandsStill) {
  for (const Space space : {Space::kWorld, Space::kCamera}) {
    Scene scene = card_over_floor(LightType::kDirectional);
    scene.camera.up = {0, 1, 0};
    scene.camera.position = Vec3{0, 10, 1};
    scene.lights[0].space = space;
    scene.lights[0].direction = {1, -1, -1};
    Preparation preparation(scene);
    Workers workers(choose_instruction_set(""));
    ShadowMaps maps(preparation, workers.instruction_set());
    const auto pages_for_a_lap = [&] {
      const std::size_t before = maps.pages_drawn();
      for (int i = 0; i < 4; ++i) {
        preparation.set_camera(orbit(scene.camera, 90 * i));
        maps.follow_lights();
        RenderTarget target;
        RenderTarget* const targets[] = {&target};
        Outputs outputs(targets, preparation);
        Bins bins;
        draw_frame(preparation.prepared(), outputs, bins, workers, &maps);
      }
      return maps.pages_drawn() - before;
    };
    const std::size_t first = pages_for_a_lap();
    EXPECT_GT(first, 0);
    EXPECT_EQ(pages_for_a_lap(), space == Space::kWorld ? 0 : first);
  }
}

TEST(Shadows, AreRefusedOnAFifthLight) {
  Scene scene = card_over_floor(LightType::kPoint);
  scene.lights.resize(kMaxShadowLights + 1, scene.lights[0]);
  EXPECT_THAT([&] { validate(scene); },
              testing::ThrowsMessage<Error>(HasSubstr("light.4.shadows")));
  scene.lights[1].enabled = false;
  EXPECT_EQ(render(scene).at(80, 80)[0], 128);  // 0.1 + 4 x 0.1 of 255.
}

/// A cube from y = 0 to 2 on a transparent background.
Scene cube_on_the_ground() {
  Scene scene;
  scene.image = {.width = 160, .height = 160, .background_alpha = 0, .ground_shadow = 0.6};
  scene.camera.elevation = 50;
  scene.lights = {{.direction = {1, -1, 0}, .shadows = true}};
  scene.objects = {{.mesh = Mesh(make_shape(Shape::kCube)), .translate = {0, 1, 0}}};
  return scene;
}

TEST(TheGround, ShowsOnlyTheShadowInAlphaOrOnTheBackground) {
  // From above, with +x to the right, the shadow lies from x = 1 to 3: pixels 100 to 139.
  Scene scene = cube_on_the_ground();
  scene.camera = {.target = Vec3{0, 0, 0},
                  .azimuth = 0,
                  .elevation = 90,
                  .projection = Projection::kOrthographic,
                  .height = 8};
  const Image image = render(scene);
  EXPECT_EQ(image.at(100, 80), (Rgba{0, 0, 0, 153}));
  EXPECT_EQ(image.at(135, 80), (Rgba{0, 0, 0, 153}));
  EXPECT_THAT(image.at(139, 80)[3], testing::AllOf(testing::Gt(70), testing::Lt(140)));
  EXPECT_EQ(image.at(145, 80)[3], 0);
  EXPECT_EQ(image.at(55, 80)[3], 0);

  scene.image.background_alpha.reset();
  scene.image.background = {1, 0.5, 0};
  EXPECT_EQ(render(scene).at(120, 80), (Rgba{102, 51, 0, 255}));

  // A lower floor moves the shadow as far again.
  scene.image.ground_level = -0.5;
  EXPECT_EQ(render(scene).at(145, 80)[0], 102);
}

TEST(TheGround, IsInNoBufferAndDarkensNoFloor) {
  Scene scene = cube_on_the_ground();
  scene.camera = placed_camera(scene);
  Scene bare = scene;
  bare.image.ground_shadow = 0;
  std::array<RenderTarget, 2> targets = {{{.show = Show::kColor}, {.show = Show::kDepth}}};
  Renderer(scene).render(targets);
  EXPECT_EQ(count_differing(targets[0].image, render(scene)), 0);
  bare.image.show = Show::kDepth;
  EXPECT_EQ(count_differing(targets[1].image, render(bare)), 0);

  bare.image.show = Show::kColor;
  for (Scene* each : {&scene, &bare}) each->objects.push_back(plane(50, {0, 0, 0}));
  EXPECT_EQ(count_differing(render(scene), render(bare)), 0);
}

TEST(TheGround, HasItsWholeShadowInAFittedView) {
  for (int mode = 0; mode < 8; ++mode) {
    Scene scene = cube_on_the_ground();
    scene.lights[0] = {.type = mode & 1 ? LightType::kPoint : LightType::kDirectional,
                       .space = mode == 2 || mode == 4 ? Space::kCamera : Space::kWorld,
                       .position = {-4, 6, 0},
                       .direction = {1, -1, 0},
                       .shadows = true};
    if (mode & 4) scene.camera.handedness = Handedness::kLeft;
    if (mode > 5) scene.camera.projection = Projection::kOrthographic;
    for (const Camera& camera : turntable(scene, 4)) {
      Scene view = scene;
      view.camera = camera;
      const Image image = render(view);
      EXPECT_GT(count_pixels(image, {0, 0, 0, 153}), 30) << mode;
      for (int i = 0; i < 160; ++i)
        ASSERT_EQ(image.at(i, 0)[3] + image.at(i, 159)[3] + image.at(0, i)[3] + image.at(159, i)[3],
                  0)
            << mode;
    }
  }
}

TEST(TheGround, AndTheShadowBufferWarnIfNoLightCastsShadows) {
  Scene scene = cube_on_the_ground();
  scene.lights[0].shadows = false;
  Image image;
  EXPECT_THAT(Renderer(scene).render(image).at(0).message, HasSubstr("no light casts shadows"));
  scene.image = {.width = 9, .height = 9, .show = Show::kShadow};
  EXPECT_THAT(Renderer(scene).render(image).at(0).message, HasSubstr("no light casts shadows"));
}

TEST(APlanarShadow, TakesAMatrixThatIsAffineOnceItIsDividedByW) {
  // (plane . light) I - light plane^T, for the plane y = 0 and the way to the light (-s, s, 0).
  constexpr double kS = 0.707;
  Scene scene = card_over_floor(LightType::kDirectional);
  scene.objects = {plane(0.5, {}, unlit(grey(1)))};
  MeshData raised = make_shape(Shape::kPlane, 1);
  raised.origin = {0, 2, 0};
  scene.objects[0].mesh = Mesh(raised);
  scene.objects[0].matrix = {{{kS, kS, 0, 0}, {0, 0, 0, 0}, {0, 0, kS, 0}, {0, 0, 0, kS}}};
  const std::vector<int> row = reds(scene, 80);
  for (int x = 0; x < 160; ++x) EXPECT_EQ(row[x], x >= 100 && x < 140 ? 255 : 0) << x;

  (*scene.objects[0].matrix)[3][3] = 0;
  EXPECT_THAT([&] { validate(scene); },
              testing::ThrowsMessage<Error>(testing::Not(HasSubstr("transpose"))));
}

}  // namespace
}  // namespace gouraud
