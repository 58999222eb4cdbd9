// Each term against values worked out by hand.
//
// The vertex is the origin, with N = (0, 0, 1), seen from (0, 0, 2). A light at (3, 0, 4) has d =
// 5, L = (0.6, 0, 0.8) and N.L = 0.8. H = (0.6, 0, 1.8) / sqrt(3.6), so (N.H)^2 = 0.9. R.V = 0.8.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "gouraud/explain.h"
#include "render/helpers.h"

namespace gouraud {
namespace {

constexpr double kClose = 3e-6;

class Lit : public testing::Test {
 protected:
  Lit() {
    scene.image = {.width = 16, .height = 16, .pixel_center = 0};
    scene.camera = {.position = Vec3{0, 0, 2}, .target = Vec3{0, 0, 0}};
    scene.lights = {{.type = LightType::kPoint, .position = {3, 0, 4}}};
    add(scene, rectangle(0, 0, 1, 1, 0, 0),
        {.diffuse = grey(0.5), .specular = grey(1), .power = 2});
  }

  Light& light() { return scene.lights[0]; }
  Material& material() { return scene.objects[0].materials[0]; }

  VertexWorking vertex() const {
    VertexWorking first;
    Explainer(scene).vertices(0, [&](std::size_t, const VertexWorking& each) {
      if (each.index == 0) first = each;
    });
    return first;
  }
  double diffuse() const { return vertex().lighting->diffuse[0]; }
  double specular() const { return vertex().lighting->specular[0]; }

  /// Shines straight down, so rho = 0.8. The cones' cosines are 1 and 0.5.
  void make_spot() {
    light().type = LightType::kSpot;
    light().outer_angle = 120;
  }

