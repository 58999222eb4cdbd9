#include "renderer/scene/ground.h"

#include <algorithm>
#include <limits>

#include "base/algebra.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// Of the scene's height.
constexpr double kSoftness = 0.05;

int nearest_axis(const Vec3& direction) {
  int axis = 0;
  to_eigen(direction).cwiseAbs().maxCoeff(&axis);
  return axis;
}

/// How far a ray moves, for each unit of height that it loses. It moves `longest` to the side at
/// the most, even if it never comes down.
Vector3d descent(const Vector3d& ray, const Vector3d& up, double longest) {
  const Vector3d across = ray - up.dot(ray) * up;
  return across / std::max({-up.dot(ray), across.norm() / longest, 1e-300}) - up;
}

}  // namespace

bool has_ground(const Scene& scene) {
  return scene.image.ground_shadow > 0 && std::ranges::any_of(scene.lights, casts_shadows);
}

Light in_world(Light light, const Vec3& eye, const std::array<Vec3, 3>& axes) {
  if (light.space == Space::kWorld) return light;
  Eigen::Matrix3d to_world;
  for (int i = 0; i < 3; ++i) to_world.col(i) = to_eigen(axes[i]);
  light.space = Space::kWorld;
  light.position = to_array(to_eigen(eye) + to_world * to_eigen(light.position));
  light.direction = to_array(to_world * to_eigen(light.direction));
  return light;
}

Ground::Ground(const ImageSettings& image, const Camera& camera, const World& world)
    : axis(nearest_axis(camera.up)) {
  up[axis] = camera.up[axis] > 0 ? 1 : -1;
  const auto [lowest, highest] =
      std::minmax({up[axis] * world.bounds.low[axis], up[axis] * world.bounds.high[axis]});
  level = image.ground_level.value_or(lowest);
  softness = kSoftness * std::max(highest - level, 0.0);
}

double Ground::shadow_reach(const World& world, const Light& light, const Vec3& direction,
                            double longest) const {
  const Vector3d above = to_eigen(up);
  const Vector3d along = to_eigen(direction);
  const double blur = softness * along.cross(above).norm();
  double reach = -std::numeric_limits<double>::infinity();

  // The shadow of p is p + (up . p - level) descent.
  if (light.type == LightType::kDirectional) {
    if (!(above.dot(to_eigen(light.direction)) < 0)) return reach;
    const double per_height = along.dot(descent(to_eigen(light.direction), above, longest));
    return world.reach(to_array(along + per_height * above)) - per_height * level + blur;
  }

  // A lamp's rays differ from point to point, so the corners of the scene's box stand for all.
  const Vector3d lamp = to_eigen(light.position);
  const Eigen::AlignedBox3d box(to_eigen(world.bounds.low), to_eigen(world.bounds.high));
  for (int i = 0; i < 8 && above.dot(lamp) > level; ++i) {
    const Vector3d p = box.corner(static_cast<Eigen::AlignedBox3d::CornerType>(i));
    const Vector3d shadow = p + (above.dot(p) - level) * descent(p - lamp, above, longest);
    reach = std::max(reach, along.dot(shadow) + blur);
  }
  return reach;
}

MeshData Ground::mesh(const World& world, const std::vector<Light>& lights) const {
  // The margin is for the filter, which is as wide as a few pixels however small they make it.
  constexpr double kLongest = 100;
  const double margin = 0.1 * (to_eigen(world.bounds.high) - to_eigen(world.bounds.low)).norm();
  MeshData floor = {.origin = world.bounds.low};
  floor.origin[axis] = up[axis] * level;
  const auto side = [&](int across, double sign) {
    double reach = -std::numeric_limits<double>::infinity();
    for (const Light& light : lights) {
      reach = std::max(
          reach, shadow_reach(world, light, to_array(sign * Vector3d::Unit(across)), kLongest));
    }
    return static_cast<float>(sign * (reach + margin) - floor.origin[across]);
  };

  // u x v is up, so the front faces that way.
  const int u = (axis + (up[axis] > 0 ? 1 : 2)) % 3;
  const int v = 3 - axis - u;
  const Float2 us = {side(u, -1), side(u, 1)};
  const Float2 vs = {side(v, -1), side(v, 1)};
  if (!std::isfinite(us[1] - us[0] + vs[1] - vs[0])) return floor;
  for (const auto& [i, j] : {std::pair{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
    Float3& corner = floor.positions.emplace_back();
    corner[u] = us[i];
    corner[v] = vs[j];
    floor.normals.emplace_back()[axis] = static_cast<float>(up[axis]);
  }
  floor.triangles = {{0, 1, 2}, {2, 3, 0}};
  return floor;
}

}  // namespace gouraud
