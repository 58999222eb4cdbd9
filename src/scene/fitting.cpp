#include "scene/fitting.h"

#include <algorithm>

#include "base/algebra.h"
#include "base/angles.h"
#include "gouraud/camera.h"
#include "scene/view.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// How much of the picture's width or height a fitted scene takes up.
constexpr double kFill = 0.9;

/// The margin covers what lies between this many views of a longer turntable.
constexpr int kMostViews = 72;

/// A unit vector from the target towards a camera with this azimuth and elevation.
Vector3d bearing(const Camera& camera) {
  const Vector3d up = to_eigen(camera.up).stableNormalized();
  const auto level = [&](const Vector3d& v) -> Vector3d { return v - up.dot(v) * up; };
  Vector3d front = level(Vector3d::UnitZ());
  if (front.norm() < 1e-6) front = level(-Vector3d::UnitY());
  front.normalize();

  const SineCosine azimuth = sin_cos(camera.azimuth);
  SineCosine elevation = sin_cos(camera.elevation);
  // From straight above, `up` would give the picture no top; the least tilt lets azimuth do so.
  if (std::abs(elevation.cos) < 1e-9) elevation.cos = 1e-9;
  return elevation.cos * (azimuth.cos * front + azimuth.sin * up.cross(front)) + elevation.sin * up;
}

struct Fit {
  double distance = 0;
  double half_height = 0;
};

/// Widens `fit` to hold the world as seen from `back`.
void widen(Fit& fit, const Camera& camera, double aspect, const World& world, const Vec3& back) {
  const auto reach = [&](const Vector3d& direction) {
    return world.reach(to_array(direction)) - direction.dot(to_eigen(*camera.target));
  };
  const auto [right, up, towards_viewer] = camera_axes(camera, back);
  const double slope = tan_degrees(camera.fov / 2);

  // A point at height h in the picture and z towards the viewer is in view from z + h / slope.
  for (const double sign : {-1 / kFill, 1 / kFill}) {
    for (const Vector3d& side : {Vector3d(to_eigen(right) / aspect), to_eigen(up)}) {
      fit.distance = std::max(fit.distance, reach(to_eigen(towards_viewer) + sign * side / slope));
      if (camera.projection == Projection::kOrthographic) {
        fit.half_height = std::max(fit.half_height, reach(sign * side));
      }
    }
  }
  fit.distance = std::max(fit.distance, reach(to_eigen(towards_viewer)) / kFill);
}

}  // namespace

Camera fit_camera(Camera camera, const ImageSettings& image, const World& world, int views) {
  if (!camera.target) {
    camera.target = to_array((to_eigen(world.bounds.low) + to_eigen(world.bounds.high)) / 2);
  }
  const bool needs_height = camera.projection == Projection::kOrthographic && !camera.height;
  if (camera.position && !needs_height) return camera;

  const Vector3d target = to_eigen(*camera.target);
  const Vector3d back = camera.position ? to_eigen(*camera.position) - target : bearing(camera);
  const double aspect = static_cast<double>(image.width) / image.height;
  Fit fit;
  views = std::min(views, kMostViews);
  for (int i = 0; i < views; ++i) {
    widen(fit, camera, aspect, world, turned(to_array(back), {}, camera.up, 360.0 * i / views));
  }

  // An empty scene or a single point fits from anywhere.
  if (needs_height) camera.height = fit.half_height > 0 ? 2 * fit.half_height : 1;
  if (!camera.position) {
    camera.position = to_array(target + (fit.distance > 0 ? fit.distance : 1) * back);
  }
  return camera;
}

Camera placed_camera(const Scene& scene) {
  validate(scene);
  return fit_camera(scene.camera, scene.image, World(scene.objects));
}

Camera orbit(const Camera& placed, double degrees) {
  Camera camera = placed;
  if (camera.position && camera.target) {
    camera.position = turned(*camera.position, *camera.target, camera.up, degrees);
  } else {
    camera.azimuth += degrees;
  }
  return camera;
}

std::vector<Camera> turntable(const Scene& scene, int frames) {
  validate(scene);
  const Camera first = fit_camera(scene.camera, scene.image, World(scene.objects), frames);
  std::vector<Camera> cameras;
  cameras.reserve(std::max(frames, 0));
  for (int i = 0; i < frames; ++i) cameras.push_back(orbit(first, 360.0 * i / frames));
  return cameras;
}

}  // namespace gouraud
