// The calculation of a pixel, against values worked out on paper.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "explain/wall.h"
#include "gouraud/teaching.h"

namespace gouraud {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

auto near(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-4), values); }

/// Pixel 6,8 is (4, 2) on the wall: half of vertex 0, and a quarter each of (8, 0) and (8, 8).
PixelWorking working(const Scene& scene) { return Explainer(scene).pixel(6, 8); }

std::string text(const std::vector<std::string>& settings = {}) {
  const Scene scene = wall(settings);
  return pixel_text(scene, working(scene));
}

TEST(Working, HasEachStepAtAVertex) {
  const VertexWorking vertex = working(wall()).fragments.at(0).vertices[0];
  EXPECT_THAT(vertex.position, near({-4, -4, -10}));
  EXPECT_THAT(vertex.screen.value(), near({2, 10}));
  const LightingWorking& point = vertex.lighting.value();
  const LightWorking& lamp = point.lights.at(0);
  EXPECT_THAT(lamp.to_light, near({0.6, 0, 0.8}));
  EXPECT_NEAR(lamp.distance, 5, 1e-5);
  EXPECT_NEAR(lamp.attenuation, 1 / (1 + 0.5 + 0.5), 1e-6);
  EXPECT_THAT(lamp.half_or_reflection, near({std::sqrt(0.1), 0, std::sqrt(0.9)}));
  EXPECT_NEAR(lamp.highlight, 0.9, 1e-4);
  EXPECT_THAT(lamp.diffuse, near({0.4, 0.2, 0.1}));
  EXPECT_THAT(point.diffuse, near({0.6, 0.3, 0.15}));
  EXPECT_THAT(point.specular, near({0.225, 0.225, 0.225}));
}

TEST(Working, GoesThroughClipSpace) {
  // From 2 above the wall's foot, looking up it: vertex 0 is 4 to the left and 1 behind the eye.
  const Scene scene =
      wall({"camera={position = [4, 1, 2], target = [4, 9, 2], up = [0, 0, 1], fov = 90, near = 1, "
            "far = 9}"});
  const PixelWorking pixel = Explainer(scene).pixel(8, 9);  // The point (4 + 4/3, 5, 0).
  const FragmentWorking& fragment = pixel.fragments.at(0);
  EXPECT_THAT(fragment.model[0], near({4, 0, 0, 4}));
  EXPECT_THAT(pixel.view[2], near({0, -1, 0, 1}));
  EXPECT_THAT(pixel.projection[2], near({0, 0, -9.0 / 8, -9.0 / 8}));
  EXPECT_THAT(fragment.vertices[0].clip, near({-4, -2, -9.0 / 4, -1}));
  EXPECT_NEAR(fragment.w, 4, 1e-3);
  EXPECT_NEAR(fragment.depth, 9.0 / 8 * 3 / 4, 1e-4);

  // The edge from (8, 0) to (8, 8) meets the near plane at (8, 2).
  ASSERT_EQ(fragment.clipped.size(), 2);
  EXPECT_NEAR(fragment.clipped[0].t, 0.25, 1e-6);
  EXPECT_THAT(fragment.clipped[0].clip, near({4, -2, 0, 1}));
  EXPECT_THAT(fragment.clipped[0].screen, near({30, 18}));
  EXPECT_THAT(pixel_text(scene, pixel), HasSubstr("clip = (4, -2, 0, 1)  w = 1"));

  std::string table;
  write_vertices(scene, TableFormat::kCsv, [&](std::string_view piece) { table += piece; });
  EXPECT_THAT(table, HasSubstr("material_name,clip_x,clip_y,clip_z,clip_w,depth\n"));
  EXPECT_THAT(table, HasSubstr("\"paint\",-4,-2,-2.25,-1,\n"));
}

TEST(Working, CallsAVertexColourByItsName) {
  Scene scene = wall({"material.paint.lit=false"});
  EXPECT_THAT(pixel_text(scene, working(scene)), HasSubstr("D is the material's diffuse colour"));
  MeshData painted = scene.objects[0].mesh.data();
  painted.colors.assign(painted.positions.size(), {0, 1, 0});
  scene.objects[0].mesh = Mesh(painted);
  EXPECT_THAT(pixel_text(scene, working(scene)), HasSubstr("D is the vertex colour"));
}

