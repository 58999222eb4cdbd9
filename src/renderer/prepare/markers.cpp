#include "renderer/prepare/markers.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"
#include "renderer/raster/tile.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// Past this many, spikes would hide the mesh, and only every so many vertices get one.
constexpr std::size_t kMostNormalMarkers = 100'000;

/// As shares of the image's shorter side.
constexpr double kBallRadius = 0.015;
constexpr double kSpikeLength = 0.13;

Vector3d centre_of(const World& world) {
  return (to_eigen(world.bounds.low) + to_eigen(world.bounds.high)) / 2;
}

double size_of(const World& world) {
  return (to_eigen(world.bounds.high) - to_eigen(world.bounds.low)).norm();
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

/// Places a marker that was modelled in view space. `depth` scales it along the line of sight.
Matrix4 marker_matrix(const Vector3d& position, double size, double depth, const View& view) {
  Eigen::Affine3d to_world = Eigen::Affine3d::Identity();
  for (int i = 0; i < 3; ++i) to_world.linear().col(i) = view.unit * to_eigen(view.axes[i]);
  to_world.translation() = to_eigen(view.eye);
  return to_rows<double>(to_world.translate(position).scale(size * Vector3d(1, 1, depth)).matrix());
}

/// What the image shows of the plane at one view z, in View::unit.
struct Window {
  Vector3d centre;
  double side;  ///< The shorter one.
};

Window window_at(double z, const ImageSettings& image, const View& view) {
  const Eigen::Matrix4d to_raster = to_eigen(view.to_raster);
  const Eigen::Matrix2d across = to_raster.topLeftCorner<2, 2>();
  const Eigen::Vector4d on_axis = to_raster * Eigen::Vector4d(0, 0, z, 1);
  const Eigen::Vector2d centre = -across.inverse() * on_axis.head<2>();
  const double pixel =
      kSubpixels * std::abs(on_axis.w()) / std::sqrt(std::abs(across.determinant()));
  return {{centre.x(), centre.y(), z}, pixel * std::min(image.width, image.height)};
}

/// Where a directional light's spike starts: just beyond the near plane, so that nothing hides it.
Vector3d start_of_spike(const Vector3d& axis, const ImageSettings& image, const View& view) {
  // The near plane is where D = nearest x W.
  const Eigen::Matrix4d to_raster = to_eigen(view.to_raster);
  const Eigen::RowVector4d plane = to_raster.row(2) - view.nearest * to_raster.row(3);
  const Window window = window_at(-plane[3] / plane[2] + view.forward * 0x1p-12, image, view);
  return window.centre - 0.45 * window.side * Vector3d(axis.x(), axis.y(), 0);
}

/// The light's hue at full brightness.
Color marker_color(const Light& light) {
  const double brightest = *std::max_element(light.diffuse.begin(), light.diffuse.end());
  return brightest > 0 ? to_array(to_eigen(light.diffuse) / brightest) : grey(0.5);
}

}  // namespace

std::vector<Object> light_markers(const std::vector<Light>& lights, const ImageSettings& image,
                                  const View& view) {
  const Mesh ball(make_shape(Shape::kSphere, 16));
  std::vector<Object> markers;
  for (const Light& light : lights) {
    if (!light.enabled) continue;
    const Vector3d axis = to_eigen(view.unit_direction(light.direction, light.space));
    const bool directional = light.type == LightType::kDirectional;
    const Vector3d position = directional ? start_of_spike(axis, image, view)
                                          : to_eigen(view.point(light.position, light.space));

    // A marker is as large in the image wherever it is. A directional light's is pressed flat.
    const double side = window_at(position.z(), image, view).side;
    const auto add = [&](const Mesh& mesh, double size) {
      markers.push_back(
          {.mesh = mesh,
           .materials = {{.diffuse = marker_color(light), .lit = false}},
           .matrix = marker_matrix(position, size * side, directional ? 0 : 1, view)});
    };
    if (!directional) add(ball, kBallRadius);
    if (light.type != LightType::kPoint) {
      MeshData spike;
      add_spike(spike, Vector3d::Zero(), axis);
      add(Mesh(std::move(spike)), kSpikeLength);
    }
  }
  return markers;
}

Object normal_markers(const World& world) {
  std::size_t vertices = 0;
  for (const Instance& instance : world.instances) vertices += instance.mesh->positions.size();
  const std::size_t step = vertices / kMostNormalMarkers + 1;

  MeshData spikes{.origin = to_array(centre_of(world))};
  for (const Instance& instance : world.instances) {
    const Eigen::Affine3d to_world(to_eigen(instance.to_world));
    const Eigen::Matrix3d for_normals = normal_matrix(to_world.linear());
    for (std::size_t i = 0; i < instance.mesh->normals.size(); i += step) {
      const Vector3d position = widen(instance.mesh->positions[i]);
      const Vector3d normal = widen(instance.mesh->normals[i]);
      add_spike(spikes, to_world * position,
                0.05 * size_of(world) * (for_normals * normal).stableNormalized());
    }
  }
  return {.mesh = Mesh(std::move(spikes)),
          .materials = {{.diffuse = {1, 0.85, 0.1}, .lit = false}}};
}

}  // namespace gouraud
