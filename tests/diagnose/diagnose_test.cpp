// What a diagnosis promises, apart from naming mistakes. planted_test.py tests that, on a separate
// renderer.
#include "gouraud/diagnose.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "gouraud/compare.h"
#include "gouraud/render.h"
#include "tools/diagnose/rounding.h"

namespace gouraud {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene still_life() {
  Image tiles{8, 8};
  for (int i = 0; i < 64; ++i) {
    const auto level = static_cast<std::uint8_t>((i + i / 8) % 2 == 0 ? 250 : 60 + 2 * i);
    tiles.pixels.insert(tiles.pixels.end(), {level, level, 200});
  }
  Scene scene;
  scene.image = {.width = 128, .height = 96};
  scene.camera = {.position = Vec3{1, 2, 4}, .target = Vec3{0, 0.4, 0}};
  scene.lighting.ambient = grey(0.15);
  scene.lights = {{.name = "key", .direction = {-1, -2, -1.5}, .diffuse = grey(0.6)},
                  {.type = LightType::kPoint,
                   .name = "lamp",
                   .position = {-2, 2, 2},
                   .diffuse = {0.6, 0.5, 0.3},
                   .attenuation = {1, 0.2, 0}}};
  scene.objects = {{.mesh = Mesh(make_shape(Shape::kPlane, 2)),
                    .materials = {{.diffuse_texture = {Texture(tiles)}}},
                    .scale = {2, 1, 2},
                    .cull = Cull::kBack},
                   {.mesh = Mesh(make_shape(Shape::kSphere, 14)),
                    .materials = {{.diffuse = {0.8, 0.3, 0.1}, .specular = grey(0.7), .power = 12}},
                    .scale = {0.8, 0.8, 0.8},
                    .translate = {-0.8, 0.8, 0.3},
                    .cull = Cull::kBack},
                   {.mesh = Mesh(make_shape(Shape::kCube, 1)),
                    .materials = {{.diffuse = {0.2, 0.5, 0.7}, .emissive = {0, 0.2, 0}}},
                    .scale = {0.4, 0.4, 0.4},
                    .translate = {1, 0.41, 0.5},
                    .cull = Cull::kBack}};
  return scene;
}

/// A picture whose pixel (x, y) is `source(x, y)`.
Image redrawn(const Image& like, const std::function<Rgba(int, int)>& source) {
  Image image{like.width, like.height};
  for (int y = 0; y < like.height; ++y) {
    for (int x = 0; x < like.width; ++x) {
      const Rgba color = source(x, y);
      image.pixels.insert(image.pixels.end(), color.begin(), color.begin() + 3);
    }
  }
  return image;
}

Image with_curve(Image image, const std::function<double(double)>& curve) {
  for (std::uint8_t& level : image.pixels) {
    level = std::clamp<long>(std::lround(255 * curve(level / 255.0)), 0, 255);
  }
  return image;
}

/// Up to two levels off everywhere, and with a few edge pixels given to their neighbours.
Image roughened(const Image& image) {
  std::mt19937 random(5);
  return redrawn(image, [&](int x, int y) {
    Rgba color = image.at(x, y);
    const Rgba next = image.at(std::min(x + 1, image.width - 1), y);
    if (std::abs(color[0] - next[0]) > 60 && random() % 50 == 0) color = next;
    for (int c = 0; c < 3; ++c) color[c] = std::clamp<int>(color[c] + random() % 5 - 2, 0, 255);
    return color;
  });
}

Image upside_down(const Image& image) {
  return redrawn(image, [&](int x, int y) { return image.at(x, image.height - 1 - y); });
}

std::vector<std::string> ids_of(const Diagnosis& diagnosis) {
  std::vector<std::string> ids;
  ids.reserve(diagnosis.causes.size());
  for (const Cause& cause : diagnosis.causes) ids.push_back(cause.id);
  return ids;
}

class Diagnose : public testing::Test {
 protected:
  Diagnosis of(const Image& actual) const { return diagnose(scene, render(scene), actual); }

  Image changed(const std::function<void(Scene&)>& change) const {
    Scene other = scene;
    change(other);
    return render(other);
  }

