// From triangles to spans. For one triangle, the whole idea is this:
//
//   for each row from the top corner up to but not including the bottom corner:
//     find where the row crosses the tall edge, and where it crosses the upper or the lower edge
//     the span is the samples from the left crossing up to but not including the right one
//
// That is the top-left rule: triangles that share an edge compute the same exact crossing, so each
// sample belongs to one of them. There are two ways to fill a vector's lanes with this work: with
// different triangles, which suits small ones, or with different rows, which suits tall ones.
#pragma once

#include "renderer/raster/edges.h"
#include "renderer/raster/spans.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Makes the spans of one sample position. Its triangles are measured from that sample of the
/// grid's top left pixel.
template <class Test>
struct Scanner {
  /// For fewer rows, scanning them all costs less than finding which of them are in the region.
  static constexpr int kManyRows = 24;

  Int left, right;          ///< The grid's columns to scan,
  Int first_row, last_end;  ///< and its rows.
  Int first_cell;           ///< The sample cell of the top left pixel,
  Int per_column, per_row;  ///< and how it changes.
  SpanQueue& queue;
  const TriangleList& list;
  const CellGrid& grid;
  const Test& test;

  /// Queues each active lane's span on its row.
  HWY_INLINE void scan_row(const Outline& triangle, Int row, Mask active) const {
    // Find its two ends.
    const Int y = row << kSubpixelBits;
    const Edge short_edge = select(y < triangle.lower.y, triangle.upper, triangle.lower);
    const Int one_side = crossing(triangle.tall, y);
    const Int other_side = crossing(short_edge, y);
    const Int first = max(min(one_side, other_side), left);
    const Int end = min(max(one_side, other_side), right);

    // Queue it, measured from the cell that it starts in.
    const DepthPlane& plane = triangle.plane;
    const Int start = first & -kLanes;
    const Packer pack(active & (first < end));
    const std::size_t at = queue.size;
    pack(queue.sample_cell + at, first_cell + row * per_row + (first >> kLaneBits) * per_column);
    pack(queue.first + at, first - start);
    pack(queue.end + at, end - start);
    pack(queue.triangle + at, triangle.index);
    pack(queue.x + at, to_float((start << kSubpixelBits) - plane.x));
    pack(queue.depth + at, plane.at_origin + plane.per_y * to_float(y - plane.y));
    queue.size = at + pack.size();
    if (queue.size >= SpanQueue::kCapacity) walk_spans(queue, list, grid, test);
  }

  /// Each lane walks down its own triangle, as long as over a quarter of them have rows left.
  /// Returns the rows that they have reached.
  HWY_INLINE Int scan_side_by_side(const Outline& triangles, Int row, Int end_row) const {
    for (; 4 * count(row < end_row) > kLanes; row = row + 1) {
      scan_row(triangles, row, row < end_row);
    }
    return row;
  }

  /// One triangle, with one of its rows in each lane.
  HWY_INLINE void scan_alone(const Outline& triangle, int row, int end_row) const {
    for (; row < end_row; row += kLanes) {
      scan_row(triangle, lane_index() + row, lanes_below(end_row - row));
    }
  }

  /// A long slanting triangle is in the region for only some of its rows. It strays from its tall
  /// edge no further than its middle corner does, so those are where that edge is near the region.
  HWY_INLINE void skip_rows_beside_region(const Outline& triangles, Int& top_row,
                                          Int& end_row) const {
    const Edge& tall = triangles.tall;
    const Float height = to_float(tall.dy);
    const Float stray =
        abs(to_float(triangles.upper.dx) - tall.slope * to_float(triangles.upper.dy)) +
        1.F * kSubpixels;
    const Float drop_per_x = height / (to_float(tall.dx) + .5F);  // The half keeps it finite.
    const Float at_left = drop_per_x * (to_float((left << kSubpixelBits) - tall.x) - stray);
    const Float at_right = drop_per_x * (to_float((right << kSubpixelBits) - tall.x) + stray);
    const auto row_at = [&](Float drop) GOURAUD_INLINE {
      return round_to_int((to_float(tall.y) + clamp(drop, 0.F, height)) * (1.F / kSubpixels));
    };
    top_row = max(top_row, row_at(min(at_left, at_right)) - 1);
    end_row = min(end_row, row_at(max(at_left, at_right)) + 2);
  }

  HWY_INLINE void scan(const Outline& triangles, Mask listed) const {
    const Edge& tall = triangles.tall;
    Int top_row = select(listed, max(pixel_from(tall.y), first_row), 0);
    Int end_row = select(listed, min(pixel_from(tall.y + tall.dy), last_end), 0);
    if (any(end_row - top_row > kManyRows)) skip_rows_beside_region(triangles, top_row, end_row);

    const Int row = scan_side_by_side(triangles, top_row, end_row);
    for_each_lane(row < end_row, [&](int lane) GOURAUD_INLINE {
      scan_alone(broadcast(triangles, lane), lane_of(row, lane), lane_of(end_row, lane));
    });
  }
};

/// Stage 3. Hands every cell that the triangles cover in their region to `test`, which is usually
/// the DepthTest. The spans wait in a queue, so that making and walking them are short loops.
template <class Test>
HWY_NOINLINE void scan_convert(TriangleList& list, const CellGrid grid, const Test& test) {
  SpanQueue queue;
  const Rectangle& area = grid.area;
  Scanner<Test> scanner = {.left = list.region.left - area.left,
                           .right = list.region.right - area.left,
                           .first_row = list.region.top - area.top,
                           .last_end = list.region.bottom - area.top,
                           .first_cell = 0,
                           .per_column = grid.samples,
                           .per_row = grid.stride * grid.samples,
                           .queue = queue,
                           .list = list,
                           .grid = grid,
                           .test = test};
  const std::span pattern = sample_pattern(grid.samples);
  for (int first = 0; first < list.size; first += kLanes) {
    const ScreenVertex a = list.corner(0, first);
    const ScreenVertex b = list.corner(1, first);
    const ScreenVertex c = list.corner(2, first);
    const Outline triangles = make_outline(a, b, c, lane_index() + first);
    store(list.depth_per_x + first, triangles.plane.per_x);

    for (int sample = 0; sample < grid.samples; ++sample) {
      const auto [x, y] = pattern[sample];
      scanner.first_cell = sample;
      scanner.scan(measured_from(triangles, area.left * kSubpixels + x, area.top * kSubpixels + y),
                   lanes_below(list.size - first));
    }
  }
  walk_spans(queue, list, grid, test);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
