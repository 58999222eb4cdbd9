// The depth test. A tile keeps, for each sample, the nearest opaque triangle and every translucent
// one in front of it. Nothing is shaded until all of that is known.
//
// A line is one sample position along one row of the tile, and a cell is one vector of a line.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "raster/scan_conversion.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A triangle at each sample of a cell. Triangles are numbered as they reach the tile.
struct Hit {
  Float nearness;
  Int triangle;
};

/// The translucent hits of one cell. Each lane has its own number of them; the rest are empty.
class HitStack {
 public:
  int height() const { return static_cast<int>(levels_.size()); }
  void clear() { levels_.clear(); }

  HWY_INLINE Hit get(int level) const {
    return {load(levels_[level].nearness), load(levels_[level].triangle)};
  }

  HWY_INLINE void set(int level, const Hit& hit) {
    store(levels_[level].nearness, hit.nearness);
    store(levels_[level].triangle, hit.triangle);
  }

  /// Puts the hit on top of each chosen lane's pile. Adds any new level to `level_count`.
  HWY_INLINE void push(Mask chosen, const Hit& hit, int& level_count) {
    const Int heights = levels_.empty() ? 0 : load(heights_);
    store(heights_, select(chosen, heights + 1, heights));
    while (any(chosen)) {
      const int level = lane_of(heights, first_lane(chosen));
      const Mask here = chosen & (heights == level);
      Hit old = {kInfinitelyFar, kNoTriangle};
      if (level < height()) {
        old = get(level);
      } else {
        levels_.emplace_back();
        ++level_count;
      }
      set(level,
          {select(here, hit.nearness, old.nearness), select(here, hit.triangle, old.triangle)});
      chosen = chosen ^ here;
    }
  }

 private:
  struct Level {
    float nearness[kLanes];
    std::int32_t triangle[kLanes];
  };

  Buffer<Level> levels_;
  std::int32_t heights_[kLanes];
};

class VisibilityBuffer {
 public:
  void reset(const Rectangle& tile, int samples) {
    tile_ = tile;
    pattern_ = sample_pattern(samples);
    cells_ = round_up(tile.width(), kLanes) / kLanes;
    // An odd number of cache lines, so that a column of samples does not crowd one cache set.
    stride_ = round_up(tile.width(), kMaxLanes) | kMaxLanes;
    grow(nearness_, (lines() + 1) * stride_);
    grow(triangle_, (lines() + 1) * stride_);
    for (int i = 0; i < (lines() + 1) * stride_; i += kLanes) {
      store(&nearness_[i], kInfinitelyFar);
      store(&triangle_[i], kNoTriangle);
    }
    for (int x = 0; x < tile.width(); x += kLanes) {
      store(column_x_ + x, to_float((lane_index() + (tile.left + x)) << kSubpixelBits));
    }
    translucent_ = false;
    translucent_triangles_.clear();
    if (level_count_ > kMostLevels) stacks_.clear();
    level_count_ = 0;
  }

  const Rectangle& tile() const { return tile_; }
  std::span<const SampleOffset> pattern() const { return pattern_; }
  int samples() const { return static_cast<int>(pattern_.size()); }
  int lines() const { return tile_.height() * samples(); }
  int cells() const { return cells_; }
  int stride() const { return stride_; }

  /// The raster x of each column's centre.
  const float* column_x() const { return column_x_; }

  /// The opaque triangles of a line. Line -1 exists, and is empty.
  const std::int32_t* triangles(int line) const { return &triangle_[(line + 1) * stride_]; }

  bool translucent() const { return translucent_; }
  const HitStack& stack(int line, int cell) const { return stacks_[line * cells_ + cell]; }

  /// Whether the stacks have outgrown their memory, in a tile that could be split.
  bool overfull() const { return level_count_ > kMostLevels && tile_.height() > 1; }

  /// Those that some stack holds.
  std::span<const std::int32_t> translucent_triangles() const { return translucent_triangles_; }

  /// Occlusion culling: whether every sample in `box` already holds something nearer.
  bool hides(const Rectangle& box, float nearest) const {
    const int first = std::max(box.left - tile_.left, 0);
    const int end = std::min(box.right, tile_.right) - tile_.left;
    const int first_line = std::max(box.top - tile_.top, 0) * samples();
    const int end_line = (std::min(box.bottom, tile_.bottom) - tile_.top) * samples();
    for (int x = first & -kLanes; x < end; x += kLanes) {
      const Mask inside = lanes_below(end - x) & !lanes_below(first - x);
      for (int line = first_line; line < end_line; ++line) {
        if (any(inside & (load(&nearness_[(line + 1) * stride_ + x]) <= nearest))) return false;
      }
    }
    return true;
  }

  /// Depth-tests a list whose triangles are numbered from `first_id`. `order` gives each numbered
  /// triangle's place in the scene. All opaque triangles must come before any translucent one.
  template <bool Translucent, int Capacity>
  void draw(TriangleList<Capacity>& list, int first_id, const std::int32_t* order) {
    if (Translucent && !translucent_) start_stacks();
    bool stacked[Capacity];
    if constexpr (Translucent) std::fill_n(stacked, list.size, false);
    Filler<Translucent, Capacity> filler{*this, list, first_id, order, stacked};
    scan_convert(list, tile_, pattern_, filler);
    for (int i = 0; Translucent && i < list.size; ++i) {
      if (stacked[i]) translucent_triangles_.push_back(first_id + i);
    }
  }

