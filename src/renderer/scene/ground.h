// The ground: an unseen floor under the scene, which shows only the shadows that fall on it.
#pragma once

#include <vector>

#include "gouraud/scene.h"
#include "renderer/scene/instances.h"

namespace gouraud {

inline bool casts_shadows(const Light& light) { return light.enabled && light.shadows; }

bool has_ground(const Scene& scene);

/// A light in world space, given view space's origin and axes.
Light in_world(Light light, const Vec3& eye, const std::array<Vec3, 3>& axes);

/// The ground is square to the world's axis that is nearest to the camera's `up`.
struct Ground {
  Ground(const ImageSettings& image, const Camera& camera, const World& world);

  /// The greatest `direction . p` over the points p of a light's shadow, or minus infinity if there
  /// is none. A shadow counts only up to `longest` times the height of what casts it.
  double shadow_reach(const World& world, const Light& in_world, const Vec3& direction,
                      double longest) const;

  /// A rectangle that holds the shadows of these lights, which are in world space. It may be empty.
  MeshData mesh(const World& world, const std::vector<Light>& lights) const;

  int axis;
  Vec3 up{};
  double level;     ///< up . p, for its points p.
  double softness;  ///< A shadow's edge is blurred this far either way.
};

}  // namespace gouraud
