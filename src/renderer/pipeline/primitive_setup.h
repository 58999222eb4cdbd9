// Triangle setup: the planes of each visible primitive's weights, made once from its vertices.
#pragma once

#include <span>

#include "renderer/mesh/meshlets.h"
#include "renderer/raster/barycentrics.h"
#include "renderer/raster/projection.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// All that a pixel needs to know of its primitive, in one cache line.
struct PrimitiveRecord {
  static constexpr int kWords = 16;
  static constexpr int kProvoking = 3;

  /// WeightPlanes: second and origin x; third and origin y; sum.
  float planes[3][4];
  /// Where its corners' vertex records start, and its provoking vertex's. A line's second end is
  /// corners 1 and 2, and a point is all three.
  std::int32_t vertices[4];
};

/// `places` are the corners' (X, Y, W, 1 / W) in raster space.
HWY_INLINE WeightPlanes weight_planes(const Float4 (&places)[3], Topology topology, bool affine) {
  // A vertex that was snapped for coverage is snapped here too, so that the two agree, unless its
  // triangle reaches behind the eye: a distant corner's 1/256 pixel can be many pixels close by.
  const Mask in_front = min(min(places[0].z, places[1].z), places[2].z) > 0.F;
  constexpr float kPerSubpixel = 1.F / kSubpixels;
  Vector corners[3];
  WeightPlanes planes;
  HWY_UNROLL(3)
  for (int k = 0; k < 3; ++k) {
    const auto& [big_x, big_y, w, scale] = places[k];
    const Mask snapped = in_front & within_guard_band({big_x, big_y, w, w});
    const Float x = round(big_x * scale) * kPerSubpixel;
    const Float y = round(big_y * scale) * kPerSubpixel;

    // corner = ((x - origin x) W, (y - origin y) W, W). Measuring from corner 0 keeps a small
    // triangle's numbers small.
    if (k == 0) planes.origin_x = only(snapped, x);
    if (k == 0) planes.origin_y = only(snapped, y);
    corners[k] = {
        select(snapped, (x - planes.origin_x) * w, big_x * kPerSubpixel - planes.origin_x * w),
        select(snapped, (y - planes.origin_y) * w, big_y * kPerSubpixel - planes.origin_y * w), w};
  }

  const Vector third = topology == Topology::kLines ? sideways(corners[0], corners[1]) : corners[2];
  Plane raw[3] = {cross(corners[1], third), cross(third, corners[0]),
                  cross(corners[0], corners[1])};
  if (affine) undo_perspective(raw, corners);

  // Corners 1 and 2 of a line are both its second end, so they share its weight.
  if (topology == Topology::kLines) raw[1] = raw[2] = .5F * raw[1];
  if (topology == Topology::kPoints) raw[0] = raw[1] = raw[2] = {0.F, 0.F, 1.F};
  planes.second = raw[1];
  planes.third = raw[2];
  planes.sum = raw[0] + raw[1] + raw[2];
  return planes;
}

/// Fills in the planes of records whose vertices are set. A vector of spare ones must follow them.
HWY_NOINLINE inline void set_up(std::span<PrimitiveRecord> primitives, const float* vertices,
                                Topology topology, bool affine) {
  PrimitiveRecord* const spare = primitives.data() + primitives.size();
  for (int lane = 0; lane < kLanes; ++lane) std::fill_n(spare[lane].vertices, 3, 0);
  for (std::size_t first = 0; first < primitives.size(); first += kLanes) {
    PrimitiveRecord* const records = &primitives[first];
    const auto place = [&](int k) GOURAUD_INLINE {
      return load_float4([&](int lane) { return vertices + records[lane].vertices[k]; });
    };
    const auto [second, third, sum, x, y] =
        weight_planes({place(0), place(1), place(2)}, topology, affine);
    store_float4(records->planes[0], PrimitiveRecord::kWords, {second.x, second.y, second.z, x});
    store_float4(records->planes[1], PrimitiveRecord::kWords, {third.x, third.y, third.z, y});
    store_float4(records->planes[2], PrimitiveRecord::kWords, {sum.x, sum.y, sum.z, sum.z});
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
