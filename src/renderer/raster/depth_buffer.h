// The depth test. For each sample, it keeps the nearest opaque primitive and its depth. Nothing is
// shaded until all of that is known.
//
// Faces in one plane would fight: rounding would pick the winner at each sample. So a hit that
// loses by a hair is kept as a runner-up, and takes the sample in the end if it lies in the
// winner's plane and has the higher priority. The result never depends on the order of drawing.
//
// `Order` gives `priority(ids)` and `coplanar(lanes, ids, other_ids)`.
#pragma once

#include <utility>

#include "renderer/raster/cells.h"
#include "renderer/raster/projection.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The nearer hit is in front, and on a tie the one with the higher priority.
template <class Order>
HWY_INLINE Mask in_front(Mask lanes, const Hit& hit, const Hit& other, const Order& order) {
  const Mask nearer = lanes & (hit.depth > other.depth);
  const Mask tied = lanes & (hit.depth == other.depth);
  if (!any(tied)) return nearer;
  return nearer | (tied & (order.priority(hit.id) > order.priority(other.id)));
}

template <class Order>
struct DepthTest;

class DepthBuffer {
 public:
  void clear(const CellGrid& grid, const DepthTolerance& depth_tolerance) {
    grid_ = grid;
    tolerance_ = depth_tolerance;
    const int size = grid.cell_count() * grid.samples;
    grow(depths_, size);
    grow(ids_, size);
    fill(depths_.data(), size, Float(kInfinitelyFar));
    fill(ids_.data(), size, PrimitiveIds(kNoPrimitive));
    runner_up_count_ = 0;
  }

  /// One for each sample cell.
  const PrimitiveIds* ids() const { return ids_.data(); }
  const Float* depths() const { return depths_.data(); }

  /// Occlusion culling: a part of the tile, less its outer columns in which every sample already
  /// holds something clearly nearer than `nearest`. It may be empty.
  HWY_INLINE Rectangle unoccluded_part(Rectangle part, float nearest, int samples) const {
    const Float reach = nearest + tolerance_at(tolerance_, nearest);
    const int stride = grid_.stride * samples;
    const auto x_of = [&](int column) { return grid_.area.left + column * kLanes; };

    // A bit for each pixel of a column of cells that is open in any of the rows.
    const auto open_lanes = [&](int column) GOURAUD_INLINE {
      const Float* const cells = &depths_[(grid_.row_start(part.top) + column) * samples];
      Float farthest = -kInfinitelyFar;
      HWY_UNROLL(4)
      for (int y = 0; y < part.height(); ++y)
        farthest = min(farthest, farthest_of(cells + y * stride, samples));
      const Mask in_part =
          but_not(lanes_below(part.right - x_of(column)), lanes_below(part.left - x_of(column)));
      return bits(but_not(in_part, farthest > reach));
    };

    int first = grid_.column_of(part.left);
    int last = grid_.column_of(part.right - 1);
    unsigned lanes = 0;
    while (first <= last && (lanes = open_lanes(first)) == 0) ++first;
    if (lanes == 0) return {};
    part.left = x_of(first) + std::countr_zero(lanes);
    while ((lanes = open_lanes(last)) == 0) --last;
    part.right = x_of(last) + static_cast<int>(std::bit_width(lanes));
    return part;
  }

  /// The test for hits whose |depth| is at most `largest_depth`.
  template <class Order>
  HWY_INLINE DepthTest<Order> test_for(Float largest_depth, Order& order) {
    return {this, &order, depths_.data(), ids_.data(), tolerance_at(tolerance_, largest_depth)};
  }

  /// Gives each sample to the face in its winner's plane that has the highest priority. Returns
  /// whether any changed hands.
  template <class Order>
  bool settle_coplanar_faces(Order& order) {
    const std::span runners_up(runners_up_.data(), std::exchange(runner_up_count_, 0));
    for (auto& [hit, sample_cell] : runners_up) {
      const Mask close = hit.id.present() & is_close(hit.depth, depths_[sample_cell], kSureShare);
      hit.id = only(order.coplanar(close, hit.id, ids_[sample_cell]), hit.id);
    }
    bool changed = false;
    for (const auto& [hit, sample_cell] : runners_up) {
      if (!any(hit.id.present())) continue;
      const Mask wins =
          hit.id.present() & (order.priority(hit.id) > order.priority(ids_[sample_cell]));
      ids_[sample_cell] = select(wins, hit.id, ids_[sample_cell]);
      changed |= any(wins);
    }
    return changed;
  }

