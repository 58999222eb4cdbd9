#include "scene/instances.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <limits>

#include "base/algebra.h"
#include "base/angles.h"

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
  const PreparedMesh& mesh = *instance.mesh;
  const Eigen::RowVector4d row = direction.transpose() * to_eigen(instance.to_world).topRows<3>();
  const auto along = [&](float x, float y, float z) {
    return row[0] * x + row[1] * y + row[2] * z + row[3];
  };
  const auto box_reach = [&](std::size_t meshlet) {
    const auto side = [&](int axis) {
      return (row[axis] > 0 ? mesh.box_high : mesh.box_low)[axis][meshlet];
    };
    return along(side(0), side(1), side(2));
  };
  const auto open = [&](std::size_t index) {
    if (box_reach(index) <= best) return;
    const Meshlet& meshlet = mesh.meshlets[index];
    const auto& [x, y, z] = mesh.meshlet_positions;
    for (int i = meshlet.first_vertex; i < meshlet.first_vertex + meshlet.vertex_count; ++i) {
      best = std::max(best, along(x[i], y[i], z[i]));
    }
  };

  // Meshlets are sorted in space, so a sparse first pass finds a good bound for the second.
  for (const std::size_t step : {32, 1}) {
    for (std::size_t index = 0; index < mesh.meshlets.size(); index += step) open(index);
  }
  return best;
}

}  // namespace

Instance make_instance(const Object& object) {
  Eigen::Affine3d to_world = Eigen::Affine3d::Identity();
  if (object.matrix) {
    to_world.affine() = to_eigen(*object.matrix).topRows<3>();
  } else {
    Matrix3d linear = to_eigen(object.scale).asDiagonal();
    for (int axis = 0; axis < 3; ++axis) {
      linear = rotation(Vector3d::Unit(axis), object.rotate[axis]) * linear;
    }
    to_world.linear() = linear;
    to_world.translation() = to_eigen(object.translate);
  }
  const PreparedMesh* mesh = object.mesh.prepared();
  return {mesh, to_rows<double>(to_world.translate(to_eigen(mesh->origin)).matrix())};
}

Vec3 turned(const Vec3& point, const Vec3& centre, const Vec3& axis, double degrees) {
  const Matrix3d change = rotation(to_eigen(axis).normalized(), degrees) - Matrix3d::Identity();
  return to_array(to_eigen(point) + change * (to_eigen(point) - to_eigen(centre)));
}

World::World(const std::vector<Object>& objects) {
  instances.reserve(objects.size());
  for (const Object& object : objects) instances.push_back(make_instance(object));
  for (int axis = 0; axis < 3; ++axis) {
    bounds.high[axis] = reach(to_array(Vector3d::Unit(axis)));
    bounds.low[axis] = -reach(to_array(-Vector3d::Unit(axis)));
  }
}

double World::reach(const Vec3& direction) const {
  const double farthest = tbb::parallel_reduce(
      tbb::blocked_range<std::size_t>(0, instances.size(), 64), kNowhere,
      [&](const auto& range, double best) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
          best = instance_reach(instances[i], to_eigen(direction), best);
        }
        return best;
      },
      [](double a, double b) { return std::max(a, b); });
  return farthest == kNowhere ? 0 : farthest;
}

}  // namespace gouraud
