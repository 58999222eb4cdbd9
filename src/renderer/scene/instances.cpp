#include "renderer/scene/instances.h"

#include <algorithm>
#include <limits>

#include "base/algebra.h"
#include "base/angles.h"
#include "base/parallel.h"
#include "renderer/mesh/prepared_mesh.h"

namespace gouraud {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

constexpr double kNowhere = -std::numeric_limits<double>::infinity();

/// Rodrigues' formula for a unit axis a: R = cos I + sin [a]x + (1 - cos) a a^T.
Matrix3d rotation(const Vector3d& a, double degrees) {
  const auto [sin, cos] = sin_cos(degrees);
  Matrix3d cross;
  cross << 0, -a.z(), a.y(), a.z(), 0, -a.x(), -a.y(), a.x(), 0;
  return cos * Matrix3d::Identity() + sin * cross + (1 - cos) * (a * a.transpose());
}

/// The greater of `best` and the instance's reach. Only meshlets whose box could beat it are
/// opened.
double instance_reach(const Instance& instance, const Vector3d& direction, double best) {
  const Meshlets& meshlets = *instance.meshlets;
  const Eigen::RowVector4d row = direction.transpose() * to_eigen(instance.to_world).topRows<3>();
  const auto along = [&](float x, float y, float z) {
    return row[0] * x + row[1] * y + row[2] * z + row[3];
  };
  const auto box_reach = [&](std::size_t meshlet) {
    const auto side = [&](int axis) {
      return (row[axis] > 0 ? meshlets.box_high : meshlets.box_low)[axis][meshlet];
    };
    return along(side(0), side(1), side(2));
  };
  const auto open = [&](std::size_t index) {
    if (box_reach(index) <= best) return;
    const Meshlet& meshlet = meshlets.list[index];
    const auto visit = [&](int vertex) {
      const auto [x, y, z] = meshlets.vector(kPosition, meshlet.first_vertex + vertex);
      best = std::max(best, along(x, y, z));
    };
    for (int i = 0; i < meshlet.vertex_count && !meshlet.has_no_area; ++i) visit(i);
    for (int i = 0; i < meshlet.primitive_count && meshlet.has_no_area; ++i) {
      const std::int32_t word = meshlets.corners[meshlet.first_primitive + i];
      for (int k = 0; k < 3 && !(word & kNoArea); ++k) visit(corner_of(word, k));
    }
  };

  // Meshlets are sorted in space, so a sparse first pass finds a good bound for the second.
  for (const std::size_t step : {32, 1}) {
    for (std::size_t index = 0; index < meshlets.list.size(); index += step) open(index);
  }
  return best;
}

Eigen::Affine3d object_to_world(const Object& object) {
  Eigen::Affine3d to_world = Eigen::Affine3d::Identity();
  if (object.matrix) {
    to_world.affine() = to_eigen(divided_by_w(*object.matrix)).topRows<3>();
  } else {
    Matrix3d linear = to_eigen(object.scale).asDiagonal();
    for (int axis = 0; axis < 3; ++axis) {
      linear = rotation(Vector3d::Unit(axis), object.rotate[axis]) * linear;
    }
    to_world.linear() = linear;
    to_world.translation() = to_eigen(object.translate);
  }
  return to_world;
}

}  // namespace

std::vector<Instance> make_instances(const std::vector<Object>& objects) {
  std::vector<Instance> instances;
  instances.reserve(objects.size());
  for (int index = 0; index < std::ssize(objects); ++index) {
    const Object& object = objects[index];
    const PreparedMesh& mesh = *object.mesh.prepared();
    const Eigen::Affine3d to_world = object_to_world(object);
    const auto add = [&](Topology topology) {
      const auto kind = static_cast<int>(topology);
      for (const auto& [geometry, matrix, before] : mesh.pieces) {
        // Every vertex is a point only if no piece lists any.
        const MeshData& data = geometry->data();
        const bool lists_points = mesh.counts.primitives[2] > 0;
        if (topology == Topology::kPoints && lists_points && data.points.empty()) continue;
        const bool by_vertex = topology == Topology::kPoints && !lists_points;

        Eigen::Affine3d placed = matrix ? to_world * Eigen::Affine3d(to_eigen(*matrix)) : to_world;
        instances.push_back(
            {index, &data, &geometry->meshlets(topology),
             to_rows<double>(placed.translate(to_eigen(data.origin)).matrix()),
             static_cast<int>(before.vertices),
             static_cast<int>(by_vertex ? before.vertices : before.primitives[kind])});
      }
    };
    const auto [faces, lines, points] = *resolve(object, {}).draw;
    if (faces) add(Topology::kTriangles);
    if (lines) add(Topology::kLines);
    if (points) add(Topology::kPoints);
  }
  return instances;
}

Matrix4 divided_by_w(Matrix4 matrix) {
  const auto [x, y, z, w] = matrix[3];
  if (x != 0 || y != 0 || z != 0 || w == 0) return matrix;
  return to_rows<double>(Eigen::Matrix4d(to_eigen(matrix) / w));
}

Vec3 turned(const Vec3& point, const Vec3& centre, const Vec3& axis, double degrees) {
  const Matrix3d change = rotation(to_eigen(axis).normalized(), degrees) - Matrix3d::Identity();
  return to_array(to_eigen(point) + change * (to_eigen(point) - to_eigen(centre)));
}

World::World(const std::vector<Object>& objects) : instances(make_instances(objects)) {
  for (int axis = 0; axis < 3; ++axis) {
    bounds.high[axis] = reach(to_array(Vector3d::Unit(axis)));
    bounds.low[axis] = -reach(to_array(-Vector3d::Unit(axis)));
  }
}

double World::reach(const Vec3& direction) const {
  const auto reach_of = [&](std::size_t begin, std::size_t end) {
    double best = kNowhere;
    for (std::size_t i = begin; i < end; ++i) {
      best = instance_reach(instances[i], to_eigen(direction), best);
    }
    return best;
  };
  double farthest = kNowhere;
  for (const double best : map_ranges(instances.size(), 512, reach_of)) {
    farthest = std::max(farthest, best);
  }
  return farthest == kNowhere ? 0 : farthest;
}

}  // namespace gouraud
