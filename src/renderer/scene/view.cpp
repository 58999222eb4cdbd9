#include "renderer/scene/view.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "base/algebra.h"
#include "base/angles.h"
#include "gouraud/camera.h"
#include "gouraud/error.h"
#include "renderer/raster/tile.h"

namespace gouraud {
namespace {

using Eigen::Matrix3d;
using Eigen::Matrix4d;
using Eigen::Vector3d;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

double power_of_two_near(double value) { return value > 0 ? std::ldexp(1, std::ilogb(value)) : 1; }

Matrix3d to_matrix(const std::array<Vec3, 3>& rows) {
  Matrix3d matrix;
  for (int i = 0; i < 3; ++i) matrix.row(i) = to_eigen(rows[i]);
  return matrix;
}

/// The distance to the target, unless that is no measure of the scene.
double choose_unit(const Vector3d& eye, const Vector3d& target, const Bounds& scene) {
  const double farthest = (to_eigen(scene.low) - eye)
                              .cwiseAbs()
                              .cwiseMax((to_eigen(scene.high) - eye).cwiseAbs())
                              .norm();
  return power_of_two_near(std::clamp((target - eye).norm(), 0x1p-24 * farthest, farthest));
}

double forward_of(const Camera& camera) { return camera.handedness == Handedness::kRight ? -1 : 1; }

/// View space's axes, in the world.
std::array<Vec3, 3> view_axes(const Camera& camera) {
  assert(camera.position && camera.target && !camera.world_to_camera);
  auto axes = camera_axes(camera, to_array(to_eigen(*camera.position) - to_eigen(*camera.target)));
  axes[2] = to_array(-forward_of(camera) * to_eigen(axes[2]));
  return axes;
}

/// The rows of a projection that give x, y and w, with x/w and y/w in -1..1. Depth is left 0.
Matrix4d lens(const Camera& camera, const ImageSettings& image) {
  const bool perspective = camera.projection == Projection::kPerspective;
  Matrix4d matrix = Matrix4d::Zero();
  matrix(3, perspective ? 2 : 3) = perspective ? forward_of(camera) : 1;
  if (perspective && camera.intrinsics) {
    // Pixel i is sampled at i + pixel_center, and there u = fx x / w + cx must be i.
    const auto [fx, fy, cx, cy] = *camera.intrinsics;
    matrix(0, 0) = 2 * fx / image.width;
    matrix(1, 1) = 2 * fy / image.height;
    matrix.row(0) += (2 * (cx + image.pixel_center) / image.width - 1) * matrix.row(3);
    matrix.row(1) -= (2 * (cy + image.pixel_center) / image.height - 1) * matrix.row(3);
  } else {
    matrix(1, 1) = perspective ? 1 / tan_degrees(camera.fov / 2) : 2 / *camera.height;
    matrix(0, 0) = matrix(1, 1) / (static_cast<double>(image.width) / image.height);
  }
  return matrix;
}

/// View space to (x, y, D, W), with x/W and y/W in -1..1. Sets the view's two planes.
Matrix4d projection(const Camera& camera, const ImageSettings& image, View& view) {
  if (camera.projection_matrix) {
    // z in 0..w becomes the reversed depth (w - z) / w in 1..0.
    Matrix4d matrix = to_eigen(*camera.projection_matrix);
    matrix.leftCols<3>() *= view.unit;
    matrix.row(2) = matrix.row(3) - matrix.row(2);
    view.nearest = 1;
    view.farthest = 0;
    return matrix / power_of_two_near(matrix.row(3).cwiseAbs().maxCoeff());
  }
  const double near = camera.near.value_or(0) / view.unit;
  const double far = camera.far.value_or(kInfinity) / view.unit;
  Matrix4d matrix = lens(camera, image);
  if (camera.projection == Projection::kPerspective) {
    matrix(2, 3) = 1;
    view.nearest = 1 / std::max(near, kDefaultNear);
    view.farthest = 1 / far;
  } else {
    matrix.topRows<2>() *= view.unit;
    matrix(2, 2) = -view.forward;
    view.nearest = -near;
    view.farthest = -far;
  }
  return matrix;
}

/// The projection as Direct3D writes it, with z in 0..w between the two planes.
Matrix4d clip_projection(const Camera& camera, const ImageSettings& image) {
  if (camera.projection_matrix) return to_eigen(*camera.projection_matrix);
  constexpr double kDepthSpan = 1024;
  const double distance = (to_eigen(*camera.target) - to_eigen(*camera.position)).norm();
  Matrix4d matrix = lens(camera, image);
  if (camera.projection == Projection::kPerspective) {
    const double far = camera.far.value_or(kInfinity);
    const double near = camera.near.value_or(std::min(distance, far) / kDepthSpan);
    matrix.row(2) = Eigen::RowVector4d(0, 0, forward_of(camera), -near) / (1 - near / far);
  } else {
    const double near = camera.near.value_or(0);
    const double far = camera.far.value_or(std::max(near, 0.0) + kDepthSpan * distance);
    matrix.row(2) = Eigen::RowVector4d(0, 0, forward_of(camera), -near) / (far - near);
  }
  return matrix;
}

/// The inverse of `lens`, if the projection is an upright pinhole at the eye.
std::optional<Intrinsics> intrinsics_of(const Matrix4d& p, double forward,
                                        const ImageSettings& image) {
  const double w = p(3, 2) * forward;
  for (const double must_be_0 : {p(0, 1), p(0, 3), p(1, 0), p(1, 3), p(3, 0), p(3, 1), p(3, 3)}) {
    if (must_be_0 != 0) return std::nullopt;
  }
  if (!(w > 0 && p(0, 0) > 0 && p(1, 1) > 0)) return std::nullopt;
  return Intrinsics{p(0, 0) / w * image.width / 2, p(1, 1) / w * image.height / 2,
                    (1 + p(0, 2) / p(3, 2)) * image.width / 2 - image.pixel_center,
                    (1 - p(1, 2) / p(3, 2)) * image.height / 2 - image.pixel_center};
}

/// Screen x = (1 + x/w) width/2 and y = (1 - y/w) height/2, from the middle pixel's sample point.
Matrix4d viewport(const ImageSettings& image) {
  const auto shift = [&](int size) { return size % 2 / 2.0 - image.pixel_center; };
  Matrix4d matrix = Matrix4d::Identity();
  matrix.row(0) << image.width / 2.0, 0, 0, shift(image.width);
  matrix.row(1) << 0, -image.height / 2.0, 0, shift(image.height);
  matrix.topRows<2>() *= kSubpixels;
  return matrix;
}

/// Whether a triangle that faces the camera comes out clockwise: tried on one.
bool shows_front_clockwise(const Matrix4d& to_raster, double forward) {
  Eigen::Matrix<double, 4, 3> facing;
  facing << 0, 1, 0, 0, 0, -forward, forward, forward, forward, 1, 1, 1;
  Matrix3d corners;
  corners << to_raster.topRows<2>() * facing, to_raster.row(3) * facing;
  return corners.determinant() > 0;
}

}  // namespace

std::array<Vec3, 3> camera_axes(const Camera& camera, const Vec3& back) {
  const Vector3d towards_viewer = to_eigen(back).normalized();
  const Vector3d across = to_eigen(camera.up).normalized().cross(towards_viewer);
  if (!(towards_viewer.norm() > 0)) {
    throw Error(
        {.message = "the camera stands on its target; move one of them", .key = "camera.position"});
  }
  if (!(across.norm() > 1e-12)) {
    throw Error({.message = "the camera looks along its up direction; set camera.up to another, "
                            "such as [0, 0, -1] for a view from above",
                 .key = "camera.up"});
  }
  const Vector3d right = across.normalized();
  const double hand = camera.handedness == Handedness::kRight ? 1 : -1;
  return {to_array(hand * right), to_array(towards_viewer.cross(right)), to_array(towards_viewer)};
}

View::View(const Camera& camera, const ImageSettings& image, const Bounds& scene)
    : unit(choose_unit(to_eigen(*camera.position), to_eigen(*camera.target), scene)),
      eye(*camera.position),
      axes(view_axes(camera)),
      forward(forward_of(camera)) {
  const Matrix4d matrix = viewport(image) * projection(camera, image, *this);
  to_raster = to_rows<double>(matrix);
  front_is_clockwise = shows_front_clockwise(matrix, forward);
  rays_meet_at_eye = matrix(0, 3) == 0 && matrix(1, 3) == 0 && matrix(3, 3) == 0;
}

CameraMatrices camera_matrices(const Camera& placed, const ImageSettings& image) {
  validate(placed);
  if (!placed.position || !placed.target || placed.world_to_camera ||
      (placed.projection == Projection::kOrthographic && !placed.height)) {
    throw Error({.message = "the camera is not placed; call placed_camera first", .key = "camera"});
  }
  const Matrix3d rotation = to_matrix(view_axes(placed));
  Matrix4d view = Matrix4d::Identity();
  view.topRows<3>() << rotation, -rotation * to_eigen(*placed.position);
  const Matrix4d to_opencv = Eigen::Vector4d(1, -1, forward_of(placed), 1).asDiagonal();
  const Matrix4d to_clip = clip_projection(placed, image);

  // Adding 0 turns -0 into 0, which reads better.
  const auto rows = [](const Matrix4d& m) { return to_rows<double>(Matrix4d(m.array() + 0.0)); };
  return {.view = rows(view),
          .projection = rows(to_clip),
          .world_to_camera = rows(to_opencv * view),
          .intrinsics = intrinsics_of(to_clip, forward_of(placed), image)};
}

Vec3 View::point(const Vec3& point, Space space) const {
  if (space == Space::kCamera) return to_array(to_eigen(point) / unit);
  return to_array(to_matrix(axes) * (to_eigen(point) - to_eigen(eye)) / unit);
}

Vec3 View::unit_direction(const Vec3& direction, Space space) const {
  const Vector3d normalized = to_eigen(direction).stableNormalized();
  return to_array(space == Space::kCamera ? normalized : to_matrix(axes) * normalized);
}

Vec2 depth_range(const World& world, const View& view) {
  const Vector3d ahead = view.forward * to_eigen(view.axes[2]);
  const double eye = ahead.dot(to_eigen(view.eye));
  return {-world.reach(to_array(-ahead)) - eye, world.reach(to_array(ahead)) - eye};
}

}  // namespace gouraud
