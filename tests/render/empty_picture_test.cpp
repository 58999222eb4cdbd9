#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "render/helpers.h"

namespace gouraud {
namespace {

using testing::HasSubstr;

class EmptyPicture : public testing::Test {
 protected:
  EmptyPicture() {
    scene.image = {.width = 16, .height = 16};
    scene.camera = {.position = Vec3{0, 0, 5}, .target = Vec3{0, 0, 0}};
    scene.lights = {{.type = LightType::kPoint, .position = {0, 0, 3}}};
    add(scene, rectangle(-1, -1, 1, 1, 0, 0), {});
  }

  std::string warning() const {
    Image image;
    const Warnings warnings = Renderer(scene).render(image);
    return warnings.empty() ? "" : warnings[0].message;
  }

  Scene scene;
};

TEST_F(EmptyPicture, IsNotReportedOfAGoodOrDeliberatelyBlackOne) {
  EXPECT_EQ(warning(), "");
  scene.objects[0].materials[0].diffuse = grey(0);
  EXPECT_EQ(warning(), "");
}

TEST_F(EmptyPicture, NamesWhereTheObjectsAre) {
  scene.camera.far = 4;
  EXPECT_THAT(warning(), HasSubstr("beyond the far plane; set it over 5"));
  scene.camera.far.reset();
  scene.camera.near = 6;
  EXPECT_THAT(warning(), HasSubstr("nearer than the near plane"));
  scene.camera.near.reset();
  scene.objects[0].translate = {50, 0, 0};
  EXPECT_THAT(warning(), HasSubstr("outside the view"));
  scene.objects[0].translate = {0, 0, 9};
  EXPECT_THAT(warning(), HasSubstr("behind the camera"));
  scene.objects.clear();
  EXPECT_THAT(warning(), HasSubstr("no objects"));
}

TEST_F(EmptyPicture, NamesCullingAndTransparency) {
  scene.objects[0].materials[0].opacity = 0;
  EXPECT_THAT(warning(), HasSubstr("fully transparent"));
  scene.objects[0].cull = Cull::kFront;
  EXPECT_THAT(warning(), HasSubstr("culled"));
}

TEST_F(EmptyPicture, BlamesNoTriangleThatClippingRemoved) {
  scene.camera.near = 1.9;
  scene.camera.fov = 5;
  scene.objects[0].mesh = Mesh(rectangle(-1, -1, 4000, 1, 4, 3));
  EXPECT_THAT(warning(), HasSubstr("everything is outside the view"));
}

TEST_F(EmptyPicture, NamesBlackFog) {
  scene.fog = Fog{};
  EXPECT_THAT(warning(), HasSubstr("fog hides everything"));
  scene.fog = Fog{.mode = FogMode::kExp, .density = 2};
  EXPECT_THAT(warning(), HasSubstr("fog hides everything"));
  scene.fog->color = grey(0.5);
  EXPECT_EQ(warning(), "");
}

TEST_F(EmptyPicture, CountsLightTooFaintForOneLevelAsNone) {
  scene.lights[0].attenuation = {0, 0, 100};
  EXPECT_THAT(warning(), HasSubstr("attenuation"));
}

TEST_F(EmptyPicture, NamesWhyNothingIsLit) {
  scene.lights[0].range = 2;
  EXPECT_THAT(warning(), HasSubstr("out of range"));
  scene.lights[0] = {.direction = {0, 0, 1}};
  EXPECT_THAT(warning(), HasSubstr("no light reaches"));
  scene.lights[0].enabled = false;
  EXPECT_THAT(warning(), HasSubstr("no lights"));
}

}  // namespace
}  // namespace gouraud