  Scene scene = still_life();
};

TEST_F(Diagnose, AllowsForRoundingAndStrayEdgePixels) {
  const Diagnosis right = of(roughened(render(scene)));
  EXPECT_EQ(right.stage, std::nullopt);
  EXPECT_THAT(right.text(), HasSubstr("ounding can explain"));

  const Diagnosis wrong = of(roughened(changed([](Scene& s) { s.lighting.ambient = grey(0); })));
  EXPECT_EQ(wrong.stage, PipelineStage::kLighting);
  EXPECT_THAT(ids_of(wrong), ElementsAre("ambient_missing"));
}

TEST_F(Diagnose, AllowsForAWholeRowThatRoundingDecides) {
  // A unit is a pixel. The square's sides lie on samples, but its corners do not.
  scene.camera = {.position = Vec3{0, 0, 50},
                  .target = Vec3{},
                  .projection = Projection::kOrthographic,
                  .height = 96};
  scene.objects = {{.mesh = Mesh(make_shape(Shape::kCube, 1)),
                    .materials = {{.lit = false}},
                    .scale = {30.5, 40, 1}}};
  const auto settled_after = [&](double shift) {
    const Image moved = changed([&](Scene& s) { s.objects[0].translate[0] = shift; });
    const Image right = render(scene);
    EXPECT_GE(compare(right, moved).differing_pixels, 160);
    return compare(right, diagnosis::without_rounding(scene, right, moved, 2)).matches();
  };
  EXPECT_TRUE(settled_after(0.003));
  EXPECT_FALSE(settled_after(1.003));
  EXPECT_EQ(of(changed([](Scene& s) { s.objects[0].translate[0] = 0.003; })).stage, std::nullopt);
}

TEST_F(Diagnose, NamesThreeMistakesAtOnceAndTheFirstStage) {
  const Diagnosis diagnosis = of(upside_down(changed([](Scene& s) {
    s.lighting.highlight = Highlight::kReflection;
    s.objects[0].materials[0].diffuse_texture = {};
  })));
  ASSERT_THAT(ids_of(diagnosis),
              ElementsAre("upside_down", "texture_missing", "reflection_vector"));
  EXPECT_EQ(diagnosis.stage, PipelineStage::kGeometry);
  EXPECT_EQ(diagnosis.causes[2].group, 2);
}

TEST_F(Diagnose, ListsMistakesThatGiveOneImageAndTellsThemApart) {
  scene.lights.pop_back();
  scene.objects[1].materials[0].specular = grey(0);
  const Diagnosis diagnosis = of(changed([](Scene& s) { s.lights[0].direction = {1, 2, 1.5}; }));
  EXPECT_THAT(ids_of(diagnosis), ElementsAre("light_negated", "normal_negated"));
  for (const Cause& cause : diagnosis.causes) EXPECT_EQ(cause.group, 0);
  EXPECT_THAT(diagnosis.text(), HasSubstr("apart, draw the scene with"));
}

TEST_F(Diagnose, NamesOnlyMissingShadowsInASceneThatHasThem) {
  const Image unshadowed = render(scene);
  scene.lights[0].shadows = true;
  EXPECT_THAT(ids_of(of(unshadowed)), ElementsAre("shadows_missing"));
  const Diagnosis other = of(changed([](Scene& s) { s.lights[1].enabled = false; }));
  EXPECT_THAT(other.causes, IsEmpty());
  EXPECT_THAT(other.notes, ElementsAre(HasSubstr("in a scene with shadows")));
}

TEST_F(Diagnose, InventsNoCause) {
  std::mt19937 random(3);
  const Image right = render(scene);
  const std::vector<Image> images = {
      with_curve(right,
                 [&](double v) { return v + 0.001 * (static_cast<int>(random() % 101) - 50); }),
      with_curve(right, [](double v) { return v - 0.1; }),
      changed([](Scene& s) { s.objects[2].materials[0].diffuse[1] = 0.3; }),
      changed([](Scene& s) {
        s.objects[1].materials[0].specular = {0.7, 0.3, 0.7};
      }),
      changed([](Scene& s) { s.objects[1].translate[0] += 0.05; }),
      changed([](Scene& s) { s.lights[1].position[0] = 1; }),
      changed([](Scene& s) { s.objects = {{.mesh = Mesh(make_shape(Shape::kTorus))}}; })};
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Diagnosis diagnosis = of(images[i]);
    EXPECT_THAT(ids_of(diagnosis), IsEmpty()) << i;
    EXPECT_NE(diagnosis.stage, std::nullopt) << i;
  }
}

TEST_F(Diagnose, ReadsTheAmountOfAMistakeFromTheImage) {
  // tan(22.5) / tan(27.5) = 0.7957
  EXPECT_THAT(of(changed([](Scene& s) { s.camera.fov = 55; })).text(),
              HasSubstr("by 0.80 times what it should, as if the field of view were 55.0 degrees"));
  EXPECT_THAT(of(changed([](Scene& s) { s.objects[1].materials[0].power = 21; })).text(),
              HasSubstr("a power of about 21;"));
  const Diagnosis pair =
      of(upside_down(changed([](Scene& s) { s.lighting.ambient = grey(0.06); })));
  EXPECT_THAT(pair.text(), HasSubstr("upside down"));
  EXPECT_THAT(pair.text(), HasSubstr("the global ambient term is 0.40 times"));
}

