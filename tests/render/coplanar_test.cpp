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
  mesh.precision = Precision::kDecimal;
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

/// A square at a height, facing up.
MeshData plate(double half, double height, Precision precision) {
  MeshData mesh = make_shape(Shape::kPlane, 1);
  mesh.precision = precision;
  for (Float3& p : mesh.positions)
    p = {static_cast<float>(half * p[0]), static_cast<float>(height),
         static_cast<float>(half * p[2])};
  return mesh;
}

/// How many pixels of a red face a later black one hides, in a view as large as `size`.
int hidden_pixels(Object first, Object second, double size) {
  Scene scene;
  scene.image = {.width = 160, .height = 120};
  scene.camera = {.position = Vec3{0.4 * size, 2.5 * size, 5 * size}, .target = Vec3{0, 0, 0}};
  first.materials = {unlit({1, 0, 0})};
  second.materials = {unlit(grey(0))};
  scene.objects = {first};
  const int alone = count_pixels(render(scene), {255, 0, 0, 255});
  EXPECT_GT(alone, 300);
  scene.objects.push_back(second);
  return alone - count_pixels(render(scene), {255, 0, 0, 255});
}

TEST(Coplanar, ARugShowsOnAFloorOfAnySizeAndOrigin) {
  for (const Precision precision : {Precision::kExact, Precision::kFloat, Precision::kDecimal}) {
    const Mesh square(plate(1, 0, precision));
    const Object rug = {.mesh = square, .translate = {0, 0.001, 0}};
    for (const double size : {20., 2000.}) {
      EXPECT_EQ(hidden_pixels(rug, {.mesh = square, .scale = {size, size, size}}, 1), 0) << size;
    }
  }
  const Object block = {.mesh = Mesh(make_shape(Shape::kCube, 1)),
                        .scale = {30, 20000, 30},
                        .translate = {0, -20000, 0}};
  EXPECT_EQ(hidden_pixels({.mesh = Mesh(plate(1, 0.001, Precision::kFloat))}, block, 1), 0);
}

TEST(Coplanar, ASmallModelKeepsItsSteps) {
  for (const Precision precision : {Precision::kFloat, Precision::kDecimal}) {
    // A pad one micrometre above a chip, in metres.
    EXPECT_EQ(hidden_pixels({.mesh = Mesh(plate(0.000731, 0.000024, precision))},
                            {.mesh = Mesh(plate(0.001013, 0.000023, precision))}, 0.001),
              0);
    for (const double scale : {1., 0x1p-7, 0x1p-13, 0x1p-20}) {
      MeshData upper = tilted_square(0.9, 1);
      MeshData lower = tilted_square(1, 1);
      for (Float3& p : upper.positions) p[1] += 0.002F;
      for (MeshData* mesh : {&upper, &lower}) {
        mesh->precision = precision;
        for (Float3& p : mesh->positions) {
          for (float& coordinate : p) coordinate *= static_cast<float>(scale);
        }
      }
      EXPECT_EQ(hidden_pixels({.mesh = Mesh(upper)}, {.mesh = Mesh(lower)}, scale), 0) << scale;
    }
  }
}

TEST(Coplanar, AnExportersStrayIsNoGap) {
  const Object floor = {.mesh = Mesh(plate(1.234567, 0, Precision::kFloat))};
  const int whole = hidden_pixels({.mesh = Mesh(plate(1, 0, Precision::kFloat))}, floor, 1);
  EXPECT_GT(whole, 300);
  EXPECT_EQ(hidden_pixels({.mesh = Mesh(plate(1, 1.2e-7, Precision::kFloat))}, floor, 1), whole);
  EXPECT_EQ(hidden_pixels({.mesh = Mesh(plate(1, 1e-6, Precision::kDecimal))},
                          {.mesh = Mesh(plate(1.234567, 0, Precision::kDecimal))}, 1),
            whole);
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