  Scene scene;
};

TEST_F(Lit, DiffuseFollowsLambertsCosine) { EXPECT_NEAR(diffuse(), 0.5 * 0.8, kClose); }

TEST_F(Lit, HighlightIsAPowerOfTheHalfVectorsCosine) {
  EXPECT_NEAR(specular(), 0.9, kClose);
  material().power = 20;
  EXPECT_NEAR(specular(), 0.3486784401, kClose);
  material().power = 0;
  EXPECT_EQ(specular(), 1);
}

TEST_F(Lit, EmissiveAndAmbientAddToDiffuse) {
  material().emissive = grey(0.1);
  material().ambient = grey(0.25);
  scene.lighting.ambient = grey(0.4);
  light().ambient = grey(0.2);
  EXPECT_NEAR(diffuse(), 0.1 + 0.25 * (0.4 + 0.2) + 0.4, kClose);
  material().ambient.reset();
  EXPECT_NEAR(diffuse(), 0.1 + 0.5 * (0.4 + 0.2) + 0.4, kClose);
}

TEST_F(Lit, AttenuationScalesEveryTermAndMayExceedOne) {
  light().ambient = grey(0.2);
  light().attenuation = {1, 0.1, 0.1};
  EXPECT_NEAR(diffuse(), (0.1 + 0.4) / 4, kClose);
  EXPECT_NEAR(specular(), 0.9 / 4, kClose);
  light().attenuation = {0.625, 0, 0};
  EXPECT_NEAR(diffuse(), 0.8, kClose);
}

TEST_F(Lit, RangeIsAHardCutThatIncludesItsEnd) {
  light().ambient = grey(0.2);
  light().range = 5;
  EXPECT_NEAR(diffuse(), 0.5, kClose);
  light().range = 4.999;
  EXPECT_EQ(diffuse(), 0);
  scene.lighting.model = LightingModel::kOpenGl;
  EXPECT_NEAR(diffuse(), 0.5, kClose);
}

TEST_F(Lit, Direct3dsSpotIsARampInTheCosine) {
  make_spot();
  EXPECT_NEAR(diffuse(), 0.4 * 0.6, kClose);
  light().falloff = 2;
  EXPECT_NEAR(diffuse(), 0.4 * 0.36, kClose);
  light().falloff = 0;
  EXPECT_NEAR(diffuse(), 0.4, kClose);
  light().inner_angle = light().outer_angle = 74;
  EXPECT_NEAR(diffuse(), 0.4, kClose);
  light().inner_angle = light().outer_angle = 73;
  EXPECT_EQ(diffuse(), 0);
}

TEST_F(Lit, OpenGlsSpotIsAPowerWithinACone) {
  scene.lighting.model = LightingModel::kOpenGl;
  make_spot();
  light().exponent = 2;
  EXPECT_NEAR(diffuse(), 0.4 * 0.64, kClose);
  light().outer_angle = 73;
  EXPECT_EQ(diffuse(), 0);
  light().outer_angle = 360;
  EXPECT_NEAR(diffuse(), 0.4, kClose);
}

TEST_F(Lit, LunaReflectsAndDoesNotAttenuateAmbient) {
  scene.lighting.model = LightingModel::kLuna;
  make_spot();
  light().outer_angle = 10;
  light().ambient = grey(0.2);
  light().attenuation = {2, 0, 0};
  EXPECT_NEAR(diffuse(), 0.8 * (0.1 + 0.4 / 2), kClose);
  EXPECT_NEAR(specular(), 0.8 * 0.64 / 2, kClose);
}

TEST_F(Lit, ALightBehindTheSurfaceAddsNoHighlightExceptUnderLuna) {
  scene.camera.position = Vec3{-4, 0, 3};
  light().position = {24, 0, -7};
  EXPECT_EQ(specular(), 0);
  scene.lighting.model = LightingModel::kLuna;
  EXPECT_NEAR(specular(), 0.36, kClose);  // R = (-0.96, 0, -0.28) and V = (-0.8, 0, 0.6).
}

TEST_F(Lit, AnInfiniteViewerLooksAlongTheCamerasAxis) {
  scene.camera = {.position = Vec3{-1.5, 0, 2}, .target = Vec3{-1.5, 0, 0}};
  EXPECT_NEAR(specular(), 1, kClose);
  scene.lighting.local_viewer = false;
  EXPECT_NEAR(specular(), 0.9, kClose);
  scene.camera.handedness = Handedness::kLeft;
  EXPECT_NEAR(specular(), 0.9, kClose);
}

TEST_F(Lit, LunasViewerIsAlwaysLocal) {
  scene.camera = {.position = Vec3{-1.5, 0, 2}, .target = Vec3{-1.5, 0, 0}};
  scene.lighting = {.model = LightingModel::kLuna, .local_viewer = false};
  EXPECT_NEAR(specular(), 1, kClose);  // R = V = (-0.6, 0, 0.8).
}

/// The vertex moves to (1, 2, 0), where view space rounds it and the light differently.
TEST_F(Lit, APointExactlyOnALimitIsLitTheSameFromAnyCamera) {
  scene.objects[0].mesh = Mesh(rectangle(1, 2, 3, 4, 0, 0));
  material().power = 0;
  Random random(3);
  for (int round = 0; round < 50; ++round) {
    SCOPED_TRACE(round);
    scene.camera = {.position = random.vector(1, 9), .target = random.vector(-1, 0)};
    scene.lighting.model = LightingModel::kD3d9;
    light() = {.type = LightType::kPoint, .position = {4, 2, 4}, .range = 5};
    EXPECT_NEAR(diffuse(), 0.4, kClose);
    light() = {.type = LightType::kPoint, .position = {1, 2, 0}};
    EXPECT_EQ(diffuse(), 0);
    light() = {.type = LightType::kPoint, .position = {4, 2, 0}};
    EXPECT_EQ(specular(), 0);
    light() = {.direction = {1, 0, 0}};
    EXPECT_EQ(specular(), 0);

    light() = {
        .type = LightType::kSpot, .position = {4, 2, 3}, .inner_angle = 90, .outer_angle = 90};
    EXPECT_EQ(diffuse(), 0);
    scene.lighting.model = LightingModel::kOpenGl;
    EXPECT_NEAR(diffuse(), 0.25, kClose);  // N.L = rho = cos 45 degrees.
  }
}

TEST_F(Lit, ALightInCameraSpaceMovesWithTheCamera) {
  light().space = Space::kCamera;
  light().position = {3, 0, 2};
  EXPECT_NEAR(diffuse(), 0.4, kClose);
}

TEST_F(Lit, ALightOnTheVertexGivesOnlyAmbient) {
  light() = {.type = LightType::kPoint, .ambient = grey(1), .attenuation = {0, 1, 0}};
  EXPECT_EQ(diffuse(), 1);
  EXPECT_EQ(specular(), 0);
}

TEST_F(Lit, NormalsGoThroughTheInverseTranspose) {
  MeshData mesh = rectangle(0, 0, 1, 1, 0, 0);
  mesh.normals[0] = {3, 0, 2};
  scene.objects[0].mesh = Mesh(mesh);
  scene.objects[0].scale = {2, 1, 1};
  EXPECT_NEAR(diffuse(), 0.5, kClose);  // N = unit(1.5, 0, 2) = L.
}

TEST_F(Lit, AVertexColourReplacesTheMaterialsUnlessItIsAbsent) {
  MeshData mesh = rectangle(0, 0, 1, 1, 0, 0);
  mesh.colors.assign(4, {0.25, 0, 0});
  scene.objects[0].mesh = Mesh(mesh);
  EXPECT_NEAR(diffuse(), 0.2, kClose);
  mesh.colors[0] = kNoColor;
  scene.objects[0].mesh = Mesh(mesh);
  EXPECT_NEAR(diffuse(), 0.4, kClose);
}

TEST_F(Lit, FogFollowsItsThreeCurves) {
  scene.fog = Fog{.start = 1, .end = 5, .density = 0.25};
  EXPECT_NEAR(vertex().fog, 0.75, kClose);
  scene.fog->mode = FogMode::kExp;
  EXPECT_NEAR(vertex().fog, std::exp(-0.5), kClose);
  scene.fog->mode = FogMode::kExp2;
  EXPECT_NEAR(vertex().fog, std::exp(-0.25), kClose);
}

TEST_F(Lit, TheClampComesBeforeTheTextureAndSpecularAfterIt) {
  light() = {.diffuse = grey(4), .specular = grey(0.2)};
  scene.lighting.local_viewer = false;
  material().diffuse_texture.texture = Texture({1, 1, 3, {100, 0, 250}});
  material().specular_texture.texture = Texture({1, 1, 3, {255, 100, 255}});
  EXPECT_EQ(render(scene).at(10, 5), (Rgba{151, 20, 255, 255}));
}

TEST_F(Lit, EachTermCanBeShownAlone) {
  light() = {.diffuse = grey(0.8), .specular = grey(0.2)};
  scene.lighting = {.ambient = grey(0.2), .local_viewer = false};
  material().emissive = grey(0.04);
  for (const auto& [show, level] : {std::pair{Show::kEmissive, 10},
                                    {Show::kAmbient, 26},
                                    {Show::kDiffuse, 102},
                                    {Show::kSpecular, 51},
                                    {Show::kColor, 189}}) {
    scene.image.show = show;
    EXPECT_EQ(render(scene).at(10, 5)[0], level);
  }
}

TEST_F(Lit, TwoSidedLightingLightsTheSideThatIsSeen) {
  light() = {.space = Space::kCamera, .specular = grey(0)};
  for (int variant = 0; variant < 16; ++variant) {
    MeshData mesh = rectangle(-1, -1, 1, 1, 0, 0);
    if (variant & 1) mesh.triangles[0] = {2, 1, 0};
    if (variant & 2) mesh.normals.assign(4, {0, 0, -1});
    scene.objects[0].mesh = Mesh(mesh);
    scene.objects[0].two_sided = true;
    scene.objects[0].scale = {variant & 4 ? -1. : 1., 1, 1};
    scene.camera.position = Vec3{0, 0, variant & 8 ? -2. : 2.};
    EXPECT_EQ(count_pixels(render(scene), {128, 128, 128, 255}), 256) << variant;
  }
}

TEST_F(Lit, TwoSidedLightingGoesByTheWindingWhereTheNormalsWereLeftTurned) {
  scene.image.width = scene.image.height = 96;
  scene.camera = {};
  light() = {.space = Space::kCamera, .direction = {-1, -1, -1}, .specular = grey(0)};
  for (const double degrees : {90., 120., 180.}) {
    MeshData ball = make_shape(Shape::kSphere, 32);
    const auto cosine = static_cast<float>(std::cos(degrees * std::numbers::pi / 180));
    const auto sine = static_cast<float>(std::sin(degrees * std::numbers::pi / 180));
    for (Float3& n : ball.normals)
      n = {n[0], cosine * n[1] - sine * n[2], sine * n[1] + cosine * n[2]};
    scene.objects[0].mesh = Mesh(ball);
    scene.objects[0].two_sided = false;
    const Image one_sided = render(scene);
    scene.objects[0].two_sided = true;
    EXPECT_EQ(count_differing(render(scene), one_sided), 0) << degrees;
  }
}

TEST_F(Lit, PhongShadingFindsASpotThatFallsBetweenVertices) {
  scene.objects[0].mesh = Mesh(rectangle(-1, -1, 1, 1, 0, 0));
  light() = {
      .type = LightType::kSpot, .position = {0, 0, 1}, .specular = grey(0), .inner_angle = 20};
  EXPECT_EQ(render(scene).at(8, 8)[0], 0);
  scene.lighting.shading = Shading::kPhong;
  EXPECT_EQ(render(scene).at(8, 8)[0], 128);
}

}  // namespace
}  // namespace gouraud