TEST_F(Diagnose, SaysWhatItSeesOfAMistakeThatItCannotName) {
  const Diagnosis diagnosis = of(changed([](Scene& s) {
    s.lighting.ambient = grey(0.06);
    s.lights[0].diffuse = grey(0.3);
  }));
  EXPECT_THAT(ids_of(diagnosis), IsEmpty());
  EXPECT_THAT(diagnosis.text(), HasSubstr("of the surfaces' pixels are too dark."));

  const Image tinted = changed([](Scene& s) { s.objects[1].materials[0].specular[1] = 0.3; });
  EXPECT_THAT(of(tinted).text(), HasSubstr("They lie where the specular term shows."));
}

TEST_F(Diagnose, TakesSurfacesThatFadeToABlackBackgroundForLighting) {
  const Image dark = with_curve(changed([](Scene& s) { s.lights[1].position[0] = 1; }),
                                [](double v) { return v - 0.4; });
  EXPECT_EQ(of(dark).stage, PipelineStage::kLighting);
}

TEST_F(Diagnose, FindsNoCauseInStripes) {
  // Any colour lies between those of a pixel's neighbours here.
  const Image stripes = redrawn(render(scene), [](int x, int) {
    return x % 2 == 0 ? Rgba{0, 0, 0, 255} : Rgba{255, 255, 255, 255};
  });
  EXPECT_THAT(ids_of(of(stripes)), IsEmpty());
}

TEST_F(Diagnose, NamesAMistakeThatUncoversTwoSurfacesAtOneDepth) {
  // The cube's base lies in the floor. In the image, rounding has put the floor in front.
  scene.objects[0].cull = Cull::kNone;
  scene.objects[2].translate[1] = 0.4;
  const Image image = changed([](Scene& s) {
    s.objects[0].translate[1] = 1e-5;
    s.objects[1].cull = s.objects[2].cull = Cull::kFront;
  });
  EXPECT_THAT(ids_of(of(image)), ElementsAre("wrong_culling"));
}

TEST_F(Diagnose, SeesThatAnImageIsUpsideDownThoughItsColoursHaveNoKnownCause) {
  const Diagnosis diagnosis = of(upside_down(changed([](Scene& s) {
    s.lights[0].direction = {1, -1, -1};
  })));
  EXPECT_THAT(ids_of(diagnosis), IsEmpty());
  EXPECT_THAT(diagnosis.text(), HasSubstr("not the same colours: the image is upside down"));
}

TEST_F(Diagnose, BlamesAnEmptyImageOnNoOneMistakeOrStage) {
  const Diagnosis diagnosis = of(with_curve(render(scene), [](double) { return 0; }));
  EXPECT_THAT(ids_of(diagnosis), ElementsAre("empty_image"));
  EXPECT_THAT(diagnosis.text(), HasSubstr("geometry or visibility"));
}

TEST_F(Diagnose, NamesNoMistakeThatFitsLessCloselyThanTheRendererRounds) {
  // The highlights are not gone: they are up to two levels high, and tinted.
  scene.objects[1].materials[0].power = 2;
  const Diagnosis diagnosis = of(changed([](Scene& s) {
    s.objects[1].materials[0].specular = {0, 0, 0.008};
  }));
  EXPECT_THAT(ids_of(diagnosis), IsEmpty());
  EXPECT_EQ(diagnosis.stage, PipelineStage::kLighting);
  EXPECT_THAT(diagnosis.text(), HasSubstr("nearly this image"));
}

TEST_F(Diagnose, NamesNoMistakeThatShowsOnlyWhereAnotherDoes) {
  const Diagnosis diagnosis = of(changed([](Scene& s) {
    s.lighting.ambient = grey(0);
    s.lighting.highlight = Highlight::kReflection;
  }));
  EXPECT_THAT(ids_of(diagnosis), ElementsAre("ambient_missing"));
  EXPECT_THAT(diagnosis.text(), HasSubstr("not certain: highlights use the reflection vector"));
}

