// Shapes, normals and triangulation.
#include <gtest/gtest.h>

#include <algorithm>
#include <climits>
#include <map>
#include <numbers>
#include <random>
#include <utility>

#include "base/angles.h"
#include "base/parallel.h"
#include "gouraud/error.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/positions.h"
#include "renderer/mesh/triangulate.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

constexpr std::array kShapes = {Shape::kSphere,   Shape::kPlane, Shape::kCube,
                                Shape::kCylinder, Shape::kCone,  Shape::kTorus};

Vector3d area_of(const std::vector<Float3>& positions, const Triangle& t) {
  return area_vector(positions[t[0]], positions[t[1]], positions[t[2]]);
}

Vector3d normal_at(const MeshData& mesh, std::size_t triangle, int corner) {
  return widen(mesh.normals[mesh.triangles[triangle][corner]]);
}

void expect_near(const Vector3d& actual, const Vector3d& expected, double tolerance = 1e-4) {
  for (int i = 0; i < 3; ++i) ASSERT_NEAR(actual[i], expected[i], tolerance);
}

TEST(Shapes, HaveThePromisedCountAndFaceTheWayOfTheirNormals) {
  for (const Shape shape : kShapes) {
    for (const int segments : {3, 4, 7, 32}) {
      const MeshData mesh = make_shape(shape, segments);
      ASSERT_EQ(mesh.triangles.size(), shape_triangle_count(shape, segments));
      ASSERT_EQ(mesh.uvs.size(), mesh.positions.size());
      for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const Vector3d normals =
            normal_at(mesh, t, 0) + normal_at(mesh, t, 1) + normal_at(mesh, t, 2);
        ASSERT_GT(area_of(mesh.positions, mesh.triangles[t]).dot(normals), 1e-6);
      }
    }
  }
}

TEST(Shapes, SolidsAreWatertight) {
  for (const Shape shape : kShapes) {
    if (shape == Shape::kPlane) continue;
    const MeshData mesh = make_shape(shape, 21);
    std::map<std::pair<Float3, Float3>, int> edges;
    for (const Triangle& t : mesh.triangles) {
      for (int i = 0; i < 3; ++i) ++edges[{mesh.positions[t[i]], mesh.positions[t[(i + 1) % 3]]}];
    }
    for (const auto& [edge, count] : edges) {
      ASSERT_EQ(count, 1);
      ASSERT_TRUE(edges.contains({edge.second, edge.first}));
    }
  }
}

TEST(Shapes, EncloseTheirVolumes) {
  constexpr double kPi = std::numbers::pi;
  const std::array volumes = {4 * kPi / 3, 0.0,         8.0,
                              2 * kPi,     2 * kPi / 3, 2 * kPi * kPi * 0.7 * 0.09};
  for (std::size_t i = 0; i < kShapes.size(); ++i) {
    const MeshData mesh = make_shape(kShapes[i], 64);
    double volume = 0;
    for (const Triangle& t : mesh.triangles) {
      volume += widen(mesh.positions[t[0]]).dot(area_of(mesh.positions, t)) / 6;
    }
    EXPECT_NEAR(volume, volumes[i], 0.01 * volumes[i]);
  }
  EXPECT_EQ(make_shape(Shape::kPlane, 1).normals[0], (Float3{0, 1, 0}));
}

