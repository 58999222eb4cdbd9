// Which samples a triangle covers, and which triangle a sample sees.
#include <gtest/gtest.h>

#include <cstdint>

#include "render/helpers.h"
#include "renderer/raster/tile.h"

namespace gouraud {
namespace {

using Point = std::array<std::int64_t, 2>;

/// The top-left rule by its definition, in 64-bit integers.
bool covers(std::array<Point, 3> corners, const Point& sample) {
  const auto side = [](const Point& a, const Point& b, const Point& p) {
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
  };
  if (side(corners[0], corners[1], corners[2]) < 0) std::swap(corners[1], corners[2]);
  for (int i = 0; i < 3; ++i) {
    const Point& a = corners[i];
    const Point& b = corners[(i + 1) % 3];
    const bool top_or_left = b[1] < a[1] || (b[1] == a[1] && b[0] > a[0]);
    if (side(a, b, sample) < (top_or_left ? 0 : 1)) return false;
  }
  return true;
}

TEST(Coverage, IsExactlyTheTopLeftRuleAtEverySize) {
  Random random(1);
  for (int round = 0; round < 240; ++round) {
    Scene scene = pixel_space(32, 16);
    scene.image.samples = 1 << round % 4;
    // Coarse grids put corners and edges right on samples.
    const int grid = std::array{1, 16, 128}[round % 3];
    const int reach = std::array{2, 12, 200, 15000, 7}[round % 5] * kSubpixels / grid;
    std::array<Point, 3> corners;
    MeshData mesh{.triangles = {{0, 1, 2}}};
    for (Point& corner : corners) {
      for (auto& c : corner) c = 8 * kSubpixels + (random.below(2 * reach) - reach) * grid;
      mesh.positions.push_back({corner[0] / 256.F, corner[1] / 256.F, 0.5});
    }
    add(scene, mesh, unlit(grey(8. / 255)));

    const Image image = render(scene);
    for (int i = 0; i < 32 * 16; ++i) {
      int count = 0;
      for (const auto [x, y] : sample_pattern(scene.image.samples)) {
        count += covers(corners, {i % 32 * 256 + 128 + x, i / 32 * 256 + 128 + y});
      }
      ASSERT_EQ(image.at(i % 32, i / 32)[0], count * 8 / scene.image.samples) << round << " " << i;
    }
  }
}

TEST(Coverage, OfALongThinTriangleIsExactInEveryTileThatItCrosses) {
  constexpr int kSide = 300;
  Random random(2);
  for (int round = 0; round < 60; ++round) {
    Scene scene = pixel_space(kSide, kSide);
    const int reach = std::array{200, 600, 7000}[round % 3] * kSubpixels;
    const int width = std::array{1, 3, 40, 1}[round % 4] * kSubpixels;
    const auto within = [&](int most) { return random.below(2 * most) - most; };

    // It passes through the picture. One in five is exactly upright.
    const Point middle = {random.below(kSide * kSubpixels), random.below(kSide * kSubpixels)};
    const Point half = {round % 5 == 0 ? 0 : within(reach), within(reach)};
    const std::array<Point, 3> corners = {
        Point{middle[0] - half[0], middle[1] - half[1]},
        Point{middle[0] + half[0], middle[1] + half[1]},
        Point{middle[0] + half[0] / 2 + within(width), middle[1] + half[1] / 2 + within(width)}};
    MeshData mesh{.triangles = {{0, 1, 2}}};
    for (const Point& corner : corners)
      mesh.positions.push_back({corner[0] / 256.F, corner[1] / 256.F, 0.5});
    add(scene, mesh, unlit(grey(1)));

    const Image image = render(scene);
    for (int i = 0; i < kSide * kSide; ++i) {
      const int x = i % kSide;
      const int y = i / kSide;
      ASSERT_EQ(image.at(x, y)[0] != 0, covers(corners, {x * 256 + 128, y * 256 + 128}))
          << round << " " << i;
    }
  }
}

/// At half opacity, a sample covered once is 128, twice 191, and never 0.
TEST(Coverage, SharedEdgesCoverEachSampleOnceAlsoAfterClipping) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    Scene scene;
    scene.image = {.width = 90, .height = 50, .samples = 1 << round % 4};
    // From inside a convex shape, every ray meets it once; most triangles nearby reach behind.
    const Vec3 eye = random.vector(-0.3F, 0.3F);
    scene.camera = {
        .position = eye, .target = random.vector(-1, 1), .fov = random.between(0.1F, 150)};
    add(scene,
        make_shape(round % 3 ? Shape::kCube : Shape::kSphere,
                   std::array{5, 1, 40, 6, 3}[round % 5] + (round % 3 ? 0 : 6)),
        unlit(grey(1), 0.5));
    EXPECT_EQ(count_pixels(render(scene), {128, 128, 128, 255}), 90 * 50) << round;
  }
}

TEST(Coverage, TheNearAndFarPlanesCutATriangle) {
  Scene scene = pixel_space(64, 4);
  add(scene, rectangle(0, 0, 64, 4, -0.5, 1.5), unlit(grey(1), 0.5));
  const Image image = render(scene);
  for (int x = 0; x < 64; ++x) EXPECT_EQ(image.at(x, 2)[0], x >= 16 && x < 48 ? 128 : 0) << x;
}

