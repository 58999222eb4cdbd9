// The built-in shapes. Each is a few grids of cells: flat ones, or a profile turned about y.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/angles.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"
#include "gouraud/mesh.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {

namespace {

using Eigen::Vector3d;

constexpr double kTubeRadius = 0.3;

struct SurfacePoint {
  Vector3d position;
  Vector3d normal;
  Vec2 uv;
};

/// Seen from the front, u runs to the right and v runs up. Both go from 0 to 1.
using ParametricSurface = std::function<SurfacePoint(int column, int row)>;

/// A point of a profile and its normal, each as (distance from the y axis, y).
struct ProfilePoint {
  Vec2 position;
  Vec2 normal;
};

// Rows keep the cells roughly square, so that per-vertex lighting is as fine along as around.
int sphere_rows(int segments) { return std::max(2, segments / 2); }
int tube_rows(int segments) { return std::max(3, segments / 2); }
int wall_rows(int segments) { return std::max(1, segments / 4); }
int cap_rows(int segments) { return std::max(1, segments / 8); }

/// Two triangles a cell, or one where the cell's side has shrunk to a point.
void add_grid(MeshData& mesh, int columns, int rows, const ParametricSurface& surface) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const SurfacePoint point = surface(column, row);
      mesh.positions.push_back(narrow(point.position));
      mesh.normals.push_back(narrow(point.normal));
      mesh.uvs.push_back({static_cast<float>(point.uv[0]), static_cast<float>(point.uv[1])});
    }
  }
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t below = first + row * (columns + 1) + column;
      const std::uint32_t above = below + columns + 1;
      if (mesh.positions[below] != mesh.positions[below + 1]) {
        mesh.triangles.push_back({below, below + 1, above + 1});
      }
      if (mesh.positions[above] != mesh.positions[above + 1]) {
        mesh.triangles.push_back({below, above + 1, above});
      }
    }
  }
}

/// The square centre +- right +- up.
void add_square(MeshData& mesh, int segments, const Vector3d& centre, const Vector3d& right,
                const Vector3d& up) {
  add_grid(mesh, segments, segments, [&](int column, int row) {
    // Written so that i and segments - i give exactly opposite values, and edges meet.
    const double x = (2.0 * column - segments) / segments;
    const double y = (2.0 * row - segments) / segments;
    return SurfacePoint{centre + x * right + y * up, right.cross(up), {(x + 1) / 2, (y + 1) / 2}};
  });
}

/// Turns `profile(v)` about y. The seam is at -z, so the middle of a texture faces +z.
void add_lathed(MeshData& mesh, int segments, int rows,
                const std::function<ProfilePoint(double)>& profile) {
  add_grid(mesh, segments, rows, [&](int column, int row) {
    const Vec2 uv = {static_cast<double>(column) / segments, static_cast<double>(row) / rows};
    const SineCosine turn = sin_cos(360 * uv[0] - 180);
    const auto turned = [&](const Vec2& v) {
      return Vector3d{v[0] * turn.sin, v[1], v[0] * turn.cos};
    };
    const ProfilePoint point = profile(uv[1]);
    return SurfacePoint{turned(point.position), turned(point.normal).normalized(), uv};
  });
}

/// The unit disc at y = `side` (1 or -1), facing outward, with the texture laid flat on it.
void add_cap(MeshData& mesh, int segments, float side) {
  const std::size_t first = mesh.positions.size();
  add_lathed(mesh, segments, cap_rows(segments), [&](double v) {
    return ProfilePoint{{side > 0 ? 1 - v : v, side}, {0, side}};
  });
  for (std::size_t i = first; i < mesh.positions.size(); ++i) {
    mesh.uvs[i] = {(1 + mesh.positions[i][0]) / 2, (1 - side * mesh.positions[i][2]) / 2};
  }
}

void add_cube(MeshData& mesh, int segments) {
  for (const double side : {1, -1}) {
    add_square(mesh, segments, {0, 0, side}, {side, 0, 0}, {0, 1, 0});
    add_square(mesh, segments, {side, 0, 0}, {0, 0, -side}, {0, 1, 0});
    add_square(mesh, segments, {0, side, 0}, {1, 0, 0}, {0, 0, -side});
  }
}

ProfilePoint sphere_profile(double v) {
  const SineCosine latitude = sin_cos(180 * v - 90);
  return {{latitude.cos, latitude.sin}, {latitude.cos, latitude.sin}};
}

ProfilePoint torus_profile(double v) {
  const SineCosine angle = sin_cos(360 * v - 180);
  return {{1 - kTubeRadius * (1 - angle.cos), kTubeRadius * angle.sin}, {angle.cos, angle.sin}};
}

ProfilePoint cylinder_profile(double v) { return {{1, 2 * v - 1}, {1, 0}}; }
ProfilePoint cone_profile(double v) { return {{1 - v, 2 * v - 1}, {2, 1}}; }

}  // namespace

std::size_t shape_triangle_count(Shape shape, int segments) {
  // Far past the limit for every shape, and small enough that no product below overflows.
  constexpr int kMostSegments = 1 << 28;
  segments = std::clamp(segments, 0, kMostSegments);
  const auto around = static_cast<std::size_t>(segments);
  const std::size_t wall = 2 * around * wall_rows(segments);
  const std::size_t cap = 2 * around * cap_rows(segments) - around;
  switch (shape) {
    case Shape::kSphere: return 2 * around * (sphere_rows(segments) - 1);
    case Shape::kPlane: return 2 * around * around;
    case Shape::kCube: return 12 * around * around;
    case Shape::kCylinder: return wall + 2 * cap;
    case Shape::kCone: return wall - around + cap;
    case Shape::kTorus: return 2 * around * tube_rows(segments);
  }
  return 0;
}

MeshData make_shape(Shape shape, int segments) {
  const int fewest = shape == Shape::kPlane || shape == Shape::kCube ? 1 : 3;
  if (segments < fewest) {
    throw Error({fmt::format("segments is {}; this shape needs at least {}", segments, fewest)});
  }
  const std::size_t count = shape_triangle_count(shape, segments);
  if (count > kMaxTriangles) {
    throw Error({fmt::format("{} segments make more than the limit of {} triangles; use fewer",
                             segments, kMaxTriangles)});
  }

  MeshData mesh = {.precision = Precision::kExact};
  mesh.triangles.reserve(count);
  switch (shape) {
    case Shape::kSphere: add_lathed(mesh, segments, sphere_rows(segments), sphere_profile); break;
    case Shape::kPlane: add_square(mesh, segments, {0, 0, 0}, {1, 0, 0}, {0, 0, -1}); break;
    case Shape::kCube: add_cube(mesh, segments); break;
    case Shape::kCylinder:
      add_lathed(mesh, segments, wall_rows(segments), cylinder_profile);
      add_cap(mesh, segments, 1);
      add_cap(mesh, segments, -1);
      break;
    case Shape::kCone:
      add_lathed(mesh, segments, wall_rows(segments), cone_profile);
      add_cap(mesh, segments, -1);
      break;
    case Shape::kTorus: add_lathed(mesh, segments, tube_rows(segments), torus_profile); break;
  }
  return mesh;
}

}  // namespace gouraud