TEST(Shapes, RefuseTooFewAndTooManySegments) {
  EXPECT_THROW(make_shape(Shape::kSphere, 2), Error);
  for (const Shape shape : kShapes) {
    for (const int segments : {-1, 0, 100'000, INT_MAX})
      EXPECT_THROW(make_shape(shape, segments), Error);
  }
}

MeshData with_computed_normals(MeshData mesh, Normals source = Normals::kFile) {
  mesh.normals.clear();
  supply_normals(mesh, source);
  return mesh;
}

/// On a sphere about the origin, each normal is along its position, on its triangle's front.
void expect_round(const MeshData& mesh) {
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (int i = 0; i < 3; ++i) {
      const Vector3d radius = widen(mesh.positions[mesh.triangles[t][i]]).normalized();
      const double side = area_of(mesh.positions, mesh.triangles[t]).dot(radius) > 0 ? 1 : -1;
      expect_near(normal_at(mesh, t, i), side * radius, 0.02);
    }
  }
}

TEST(Normals, AreSmoothAcrossTextureSeamsAndKeepTheVertices) {
  const MeshData sphere = make_shape(Shape::kSphere, 24);
  const MeshData mesh = with_computed_normals(sphere);
  expect_round(mesh);
  EXPECT_EQ(mesh.triangles, sphere.triangles);
}

TEST(Normals, StayOnEachTrianglesFrontWhenWindingIsMixed) {
  MeshData sphere = make_shape(Shape::kSphere, 24);
  std::mt19937 random(1);
  for (Triangle& triangle : sphere.triangles) {
    if (random() % 2 == 0) std::swap(triangle[0], triangle[1]);
  }
  expect_round(with_computed_normals(sphere));
  expect_round(with_computed_normals(sphere, Normals::kSmooth));
}

TEST(Normals, DoNotCancelOnASheetWithTwoSides) {
  MeshData sphere = make_shape(Shape::kSphere, 24);
  for (const Triangle& t : std::vector(sphere.triangles))
    sphere.triangles.push_back({t[0], t[2], t[1]});
  expect_round(with_computed_normals(sphere));
  expect_round(with_computed_normals(sphere, Normals::kSmooth));
}

TEST(Normals, KeepCreasesUnlessAskedToBeSmooth) {
  const MeshData cube = make_shape(Shape::kCube, 1);
  EXPECT_EQ(with_computed_normals(cube).normals, cube.normals);
  expect_round(with_computed_normals(cube, Normals::kSmooth));
}

TEST(Normals, OfFacesSplitVerticesAndCopyTheirAttributes) {
  const MeshData sphere = make_shape(Shape::kSphere, 8);
  MeshData mesh = sphere;
  supply_normals(mesh, Normals::kFace);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (int i = 0; i < 3; ++i) {
      expect_near(normal_at(mesh, t, i),
                  area_of(sphere.positions, sphere.triangles[t]).normalized());
      EXPECT_EQ(mesh.uvs[mesh.triangles[t][i]], sphere.uvs[sphere.triangles[t][i]]);
    }
  }
}

TEST(Normals, LeaveLinesAndPointsAloneAndCopyEveryAttribute) {
  MeshData mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 5, 5}, {6, 6, 6}},
                .normals = {{}, {}, {}, {}, {0, 2, 0}, {}},
                .triangles = {{0, 1, 2}, {0, 3, 1}},
                .second_uvs = {{1, 2}, {3, 4}, {}, {}, {}, {}},
                .alphas = {0.25, 0.5, 1, 1, 1, 1},
                .lines = {{4, 5}}};
  supply_normals(mesh, Normals::kFace);
  EXPECT_EQ(mesh.triangles[1], (Triangle{6, 3, 7}));
  EXPECT_EQ(mesh.normals,
            (std::vector<Float3>{
                {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 1, 0}, {0, 2, 0}, {}, {0, 1, 0}, {0, 1, 0}}));
  EXPECT_EQ(mesh.alphas, (std::vector<float>{0.25, 0.5, 1, 1, 1, 1, 0.25, 0.5}));
  EXPECT_EQ(mesh.second_uvs.at(7), (Float2{3, 4}));
}

TEST(Specks, AreFarPartsWithAreaAndNothingBetween) {
  const auto with_triangle = [](const std::vector<Float3>& corners) {
    MeshData mesh = make_shape(Shape::kSphere, 64);
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
    mesh.triangles.push_back({first, first + 1, first + 2});
    return find_far_speck(mesh);
  };
  EXPECT_EQ(with_triangle({{0, -900, 0}, {1, -900, 0}, {0, -900, 1}}), (Vec3{0, -900, 0}));
  EXPECT_FALSE(with_triangle({{0, -900, 0}, {1, -900, 0}, {2, -900, 0}}));
  EXPECT_FALSE(with_triangle({{-900, 0, 0}, {900, 0, 0}, {0, 0, 900}}));
  EXPECT_FALSE(with_triangle({{0, 9, 0}, {1, 9, 0}, {0, 9, 1}}));
}