  /// Sorts each sample's translucent hits, nearest first.
  void sort_stacks(const std::int32_t* order) {
    if (!translucent_) return;
    for (int i = 0; i < lines() * cells_; ++i) sort(stacks_[i], order);
  }

 private:
  static constexpr int kMostLevels = (32 << 20) / sizeof(Hit);

  /// The nearer hit wins, and on a tie the later triangle. So the order of drawing does not matter.
  static HWY_INLINE Mask in_front(Mask lanes, const Hit& hit, const Hit& other,
                                  const std::int32_t* order) {
    const Mask nearer = lanes & (hit.nearness > other.nearness);
    const Mask tied = lanes & (hit.nearness == other.nearness);
    if (HWY_LIKELY(!any(tied))) return nearer;
    const Int place = gather(order, max(hit.triangle, 0));
    return nearer | (tied & (place > gather(order, max(other.triangle, 0))));
  }

  template <bool Translucent, int Capacity>
  struct Filler {
    VisibilityBuffer& buffer;
    const TriangleList<Capacity>& list;
    int first_id;
    const std::int32_t* order;
    bool* stacked;  ///< For each translucent triangle of the list, whether it has won anywhere.

    HWY_NOINLINE void fill(SpanQueue& queue) const {
      const int stride = buffer.stride_;
      float* const nearness = &buffer.nearness_[stride];
      std::int32_t* const triangle = &buffer.triangle_[stride];
      const float* const column_x = buffer.column_x_;
      const Filler self = *this;
      for (int i = 0, size = std::exchange(queue.size, 0); i < size; ++i) {
        const int line = queue.extent[i] >> 2 * SpanQueue::kColumnBits;
        const int first = queue.extent[i] >> SpanQueue::kColumnBits & SpanQueue::kColumnMask;
        const int end = queue.extent[i] & SpanQueue::kColumnMask;
        const int index = queue.triangle[i];
        const Float origin = queue.origin[i];
        const Float at_origin = queue.at_origin[i];
        const Float per_x = self.list.nearness_per_x[index];
        const Float nearest = self.list.nearest[index];
        const Int id = self.first_id + index;

        int x = first & -kLanes;
        do {
          // No sample may come out nearer than its triangle's corners: `hides` relies on that.
          const Hit hit = {min(mul_add(per_x, load(column_x + x) - origin, at_origin), nearest),
                           id};
          const int at = line * stride + x;
          const Hit old = {load(nearness + at), load(triangle + at)};
          const Int column = lane_index() + x;
          const Mask covered = (column > first - 1) & (column < end);
          const Mask wins = in_front(covered, hit, old, self.order);
          if constexpr (Translucent) {
            self.buffer.stacks_[line * self.buffer.cells_ + x / kLanes].push(
                wins, hit, self.buffer.level_count_);
            self.stacked[index] |= any(wins);
          } else {
            store(nearness + at, select(wins, hit.nearness, old.nearness));
            store(triangle + at, select(wins, hit.triangle, old.triangle));
          }
          x += kLanes;
        } while (x < end);
      }
    }
  };

  void start_stacks() {
    translucent_ = true;
    stacks_.resize(std::max<std::size_t>(stacks_.size(), lines() * cells_));
    for (HitStack& stack : stacks_) stack.clear();
  }

  /// Meshlets are drawn from the nearest, so this is common.
  static HWY_INLINE bool is_sorted(const HitStack& stack, const std::int32_t* order) {
    Mask misplaced = no_lanes();
    for (int level = 1; level < stack.height(); ++level) {
      const Hit hit = stack.get(level);
      misplaced =
          misplaced | in_front(hit.triangle != kNoTriangle, hit, stack.get(level - 1), order);
    }
    return !any(misplaced);
  }

  /// Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M). Its comparisons do not depend on
  /// the data, so every lane sorts at once, in n log^2 n steps.
  static void sort(HitStack& stack, const std::int32_t* order) {
    const int n = stack.height();
    if (is_sorted(stack, order)) return;
    const auto half = static_cast<int>(std::bit_floor(n - 1U));
    for (int p = half; p > 0; p /= 2) {
      for (int q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
        for (int run = r; run < n - d; run += 2 * p) {
          for (int i = run; i < std::min(run + p, n - d); ++i) exchange(stack, i, i + d, order);
        }
      }
    }
  }

  static HWY_INLINE void exchange(HitStack& stack, int front, int back, const std::int32_t* order) {
    const Hit a = stack.get(front);
    const Hit b = stack.get(back);
    const Mask swap = in_front(b.triangle != kNoTriangle, b, a, order);
    stack.set(front, {select(swap, b.nearness, a.nearness), select(swap, b.triangle, a.triangle)});
    stack.set(back, {select(swap, a.nearness, b.nearness), select(swap, a.triangle, b.triangle)});
  }

  Rectangle tile_{};
  std::span<const SampleOffset> pattern_;
  int cells_ = 0;
  int stride_ = 0;
  bool translucent_ = false;
  int level_count_ = 0;  ///< In all the stacks.
  Buffer<float> nearness_;
  Buffer<std::int32_t> triangle_;
  std::vector<HitStack> stacks_;
  std::vector<std::int32_t> translucent_triangles_;
  alignas(kVectorAlignment) float column_x_[kMaxTileWidth];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