  /// Whether the runners-up have outgrown their memory, so that the tile must be split. It takes
  /// hundreds of faces in one plane.
  bool overfull() const { return runner_up_count_ > kMostRunnersUp && grid_.area.height() > 1; }

 private:
  template <class Order>
  friend struct DepthTest;

  struct RunnerUp {
    Hit hit;
    int sample_cell;
  };

  static constexpr std::size_t kMostRunnersUp = (32 << 20) / sizeof(RunnerUp);

  /// A hit within this share of the tolerance was listed, whatever the rounding and the order.
  static constexpr float kSureShare = 0.9F;

  static HWY_INLINE Float farthest_of(const Float* cell, int samples) {
    Float farthest = cell[0];
    for (int s = 1; s < samples; ++s) farthest = min(farthest, cell[s]);
    return farthest;
  }

  HWY_INLINE Mask is_close(Float depth, Float other, float share) const {
    return abs(depth - other) <= share * tolerance_at(tolerance_, depth);
  }

  template <class Order>
  HWY_NOINLINE Mask decide_close_race(int sample_cell, Mask covered, Float depth, PrimitiveIds id,
                                      const Order& order) {
    const Hit hit = {depth, id};
    const Hit old = {depths_[sample_cell], ids_[sample_cell]};
    const Mask wins = in_front(covered, hit, old, order);
    if (const Mask close = covered & is_close(depth, old.depth, 1); any(close)) {
      grow(runners_up_, runner_up_count_ + 1);
      runners_up_[runner_up_count_++] = {select(close, select(wins, old, hit), no_hit()),
                                         sample_cell};
    }
    depths_[sample_cell] = select(wins, depth, old.depth);
    ids_[sample_cell] = select(wins, id, old.id);
    return wins;
  }

  template <class Order>
  HWY_NOINLINE Mask shows_when_close(int sample_cell, Mask covered, Float depth, PrimitiveIds id,
                                     Order& order) const {
    const Hit opaque = {depths_[sample_cell], ids_[sample_cell]};
    const Mask close = covered & is_close(depth, opaque.depth, kSureShare);
    const Mask coplanar = order.coplanar(close, id, opaque.id);
    return in_front(covered, {select(coplanar, opaque.depth, depth), id}, opaque, order);
  }

  CellGrid grid_;
  DepthTolerance tolerance_{};
  Buffer<Float> depths_;
  Buffer<PrimitiveIds> ids_;
  Buffer<RunnerUp> runners_up_;
  std::size_t runner_up_count_ = 0;
};

/// The depth test, as a small value that a loop can keep in registers.
template <class Order>
struct DepthTest {
  DepthBuffer* buffer;
  Order* order;
  Float* depths;
  PrimitiveIds* ids;
  Float most_tolerance;  ///< At least that of any hit.

  /// Keeps the hit in those covered lanes in which it is in front, and returns them.
  HWY_INLINE Mask test_and_write(std::ptrdiff_t sample_cell, Mask covered, const Hit& hit) const {
    // Two infinite depths, whose difference is NaN, are close too.
    const Float old = depths[sample_cell];
    if (HWY_UNLIKELY(any(but_not(covered, abs(hit.depth - old) > most_tolerance)))) {
      return buffer->decide_close_race(sample_cell, covered, hit.depth, hit.id, *order);
    }
    const Float depth = select(covered, hit.depth, kInfinitelyFar);
    const Mask wins = depth > old;
    depths[sample_cell] = max(depth, old);
    ids[sample_cell] = select(wins, hit.id, ids[sample_cell]);
    return wins;
  }

  /// The lanes in which a hit could win or be a runner-up, and some in which it only just loses.
  HWY_INLINE Mask may_win(std::ptrdiff_t sample_cell, Mask covered, Float depth) const {
    return but_not(covered, depth - depths[sample_cell] < -most_tolerance);
  }

  /// The lanes in which a translucent hit shows, once the opaque faces are settled.
  HWY_INLINE Mask shows(std::ptrdiff_t sample_cell, Mask covered, const Hit& hit) const {
    const Mask kept = may_win(sample_cell, covered, hit.depth);
    if (HWY_LIKELY(!any(but_not(kept, hit.depth - depths[sample_cell] > most_tolerance))))
      return kept;
    return buffer->shows_when_close(sample_cell, kept, hit.depth, hit.id, *order);
  }

  // As `walk_spans` calls it.
  HWY_INLINE void make_room(int /*hits*/) const {}
  HWY_INLINE void take(std::ptrdiff_t sample_cell, Mask covered, const Hit& hit,
                       int /*triangle*/) const {
    test_and_write(sample_cell, covered, hit);
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
