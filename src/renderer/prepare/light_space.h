// The scene as a light sees it. A point is in shadow if the depth buffer drawn from the light, its
// shadow map, holds something nearer (Williams, "Casting Curved Shadows on Curved Surfaces", 1978).
//
// A directional light looks along -z, and its depth is z. Any other light looks through the six
// faces of a cube, and its depth is 1 / the distance along the face's axis. In both, the greater is
// the nearer.
#pragma once

#include <array>

#include "renderer/scene/view.h"

namespace gouraud {

/// Where a light's maps lie in the world. While this stays the same, so do they.
struct LightFrame {
  bool directional = false;
  Vec3 origin{};
  std::array<Vec3, 3> axes{};
  double unit = 0;  ///< The length that counts as 1. A texel's side is a power of two of it.

  bool operator==(const LightFrame&) const = default;
};

/// How the points of view space find their places in a light's maps.
struct LightSpace {
  int light;  ///< In Scene::lights.
  LightFrame frame;
  std::array<std::array<float, 4>, 3> from_view;
  std::array<float, 4> largest_texel;  ///< That is fine enough at a point of view space.
  float ground_softness = 0;           ///< Ground::softness, in this space,
  Float3 ground_tangent{};             ///< and a direction along the ground.
};

/// How many pixels wide a texel of a shadow map should be. A small image needs finer texels, so
/// that its small details still cast shadows.
double pixels_in_a_texel(const ImageSettings& image);

/// The scene's camera is placed, and `view` is its view.
LightSpace make_light_space(const Scene& scene, int light, const View& view);

/// Whether an instance is flat, with all of the scene on the light's side of it, as a floor is. It
/// can then shadow nothing in the scene, and would only fill the maps.
bool is_backdrop(const Instance& instance, const LightFrame& frame, const Bounds& scene);

/// The view from the light through a face, numbered +x, -x, +y, -y, +z, -z. Its pixels are texels
/// with this side, and its middle one is texel (x, y).
View view_from_light(const LightFrame& frame, int face, double texel, double x, double y);

}  // namespace gouraud
