// Holds the code that the lessons show to the real renderer.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "base/algebra.h"
#include "gouraud/explain.h"
#include "gouraud/render.h"

namespace lessons {

using Eigen::Array3d, Eigen::Matrix3d, Eigen::Matrix4d, Eigen::Vector3d, Eigen::Vector4d;
using std::numbers::pi;

#include <lesson_code.h>

namespace {

using gouraud::Color, gouraud::Image, gouraud::MeshData, gouraud::Scene, gouraud::to_eigen;
using ScreenTriangle = std::array<Vector3d, 3>;

constexpr int kWidth = 64;
constexpr int kHeight = 32;

Array3d rgb(const Color& color) { return to_eigen(color).array(); }

/// How far a pixel is from a colour, in levels.
double error(const Image& image, int x, int y, const Array3d& color) {
  const gouraud::Rgba bytes = image.at(x, y);
  return (Array3d(bytes[0], bytes[1], bytes[2]) - 255 * color).abs().maxCoeff();
}

/// An unlit triangle with a colour at each vertex.
gouraud::Object painted(const std::array<Vector3d, 3>& positions,
                        const std::array<Array3d, 3>& colors) {
  MeshData mesh{.triangles = {{0, 1, 2}}};
  const auto floats = [](const Vector3d& v) {
    return gouraud::Float3{static_cast<float>(v[0]), static_cast<float>(v[1]),
                           static_cast<float>(v[2])};
  };
  for (int i = 0; i < 3; ++i) {
    mesh.positions.push_back(floats(positions[i]));
    mesh.colors.push_back(floats(colors[i].matrix()));
  }
  return {.mesh = gouraud::Mesh(mesh), .materials = {{.lit = false}}};
}

const std::array<Array3d, 3> primaries = {Array3d(1, 0, 0), Array3d(0, 1, 0), Array3d(0, 0, 1)};

class Lessons : public testing::Test {
 protected:
  /// In steps of a half, so that many edges pass through samples.
  double halves(int least, int most) {
    return least + static_cast<double>(random_() % (2 * (most - least) + 1)) / 2;
  }

  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_() % 10000) / 10000;
  }

  ScreenTriangle screen_triangle() {
    ScreenTriangle triangle;
    for (Vector3d& vertex : triangle) {
      for (int i = 0; i < 2; ++i) vertex[i] = halves(-4, (i == 0 ? kWidth : kHeight) + 4);
      vertex.z() = between(0.1, 0.9);
    }
    if (random_() % 3 == 0) triangle[1].y() = triangle[0].y();
    return triangle;
  }

  /// A scene in which (x, -y, -z) lands at (x, y) on the screen, with a depth of z.
  static Scene flat_scene() {
    constexpr double kX = kWidth / 2.0;
    constexpr double kY = -kHeight / 2.0;
    return {.image = {.width = kWidth, .height = kHeight},
            .camera = {.position = gouraud::Vec3{kX, kY, 0},
                       .target = gouraud::Vec3{kX, kY, -1},
                       .projection = gouraud::Projection::kOrthographic,
                       .height = kHeight}};
  }

  static std::array<Vector3d, 3> in_world(ScreenTriangle triangle) {
    for (Vector3d& vertex : triangle) vertex.tail<2>() *= -1;
    return triangle;
  }

  /// A stretched ball, seen in perspective.
  static Scene ball_scene() {
    Scene scene{.image = {.width = kWidth, .height = kHeight},
                .camera = {.position = gouraud::Vec3{2, 3, 4},
                           .target = gouraud::Vec3{0, 0.5, 0},
                           .fov = 50,
                           .near = 1,
                           .far = 20},
                .lighting = {.ambient = gouraud::grey(0.2)}};
    scene.objects = {{.mesh = gouraud::Mesh(make_shape(gouraud::Shape::kSphere, 12)),
                      .materials = {{.diffuse = {0.9, 0.5, 0.2},
                                     .specular = {0.5, 0.6, 0.7},
                                     .emissive = {0, 0.1, 0},
                                     .power = 5}},
                      .matrix = gouraud::to_rows<double>(ball_model())}};
    return scene;
  }

