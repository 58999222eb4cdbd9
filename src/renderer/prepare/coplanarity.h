// Whether two primitives lie in one plane, as far as the rounding of their own numbers can say.
#pragma once

#include <array>

#include "renderer/raster/tile.h"
#include "renderer/scene/view.h"

namespace gouraud {

struct PlacedPrimitive {
  const Instance* instance;
  std::array<Float3, 3> corners;  ///< In its mesh. A line or a point repeats its last.
};

/// At least one of the two must have an area.
bool are_coplanar(const PlacedPrimitive& a, const PlacedPrimitive& b);

/// The depth of half a pixel's width. Snapping moves a face's depth by less than that, unless the
/// face is within about a quarter of a degree of edge-on.
DepthTolerance depth_tolerance(const View& view);

}  // namespace gouraud
