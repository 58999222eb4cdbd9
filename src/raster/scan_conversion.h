// From triangles to spans: the runs of samples that a triangle covers on each scanline.
//
// A triangle covers the rows from its top up to but not including its bottom, and on each the
// samples from its left edge up to but not including its right edge. That is the top-left rule:
// triangles that share an edge compute the same exact crossing, so each sample belongs to one.
#pragma once

#include "raster/projection.h"
#include "simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Triangles that wait to be scan-converted, with an array for each component.
template <int Capacity>
struct TriangleList {
  struct Corner {
    std::int32_t x[Capacity + kLanes], y[Capacity + kLanes];
    float nearness[Capacity + kLanes];
  };

  HWY_INLINE void append(Mask chosen, const ScreenVertex (&triangle)[3]) {
    const int end = size;
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      store_packed(corners[k].x + end, chosen, triangle[k].x);
      store_packed(corners[k].y + end, chosen, triangle[k].y);
      store_packed(corners[k].nearness + end, chosen, triangle[k].nearness);
    }
    size = end + count(chosen);
  }

  HWY_INLINE ScreenVertex corner(int k, int first) const {
    return {load(corners[k].x + first), load(corners[k].y + first),
            load(corners[k].nearness + first)};
  }

  Corner corners[3];
  int size = 0;

  // Filled in by scan conversion, for whoever fills the spans.
  float nearness_per_x[Capacity + kLanes];
  float nearest[Capacity + kLanes];
};

/// Along a span, nearness = at_origin + nearness_per_x (x - origin), with x in subpixels.
struct SpanQueue {
  static constexpr int kCapacity = 256;
  static constexpr int kColumnBits = 9;
  static constexpr int kColumnMask = (1 << kColumnBits) - 1;

  std::int32_t extent[kCapacity + kLanes];    ///< The tile's line, first column and end column.
  std::int32_t triangle[kCapacity + kLanes];  ///< In the TriangleList.
  float origin[kCapacity + kLanes];
  float at_origin[kCapacity + kLanes];
  int size = 0;
};

/// From its upper end (x, y) down by (dx, dy), in subpixels.
struct Edge {
  Int x, y, dx, dy;
  Float slope;
};

/// nearness = at_origin + per_x (x - origin x) + per_y (y - origin y)
struct NearnessPlane {
  Int x, y;
  Float at_origin, per_x, per_y;
};

/// A triangle cut at its middle corner: one long edge on one side, two short ones on the other.
struct Outline {
  Edge tall, upper, lower;
  NearnessPlane plane;
  Int index;
};

HWY_INLINE ScreenVertex select(Mask which, const ScreenVertex& yes, const ScreenVertex& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y),
          select(which, yes.nearness, no.nearness)};
}

HWY_INLINE Edge select(Mask which, const Edge& yes, const Edge& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.dx, no.dx),
          select(which, yes.dy, no.dy), select(which, yes.slope, no.slope)};
}

HWY_INLINE Edge broadcast(const Edge& edge, int lane) {
  return {broadcast(edge.x, lane), broadcast(edge.y, lane), broadcast(edge.dx, lane),
          broadcast(edge.dy, lane), broadcast(edge.slope, lane)};
}

