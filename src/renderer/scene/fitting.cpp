
#include <algorithm>

#include "base/algebra.h"
#include "base/angles.h"
#include "gouraud/camera.h"
#include "renderer/scene/ground.h"
#include "renderer/scene/view.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

/// How much of the image's width or height a fitted scene takes up.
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
  // From straight above, `up` would give the image no top; the least tilt lets azimuth do so.
  if (std::abs(elevation.cos) < 1e-9) elevation.cos = 1e-9;
  return elevation.cos * (azimuth.cos * front + azimuth.sin * up.cross(front)) + elevation.sin * up;
}

struct Fit {
  double distance = 0;
  double half_height = 0;
};

/// The tangents of the angles from the line of sight to the image's left, right, bottom and top.
std::array<double, 4> edge_slopes(const Camera& camera, const ImageSettings& image) {
  if (camera.intrinsics && camera.projection == Projection::kPerspective) {
    const auto [fx, fy, cx, cy] = *camera.intrinsics;
    const double x = cx + image.pixel_center;
    const double y = cy + image.pixel_center;
    return {x / fx, (image.width - x) / fx, (image.height - y) / fy, y / fy};
  }
  const double vertical = tan_degrees(camera.fov / 2);
  const double horizontal = vertical * image.width / image.height;
  return {horizontal, horizontal, vertical, vertical};
}

/// How far the world and its shadows on the ground reach in a direction. `axes` are the camera's.
double reach_with_shadows(const Scene& scene, const Camera& camera, const World& world,
                          std::array<Vec3, 3> axes, const Vec3& direction) {
  double reach = world.reach(direction);
  if (!has_ground(scene)) return reach;

  // The whole shadow of a low light would leave the scene small.
  constexpr double kLongest = 2;
  const Ground ground(scene.image, camera, world);
  if (camera.handedness == Handedness::kLeft) axes[2] = to_array(-to_eigen(axes[2]));
  for (const Light& light : scene.lights) {
    // A lamp that follows the camera has no place until the fit is known.
    const bool has_place = light.type == LightType::kDirectional || light.space == Space::kWorld;
    if (!casts_shadows(light) || !has_place) continue;
    reach =
        std::max(reach, ground.shadow_reach(world, in_world(light, {}, axes), direction, kLongest));
  }
  return reach;
}

/// Widens `fit` to hold the world as seen from `back`.
void widen(Fit& fit, const Camera& camera, const Scene& scene, const World& world,
           const Vec3& back) {
  const ImageSettings& image = scene.image;
  const std::array<Vec3, 3> axes = camera_axes(camera, back);
  const auto reach = [&](const Vector3d& direction) {
    return reach_with_shadows(scene, camera, world, axes, to_array(direction)) -
           direction.dot(to_eigen(*camera.target));
  };
  const auto& [right, up, towards_viewer] = axes;
  const std::array<double, 4> slopes = edge_slopes(camera, image);
  const double aspect = static_cast<double>(image.width) / image.height;

  // A point that is h towards an edge and z towards the viewer is in view from z + h / slope.
  for (int edge = 0; edge < 4; ++edge) {
    const bool is_side = edge < 2;
    const Vector3d outwards = (edge % 2 == 0 ? -1 : 1) / kFill * to_eigen(is_side ? right : up);
    if (slopes[edge] > 0) {  // Otherwise the target is beyond this edge from any distance.
      fit.distance =
          std::max(fit.distance, reach(to_eigen(towards_viewer) + outwards / slopes[edge]));
    }
    if (camera.projection == Projection::kOrthographic) {
      fit.half_height = std::max(fit.half_height, reach(outwards / (is_side ? aspect : 1)));
    }
  }
  fit.distance = std::max(fit.distance, reach(to_eigen(towards_viewer)) / kFill);
}

/// The same camera by its position, target and up. A turntable goes around the last two, so the
/// target is as deep as the scene's centre, and up is the world's own if the image is level.
Camera unpack_pose(Camera camera, const Bounds& scene) {
  const Eigen::Affine3d pose(to_eigen(*camera.world_to_camera));
  const Vector3d eye = pose.inverse().translation();
  const Vector3d ahead = pose.linear().row(2).normalized();
  const Vector3d top = -pose.linear().row(1);

  const Vector3d to_centre = (to_eigen(scene.low) + to_eigen(scene.high)) / 2 - eye;
  const double size = to_centre.norm() + (to_eigen(scene.high) - to_eigen(scene.low)).norm();
  double depth = ahead.dot(to_centre);
  if (!(depth > 1e-3 * size)) depth = size > 0 ? size : 1;

  const auto is_level = [&](const Vec3& up) {
    const Vector3d unit = to_eigen(up).stableNormalized();
    return std::abs(pose.linear().row(0).dot(unit)) < 1e-12 && top.dot(unit) > 1e-3;
  };
  const std::array<Vec3, 3> usual = {camera.up, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  const auto level = std::find_if(usual.begin(), usual.end(), is_level);

  camera.position = to_array(eye);
  camera.target = to_array(eye + depth * ahead);
  camera.up = level != usual.end() ? *level : to_array(top);
  camera.world_to_camera.reset();
  return camera;
}

}  // namespace

Camera fit_camera(Camera camera, const Scene& scene, const World& world, int views) {
  if (camera.world_to_camera) camera = unpack_pose(camera, world.bounds);
  if (!camera.target) {
    camera.target = to_array((to_eigen(world.bounds.low) + to_eigen(world.bounds.high)) / 2);
  }
  const bool needs_height = camera.projection == Projection::kOrthographic && !camera.height;
  if (camera.position && !needs_height) return camera;

  const Vector3d target = to_eigen(*camera.target);
  const Vector3d back = camera.position ? to_eigen(*camera.position) - target : bearing(camera);
  Fit fit;
  views = std::min(views, kMostViews);
  for (int i = 0; i < views; ++i) {
    widen(fit, camera, scene, world, turned(to_array(back), {}, camera.up, 360.0 * i / views));
  }

  // An empty scene or a single point fits from anywhere.
  if (needs_height) camera.height = fit.half_height > 0 ? 2 * fit.half_height / camera.zoom : 1;
  if (camera.projection == Projection::kPerspective) fit.distance /= camera.zoom;
  if (!camera.position) {
    camera.position = to_array(target + (fit.distance > 0 ? fit.distance : 1) * back);
  }
  return camera;
}

Camera placed_camera(const Scene& scene) {
  validate(scene);
  return fit_camera(scene.camera, scene, World(scene.objects));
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
  const Camera first = fit_camera(scene.camera, scene, World(scene.objects), frames);
  std::vector<Camera> cameras;
  cameras.reserve(std::max(frames, 0));
  for (int i = 0; i < frames; ++i) cameras.push_back(orbit(first, 360.0 * i / frames));
  return cameras;
}

}  // namespace gouraud