TEST(Specks, AreNotThinPartsThatReachAcrossTheView) {
  const auto two_posts = [](float height) {
    MeshData mesh = {.triangles = {{0, 1, 2}, {3, 4, 5}}};
    for (const float x : {-1.5F, 1.47F})
      mesh.positions.insert(mesh.positions.end(), {{x, 0, 0}, {x + 0.03F, 0, 0}, {x, height, 0}});
    return mesh;
  };
  EXPECT_FALSE(find_far_speck(two_posts(2)));
  EXPECT_FALSE(find_far_speck(two_posts(0.4F)));
  EXPECT_TRUE(find_far_speck(two_posts(0.03F)));
}

std::vector<Float3> star(int corners, double inner_radius) {
  std::vector<Float3> outline;
  for (int i = 0; i < corners; ++i) {
    const SineCosine angle = sin_cos(360.0 * i / corners);
    outline.push_back(narrow((i % 2 == 0 ? 1 : inner_radius) * Vector3d{angle.cos, angle.sin, 0}));
  }
  return outline;
}

TEST(Normals, HandleAVertexOfHugeValence) {
  constexpr std::uint32_t kSides = 30'000;
  MeshData cone{.positions = star(kSides, 1)};
  cone.positions.push_back({0, 0, 3});
  for (std::uint32_t i = 0; i < kSides; ++i)
    cone.triangles.push_back({kSides, i, (i + 1) % kSides});
  expect_near(normal_at(with_computed_normals(cone), 77, 0), {0, 0, 1}, 0.01);
}

/// The triangles fill the outline exactly if none faces backwards: their signed areas always do.
void expect_filled(const std::vector<Float3>& outline) {
  std::vector<Triangle> triangles(outline.size() - 2);
  triangulate(outline, triangles);
  Vector3d whole = Vector3d::Zero();
  for (std::uint32_t i = 2; i < outline.size(); ++i)
    whole = whole + area_of(outline, {0, i - 1, i});
  double covered = 0;
  for (const Triangle& t : triangles) covered += std::abs(area_of(outline, t).dot(whole));
  ASSERT_NEAR(covered / whole.squaredNorm(), 1, 1e-5);
}

void expect_filled_from_every_start(std::vector<Float3> outline) {
  for (int direction = 0; direction < 2; ++direction) {
    for (std::size_t start = 0; start < outline.size(); ++start) {
      expect_filled(outline);
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    }
    std::reverse(outline.begin(), outline.end());
  }
}

TEST(Triangulate, FansAConvexFaceFromItsFirstCorner) {
  std::vector<Triangle> triangles(3);
  triangulate(star(5, 1), triangles);
  EXPECT_EQ(triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
}

TEST(Triangulate, SplitsAConcaveQuadAtItsInnerDiagonal) {
  expect_filled_from_every_start({{0, 0}, {1, -9}, {0, 9}, {-1, -9}});
}

TEST(Triangulate, FillsOutlinesWithHolesRepeatsAndStraightCorners) {
  expect_filled_from_every_start(
      {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}});
  expect_filled_from_every_start(
      {{0, 0}, {1, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 5}, {1, 2}, {0, 2}, {0, 1}, {0, 0}});
  expect_filled_from_every_start({{0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}});
}