TEST(Coverage, AFloorThatTheCameraStandsInIsSeenEdgeOn) {
  Random random(3);
  for (int round = 0; round < 300; ++round) {
    // On a vertex, on an edge, or anywhere; and at a height that no float holds.
    const float level = round % 2 ? 0.1F : 0;
    const double x = round % 3 == 0 ? random.between(-1, 1) : 0.25;
    const double z = round % 3 <= 1 ? random.between(-1, 1) : -0.5;
    const double scale = std::array{1., 20., 0.003, 700.}[round % 4];
    MeshData floor = make_shape(Shape::kPlane, round % 5 ? 8 : 1);
    for (Float3& position : floor.positions) position[1] = level;

    Scene scene;
    scene.image = {.width = 60, .height = 40};
    scene.camera = {.position = Vec3{x * scale, (round % 2 ? 0.1 : 0) * scale, z * scale},
                    .target = random.vector(-scale, scale)};
    add(scene, floor, unlit(grey(1))).scale = {scale, scale, scale};
    // Snapping may leave a sample or two on the horizon.
    EXPECT_LE(count_pixels(render(scene), {255, 255, 255, 255}), 2) << round;
  }
}

TEST(Coverage, AFloorJustUnderTheCameraFillsTheLowerHalf) {
  for (const double height : {1e-2, 1e-5, -1e-5}) {
    Scene scene;
    scene.image = {.width = 8, .height = 8};
    scene.camera = {.position = Vec3{0.25, height, 0.5}, .target = Vec3{0, height, 0}};
    add(scene, make_shape(Shape::kPlane, 8), unlit(grey(1)));
    const Image image = render(scene);
    EXPECT_EQ(count_pixels(image, {255, 255, 255, 255}), 32) << height;
    EXPECT_EQ(image.at(4, 7)[0], height > 0 ? 255 : 0) << height;
  }
}

TEST(Coverage, TheFrontIsTheSameInEitherHandednessAndInAMirror) {
  for (int variant = 0; variant < 8; ++variant) {
    Scene scene;
    scene.image = {.width = 4, .height = 4};
    scene.camera = {
        .position = Vec3{0, 0, 1},
        .projection = variant & 1 ? Projection::kOrthographic : Projection::kPerspective,
        .handedness = variant & 2 ? Handedness::kLeft : Handedness::kRight};
    Object& object = add(scene, rectangle(-1, -1, 1, 1, 0, 0), unlit(grey(1)));
    object.scale[0] = variant & 4 ? -1 : 1;
    object.cull = Cull::kBack;
    EXPECT_EQ(render(scene).at(2, 2)[0], 255) << variant;
    object.cull = Cull::kFront;
    EXPECT_EQ(render(scene).at(2, 2)[0], 0) << variant;
  }
}

TEST(Depth, TheLaterTriangleWinsATie) {
  for (const double opacity : {1., 0.999}) {
    Scene scene = pixel_space(8, 8);
    for (int i = 1; i <= 20; ++i) {
      add(scene, rectangle(0, 0, 8, 8, 0.5, 0.5), unlit(grey(i * 10 / 255.), i % 2 ? 1 : opacity));
    }
    EXPECT_EQ(count_pixels(render(scene), {200, 200, 200, 255}), 64);
  }
}

TEST(Depth, ACentimetreIsResolvedAcrossAKilometre) {
  for (const double roll : {0., 0.4}) {
    Scene scene;
    scene.image = {.width = 320, .height = 240};
    scene.camera = {.position = Vec3{3, 1.7, 480}, .target = Vec3{0, 0, 0}, .up = {roll, 1, 0}};
    Object& paint = add(scene, make_shape(Shape::kPlane, 7), unlit({0, 1, 0}));
    paint.scale = {510, 1, 510};
    paint.translate = {0, 0.01, 0};
    add(scene, make_shape(Shape::kPlane, 1), unlit({1, 0, 0})).scale = {500, 1, 500};
    const Image image = render(scene);
    EXPECT_EQ(count_pixels(image, {255, 0, 0, 255}), 0);
    EXPECT_GT(count_pixels(image, {0, 255, 0, 255}), 320 * 100);
  }
}

TEST(Depth, AScenesScaleAndPlaceDoNotChangeItsPicture) {
  const auto picture = [](double scale, double offset) {
    Scene scene;
    scene.image = {.width = 48, .height = 48};
    scene.lights = {{.type = LightType::kPoint, .position = {offset + 2 * scale, 3 * scale, 0}}};
    Object& ring = add(scene, make_shape(Shape::kTorus, 16), {.specular = grey(1)});
    ring.scale = {scale, scale, scale};
    ring.translate = {offset, 0, 0};
    return render(scene);
  };
  const Image expected = picture(1, 0);
  EXPECT_LT(count_pixels(expected, {0, 0, 0, 255}), 48 * 40);
  EXPECT_EQ(count_differing(picture(0x1p100, 0), expected), 0);
  EXPECT_EQ(count_differing(picture(0x1p-100, 0), expected), 0);
  EXPECT_EQ(count_differing(picture(1, 5.4e6), expected, 1), 0);
}

}  // namespace
}  // namespace gouraud