HWY_INLINE Outline broadcast(const Outline& outline, int lane) {
  const NearnessPlane& plane = outline.plane;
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

/// Measured from the farthest corner, where nearness is smallest and needs the most precision.
HWY_INLINE NearnessPlane make_plane(const ScreenVertex& a, const ScreenVertex& b,
                                    const ScreenVertex& c) {
  const Float to_b = b.nearness - a.nearness;
  const Float to_c = c.nearness - a.nearness;
  const Float scale = 1.F / doubled_area(a, b, c);
  ScreenVertex origin = select(b.nearness < a.nearness, b, a);
  origin = select(c.nearness < origin.nearness, c, origin);
  return {origin.x, origin.y, origin.nearness,
          scale * exact_determinant(to_b, to_c, to_float(b.y - a.y), to_float(c.y - a.y)),
          scale * exact_determinant(to_float(b.x - a.x), to_float(c.x - a.x), to_b, to_c)};
}

HWY_INLINE Outline make_outline(ScreenVertex top, ScreenVertex middle, ScreenVertex bottom,
                                Int index) {
  sort_by_y(top, middle);
  sort_by_y(middle, bottom);
  sort_by_y(top, middle);
  return {make_edge(top, bottom), make_edge(top, middle), make_edge(middle, bottom),
          make_plane(top, middle, bottom), index};
}

/// The first column whose sample is on or right of the edge, at height y.
///
/// Floats find the column nearest to the crossing. The edge function there,
/// E = (x - edge.x) dy - (y - edge.y) dx, then tells which side of the edge it is on. Its products
/// overflow, but E itself is small so close to the edge, and wrapping arithmetic gets it exactly.
HWY_INLINE Int crossing(const Edge& edge, Int y, int sample_x) {
  const Int start = edge.x - sample_x;
  const Int drop = y - edge.y;
  const Float estimate = mul_add(edge.slope, to_float(drop), to_float(start));
  const Int column = round_mul_add(estimate, 1.F / kSubpixels, 0);
  const Int side = ((column << kSubpixelBits) - start) * edge.dy - drop * edge.dx;
  return column - (side >> 31);
}

/// Makes the spans of one sample position in one tile.
struct Scanner {
  const Rectangle& tile;
  int samples;
  int sample;
  SampleOffset offset;

  /// Queues each active lane's span. The lanes may be different triangles, or different rows.
  HWY_INLINE void queue_spans(const Outline& triangle, Int row, Mask active,
                              SpanQueue& queue) const {
    const Int y = (row << kSubpixelBits) + offset.y;
    const Edge other = select(y < triangle.lower.y, triangle.upper, triangle.lower);
    const Int one_side = crossing(triangle.tall, y, offset.x);
    const Int other_side = crossing(other, y, offset.x);
    const Int first = max(min(one_side, other_side), tile.left) - tile.left;
    const Int end = min(max(one_side, other_side), tile.right) - tile.left;
    const Mask covers = active & (first < end);

    const NearnessPlane& plane = triangle.plane;
    const Int line = (row - tile.top) * samples + sample;
    const int at = queue.size;
    store_packed(queue.extent + at, covers,
                 (line << SpanQueue::kColumnBits | first) << SpanQueue::kColumnBits | end);
    store_packed(queue.triangle + at, covers, triangle.index);
    store_packed(queue.origin + at, covers, to_float(plane.x - offset.x));
    store_packed(queue.at_origin + at, covers,
                 mul_add(plane.per_y, to_float(y - plane.y), plane.at_origin));
    queue.size = at + count(covers);
  }

  /// Calls `target.fill(queue)` whenever the queue is full.
  template <class Target>
  HWY_INLINE void scan(const Outline& triangles, Mask present, SpanQueue& queue,
                       Target& target) const {
    const Edge& tall = triangles.tall;
    Int row = max(pixel_from(tall.y - offset.y), tile.top);
    const Int end_row = min(pixel_from(tall.y + tall.dy - offset.y), tile.bottom);

    // Each lane walks down its own triangle, as long as enough of them have rows left.
    Mask active = present & (row < end_row);
    for (; 4 * count(active) > kLanes; row = row + 1, active = active & (row < end_row)) {
      queue_spans(triangles, row, active, queue);
      if (queue.size >= SpanQueue::kCapacity) target.fill(queue);
    }

    // The few tall ones that remain take turns, with a row in each lane.
    for (unsigned remaining = bits(active); remaining != 0; remaining &= remaining - 1) {
      const int lane = std::countr_zero(remaining);
      const Outline triangle = broadcast(triangles, lane);
      const int end = lane_of(end_row, lane);
      for (int first = lane_of(row, lane); first < end; first += kLanes) {
        queue_spans(triangle, lane_index() + first, lanes_below(end - first), queue);
        if (queue.size >= SpanQueue::kCapacity) target.fill(queue);
      }
    }
  }
};

/// Hands every span of every triangle to `target.fill(queue)`, which empties the queue.
template <int Capacity, class Target>
void scan_convert(TriangleList<Capacity>& list, const Rectangle& tile,
                  std::span<const SampleOffset> pattern, Target& target) {
  SpanQueue queue;
  const auto samples = static_cast<int>(pattern.size());
  for (int first = 0; first < list.size; first += kLanes) {
    const ScreenVertex a = list.corner(0, first);
    const ScreenVertex b = list.corner(1, first);
    const ScreenVertex c = list.corner(2, first);
    const Outline triangles = make_outline(a, b, c, lane_index() + first);
    store(list.nearness_per_x + first, triangles.plane.per_x);
    store(list.nearest + first, max(max(a.nearness, b.nearness), c.nearness));

    for (int sample = 0; sample < samples; ++sample) {
      const Scanner scanner{tile, samples, sample, pattern[sample]};
      scanner.scan(triangles, lanes_below(list.size - first), queue, target);
    }
  }
  target.fill(queue);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
