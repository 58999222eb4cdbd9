// Stage 1's arithmetic: where each meshlet falls in the image, from its bounds alone. The lanes are
// meshlets.
#pragma once

#include <vector>

#include "renderer/pipeline/statistics.h"
#include "renderer/pipeline/tile_meshlets.h"
#include "renderer/raster/projection.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Holds every pixel that the meshlets' primitives can cover.
struct ScreenBox {
  Mask in_view;
  Int left, top, right, bottom;
  Float nearest;
  Int outcodes;  ///< Of any corner.
};

HWY_INLINE Vector load_vector(const Buffer<float>* components, int first) {
  return {load(&components[0][first]), load(&components[1][first]), load(&components[2][first])};
}

/// A point so close to the eye that rounding matters is left to the clipper too.
HWY_INLINE Int clip_code(const Homogeneous& point, const Rectangle& region,
                         const PreparedScene& scene, const Draw& draw) {
  const Int sides = outcode(point, region, scene.limits);
  return select(point.w < draw.transform.close, sides | kNeedsClipping, sides);
}

/// A corner behind the eye has no place on the screen. It opens the box to infinity on each side
/// whose plane through the eye it lies beyond (Blinn, "Calculating Screen Coverage", 1996).
HWY_INLINE void open_towards(ScreenBox& box, const ScreenBox& in_front, const Homogeneous& corner) {
  const Mask behind = !(corner.w > 0.F);
  const auto open = [&](Int& side, Int limit, Float coordinate, int sign) GOURAUD_INLINE {
    const Float beyond = coordinate - to_float(limit) * corner.w;
    const Float rounding = 1e-5F * abs(coordinate);
    const Mask stays = static_cast<float>(sign) * beyond < -rounding;
    side = select(but_not(behind, stays), sign * kGuardBand, side);
  };
  open(box.left, in_front.left - 1, corner.x, -1);
  open(box.right, in_front.right + 1, corner.x, 1);
  open(box.top, in_front.top - 1, corner.y, -1);
  open(box.bottom, in_front.bottom + 1, corner.y, 1);
  box.nearest = select(behind, -kInfinitelyFar, box.nearest);
}

HWY_INLINE ScreenBox project_box(const PreparedScene& scene, const Draw& draw, Vector low,
                                 Vector high) {
  // Vertices are rounded on their way to the screen; a slightly larger box still holds them.
  const Vector margin(2e-6F * max(max_component(high), max_component(-1.F * low)));
  low = low - margin;
  high = high + margin;

  const Rectangle image = scene.image();
  const int spare = static_cast<int>(draw.half_size) + (scene.samples > 1 ? kSubpixels / 2 : 4);
  const int border = spare / kSubpixels + 1;
  const Rectangle reach = {image.left - border, image.top - border, image.right + border,
                           image.bottom + border};
  Homogeneous corners[8];
  Int outside = kAnySide;
  Mask reaches_behind = no_lanes();
  ScreenBox box = {no_lanes(), kGuardBand, kGuardBand, -kGuardBand, -kGuardBand, kInfinitelyFar, 0};
  for (int i = 0; i < 8; ++i) {
    corners[i] =
        to_raster(draw.transform.to_raster,
                  {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z});
    const Int code = clip_code(corners[i], reach, scene, draw);
    outside = outside & code;
    box.outcodes = box.outcodes | code;

    const Mask in_front = corners[i].w > 0.F;
    const ScreenVertex vertex = project(corners[i]);
    reaches_behind = reaches_behind | !in_front;
    box.left = select(in_front, min(box.left, vertex.x), box.left);
    box.top = select(in_front, min(box.top, vertex.y), box.top);
    box.right = select(in_front, max(box.right, vertex.x), box.right);
    box.bottom = select(in_front, max(box.bottom, vertex.y), box.bottom);
    box.nearest = max(vertex.depth, box.nearest);
  }
  if (any(reaches_behind)) {
    const ScreenBox in_front = box;
    for (const Homogeneous& corner : corners) open_towards(box, in_front, corner);
  }

  // From subpixels to the pixels that have a sample there. Close to the eye, rounding counts more.
  const Int slack = select((box.outcodes & kNeedsClipping) != 0, Int(spare + kSubpixels), spare);
  box.left = max(pixel_from(box.left - slack), image.left);
  box.top = max(pixel_from(box.top - slack), image.top);
  box.right = min(pixel_from(box.right + slack), image.right);
  box.bottom = min(pixel_from(box.bottom + slack), image.bottom);
  box.nearest = min(box.nearest + 2e-6F * abs(box.nearest), -kInfinitelyFar);
  box.in_view = ((outside & kAnySide) == 0) & (box.left < box.right) & (box.top < box.bottom);
  return box;
}

/// A bit for each meshlet that shows only its fronts, or only its backs.
struct OneSided {
  unsigned fronts, backs;
};

/// That must hold for every face in the cone of normals, from anywhere in the box's sphere.
HWY_INLINE OneSided find_one_sided(const Draw& draw, int first, const Vector& low,
                                   const Vector& high) {
  const MeshTransform& transform = draw.transform;
  const Vector to_eye = Vector(transform.towards_eye) + .5F * transform.convergence * (low + high);
  const Float spread = .5F * std::abs(transform.convergence) * length(high - low);
  const Float facing = dot(load_vector(draw.meshlets().cone_axis.data(), first), to_eye);
  const Float sine = load(&draw.meshlets().cone_sine[first]) + 0.02F;
  const Float distance = length(to_eye);
  const Float least = sine * (distance + spread) + spread;
  const Mask apart = distance > 1e-15F;
  return {bits(apart & (facing > least)), bits(apart & (-facing > least))};
}

inline void bound_meshlets(const PreparedScene& scene, int draw_index, int first, int end,
                           std::vector<BinnedMeshlet>& found, Statistics& statistics) {
  const Draw& draw = scene.draws[draw_index];
  const Meshlets& meshlets = draw.meshlets();
  for (; first < end; first += kLanes) {
    const Vector low = load_vector(meshlets.box_low.data(), first);
    const Vector high = load_vector(meshlets.box_high.data(), first);
    const ScreenBox box = project_box(scene, draw, low, high);
    const Mask in_view = box.in_view & lanes_below(end - first);
    const OneSided one_sided = find_one_sided(draw, first, low, high);

    const Lanes<float> nearest(box.nearest);
    const Lanes<std::int32_t> left(box.left), top(box.top), right(box.right), bottom(box.bottom);
    const Lanes<std::int32_t> outcodes(box.outcodes);
    for_each_lane(in_view, [&](int lane) {
      const auto side = [&](const auto& sides) { return static_cast<std::int16_t>(sides[lane]); };
      const DrawMaterial& material = scene.material(draw, meshlets.list[first + lane]);
      const unsigned culled = material.cull == Cull::kBack ? one_sided.backs : one_sided.fronts;
      if (material.cull != Cull::kNone && (culled >> lane & 1) != 0) {
        statistics.culled = true;
        return;
      }
      for (int part = 0; part < draw.parts(); ++part) {
        found.push_back({nearest[lane], draw_index, first + lane, material.state, side(left),
                         side(top), side(right), side(bottom), static_cast<std::uint8_t>(part),
                         (outcodes[lane] & kNeedsClipping) != 0});
      }
    });
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
