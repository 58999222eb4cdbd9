#include "scene/markers.h"

#include <algorithm>

#include "scene/algebra.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// Past this many, spikes would hide the mesh, and only every so many vertices get one.
constexpr std::size_t kMostNormalMarkers = 100'000;

Vector3d centre_of(const World& world) {
  return (to_eigen(world.bounds.low) + to_eigen(world.bounds.high)) / 2;
}

double size_of(const World& world) {
  return (to_eigen(world.bounds.high) - to_eigen(world.bounds.low)).norm();
}

Object unlit(MeshData mesh, const Color& color) {
  return {.mesh = Mesh(std::move(mesh)), .materials = {{.diffuse = color, .lit = false}}};
}

/// A thin three-sided pyramid from `base` along `length`.
void add_spike(MeshData& mesh, const Vector3d& base, const Vector3d& length) {
  if (!(length.norm() > 0)) return;
  const Vector3d across = 0.05 * length.norm() * length.unitOrthogonal();
  const Vector3d other = length.normalized().cross(across);
  const auto tip = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Vector3d& offset : {length, across, Vector3d(-0.5 * across + 0.866 * other),
                                 Vector3d(-0.5 * across - 0.866 * other)}) {
    const Eigen::Vector3f point = (base + offset - to_eigen(mesh.origin)).cast<float>();
    mesh.positions.push_back({point.x(), point.y(), point.z()});
    mesh.normals.push_back({});
  }
  for (std::uint32_t side = 0; side < 3; ++side) {
    mesh.triangles.push_back({tip, tip + 1 + side, tip + 1 + (side + 1) % 3});
  }
}

Vector3d to_world(const Vec3& vector, Space space, const View& view) {
  if (space == Space::kWorld) return to_eigen(vector);
  return vector[0] * to_eigen(view.axes[0]) + vector[1] * to_eigen(view.axes[1]) +
         vector[2] * to_eigen(view.axes[2]);
}

/// The light's hue at full brightness.
Color marker_color(const Light& light) {
  const double brightest = *std::max_element(light.diffuse.begin(), light.diffuse.end());
  return brightest > 0 ? to_array(to_eigen(light.diffuse) / brightest) : grey(0.5);
}

}  // namespace

std::vector<Object> light_markers(const std::vector<Light>& lights, const World& world,
                                  const View& view) {
  const double size = size_of(world);
  const Mesh ball(make_shape(Shape::kSphere, 16));
  std::vector<Object> markers;
  for (const Light& light : lights) {
    if (!light.enabled) continue;
    const Vector3d axis = to_world(light.direction, light.space, view).stableNormalized();
    Vector3d position = to_world(light.position, light.space, view);
    if (light.space == Space::kCamera) position += to_eigen(view.eye);
    if (light.type == LightType::kDirectional) position = centre_of(world) - 0.4 * size * axis;

    // A marker is as large in the picture wherever it is, so one at the eye hides nothing.
    const double radius = 0.012 * (position - to_eigen(view.eye)).norm();
    if (light.type != LightType::kDirectional) {
      markers.push_back({.mesh = ball,
                         .materials = {{.diffuse = marker_color(light), .lit = false}},
                         .scale = {radius, radius, radius},
                         .translate = to_array(position)});
    }
    if (light.type != LightType::kPoint) {
      MeshData spike{.origin = to_array(position)};
      add_spike(spike, position, 9 * radius * axis);
      markers.push_back(unlit(std::move(spike), marker_color(light)));
    }
  }
  return markers;
}

Object normal_markers(const World& world) {
  std::size_t vertices = 0;
  for (const Instance& instance : world.instances) vertices += instance.mesh->vertex_count;
  const auto step = static_cast<int>(vertices / kMostNormalMarkers + 1);

  MeshData spikes{.origin = to_array(centre_of(world))};
  for (const Instance& instance : world.instances) {
    const Eigen::Affine3d to_world(to_eigen(instance.to_world));
    const Eigen::Matrix3d for_normals = normal_matrix(to_world.linear());
    for (int i = 0; i < instance.mesh->vertex_count; i += step) {
      const Vector3d position = Eigen::Vector3f(instance.mesh->positions[i].data()).cast<double>();
      const Vector3d normal = Eigen::Vector3f(instance.mesh->normals[i].data()).cast<double>();
      add_spike(spikes, to_world * position,
                0.05 * size_of(world) * (for_normals * normal).normalized());
    }
  }
  return unlit(std::move(spikes), {1, 0.85, 0.1});
}

}  // namespace gouraud
