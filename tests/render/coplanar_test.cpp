// Faces in one plane never z-fight, and no sample is blended twice by one surface.
#include <gtest/gtest.h>

#include <cmath>

#include "render/helpers.h"
#include "renderer/pipeline/binning.h"

namespace gouraud {
namespace {

/// A square in a tilted plane, as a file with six decimals would hold it. Its front is up.
MeshData tilted_square(double half, int segments, bool reversed = false) {
  MeshData mesh = make_shape(Shape::kPlane, segments);
  for (Float3& p : mesh.positions) {
    const Vec3 exact = {half * p[0], half * (0.31 * p[0] + 0.17 * p[2]) + 0.4, half * p[2]};
    for (int i = 0; i < 3; ++i) p[i] = static_cast<float>(std::round(exact[i] * 1e6) / 1e6);
  }
  for (Triangle& triangle : mesh.triangles) {
    if (reversed) std::swap(triangle[1], triangle[2]);
  }
  return mesh;
}

Scene from_above(Random& random) {
  Scene scene;
  scene.image = {.width = 160, .height = 120, .samples = random.below(2) ? 1 : 4};
  scene.camera = {
      .position = Vec3{random.between(-3, 3), random.between(2, 4), random.between(1, 3)},
      .target = Vec3{0, 0.4, 0},
      .projection = random.choice<Projection>(2),
      .height = 3};
  return scene;
}

TEST(Coplanar, ALaterFaceShowsWholeFromEverySide) {
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    Scene scene = from_above(random);
    Material decal = unlit({1, 0, 0}, round % 3 == 0 ? 0.6 : 1);
    if (round % 3 == 1) {
      decal.diffuse_texture = {Texture({1, 1, 4, {255, 255, 255, 200}})};
      decal.alpha = AlphaMode::kCutout;
    }
    add(scene, tilted_square(0.5, 7), decal);
    const Image alone = render(scene);
    ASSERT_LT(count_pixels(alone, {0, 0, 0, 255}), 160 * 120 - 100);

    add(scene, tilted_square(1, 1 + round % 5), unlit(grey(0)));
    EXPECT_EQ(count_pixels(render(scene), {0, 0, 0, 255}), 160 * 120) << round;
    std::swap(scene.objects[0], scene.objects[1]);
    EXPECT_EQ(count_differing(render(scene), alone), 0) << round;
  }
}

TEST(Coplanar, AFrontHidesALaterBackAndIsBlendedOnce) {
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    Scene scene = from_above(random);
    const double opacity = round % 2 ? 1 : 0.4;
    add(scene, tilted_square(1, 3), unlit({1, 0, 0}, opacity));
    const Image alone = render(scene);
    add(scene, tilted_square(0.9, 4, true), unlit(grey(1), opacity));
    EXPECT_EQ(count_differing(render(scene), alone), 0) << round;
  }
}

TEST(Coplanar, AFaceAHairInFrontIsNotInThePlane) {
  Random random(3);
  Scene scene = from_above(random);
  add(scene, tilted_square(0.5, 2), unlit({1, 0, 0})).translate = {0, 1e-3, 0};
  const Image alone = render(scene);
  add(scene, tilted_square(1, 1), unlit(grey(0)));
  EXPECT_EQ(count_differing(render(scene), alone), 0);
}

TEST(Coplanar, ATileThatIsSplitForItsManyRunnersUpLosesNone) {
  Scene scene = pixel_space(64, 64);
  scene.image.samples = 8;
  for (int i = 1; i <= 200; ++i)
    add(scene, rectangle(0, 0, 64, 64, 0.5, 0.5), unlit(grey(i / 255.)));

  const Preparation preparation(scene);
  Workers workers(choose_instruction_set("scalar"));
  RenderTarget target;
  RenderTarget* const targets[] = {&target};
  Outputs outputs(targets, preparation);
  Bins bins;
  EXPECT_GT(draw_frame(preparation.prepared(), outputs, bins, workers).split_tiles, 0);
  EXPECT_EQ(count_pixels(target.image, {200, 200, 200, 255}), 64 * 64);
}

TEST(Clipping, AWallAHairFromTheEyeIsBlendedOnce) {
  Random random(4);
  for (int round = 0; round < 400; ++round) {
    const double gap = std::array{4e-4, 1e-4, 2e-5, 5e-6}[round % 4];
    const Vec3 eye = {random.between(-0.9F, 0.9F), random.between(-0.9F, 0.9F), 1 - gap};
    Scene scene;
    scene.image = {.width = 120, .height = 90};
    scene.camera = {
        .position = eye, .target = random.vector(-3, 3), .fov = random.between(20, 120)};
    add(scene, make_shape(Shape::kCube, 1 + round % 7), unlit(grey(1), 0.5));
    EXPECT_EQ(count_pixels(render(scene), {128, 128, 128, 255}), 120 * 90) << round;
  }
}

}  // namespace
}  // namespace gouraud
