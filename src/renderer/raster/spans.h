// The triangles that wait for scan conversion, the spans that it makes, and the walk along a span.
#pragma once

#include <numeric>
#include <utility>

#include "renderer/raster/cells.h"
#include "renderer/raster/projection.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// An array for each component, so that a vector of triangles is one load.
struct TriangleList {
  static constexpr int kCapacity = 896;
  static constexpr int kRoom = kCapacity + kMaxLanes;

  struct Corner {
    std::int32_t x[kRoom], y[kRoom];
    float depth[kRoom];
  };

  HWY_INLINE void append(Mask chosen, const ScreenVertex (&triangle)[3], PrimitiveIds ids) {
    const Packer pack(chosen);
    const int end = size;
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      pack(corners[k].x + end, triangle[k].x);
      pack(corners[k].y + end, triangle[k].y);
      pack(corners[k].depth + end, triangle[k].depth);
    }
    pack(&id[end].bits, ids.bits);
    size = end + pack.size();
    assert(size <= kCapacity);
  }

  /// The greatest |depth| of any corner, in every lane. The depth test's tolerance grows with it.
  HWY_INLINE Float largest_depth() const {
    Float most = 0.F;
    for (int i = 0; i < size; i += kLanes) {
      const auto at = [&](int k) GOURAUD_INLINE { return abs(load(corners[k].depth + i)); };
      most = select(lanes_below(size - i), max(max(max(at(0), at(1)), at(2)), most), most);
    }
    return hn::MaxOfLanes(kFloats, most.raw);
  }

  float mean_depth() const {
    float sum = 0;
    for (const Corner& each : corners) sum = std::accumulate(each.depth, each.depth + size, sum);
    return sum / static_cast<float>(3 * size);
  }

  HWY_INLINE ScreenVertex corner(int k, int first) const {
    return {load(corners[k].x + first), load(corners[k].y + first), load(corners[k].depth + first)};
  }

  Corner corners[3];
  PrimitiveId id[kRoom];
  int size = 0;
  Rectangle region;  ///< The pixels in which they may be seen.
  float most_depth;  ///< No hit of theirs may come out nearer: occlusion culling relies on that.
  float depth_per_x[kRoom];  ///< Filled in by scan conversion.
};

/// A span is the run of samples that a triangle covers on one scanline.
struct SpanQueue {
  static constexpr int kCapacity = 256;
  static constexpr int kRoom = kCapacity + kMaxLanes;

  std::int32_t sample_cell[kRoom];  ///< The one that it starts in.
  std::int32_t first[kRoom];        ///< Its first sample, and the first after it, each counted from
  std::int32_t end[kRoom];          ///< the start of that cell.
  std::int32_t triangle[kRoom];     ///< In the TriangleList.
  float x[kRoom];                   ///< Of the cell's first sample, from the DepthPlane's origin.
  float depth[kRoom];               ///< On this scanline, at the DepthPlane's origin.
  std::size_t size = 0;
};

/// Empties the queue. It calls `test.take(sample cell, covered lanes, hit, triangle)` for each cell
/// of each span, after `test.make_room(the most calls that there can be)`.
template <class Test>
HWY_NOINLINE void walk_spans(SpanQueue& spans, const TriangleList& triangles, const CellGrid& grid,
                             const Test& shared_test) {
  Test test = shared_test;  // A copy stays in registers, since no store can change it.
  test.make_room(static_cast<int>(spans.size) * grid.columns);
  const std::ptrdiff_t samples = grid.samples;
  const Float lane_x = to_float(lane_index() << kSubpixelBits);
  const auto depth_at =
      [nearest = Float(triangles.most_depth)](Float per_x, Float x, Float at_origin)
          GOURAUD_INLINE { return min(per_x * x + at_origin, nearest); };

  // Most spans end in their first cell. Those have a loop of their own, with no branch to guess.
  const std::size_t size = std::exchange(spans.size, 0);
  for (std::size_t i = 0; i < size; ++i) {
    const int triangle = spans.triangle[i];
    const Mask covered = but_not(lanes_below(spans.end[i]), lanes_below(spans.first[i]));
    const Float depth =
        depth_at(triangles.depth_per_x[triangle], lane_x + spans.x[i], spans.depth[i]);
    test.take(spans.sample_cell[i], covered, Hit{depth, triangles.id[triangle]}, triangle);
  }

  // The rest of the longer spans.
  std::int32_t longer[SpanQueue::kRoom + kMaxLanes];
  std::size_t longer_count = 0;
  for (int i = 0; i < static_cast<int>(size); i += kLanes) {
    const Packer pack(lanes_below(static_cast<int>(size) - i) & (load(spans.end + i) > kLanes));
    pack(longer + longer_count, lane_index() + i);
    longer_count += pack.size();
  }
  for (const int i : std::span(longer, longer_count)) {
    const int triangle = spans.triangle[i];
    const Float per_x = triangles.depth_per_x[triangle];
    const PrimitiveIds id = triangles.id[triangle];
    const Float at_origin = spans.depth[i];
    Float x = lane_x + spans.x[i];  // Whole numbers, so these sums are exact.
    std::ptrdiff_t sample_cell = spans.sample_cell[i];
    const auto take_next = [&](Mask covered) GOURAUD_INLINE {
      x = x + static_cast<float>(kLanes * kSubpixels);
      sample_cell += samples;
      test.take(sample_cell, covered, Hit{depth_at(per_x, x, at_origin), id}, triangle);
    };
    int left = spans.end[i] - kLanes;
    for (; left > kLanes; left -= kLanes) take_next(all_lanes());
    take_next(lanes_below(left));
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
