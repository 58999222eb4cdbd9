#include "renderer/prepare/light_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/algebra.h"
#include "renderer/raster/tile.h"
#include "renderer/scene/ground.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// z points against `direction`, and x is level, so upright edges run along the texels' columns.
std::array<Vec3, 3> axes_against(const Vec3& direction) {
  const Vector3d z = -to_eigen(direction).stableNormalized();
  const Vector3d x = Vector3d::Unit(std::abs(z.y()) < 0.999 ? 1 : 2).cross(z).normalized();
  return {to_array(x), to_array(z.cross(x)), to_array(z)};
}

/// One of 1/2, 5/8, 3/4, 7/8 and 1: what is left of a length without its power of two.
double rounded_mantissa(double length) {
  int exponent = 0;
  return length > 0 && std::isfinite(length) ? std::round(8 * std::frexp(length, &exponent)) / 8
                                             : 1;
}

}  // namespace

double pixels_in_a_texel(const ImageSettings& image) {
  const double side = std::sqrt(static_cast<double>(image.width) * image.height);
  return std::clamp((side - 200) / 750, 0.3, 2.0);
}

LightSpace make_light_space(const Scene& scene, int index, const View& view) {
  const Light light = in_world(scene.lights[index], view.eye, view.axes);
  const Vec3& target = *scene.camera.target;

  // A pixel's side grows with W. A texel's is a power of two, so it may be off by the root of 2.
  const Eigen::Matrix4d to_raster = to_eigen(view.to_raster);
  const double pixels_at_unit_w =
      to_raster.topLeftCorner<2, 2>().rowwise().norm().maxCoeff() / kSubpixels;
  const Eigen::RowVector4d texel =
      pixels_in_a_texel(scene.image) / pixels_at_unit_w * to_raster.row(3);

  LightFrame frame = {
      .directional = light.type == LightType::kDirectional,
      .origin = light.position,
      .axes = axes_against(light.type == LightType::kPoint ? Vec3{0, 0, -1} : light.direction),
      .unit = view.unit};
  if (frame.directional) {
    // Measuring from near the target keeps the numbers small, and this unit gives all that is about
    // as far away one size of texel. Both are rounded, so that most moves of the camera keep them.
    const double grid = 4 * view.unit;
    frame.origin = to_array(grid * (to_eigen(target) / grid).array().round().matrix());
    const Vector3d in_view = to_eigen(view.point(target, Space::kWorld));
    frame.unit *= rounded_mantissa(texel.dot(in_view.homogeneous()));
  }

  Eigen::Matrix<double, 3, 4> from_view;
  for (int i = 0; i < 3; ++i) {
    const Vector3d axis = to_eigen(frame.axes[i]) / frame.unit;
    for (int j = 0; j < 3; ++j) from_view(i, j) = view.unit * axis.dot(to_eigen(view.axes[j]));
    from_view(i, 3) = axis.dot(to_eigen(view.eye) - to_eigen(frame.origin));
  }
  const Eigen::RowVector4d largest = std::numbers::sqrt2 * view.unit / frame.unit * texel;
  return {index, frame, to_rows<float>(from_view), to_rows<float>(largest)[0]};
}

bool is_backdrop(const Instance& instance, const LightFrame& frame, const Bounds& scene) {
  const Meshlets& meshlets = *instance.meshlets;
  const auto is_flat_along = [&](int axis) {
    const float level = meshlets.box_low[axis][0];
    for (std::size_t i = 0; i < meshlets.list.size(); ++i) {
      if (meshlets.box_low[axis][i] != level || meshlets.box_high[axis][i] != level) return false;
    }
    return true;
  };
  for (int axis = 0; axis < 3 && !meshlets.list.empty(); ++axis) {
    if (!is_flat_along(axis)) continue;
    const Eigen::Affine3d to_world(to_eigen(instance.to_world));
    const Vector3d point = to_world * (meshlets.box_low[axis][0] * Vector3d::Unit(axis));
    const Vector3d to_light =
        frame.directional ? to_eigen(frame.axes[2]) : to_eigen(frame.origin) - point;
    Vector3d normal = normal_matrix(to_world.linear()).col(axis);
    if (normal.dot(to_light) < 0) normal = -normal;

    const Vector3d half = (to_eigen(scene.high) - to_eigen(scene.low)) / 2;
    const double centre = normal.dot(to_eigen(scene.low) + half - point);
    return centre > 0 && centre * (1 + 1e-5) >= normal.cwiseAbs().dot(half);
  }
  return false;
}

View view_from_light(const LightFrame& frame, int face, double texel, double x, double y) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const int ahead = frame.directional ? 2 : face / 2;
  Eigen::Matrix4d matrix = Eigen::Matrix4d::Zero();
  matrix(2, frame.directional ? 2 : 3) = 1;
  matrix(3, frame.directional ? 3 : ahead) = face % 2 == 0 ? 1 : -1;
  matrix(0, (ahead + 1) % 3) = matrix(1, (ahead + 2) % 3) = 1 / texel;
  matrix.row(0) -= x * matrix.row(3);
  matrix.row(1) -= y * matrix.row(3);
  matrix.topRows<2>() *= kSubpixels;

  View view;
  view.unit = frame.unit;
  view.eye = frame.origin;
  view.axes = frame.axes;
  view.to_raster = to_rows<double>(matrix);
  view.nearest = frame.directional ? kEndless : 1 / kDefaultNear;
  view.farthest = frame.directional ? -kEndless : 0;
  view.rays_meet_at_eye = !frame.directional;
  return view;
}

}  // namespace gouraud
