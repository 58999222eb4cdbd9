// A triangle as scan conversion sees it: three edges, and the plane of its depth.
#pragma once

#include "renderer/raster/projection.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// From its upper end (x, y) down by (dx, dy), in subpixels.
struct Edge {
  Int x, y, dx, dy;
  Float slope;  ///< dx / dy
};

/// depth = at_origin + per_x (x - origin x) + per_y (y - origin y)
struct DepthPlane {
  Int x, y;
  Float at_origin, per_x, per_y;
};

/// A triangle cut at its middle corner: one long edge on one side, two short ones on the other.
///
///     top  *
///          |\  upper
///     tall | * middle
///          |/  lower
///  bottom  *
struct Outline {
  Edge tall, upper, lower;
  DepthPlane plane;
  Int index;  ///< In its TriangleList.
};

HWY_INLINE ScreenVertex select(Mask which, const ScreenVertex& yes, const ScreenVertex& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y),
          select(which, yes.depth, no.depth)};
}

HWY_INLINE Edge select(Mask which, const Edge& yes, const Edge& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.dx, no.dx),
          select(which, yes.dy, no.dy), select(which, yes.slope, no.slope)};
}

HWY_INLINE Edge broadcast(const Edge& edge, int lane) {
  return {broadcast(edge.x, lane), broadcast(edge.y, lane), broadcast(edge.dx, lane),
          broadcast(edge.dy, lane), broadcast(edge.slope, lane)};
}

/// One lane's triangle in every lane.
HWY_INLINE Outline broadcast(const Outline& outline, int lane) {
  const DepthPlane& plane = outline.plane;
  return {broadcast(outline.tall, lane),
          broadcast(outline.upper, lane),
          broadcast(outline.lower, lane),
          {broadcast(plane.x, lane), broadcast(plane.y, lane), broadcast(plane.at_origin, lane),
           broadcast(plane.per_x, lane), broadcast(plane.per_y, lane)},
          broadcast(outline.index, lane)};
}

HWY_INLINE void sort_by_y(ScreenVertex& upper, ScreenVertex& lower) {
  const Mask swap = lower.y < upper.y;
  const ScreenVertex first = select(swap, lower, upper);
  lower = select(swap, upper, lower);
  upper = first;
}

HWY_INLINE Edge make_edge(const ScreenVertex& from, const ScreenVertex& to) {
  const Int dx = to.x - from.x;
  const Int dy = to.y - from.y;
  return {from.x, from.y, dx, dy, to_float(dx) / to_float(dy)};
}

/// Measured from the farthest corner, where the depth is smallest and needs the most precision.
HWY_INLINE DepthPlane make_plane(const ScreenVertex& a, const ScreenVertex& b,
                                 const ScreenVertex& c) {
  const Float scale = 1.F / doubled_area(a, b, c);
  const Float to_b = scale * (b.depth - a.depth);
  const Float to_c = scale * (c.depth - a.depth);
  ScreenVertex origin = select(b.depth < a.depth, b, a);
  origin = select(c.depth < origin.depth, c, origin);
  return {origin.x, origin.y, origin.depth, to_b * to_float(c.y - a.y) - to_c * to_float(b.y - a.y),
          to_c * to_float(b.x - a.x) - to_b * to_float(c.x - a.x)};
}

HWY_INLINE Outline make_outline(ScreenVertex top, ScreenVertex middle, ScreenVertex bottom,
                                Int index) {
  sort_by_y(top, middle);
  sort_by_y(middle, bottom);
  sort_by_y(top, middle);
  return {make_edge(top, bottom), make_edge(top, middle), make_edge(middle, bottom),
          make_plane(top, middle, bottom), index};
}

/// The edge function E = (x - edge.x) dy - (y - edge.y) dx is negative left of the edge. Its
/// products overflow, but within a pixel of the edge E itself is small, and wrapping arithmetic
/// gets it exactly.
HWY_INLINE Int edge_function(const Edge& edge, Int right_of_start, Int below_start) {
  return right_of_start * edge.dy - below_start * edge.dx;
}

HWY_INLINE Int plus_one_where_negative(Int count, Int value) { return count - (value >> 31); }

/// The first column whose sample is on or right of the edge, at height y, if column 0's sample is
/// at x = 0. Floats find the column nearest to the crossing, and the edge function tells on which
/// side of the edge that is.
HWY_INLINE Int crossing(const Edge& edge, Int y) {
  const Int drop = y - edge.y;
  const Float estimate = to_float(edge.x) + edge.slope * to_float(drop);
  const Int column = round_to_int(estimate * (1.F / kSubpixels));
  return plus_one_where_negative(column,
                                 edge_function(edge, (column << kSubpixelBits) - edge.x, drop));
}

/// The same triangle, measured from another point.
HWY_INLINE Outline measured_from(Outline outline, int x, int y) {
  const auto move = [&](auto& part) GOURAUD_INLINE {
    part.x = part.x - x;
    part.y = part.y - y;
  };
  move(outline.tall);
  move(outline.upper);
  move(outline.lower);
  move(outline.plane);
  return outline;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
