// Lines and points. A line is a rectangle around it and a point is a square, so both become two
// triangles and follow the triangles' fill rule.
#pragma once

#include "renderer/raster/projection.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Four corners, in order around it.
struct Quadrilateral {
  ScreenVertex corners[4];
};

/// Cuts a line down to what lies between the near and far planes and inside the guard band, after
/// Liang and Barsky (1984). Returns the lanes in which some is left. Its ends may be one point.
HWY_INLINE Mask clip_line(Homogeneous& from, Homogeneous& to, DepthLimits limits) {
  constexpr float kBand = kGuardBand;
  Float enters = 0.F;
  Float leaves = 1.F;
  Mask gone = no_lanes();
  const auto clip = [&](const auto& depth_inside) GOURAUD_INLINE {
    const Float a = depth_inside(from);
    const Float b = depth_inside(to);
    enters = select(a < 0.F, max(a / (a - b), enters), enters);
    leaves = select(b < 0.F, min(a / (a - b), leaves), leaves);
    gone = gone | !((a >= 0.F) | (b >= 0.F));
  };
  for (const float side : {-1.F, 1.F}) {
    clip([&](const Homogeneous& p) GOURAUD_INLINE { return kBand * p.w - side * p.x; });
    clip([&](const Homogeneous& p) GOURAUD_INLINE { return kBand * p.w - side * p.y; });
  }
  clip([&](const Homogeneous& p) GOURAUD_INLINE { return limits.nearest * p.w - p.d; });
  clip([&](const Homogeneous& p)
           GOURAUD_INLINE { return p.d - std::max(limits.farthest, -1e30F) * p.w; });

  const auto towards = [](const Homogeneous& a, const Homogeneous& b, Float t) GOURAUD_INLINE {
    return Homogeneous{a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.d + t * (b.d - a.d),
                       a.w + t * (b.w - a.w)};
  };
  const Homogeneous start = towards(from, to, enters);
  to = towards(to, from, 1.F - leaves);
  from = start;
  return but_not((enters <= leaves) & (from.w > 0.F) & (to.w > 0.F), gone);
}

HWY_INLINE ScreenVertex moved(const ScreenVertex& vertex, Int dx, Int dy) {
  return {vertex.x + dx, vertex.y + dy, vertex.depth};
}

/// `half` is half of its width, in subpixels.
HWY_INLINE Quadrilateral widen_line(const ScreenVertex& from, const ScreenVertex& to, float half) {
  const Float dx = to_float(to.x - from.x);
  const Float dy = to_float(to.y - from.y);
  const Float scale = half / max(sqrt(dx * dx + dy * dy), 1.F);
  const Int x = round_to_int(-dy * scale);
  const Int y = round_to_int(dx * scale);
  return {{moved(from, x, y), moved(to, x, y), moved(to, 0 - x, 0 - y), moved(from, 0 - x, 0 - y)}};
}

HWY_INLINE Quadrilateral widen_point(const ScreenVertex& centre, float half) {
  const Int more = round_to_int(half);
  const Int less = 0 - more;
  return {{moved(centre, less, less), moved(centre, more, less), moved(centre, more, more),
           moved(centre, less, more)}};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