TEST(Working, WeighsTheVertices) {
  const FragmentWorking fragment = working(wall()).fragments.at(0);
  EXPECT_THAT(fragment.weights, near({0.5, 0.25, 0.25}));

  // The other corners are sqrt(41) and sqrt(105) from the lamp, which is 4 from the wall.
  const auto red = [](double d) { return 0.2 + 4 / d / (1 + 0.1 * d + 0.02 * d * d); };
  EXPECT_NEAR(fragment.diffuse[0],
              0.5 * 0.6 + 0.25 * red(std::sqrt(41)) + 0.25 * red(std::sqrt(105)), 1e-4);
}

TEST(Working, NamesTheTexels) {
  // uv (0.5, 0.25) is where two dark and two light squares of the checker meet.
  const Scene scene =
      wall({"material.paint.diffuse_texture=checker.png", "material.paint.filter=bilinear"});
  const TextureWorking texture = working(scene).fragments.at(0).diffuse_texture.value();
  EXPECT_EQ(texture.levels.at(0).x, 31);
  EXPECT_EQ(texture.levels.at(0).y, 15);
  EXPECT_NEAR(texture.color[0], (50 + 235) / 2. / 255, 1e-3);
  EXPECT_THAT(
      pixel_text(scene, working(scene)),
      HasSubstr("It takes 1 of level 0 (64x64)\n    Td = (0.5 x 50 + 0.5 x 235) / 255 = 0.558"));
}

TEST(PixelText, SaysWhenAFaintHighlightIsLeftOut) {
  const std::string mapped = "material.paint.specular_texture=checker.png";
  EXPECT_THAT(text({mapped, "material.paint.specular=0.001"}), HasSubstr("S Ts is left out"));
  EXPECT_THAT(text({mapped}), Not(HasSubstr("left out")));
}