  static Matrix4d ball_model() {
    return Matrix4d{{2, 0.3, 0, 0.5}, {0, 0.5, 0.2, 0.2}, {0.1, 0, 1, -0.4}, {0, 0, 0, 1}};
  }

  static Matrix4d view_of(const Scene& scene) {
    return view_matrix(to_eigen(*scene.camera.position), to_eigen(*scene.camera.target), {0, 1, 0});
  }

  static Matrix4d projection_of(const Scene& scene) {
    return projection_matrix(scene.camera.fov, 1.0 * kWidth / kHeight, *scene.camera.near,
                             *scene.camera.far);
  }

  static void for_each_vertex(const Scene& scene,
                              const std::function<void(const gouraud::VertexWorking&)>& check) {
    int count = 0;
    gouraud::Explainer(scene).vertices(0, [&](std::size_t, const gouraud::VertexWorking& vertex) {
      check(vertex);
      ++count;
    });
    EXPECT_GT(count, 50);
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(Lessons, TransformsPutVerticesAndNormalsWhereTheRendererDoes) {
  const Scene scene = ball_scene();
  for_each_vertex(scene, [&](const gouraud::VertexWorking& vertex) {
    const Vector4d clip = to_clip_space({to_eigen(vertex.mesh_position)}, ball_model(),
                                        view_of(scene), projection_of(scene))[0];
    const Vector3d screen = to_screen(clip, kWidth, kHeight);
    EXPECT_NEAR(screen.x(), vertex.screen.value()[0], 1.0 / 256);
    EXPECT_NEAR(screen.y(), vertex.screen.value()[1], 1.0 / 256);

    // The depth lesson's formula, with n = 1 and f = 20.
    const double depth = -vertex.position[2];
    EXPECT_NEAR(screen.z(), 20 * (depth - 1) / (depth * 19), 1e-5);

    const Vector3d normal =
        transform_normal(to_eigen(vertex.mesh_normal), ball_model(), view_of(scene));
    EXPECT_LT((normal - to_eigen(vertex.normal)).norm(), 1e-5);
  });
}

TEST_F(Lessons, ScanConversionCoversTheRenderersPixelsWithItsWeights) {
  for (int trial = 0; trial < 100; ++trial) {
    const ScreenTriangle triangle = screen_triangle();
    Scene scene = flat_scene();
    scene.objects = {painted(in_world(triangle), primaries)};
    const Image image = render(scene);

    std::vector<Array3d> colors(std::size_t{kWidth} * kHeight, Array3d::Zero());
    scan(triangle, kWidth, kHeight, [&](int x, int y, const Vector3d& weights) {
      colors[y * kWidth + x] = interpolate(weights, primaries[0], primaries[1], primaries[2]);
    });
    for (int i = 0; i < kWidth * kHeight; ++i) {
      ASSERT_LT(error(image, i % kWidth, i / kWidth, colors[i]), 0.6) << trial << ", " << i;
    }
  }
}

TEST_F(Lessons, TheDepthBufferSeesTheRenderersTriangles) {
  for (int trial = 0; trial < 20; ++trial) {
    // The last triangle repeats the first, so that their depths are equal.
    std::vector<ScreenTriangle> triangles(6);
    for (ScreenTriangle& triangle : triangles) triangle = screen_triangle();
    triangles.push_back(triangles.front());

    Scene scene = flat_scene();
    for (const ScreenTriangle& triangle : triangles) {
      const Array3d level = Array3d::Constant(static_cast<double>(scene.objects.size() + 1) / 255);
      scene.objects.push_back(painted(in_world(triangle), {level, level, level}));
    }
    const Image image = render(scene);
    const std::vector<int> seen = nearest_triangles(triangles, kWidth, kHeight);

    // Where two triangles cross, rounding may decide a sample.
    int differing = 0;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      differing += image.at(i % kWidth, i / kWidth)[0] == seen[i] + 1 ? 0 : 1;
    }
    EXPECT_LE(differing, 1) << trial;
  }
}

TEST_F(Lessons, ClippedTrianglesGiveTheRenderersImageWithPerspectiveCorrection) {
  Scene scene = ball_scene();
  scene.camera.position = {0, 0, 0};
  scene.camera.target = {0, 0, -1};
  std::array<int, 3> trials_by_pieces{};
  for (int trial = 0; trial < 60; ++trial) {
    std::array<Vector3d, 3> positions;
    for (Vector3d& p : positions) {
      for (int i = 0; i < 3; ++i) p[i] = i < 2 ? between(-2, 2) : between(-5, 3);
    }
    scene.objects = {painted(positions, primaries)};
    const Image image = render(scene);

    const std::vector<Vector4d> clip =
        to_clip_space({positions.begin(), positions.end()}, Matrix4d::Identity(), view_of(scene),
                      projection_of(scene));
    const std::vector<ClipTriangle> pieces = clip_at_near_plane(
        {{{clip[0], primaries[0]}, {clip[1], primaries[1]}, {clip[2], primaries[2]}}});
    ++trials_by_pieces.at(pieces.size());

    std::vector<Array3d> colors(std::size_t{kWidth} * kHeight, Array3d::Zero());
    for (const ClipTriangle& piece : pieces) {
      ScreenTriangle screen;
      Vector3d w;
      for (int i = 0; i < 3; ++i) {
        screen[i] = to_screen(piece[i].position, kWidth, kHeight);
        w[i] = piece[i].position.w();
      }
      scan(screen, kWidth, kHeight, [&](int x, int y, const Vector3d& weights) {
        colors[y * kWidth + x] = interpolate(perspective_correct(weights, w), piece[0].color,
                                             piece[1].color, piece[2].color);
      });
    }

    // A new vertex may be rounded the other way, which can move an edge across a sample.
    int differing = 0;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      differing += error(image, i % kWidth, i / kWidth, colors[i]) < 1.5 ? 0 : 1;
    }
    EXPECT_LE(differing, 1) << trial;
  }
  EXPECT_GT(std::ranges::min(trials_by_pieces), 2);
}

