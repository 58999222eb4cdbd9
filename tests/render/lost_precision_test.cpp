#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/helpers.h"

namespace gouraud {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Rgba kRed = {255, 0, 0, 255};
constexpr Rgba kBlue = {0, 0, 255, 255};

/// A red ball near the camera, and a blue shape of the given size.
Scene ball_with(Shape shape, int segments, double size) {
  Scene scene;
  scene.image = {.width = 16, .height = 16};
  scene.camera = {.position = Vec3{0, 2, 5}, .target = Vec3{0, 1, 0}};
  add(scene, make_shape(Shape::kSphere, 8), unlit({1, 0, 0})).translate = {0, 1, 0};
  add(scene, make_shape(shape, segments), unlit({0, 0, 1})).scale = {size, size, size};
  return scene;
}

TEST(LostPrecision, IsNotReportedOfAVastSkyThatIsDrawnRight) {
  Image image;
  EXPECT_THAT(Renderer(ball_with(Shape::kSphere, 8, 1e15)).render(image), IsEmpty());
  EXPECT_EQ(image.at(8, 8), kRed);
  EXPECT_EQ(image.at(0, 0), kBlue);
}

TEST(LostPrecision, IsNotReportedOfATinyNearPlane) {
  Scene scene = ball_with(Shape::kSphere, 8, 100);
  scene.camera.near = 1e-30;
  Image image;
  EXPECT_THAT(Renderer(scene).render(image), IsEmpty());
}

TEST(LostPrecision, IsReportedOfASkyThatPushesTheNearPlaneOut) {
  Image image;
  EXPECT_THAT(
      Renderer(ball_with(Shape::kSphere, 8, 1e20)).render(image),
      ElementsAre(Field(&Diagnostic::message, HasSubstr("nothing within 8 of the camera"))));
}

TEST(LostPrecision, IsNotReportedOfAVastFloorThatIsDrawnRight) {
  Image image;
  EXPECT_THAT(Renderer(ball_with(Shape::kPlane, 1, 1e6)).render(image), IsEmpty());
  EXPECT_EQ(image.at(0, 15), kBlue);
  EXPECT_NE(image.at(0, 0), kBlue);
}

TEST(LostPrecision, NamesAFloorWhoseRoundingExceedsTheCamerasHeight) {
  Image image;
  EXPECT_THAT(Renderer(ball_with(Shape::kPlane, 1, 1e9)).render(image),
              ElementsAre(Field(&Diagnostic::key, "object.1")));
}

}  // namespace
}  // namespace gouraud