TEST_F(Diagnose, NamesNoMistakeThatSomePixelsContradict) {
  const Image right = render(scene);
  const Image dark = changed([](Scene& s) { s.lighting.ambient = grey(0); });
  int count = 0;
  const Image image =
      redrawn(right, [&](int x, int y) { return (++count % 121 == 0 ? right : dark).at(x, y); });
  EXPECT_THAT(ids_of(of(image)), IsEmpty());
}

TEST_F(Diagnose, ListsEachFormOfAMistakeThatGivesTheImage) {
  scene.objects[0].cull = Cull::kFront;
  scene.objects[1].cull = scene.objects[2].cull = Cull::kNone;
  const std::string text = of(changed([](Scene& s) { s.objects[0].cull = Cull::kNone; })).text();
  EXPECT_THAT(text, HasSubstr("front faces are culled"));
  EXPECT_THAT(text, HasSubstr("no faces are culled"));
}

TEST_F(Diagnose, ListsAFixedAmountBesideAMistakeThatGivesIt) {
  // A program that always takes 90 degrees draws what one draws that does not halve 45.
  EXPECT_THAT(ids_of(of(changed([](Scene& s) { s.camera.fov = 90; }))),
              testing::IsSupersetOf({"fov_not_halved", "projection_scale"}));
}

TEST_F(Diagnose, BlamesNoKnownMistakeForAFeatureThatItDoesNotDraw) {
  const Scene plain = scene;
  const Image without_feature = render(plain);
  const Texture tint(Image{1, 1, 3, {200, 150, 100}});
  const std::vector<std::function<void(Object&)>> features = {
      [&](Object& o) { o.materials[0].stages = {{.texture = {tint}}}; },
      [&](Object& o) { o.materials[0].stages = {{.texture = {tint}, .op = StageOp::kAdd}}; },
      [](Object& o) { o.materials[0].blend = Blend::kAdd; },
      [](Object& o) { o.materials[0].blend = Blend::kMultiply; },
      [](Object& o) { o.fill = Fill::kWireframe; }};
  for (std::size_t i = 0; i < features.size(); ++i) {
    scene = plain;
    features[i](scene.objects[2]);
    const Diagnosis diagnosis = of(without_feature);
    EXPECT_THAT(ids_of(diagnosis), IsEmpty()) << i;
    EXPECT_NE(diagnosis.stage, std::nullopt) << i;
  }

  // A mistake that shows elsewhere is still named.
  EXPECT_THAT(ids_of(of(changed([](Scene& s) { s.objects[1].materials[0].specular = grey(0); }))),
              ElementsAre("specular_missing"));
}

TEST_F(Diagnose, NamesMistakesOnSurfacesWithVertexAlphaOrLongNormals) {
  MeshData ball = make_shape(Shape::kSphere, 14);
  for (const Float3& position : ball.positions) ball.alphas.push_back(0.6F + 0.3F * position[1]);
  scene.objects[1].mesh = Mesh(ball);
  scene.objects[1].materials[0].vertex_color.opacity = true;
  const auto matt = [](Scene& s) { s.objects[1].materials[0].specular = grey(0); };
  EXPECT_THAT(ids_of(of(changed(matt))), ElementsAre("specular_missing"));

  scene = still_life();
  scene.lighting.normalize = false;
  EXPECT_THAT(ids_of(of(changed(matt))), ElementsAre("specular_missing"));
}

TEST_F(Diagnose, NamesHighlightsOnTheUnlitSide) {
  // They show only in a wide highlight from a light behind. Luna's model has them.
  scene.lights[0].direction = {-2, -1, 2};
  scene.objects[1].materials[0].power = 2;
  const Image image = changed([](Scene& s) {
    s.lighting.model = LightingModel::kLuna;
    s.lighting.highlight = Highlight::kHalf;
  });
  EXPECT_THAT(ids_of(of(image)), ElementsAre("highlight_on_unlit_side"));
}

TEST_F(Diagnose, TakesTheImagesInEitherOrderAndAtAnySize) {
  Scene large = scene;
  large.image = {.width = 601, .height = 403};
  const Image right = render(large);
  const Diagnosis diagnosis = diagnose(scene, upside_down(right), right);
  EXPECT_THAT(ids_of(diagnosis), ElementsAre("upside_down"));
  EXPECT_TRUE(diagnosis.examined_expected);
  EXPECT_THAT(diagnose(scene, upside_down(right), upside_down(roughened(right))).text(),
              HasSubstr("Neither image"));
}

TEST_F(Diagnose, TakesAFeatureThatItDoesNotDrawForNoDifference) {
  scene.image.wireframe = true;
  EXPECT_EQ(of(roughened(render(scene))).stage, std::nullopt);
}

}  // namespace
}  // namespace gouraud