TEST_F(Lessons, TheFourTermsGiveTheRenderersColours) {
  Scene scene = ball_scene();
  scene.lights = {{.direction = {-1, -2, 0.5}, .diffuse = {1.4, 0.9, 0.8}}};
  const gouraud::Material m = scene.objects[0].materials[0];
  const Array3d light = rgb(scene.lights[0].diffuse);
  for_each_vertex(scene, [&](const gouraud::VertexWorking& vertex) {
    const LitColors lit = light_vertex(to_eigen(vertex.position), to_eigen(vertex.normal),
                                       to_directional_light({-1, -2, 0.5}, view_of(scene)),
                                       rgb(m.emissive) + 0.2 * rgb(m.diffuse),
                                       rgb(m.diffuse) * light, rgb(m.specular) * light, m.power);
    EXPECT_LT((lit.diffuse - rgb(vertex.lighting.value().diffuse)).abs().maxCoeff(), 1e-3);
    EXPECT_LT((lit.specular - rgb(vertex.lighting.value().specular)).abs().maxCoeff(), 1e-3);
  });
}

TEST_F(Lessons, ASpotLightHasTheRenderersFactorsAndHighlights) {
  Scene scene = ball_scene();
  scene.lights = {{.type = gouraud::LightType::kSpot,
                   .position = {1, 3, 1},
                   .direction = {-0.2, -1, -0.4},
                   .range = 3.8,
                   .attenuation = {0.5, 0.2, 0.1},
                   .inner_angle = 20,
                   .outer_angle = 60,
                   .falloff = 2}};
  const Vector3d axis = -to_directional_light({-0.2, -1, -0.4}, view_of(scene));
  for (const auto kind : {gouraud::Highlight::kHalf, gouraud::Highlight::kReflection}) {
    scene.lighting.highlight = kind;
    const auto highlight = kind == gouraud::Highlight::kHalf ? blinn_highlight : phong_highlight;
    for_each_vertex(scene, [&](const gouraud::VertexWorking& vertex) {
      const gouraud::LightWorking& real = vertex.lighting.value().lights.at(0);
      const Vector3d p = to_eigen(vertex.position);
      const Vector3d l = to_point_light({1, 3, 1}, view_of(scene), p);
      EXPECT_LT((l - to_eigen(real.to_light)).norm(), 1e-4);
      EXPECT_NEAR(attenuation(real.distance, 0.5, 0.2, 0.1, 3.8), real.attenuation, 1e-4);
      EXPECT_NEAR(spot_factor(l, axis, 20, 60, 2), real.spot, 1e-3);
      EXPECT_NEAR(highlight(to_eigen(vertex.normal), l, -p.normalized(), 5), real.highlight, 1e-3);
    });
  }
}