TEST(PixelText, ReadsAsATeacherWouldWriteIt) {
  EXPECT_THAT(text(), HasSubstr(R"(
Object 0 "wall", material "paint", triangle 0, seen from the front

From the mesh to the screen)"));
  EXPECT_THAT(text(), HasSubstr(R"(
Vertex 0, at pixel (2, 10)
  P = (-4, -4, -10)  N = (0, 0, 1)  V = (0, 0, 1)
  Light 0 "lamp", point
    L = (0.6, 0, 0.8)  N.L = 0.8
    att = 1 / (a0 + a1 d + a2 d^2) = 1 / (1 + 0.1 x 5 + 0.02 x 5^2) = 0.5
    diffuse = att Md Ld N.L = 0.5 x (1, 0.5, 0.25) x 1 x 0.8 = (0.4, 0.2, 0.1)
    H = (0.3162, 0, 0.9487)
    s = (N.H)^p = 0.9487^2 = 0.9
    specular = att Ms Ls s = 0.5 x 0.5 x 1 x 0.9 = 0.225
  D = Ma G + diffuse = (1, 0.5, 0.25) x 0.2 + (0.4, 0.2, 0.1) = (0.6, 0.3, 0.15)
  S = specular = 0.225
)"));
}

TEST(PixelText, FollowsEachModelsSpotAndHighlight) {
  const auto spot = [](const std::string& model) {
    return text({"light.0.type=spot", "light.0.outer_angle=120", "light.0.falloff=2",
                 "light.0.exponent=3", "lighting.model=" + model});
  };
  EXPECT_THAT(spot("d3d9"), HasSubstr("= ((0.8 - 0.5) / (1 - 0.5))^2"));
  EXPECT_THAT(spot("d3d9"), HasSubstr(" = 0.36\n"));
  EXPECT_THAT(spot("opengl"), HasSubstr("spot = rho^exponent = 0.8^3 = 0.512\n"));
  // Luna's viewer is always local: V = (4, 4, 10) / sqrt(132), so R.V = 5.6 / sqrt(132).
  EXPECT_THAT(spot("luna"), HasSubstr("R = (-0.6, 0, 0.8)\n    s = (R.V)^p = 0.4874^2 = 0.2376\n"));
}

TEST(PixelText, SaysWhyALightGivesNothing) {
  for (const auto& [setting, reason] : std::vector<std::pair<std::string, std::string>>{
           {"light.0.range=4", "gives nothing: out of range (d = 5, range = 4)"},
           {"light.0.type=spot", "the cone (36.87 degrees off its axis; the cone ends at 22.5)"},
           {"light.0.position=[3,0,-4]", "nothing: the surface faces away from it (N.L = -0.8)"},
           {"light.0.position=[3,0,0]", "nothing: the surface is edge-on to it"},
           {"light.0.diffuse=0", "nothing: the light's diffuse colour is 0"},
           {"light.0.specular=0", "No specular: the light's specular colour is 0"},
           {"light.0.enabled=false", "1 light is not enabled"},
           {"material.paint.lit=false", "It is not lit"},
           {"image.show=specular", "No diffuse: the image shows only the specular term"}}) {
    EXPECT_THAT(text({setting}), HasSubstr(reason));
    EXPECT_THAT(text(), Not(HasSubstr(reason)));
  }
}

TEST(PixelText, ShowsClampsAndFog) {
  EXPECT_THAT(text({"light.0.diffuse=3"}),
              HasSubstr("D = clamp(sum) = clamp((1.4, 0.7, 0.35)) = (1, 0.7, 0.35)\n"));
  EXPECT_THAT(text({"material.paint.lit=false", "fog={end=40, color=1}"}),
              HasSubstr("= 0.75 x (1, 0.5, 0.25) + (1 - 0.75) x 1 = (1, 0.625, 0.4375)\n"));
}

TEST(PixelText, AveragesTheSamplesAtAnEdge) {
  const Scene scene = wall({"image.samples=4", "material.paint={lit=false, diffuse=0.8}"});
  EXPECT_THAT(pixel_text(scene, Explainer(scene).pixel(2, 6)), testing::EndsWith(R"(
  2 of 4 samples see the background
    d0 = 0
  2 of 4 samples see the triangle
    d1 = 0.8
  mean = 0.5 d0 + 0.5 d1 = 0.5 x 0 + 0.5 x 0.8 = 0.4
  bytes = round(255 mean) = round(255 x 0.4) = 102
)"));
}

TEST(PixelText, DividesByAlphaOnATransparentBackground) {
  const Scene scene = wall({"image.samples=4", "image.background=transparent",
                            "material.paint={lit=false, diffuse=0.8}"});
  EXPECT_THAT(pixel_text(scene, Explainer(scene).pixel(2, 6)),
              testing::EndsWith("= round(255 x clamp(0.4 / 0.5)) = 204\n"
                                "  alpha byte = round(255 alpha) = round(255 x 0.5) = 128\n"));
}

TEST(PixelText, WorksOutTheFragmentThatCountsMost) {
  const auto behind_glass = [](const std::string& opacity) {
    return text({"material.glass.opacity=" + opacity,
                 "object.1={name='pane', shape='plane', material='glass', scale=9, "
                 "rotate=[90,0,0], translate=[0,0,1]}"});
  };
  EXPECT_THAT(behind_glass("0.1"), HasSubstr("\nObject 0 \"wall\""));
  EXPECT_THAT(behind_glass("0.9"), HasSubstr("\nObject 1 \"pane\""));
  EXPECT_THAT(behind_glass("0.1"), HasSubstr("The pixel sees fragment 0 over fragment 1\n"));
}

TEST(PixelText, StaysShortWhileTheJsonIsComplete) {
  Scene scene = wall();
  scene.lights.assign(100, Light(scene.lights[0]));
  const std::string prose = pixel_text(scene, working(scene));
  EXPECT_THAT(prose,
              HasSubstr("97 other lights give\n    ambient' = 0  diffuse' = (38.8, 19.4, 9.7)"));
  EXPECT_LT(std::count(prose.begin(), prose.end(), '\n'), 150);

  const auto json = nlohmann::json::parse(pixel_json(scene, working(scene)));
  const auto& lights = json.at("/fragments/0/vertices/0/lighting/lights"_json_pointer);
  ASSERT_EQ(lights.size(), 100);
  EXPECT_NEAR(lights[99].at("attenuation").get<double>(), 0.5, 1e-6);
}

}  // namespace
}  // namespace gouraud
