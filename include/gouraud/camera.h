// Fitting and turning cameras, and reading them as matrices.
#pragma once

#include <optional>
#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

/// The scene's camera with its position, its target and any orthographic height filled in. A
/// `world_to_camera` becomes a position, a target and an up. It gives the same pixels.
/// Throws Error if the scene is not valid.
Camera placed_camera(const Scene& scene);

/// A placed camera turned about its target, around `up`, in the sense of `azimuth`.
Camera orbit(const Camera& placed, double degrees);

/// `frames` placed cameras that go once around the target. What the scene's camera leaves to be
/// fitted is fitted once, so that the scene stays whole in all of them. Throws as `placed_camera`.
std::vector<Camera> turntable(const Scene& scene, int frames);

struct CameraMatrices {
  Matrix4 view{};  ///< From the world to view space, which `Handedness` describes.
  /// From view space to clip space, as Camera::projection_matrix takes it. Where the camera leaves
  /// out a plane that this needs, a perspective `near` is 1/1024 of the distance to the target, and
  /// an orthographic `far` is 1024 times it. Pixel (i, j) is sampled where
  /// (1 + x/w) width/2 = i + pixel_center and (1 - y/w) height/2 = j + pixel_center.
  Matrix4 projection{};
  /// As Camera's fields of these names take them, which then give the same image.
  Matrix4 world_to_camera{};
  std::optional<Intrinsics> intrinsics{};  ///< Unset unless the projection is a perspective one.
};

/// `placed` comes from `placed_camera`, `turntable` or `Renderer::camera`. Throws Error if not.
CameraMatrices camera_matrices(const Camera& placed, const ImageSettings& image);

}  // namespace gouraud
