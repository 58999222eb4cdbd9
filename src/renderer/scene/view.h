// The camera as matrices: world space to view space, and view space to raster space.
//
// Raster space is homogeneous, (X, Y, D, W). X/W and Y/W count 1/256 pixels right and down from the
// centre of the image's middle pixel. D/W is the reversed depth: it grows towards the eye, and is
// linear on the screen. Under perspective it is 1/W, which a float holds equally well at any
// distance.
#pragma once

#include <array>

#include "gouraud/scene.h"
#include "renderer/scene/instances.h"

namespace gouraud {

/// The default near plane, in View::unit: too close to cut anything that could be seen.
inline constexpr double kDefaultNear = 0x1p-40;

struct View {
  /// `camera` is placed. Throws Error if it has no direction to look in, or no way up.
  View(const Camera& camera, const ImageSettings& image, const Bounds& scene);

  View() = default;

  /// A point or a direction of a light, in view space. Points are in `unit`s.
  Vec3 point(const Vec3& point, Space space) const;
  Vec3 unit_direction(const Vec3& direction, Space space) const;

  /// The length that view space counts as 1: a power of two, about the distance to the target. It
  /// changes no rounding, and keeps squares within a float's range at any scale.
  double unit = 1;
  Vec3 eye{};
  std::array<Vec3, 3> axes{};  ///< View space's, in the world.
  double forward = -1;         ///< The way the camera looks along z: -1 or +1.
  Matrix4 to_raster{};
  double nearest = 0;   ///< The reversed depth of the near plane,
  double farthest = 0;  ///< and of the far plane.
  bool front_is_clockwise = false;
  bool rays_meet_at_eye = false;  ///< As they do under perspective.
};

/// Right, up and towards the viewer, in the world, for a camera that looks along `-back`.
std::array<Vec3, 3> camera_axes(const Camera& camera, const Vec3& back);

/// The view depths between which the world lies, in scene units.
Vec2 depth_range(const World& world, const View& view);

/// `camera` with its position, target and height filled in. The world fits from each of `views`
/// directions, evenly spaced around `up`, and so do the shadows that the scene's lights put on the
/// ground.
Camera fit_camera(Camera camera, const Scene& scene, const World& world, int views = 1);

}  // namespace gouraud
