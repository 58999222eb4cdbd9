// Several render targets from one frame, and the exact buffers.
#include <gtest/gtest.h>

#include "render/helpers.h"

namespace gouraud {
namespace {

/// A wall 2 away that fills the left half, behind a pane over the top half.
Scene wall_and_pane(int samples) {
  Scene scene;
  scene.image = {.width = 150, .height = 150, .background = grey(0.5), .samples = samples};
  scene.camera = {.position = Vec3{0, 0, 2}, .target = Vec3{0, 0, 0}, .fov = 90};
  scene.lights = {{.direction = {0.2, 0, -1}}};
  MeshData wall = rectangle(-2, -2, 0, 2, 0, 0);
  wall.normals.assign(4, {3, 0, 4});
  wall.materials = {0, 1};
  add(scene, wall, {}).materials.push_back({.specular = grey(1)});
  add(scene, rectangle(-1, 0, 1, 1, 1, 1), {.opacity = 0.3});
  return scene;
}

TEST(Targets, ExactBuffersHoldTheNearestSurfaceAndNothingElsewhere) {
  for (const int samples : {1, 4}) {
    std::vector<RenderTarget> targets = {
        {Show::kDepth, true}, {Show::kNormal, true}, {Show::kUv, true}, {Show::kObject, true}};
    EXPECT_TRUE(Renderer(wall_and_pane(samples)).render(targets).empty());
    const int wall = 140 * 150 + 30, pane = 10 * 150 + 30, nothing = 140 * 150 + 100;
    EXPECT_FLOAT_EQ(targets[0].numbers.at(wall), 2);
    EXPECT_FLOAT_EQ(targets[0].numbers.at(pane), 1);
    EXPECT_EQ(targets[0].numbers.at(nothing), 0);
    EXPECT_NEAR(targets[1].numbers.at(3 * wall), 0.6, 1e-6);
    EXPECT_NEAR(targets[1].numbers.at(3 * wall + 2), 0.8, 1e-6);
    EXPECT_EQ(targets[1].numbers.at(3 * nothing + 2), 0);
    EXPECT_NEAR(targets[2].numbers.at(2 * wall), 30.5 / 75, 1e-6);
    EXPECT_NEAR(targets[2].numbers.at(2 * wall + 1), 9.5 / 150, 1e-6);

    const auto owner = [&](int pixel) {
      const PixelOwner& found = targets[3].owners.at(pixel);
      return std::array{found.object, found.material, found.triangle};
    };
    EXPECT_EQ(owner(wall), (std::array{0, 0, 0}));
    EXPECT_EQ(owner(80 * 150 + 2), (std::array{0, 1, 1}));
    EXPECT_EQ(owner(pane)[0], 1);
    EXPECT_EQ(owner(nothing), (std::array{-1, -1, -1}));
  }
}

TEST(Targets, DrawnTogetherAreAsEachIsDrawnAlone) {
  for (const int samples : {1, 4}) {
    Scene scene = wall_and_pane(samples);
    std::vector<RenderTarget> targets;
    for (int show = 8; show >= 0; --show) targets.push_back({static_cast<Show>(show)});
    Renderer renderer(scene);
    for (int frame = 0; frame < 2; ++frame) renderer.render(targets);
    for (const RenderTarget& target : targets) {
      scene.image.show = target.show;
      EXPECT_EQ(target.image, render(scene)) << static_cast<int>(target.show);
      EXPECT_EQ(target.image.at(100, 140)[0], target.show >= Show::kNormal ? 0 : 128);
    }
  }
}

TEST(Targets, ADepthImageTakesTheScaleThatItIsGiven) {
  RenderTarget target = {.show = Show::kDepth, .depth_scale = DepthScale{0, 5}};
  Renderer(wall_and_pane(1)).render({&target, 1});
  EXPECT_EQ(target.image.at(30, 140)[0], 153);
}

TEST(Targets, AColourHasNoExactNumbers) {
  RenderTarget target = {Show::kColor, true};
  EXPECT_THROW(Renderer(wall_and_pane(1)).render({&target, 1}), Error);
}

}  // namespace
}  // namespace gouraud
