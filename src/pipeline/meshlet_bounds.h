// Stage 1: where each meshlet falls in the picture, from its bounding box alone. Lanes are
// meshlets.
#pragma once

#include <vector>

#include "prepare/frame.h"
#include "raster/projection.h"
#include "simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Holds every point that the meshlets' triangles can cover.
struct ScreenBox {
  Mask in_view;
  Int left, top, right, bottom;
  Float nearest;
};

HWY_INLINE Vector load_vector(const std::array<Buffer<float>, 3>& components, int first) {
  return {load(&components[0][first]), load(&components[1][first]), load(&components[2][first])};
}

HWY_INLINE ScreenBox project_box(const Frame& frame, const RasterMatrix& matrix, Vector low,
                                 Vector high) {
  // Vertices are rounded on their way to the screen; a slightly larger box still holds them.
  const Vector margin(2e-6F * max(max_component(high), max_component(-1.F * low)));
  low = low - margin;
  high = high + margin;

  const Rectangle picture = frame.picture();
  Int outside = kAnySide;
  Mask reaches_behind = no_lanes();
  ScreenBox box = {no_lanes(), kGuardBand, kGuardBand, -kGuardBand, -kGuardBand, kInfinitelyFar};
  for (int corner = 0; corner < 8; ++corner) {
    const Homogeneous point = to_raster(
        matrix,
        {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z});
    outside = outside & outcode(point, picture, frame.limits);
    reaches_behind = reaches_behind | !(point.w > 0.F);
    const ScreenVertex vertex = project(point);
    box.left = min(box.left, vertex.x);
    box.top = min(box.top, vertex.y);
    box.right = max(box.right, vertex.x);
    box.bottom = max(box.bottom, vertex.y);
    box.nearest = max(vertex.nearness, box.nearest);
  }

  // From subpixels to the pixels that have a sample there. A box that reaches behind the eye has
  // no outline on the screen, and may cover any of it.
  const int spare = frame.samples > 1 ? kSubpixels / 2 : 4;
  box.left = select(reaches_behind, picture.left, max(pixel_from(box.left - spare), picture.left));
  box.top = select(reaches_behind, picture.top, max(pixel_from(box.top - spare), picture.top));
  box.right =
      select(reaches_behind, picture.right, min(pixel_from(box.right + spare), picture.right));
  box.bottom =
      select(reaches_behind, picture.bottom, min(pixel_from(box.bottom + spare), picture.bottom));
  box.nearest =
      select(reaches_behind, -kInfinitelyFar, mul_add(abs(box.nearest), 2e-6F, box.nearest));
  box.nearest = min(box.nearest, -kInfinitelyFar);
  box.in_view = ((outside & kAnySide) == 0) & (box.left < box.right) & (box.top < box.bottom);
  return box;
}

inline void bound_meshlets(const Frame& frame, int draw_index, int first, int end,
                           std::vector<BinnedMeshlet>& found) {
  const Draw& draw = frame.draws[draw_index];
  for (; first < end; first += kLanes) {
    const ScreenBox box =
        project_box(frame, draw.placement.to_raster, load_vector(draw.mesh().box_low, first),
                    load_vector(draw.mesh().box_high, first));
    float nearest[kLanes];
    std::int32_t sides[4][kLanes];
    store(nearest, box.nearest);
    store(sides[0], box.left);
    store(sides[1], box.top);
    store(sides[2], box.right);
    store(sides[3], box.bottom);
    for (unsigned rest = bits(box.in_view & lanes_below(end - first)); rest != 0;
         rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const auto side = [&](int i) { return static_cast<std::int16_t>(sides[i][lane]); };
      found.push_back(
          {nearest[lane], draw_index, first + lane, side(0), side(1), side(2), side(3)});
    }
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
