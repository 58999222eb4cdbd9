// A student's picture is made here by breaking the scene or the picture, and then roughened.
#include "gouraud/diagnose.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "render/helpers.h"

namespace gouraud {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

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

/// Up to two levels off everywhere, and with about ten edge pixels given to their neighbours.
Image roughened(const Image& image) {
  Random random(5);
  return redrawn(image, [&](int x, int y) {
    Rgba color = image.at(x, y);
    const Rgba next = image.at(std::min(x + 1, image.width - 1), y);
    if (delta(color, next) > 60 && random.below(25) == 0) color = next;
    for (int c = 0; c < 3; ++c) color[c] = std::clamp(color[c] + random.below(5) - 2, 0, 255);
    return color;
  });
}

struct Slip {
  std::string id;
  std::function<void(Scene&)> in_scene = [](Scene&) {};
  std::function<Image(const Image&)> in_picture = [](const Image& image) { return image; };
};

Slip in_picture(const std::string& id, Rgba (*source)(const Image&, int, int)) {
  return {.id = id, .in_picture = [source](const Image& image) {
            return redrawn(image, [&](int x, int y) { return source(image, x, y); });
          }};
}

std::vector<Slip> slips() {
  return {
      in_picture("upside_down",
                 [](const Image& i, int x, int y) { return i.at(x, i.height - 1 - y); }),
      in_picture("mirrored", [](const Image& i, int x, int y) { return i.at(i.width - 1 - x, y); }),
      in_picture("red_blue_swapped",
                 [](const Image& i, int x, int y) {
                   const Rgba c = i.at(x, y);
                   return Rgba{c[2], c[1], c[0], c[3]};
                 }),
      {.id = "gamma",
       .in_picture =
           [](const Image& i) {
             return with_curve(i, [](double v) { return std::pow(v, 0.4545); });
           }},
      {"half_pixel", [](Scene& s) { s.image.pixel_center = 0; }},
      {"wrong_culling",
       [](Scene& s) {
         for (Object& object : s.objects) object.cull = Cull::kFront;
       }},
      {"v_flipped",
       [](Scene& s) {
         s.objects[0].materials[0].diffuse_texture.mapping = {Wrap::kRepeat, {1, -1}, {0, 1}};
       }},
      {"affine_interpolation", [](Scene& s) { s.lighting.interpolation = Interpolation::kAffine; }},
      {"flat_shading", [](Scene& s) { s.lighting.shading = Shading::kFlat; }},
      {"per_pixel_shading", [](Scene& s) { s.lighting.shading = Shading::kPhong; }},
      {"ambient_missing", [](Scene& s) { s.lighting.ambient = grey(0); }},
      {"diffuse_missing",
       [](Scene& s) {
         for (Light& light : s.lights) {
           light.specular = light.diffuse;
           light.diffuse = grey(0);
         }
       }},
      {"specular_missing", [](Scene& s) { s.objects[1].materials[0].specular = grey(0); }},
      {"emissive_missing", [](Scene& s) { s.objects[2].materials[0].emissive = grey(0); }},
      {"light_missing", [](Scene& s) { s.lights.pop_back(); }},
      {"attenuation_missing",
       [](Scene& s) {
         s.lights.back().attenuation = {1, 0, 0};
       }},
      {"reflection_vector", [](Scene& s) { s.lighting.highlight = Highlight::kReflection; }},
      {"infinite_viewer", [](Scene& s) { s.lighting.local_viewer = false; }},
  };
}

Image draw_with(Scene scene, const std::vector<std::string>& ids) {
  std::vector<Slip> made = slips();
  std::erase_if(made,
                [&](const Slip& slip) { return !std::count(ids.begin(), ids.end(), slip.id); });
  for (const Slip& slip : made) slip.in_scene(scene);
  Image image = render(scene);
  for (const Slip& slip : made) image = slip.in_picture(image);
  return image;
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

TEST_F(Diagnose, NamesEachMistakeAndNoOther) {
  for (const Slip& slip : slips()) {
    const Image actual = draw_with(scene, {slip.id});
    const Diagnosis exact = of(actual);
    ASSERT_THAT(ids_of(exact), ElementsAre(slip.id));
    EXPECT_EQ(exact.causes[0].share, 1) << slip.id;
    EXPECT_THAT(ids_of(of(roughened(actual))), ElementsAre(slip.id));
  }
}

TEST_F(Diagnose, KnowsFlatShadingByTheLastVertexAndByFaceNormals) {
  const Image faceted = changed(
      [](Scene& s) { s.objects[1].mesh = Mesh(make_shape(Shape::kSphere, 14), Normals::kFace); });
  EXPECT_THAT(of(roughened(faceted)).text(), HasSubstr("lit by its face's normal"));

  // With one directional light and no highlight, the models differ only in the vertex they take.
  scene.lights.pop_back();
  scene.objects[1].materials[0].specular = grey(0);
  scene.lighting.shading = Shading::kFlat;
  const Image first = render(scene);
  const Image last = changed([](Scene& s) { s.lighting.model = LightingModel::kOpenGl; });
  EXPECT_THAT(of(last).text(), HasSubstr("its last vertex's colours (explains 100%)"));
  scene.lighting.model = LightingModel::kOpenGl;
  EXPECT_THAT(of(first).text(), HasSubstr("its first vertex's colours (explains 100%)"));
}

TEST_F(Diagnose, NamesTwoMistakesAtOnce) {
  const std::vector<std::vector<std::string>> pairs = {{"upside_down", "gamma"},
                                                       {"upside_down", "mirrored"},
                                                       {"upside_down", "infinite_viewer"},
                                                       {"red_blue_swapped", "v_flipped"},
                                                       {"gamma", "light_missing"},
                                                       {"half_pixel", "ambient_missing"},
                                                       {"v_flipped", "affine_interpolation"},
                                                       {"wrong_culling", "flat_shading"},
                                                       {"reflection_vector", "infinite_viewer"},
                                                       {"per_pixel_shading", "light_missing"}};
  for (const std::vector<std::string>& pair : pairs) {
    const Diagnosis diagnosis = of(roughened(draw_with(scene, pair)));
    ASSERT_THAT(ids_of(diagnosis), UnorderedElementsAre(pair[0], pair[1]));
    EXPECT_GE(diagnosis.causes[0].share, diagnosis.causes[1].share);
    EXPECT_NEAR(diagnosis.causes[0].share + diagnosis.causes[1].share, 0.9, 0.1001) << pair[0];
  }
}

TEST_F(Diagnose, InventsNoCause) {
  Random random(3);
  const Image right = render(scene);
  const auto noise = [&](double size) {
    return with_curve(right, [&](double v) { return v + size * random.between(-1, 1); });
  };
  std::vector<Image> pictures = {
      roughened(right),
      noise(0.05),
      noise(2),
      with_curve(right, [](double v) { return v - 0.1; }),
      changed([](Scene& s) {
        s.objects[1].materials[0].diffuse = {0.1, 0.3, 0.8};
      }),
      changed([](Scene& s) {
        s.objects[2].materials[0].diffuse = {0.2, 0.3, 0.7};
      }),
      changed([](Scene& s) { s.objects[1].materials[0].power = 30; }),
      changed([](Scene& s) { s.objects.pop_back(); }),
      changed([](Scene& s) { s.lights[1].position[0] = 1; }),
      changed([](Scene& s) { s.camera.fov = 46; }),
      changed([](Scene& s) { s.objects = {{.mesh = Mesh(make_shape(Shape::kTorus))}}; })};
  for (const double gain : {0.5, 0.7, 0.8, 0.9, 1.2}) {
    pictures.push_back(with_curve(right, [&](double v) { return gain * v; }));
  }
  for (const double step : {-0.02, 0.05, 0.5, 1.6}) {
    pictures.push_back(changed([&](Scene& s) { s.objects[1].translate[0] += step; }));
  }
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    const Diagnosis diagnosis = of(pictures[i]);
    EXPECT_THAT(diagnosis.text(), testing::StartsWith("no classic mistake fits")) << i;
  }
}

TEST_F(Diagnose, DoesNotTakeAnObjectThatMovedAwayForOneUnlit) {
  scene.objects = {scene.objects[1]};
  scene.lighting.ambient = grey(0);
  scene.lights.pop_back();
  const Image moved = changed([](Scene& s) { s.objects[0].translate = {1.5, 0.8, -3}; });
  EXPECT_THAT(ids_of(of(moved)), IsEmpty());
}

TEST_F(Diagnose, SaysWhatItCanWhereNoMistakeFits) {
  const Image right = render(scene);
  EXPECT_THAT(of(with_curve(right, [](double v) { return 0.8 * v; })).text(),
              HasSubstr("20% darker"));
  EXPECT_THAT(of(with_curve(right, [](double v) { return v - 0.004; })).text(),
              HasSubstr("rounding"));
  EXPECT_THAT(of(roughened(right)).text(), HasSubstr("all the differing pixels but"));
  EXPECT_THAT(
      diagnose(scene, draw_with(scene, {"gamma"}), draw_with(scene, {"gamma", "v_flipped"})).text(),
      HasSubstr("neither picture"));
}

TEST_F(Diagnose, SeesThatAPictureIsUpsideDownThoughMoreIsWrong) {
  const Image actual =
      with_curve(draw_with(scene, {"upside_down"}), [](double v) { return 0.85 * v; });
  const Diagnosis diagnosis = of(actual);
  ASSERT_THAT(ids_of(diagnosis), ElementsAre("upside_down"));
  EXPECT_LT(diagnosis.causes[0].share, 0.9);
}

TEST_F(Diagnose, TakesThePicturesInEitherOrderAndAtAnySize) {
  Scene large = scene;
  large.image = {.width = 401, .height = 333};
  const Diagnosis diagnosis =
      diagnose(scene, draw_with(large, {"mirrored", "specular_missing"}), render(large));
  EXPECT_THAT(ids_of(diagnosis), ElementsAre("mirrored", "specular_missing"));
  EXPECT_TRUE(diagnosis.examined_expected);
}

TEST_F(Diagnose, FindsTheOneLightOfAHundredThatIsMissing) {
  Random random(7);
  scene.lights.clear();
  for (int i = 0; i < 100; ++i) {
    scene.lights.push_back({.type = LightType::kPoint,
                            .position = {random.between(-2, 2), 0.5, random.between(-2, 2)},
                            .diffuse = random.vector(0.05, 0.15),
                            .attenuation = {1, 0, 3}});
  }
  scene.lighting.shading = Shading::kPhong;
  scene.lights[61].position = {0.3, 0.3, 1.2};
  Scene student = scene;
  student.lights[61].enabled = false;
  for (const char* other : {"", "upside_down", "v_flipped"}) {
    EXPECT_THAT(of(draw_with(student, {other})).text(), HasSubstr("light 61 is missing")) << other;
  }
}

}  // namespace
}  // namespace gouraud
