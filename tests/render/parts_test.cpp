// Meshes that are made of shared pieces, what each material culls, and the numbered buffers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "gouraud/camera.h"
#include "gouraud/explain.h"
#include "render/helpers.h"
#include "renderer/pipeline/binning.h"

namespace gouraud {
namespace {

using testing::ElementsAre;

Matrix4 placing(double x_scale, double x) {
  return {{{x_scale, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

/// Two pixels wide, with its front towards the camera of `pixel_space`.
MeshData panel(std::uint32_t material = 0) {
  MeshData mesh = rectangle(0, 1, 2, 0, 0.5, 0.5);
  mesh.materials = {material, material};
  return mesh;
}

std::vector<std::int32_t> indices(const Scene& scene, Show show) {
  RenderTarget target = {.show = show, .exact = true};
  Renderer(scene).render({&target, 1});
  return target.indices;
}

TEST(Pieces, AreDrawnInTheirPlacesAndKeepTheirFronts) {
  const Mesh shared(panel());
  MeshData tinted = panel(1);
  tinted.colors.assign(4, {0.2F, 0, 0});
  const Mesh whole({{shared, placing(1, 0), "left"},
                    {shared, placing(-1, 5), "mirrored"},
                    {Mesh(tinted), placing(0.5, 6), "tinted"}});
  EXPECT_EQ(whole.triangle_count(), 6);
  EXPECT_EQ(whole.material_count(), 2);
  EXPECT_EQ(whole.part_name(3), "mirrored");

  for (const Mesh& mesh : {whole, Mesh(whole.data()), Mesh(std::vector<PlacedMesh>{{whole}})}) {
    Scene scene = pixel_space(8, 1);
    scene.objects.push_back(
        {.mesh = mesh, .materials = {unlit(grey(1)), unlit(grey(0.6))}, .cull = Cull::kBack});
    EXPECT_THAT(reds(scene), ElementsAre(255, 255, 0, 255, 255, 0, 51, 0));
    EXPECT_THAT(part_names(scene), ElementsAre("left", "mirrored", "tinted"));
    EXPECT_THAT(indices(scene, Show::kPart), ElementsAre(0, 0, -1, 1, 1, -1, 2, -1));
    const FragmentWorking fragment = Explainer(scene).pixel(6, 0).fragments.at(0);
    EXPECT_EQ(fragment.triangle / 2, 2);
    EXPECT_EQ(fragment.vertices[0].index, 8);
  }
}

TEST(Pieces, ATileThatIsSplitForTheirNumberLosesNone) {
  // Three in each pixel, of which the middle one is the nearest.
  const Mesh dot(rectangle(0, 1, 1, 0, 0, 0));
  MeshData bright = rectangle(0, 1, 1, 0, 0, 0);
  bright.materials = {1, 1};
  const Mesh bright_dot(bright);
  std::vector<PlacedMesh> pieces;
  for (int i = 0; i < 64 * 64 * 3; ++i) {
    Matrix4 matrix = placing(1, i / 3 % 64);
    matrix[1][3] = std::floor(i / (3. * 64));
    matrix[2][3] = i % 3 == 1 ? 0.2 : 0.5;
    pieces.push_back({i % 3 == 1 ? bright_dot : dot, matrix});
  }
  Scene scene = pixel_space(64, 64);
  scene.objects.push_back({.mesh = Mesh(pieces), .materials = {unlit(grey(0.2)), unlit(grey(1))}});

  const Preparation preparation(scene);
  Workers workers(choose_instruction_set(""));
  RenderTarget target;
  RenderTarget* const targets[] = {&target};
  Outputs outputs(targets, preparation);
  Bins bins;
  EXPECT_GT(draw_frame(preparation.prepared(), outputs, bins, workers).split_tiles, 0);
  EXPECT_EQ(count_pixels(target.image, {255, 255, 255, 255}), 64 * 64);
}

TEST(Pieces, MustHaveAMeshAndAnAffineMatrix) {
  EXPECT_THROW(Mesh(std::vector<PlacedMesh>(1)), Error);
  EXPECT_THROW(Mesh(std::vector<PlacedMesh>{{Mesh(panel()), Matrix4{}}}), Error);
  EXPECT_THROW(Mesh(std::vector<PlacedMesh>{{Mesh(panel()), placing(NAN, 0)}}), Error);
}

TEST(Materials, EachCullsAndLightsItsOwnSidesUnlessTheObjectSaysOtherwise) {
  // Three panels that are seen from the back, under a light that shines from the camera.
  std::vector<PlacedMesh> pieces;
  for (std::uint32_t i = 0; i < 3; ++i) {
    MeshData back = rectangle(2.F * i, 0, 2.F * i + 2, 1, 0.5, 0.5);
    back.materials = {i, i};
    pieces.push_back({Mesh(back)});
  }
  Scene scene = pixel_space(6, 1);
  scene.lighting.ambient = grey(0.2);
  scene.lights = {{.direction = {0, 0, 1}}};
  scene.objects.push_back({.mesh = Mesh(Mesh(pieces).data()),
                           .materials = {{.cull = Cull::kBack}, {}, {.two_sided = true}}});
  EXPECT_THAT(reds(scene), ElementsAre(0, 0, 51, 51, 255, 255));
  scene.objects[0].cull = Cull::kNone;
  scene.objects[0].two_sided = false;
  EXPECT_THAT(reds(scene), ElementsAre(51, 51, 51, 51, 51, 51));
}

TEST(Materials, AreNumberedByNameButTwoOfOneNameStayTwo) {
  Scene scene = pixel_space(7, 1);
  const Mesh pair({{Mesh(panel(0))}, {Mesh(panel(1)), placing(1, 2)}});
  scene.objects.push_back(
      {.name = "pair", .mesh = pair, .materials = {{.name = "oak"}, {.name = "oak"}}});
  scene.objects.push_back(
      {.mesh = Mesh(panel()), .materials = {{.name = "oak"}}, .translate = {4, 0, 0}});
  EXPECT_THAT(material_names(scene), ElementsAre("oak", "oak"));
  EXPECT_THAT(indices(scene, Show::kMaterial), ElementsAre(0, 0, 1, 1, 0, 0, -1));
  EXPECT_THAT(part_names(scene), ElementsAre("pair", ""));
  EXPECT_THAT(indices(scene, Show::kPart), ElementsAre(0, 0, 0, 0, 1, 1, -1));
  scene.image.show = Show::kMaterial;
  EXPECT_EQ(render(scene).at(2, 0), object_color(1));
}

TEST(Zoom, BringsOnlyAFittedViewCloser) {
  Scene scene;
  add(scene, make_shape(Shape::kSphere), {});
  for (const Projection projection : {Projection::kPerspective, Projection::kOrthographic}) {
    scene.camera = {.azimuth = 0, .elevation = 0, .projection = projection};
    const Camera fitted = placed_camera(scene);
    scene.camera.zoom = 2;
    const Camera close = placed_camera(scene);
    if (projection == Projection::kPerspective) {
      EXPECT_NEAR(close.position.value()[2], fitted.position.value()[2] / 2, 1e-6);
    } else {
      EXPECT_DOUBLE_EQ(close.height.value(), fitted.height.value() / 2);
    }
    scene.camera = close;
    EXPECT_EQ(placed_camera(scene).position, close.position);
    EXPECT_EQ(placed_camera(scene).height, close.height);
  }
  scene.camera.zoom = 0;
  EXPECT_THROW(placed_camera(scene), Error);
}

}  // namespace
}  // namespace gouraud
