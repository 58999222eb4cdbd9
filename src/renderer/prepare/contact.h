// Triangles that pass through the eye. Such a triangle is seen edge-on and covers nothing; but the
// default near plane cuts almost nothing away, so the least rounding would put it just above or
// below the eye, where it would fill half of the image.
#pragma once

#include <array>

#include "renderer/scene/instances.h"

namespace gouraud {

/// The point that rays meet in, if they do.
struct Eye {
  bool exists = false;
  Vec3 position{};
  double negligible = 0;  ///< A length that is nothing beside the distance to the target.
};

/// How close to the eye a point must be for rounding to move it in the image by a good part of a
/// pixel, as a share of the lengths that were summed to place it.
inline constexpr double kCloseShare = 0x1p-10;

enum class Contact {
  kNone,
  kEdgeOn,
  kUncertain,  ///< The eye is clear of the triangle, but by less than its corners' rounding.
};

/// `corners` are in the instance's mesh.
Contact contact(const Eye& eye, const Instance& instance, const std::array<Float3, 3>& corners);

}  // namespace gouraud