TEST(Triangulate, FillsRandomOutlinesAtAnyPlaceAndScale) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> between(0.1, 1);
  for (int trial = 0; trial < 300; ++trial) {
    const double scale = std::array{3e-4, 1.0, 1e12}[trial % 3];
    const Vector3d place = 10 * Vector3d{between(random), between(random), between(random)};
    std::vector<Float3> outline = star(5 + trial % 20, 1);
    for (Float3& point : outline) {
      point = narrow(scale * (place + between(random) * widen(point)));
      std::rotate(point.begin(), point.begin() + trial / 3 % 3, point.end());
    }
    expect_filled(outline);
  }
}

TEST(Triangulate, FillsHugeFaces) {
  expect_filled(star(4000, 0.5));
  std::vector<Float3> comb = {{20'000, -5}, {0, -5}};
  for (int x = 0; x < 20'000; x += 2) {
    const auto left = static_cast<float>(x);
    comb.insert(comb.end(), {{left, 9}, {left + 1, 9}, {left + 1, 0}, {left + 2, 0}});
  }
  expect_filled(comb);

  std::vector<Float3> spiky = star(4000, 1);
  std::minstd_rand random;
  for (Float3& point : spiky) point = narrow(static_cast<double>(1 + random() % 99) * widen(point));
  expect_filled(spiky);
}

/// Random corners, with their crossings undone one by one. A coarse grid gives equal coordinates.
std::vector<Vec2> random_simple_outline(std::mt19937& random, std::size_t corners) {
  std::vector<Vec2> points(corners);
  for (Vec2& point : points)
    point = {static_cast<double>(random() % 16), std::generate_canonical<double, 53>(random)};
  const auto side = [](const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  };
  const auto at = [&](std::size_t i) { return points[i % corners]; };
  const auto length = [&](std::size_t i, std::size_t j) {
    return std::hypot(at(i)[0] - at(j)[0], at(i)[1] - at(j)[1]);
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t i = 0; i < corners; ++i) {
      for (std::size_t j = i + 2; j < corners; ++j) {
        if (length(i, j) + length(i + 1, j + 1) > length(i, i + 1) + length(j, j + 1) - 1e-12)
          continue;
        std::reverse(&points[i + 1], &points[j] + 1);
        changed = true;
      }
    }
  }
  double area = 0;
  for (std::size_t i = 0; i < corners; ++i) area += side({0, 0}, at(i), at(i + 1));
  if (area < 0) std::reverse(points.begin(), points.end());
  return points;
}

TEST(Triangulate, TheSweepFillsSimpleOutlinesAndNeverClaimsAWrongResult) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Vec2> points = random_simple_outline(random, 4 + trial % 40);
    const bool is_tangled = trial % 4 == 3;
    if (is_tangled) std::swap(points[1], points[points.size() / 2]);
    std::vector<Triangle> triangles(points.size() - 2);
    if (!triangulate_by_sweep(points, triangles)) {
      ASSERT_TRUE(is_tangled) << trial;
      continue;
    }
    const auto area = [&](const Triangle& t) {
      const auto [a, b, c] = std::array{points[t[0]], points[t[1]], points[t[2]]};
      return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    };
    double uncovered = 0;
    for (std::uint32_t i = 2; i < points.size(); ++i)
      uncovered += area({0, i - 1, i}) - std::abs(area(triangles[i - 2]));
    ASSERT_NEAR(uncovered, 0, 1e-9) << trial;
  }
}

TEST(Triangulate, GivesValidTrianglesForAnOutlineThatCrossesItself) {
  std::vector<Float3> outline = star(200, 1);
  std::shuffle(outline.begin(), outline.end(), std::mt19937(3));
  std::vector<Triangle> triangles(outline.size() - 2);
  triangulate(outline, triangles);
  for (const auto& [a, b, c] : triangles) {
    ASSERT_TRUE(a != b && b != c && c != a && std::max({a, b, c}) < outline.size());
  }
}

TEST(Parallel, PassesOnTheEarliestFailure) {
  try {
    for_each_index(500, [](std::size_t i) {
      if (i >= 240) throw Error({.line = static_cast<int>(i)});
    });
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.diagnostic().line, 240);
  }
}

}  // namespace
}  // namespace gouraud