TEST_F(Lessons, BilinearFilteringGivesTheRenderersTexels) {
  Image texture{5, 3};
  for (int i = 0; i < 45; ++i) texture.pixels.push_back(static_cast<std::uint8_t>(between(0, 255)));
  Scene scene = flat_scene();
  const MeshData sheet{
      .positions = {{0, -kHeight, -1}, {2 * kWidth, -kHeight, -1}, {0, kHeight, -1}},
      .uvs = {{-1, -1}, {3, -1}, {-1, 3}},
      .triangles = {{0, 1, 2}}};
  scene.objects = {{.mesh = gouraud::Mesh(sheet),
                    .materials = {{.lit = false,
                                   .diffuse_texture = {gouraud::Texture(texture)},
                                   .filter = gouraud::Filter::kBilinear}}}};
  const Image image = render(scene);

  const auto texel = [&](int column, int row) -> Array3d {
    const gouraud::Rgba bytes = texture.at(column, texture.height - 1 - row);
    return Array3d(bytes[0], bytes[1], bytes[2]) / 255;
  };
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const double u = 2 * (x + 0.5) / kWidth - 1;
      const double v = 1 - 2 * (y + 0.5) / kHeight;
      ASSERT_LT(error(image, x, y, sample_bilinear(texel, 5, 3, u, v)), 1.5) << x << ", " << y;
    }
  }
}

/// The light looks along -z, as the camera of `flat_scene` does. A card floats over a slope.
TEST_F(Lessons, AShadowMapHasAcneWithNoBiasAndLosesTheShadowWithTooMuch) {
  constexpr int kSize = 32;
  const auto on_slope = [](double x, double y) { return Vector3d(x, y, 0.5 + x / 100); };
  const ScreenTriangle slope = {on_slope(0, 0), on_slope(64, 0), on_slope(0, 64)};
  const ScreenTriangle card = {Vector3d(8, 8, 0.5), Vector3d(24, 8, 0.5), Vector3d(8, 24, 0.5)};
  const std::vector<double> map = shadow_map({slope, card}, kSize);
  EXPECT_EQ(visibility(map, kSize, on_slope(2.25, 2), 0), 1);
  EXPECT_EQ(visibility(map, kSize, on_slope(2.75, 2), 0), 0);
  EXPECT_EQ(visibility(map, kSize, on_slope(2.75, 2), 0.005), 1);  // Half a texel's step.
  EXPECT_EQ(visibility(map, kSize, on_slope(10, 10), 0.005), 0);
  EXPECT_EQ(visibility(map, kSize, on_slope(10, 10), 0.11), 1);
  EXPECT_EQ(visibility(map, kSize, on_slope(-1, 10), 0), 1);
}

}  // namespace
}  // namespace lessons
