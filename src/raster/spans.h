// The triangles that wait for scan conversion, the spans that it makes, and the walk along a span.
#pragma once

#include <utility>

#include "raster/cells.h"
#include "raster/projection.h"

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

  HWY_INLINE void append(Mask chosen, const ScreenVertex (&triangle)[3], Int ids) {
    const Packer pack(chosen);
    const int end = size;
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      pack(corners[k].x + end, triangle[k].x);
      pack(corners[k].y + end, triangle[k].y);
      pack(corners[k].depth + end, triangle[k].depth);
    }
    pack(id + end, ids);
    size = end + pack.size();
    assert(size <= kCapacity);
  }

  HWY_INLINE ScreenVertex corner(int k, int first) const {
    return {load(corners[k].x + first), load(corners[k].y + first), load(corners[k].depth + first)};
  }

  Corner corners[3];
  std::int32_t id[kRoom];
  int size = 0;

  // Filled in by scan conversion.
  float depth_per_x[kRoom];
  float nearest[kRoom];
  float tolerance[kRoom];  ///< The DepthTolerance at `nearest`, which is the most that it has.
};

/// A span is the run of samples that a triangle covers on one scanline.
struct SpanQueue {
  static constexpr int kCapacity = 256;
  static constexpr int kRoom = kCapacity + kMaxLanes;

  std::int32_t cell[kRoom];      ///< The sample cell that it starts in.
  std::int32_t first[kRoom];     ///< Its first sample, and the first after it, each counted from
  std::int32_t end[kRoom];       ///< the start of that cell.
  std::int32_t triangle[kRoom];  ///< In the TriangleList.
  float x[kRoom];                ///< Of the cell's first sample, from the DepthPlane's origin.
  float depth[kRoom];            ///< On this scanline, at the DepthPlane's origin.
  int size = 0;
};

/// Empties the queue. Calls `visit(sample_cell, covered, hit, tolerance)` for each cell of each
/// span.
template <class Visit>
HWY_NOINLINE void walk_spans(SpanQueue& spans, const TriangleList& triangles, int samples,
                             const Visit visit) {
  const Float lane_x = to_float(lane_index() << kSubpixelBits);

  // No sample may come out nearer than its triangle's corners: occlusion culling relies on that.
  const auto hit_at = [&](int span, int triangle, Float x) HWY_ATTR {
    const Float depth = triangles.depth_per_x[triangle] * x + spans.depth[span];
    return Hit{min(depth, triangles.nearest[triangle]), triangles.id[triangle]};
  };

  // Most spans end in their first cell. Those have a loop of their own, with no branch to guess.
  int longer[SpanQueue::kRoom];
  int longer_count = 0;
  for (int i = 0, size = std::exchange(spans.size, 0); i < size; ++i) {
    const int triangle = spans.triangle[i];
    visit(spans.cell[i], but_not(lanes_below(spans.end[i]), lanes_below(spans.first[i])),
          hit_at(i, triangle, lane_x + spans.x[i]), triangles.tolerance[triangle]);
    longer[longer_count] = i;
    longer_count += spans.end[i] > kLanes;
  }

  for (const int i : std::span(longer, longer_count)) {
    const int triangle = spans.triangle[i];
    Float x = lane_x + spans.x[i];  // Whole numbers, so these sums are exact.
    int cell = spans.cell[i];
    for (int left = spans.end[i] - kLanes; left > 0; left -= kLanes) {
      x = x + static_cast<float>(kLanes * kSubpixels);
      cell += samples;
      visit(cell, lanes_below(left), hit_at(i, triangle, x), triangles.tolerance[triangle]);
    }
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
