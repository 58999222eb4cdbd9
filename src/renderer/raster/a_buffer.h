// The A-buffer, after Carpenter, "The A-buffer, an Antialiased Hidden Surface Method" (1984): every
// hit at every sample, with no cap, for surfaces that do not simply hide what is behind them.
//
// Hits are logged as they come, each with a link to the one before it in its cell. They are then
// taken out as stacks, a few at a time, so that the stages that follow work within the cache.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "renderer/raster/cells.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The stacks of some cells, one below the other, padded to one height. A level has a hit for each
/// sample position, whose lanes may be empty.
struct Stacks {
  CellColumn cells;
  int column;  ///< Where the top cell is.
  float y;
  int first_level;
  int height;

  /// One level of each stack. Once they are sorted, rank 0 is the nearest.
  CellColumn levels(int rank) const { return {level(0, rank), 1, cells.rows}; }
  int level(int row, int rank) const { return first_level + rank * cells.rows + row; }

  /// Calls `visit(place among the A-buffer's hits, sample cell)` for each hit of a rank.
  HWY_INLINE void for_each_hit(int rank, int samples, const auto& visit) const {
    for (int row = 0, at = level(0, rank) * samples; row < cells.rows; ++row) {
      for (int s = 0; s < samples; ++s) visit(at++, cells.cell_at(row) * samples + s);
    }
  }
};

class ABuffer {
  /// The log's first hit is empty and lies on itself, so a pile has as many empty levels as wanted.
  static constexpr int kBottom = 0;

  /// What has been logged for one sample cell.
  struct Pile {
    int top = kBottom;  ///< In the log.
    int height = 0;
    unsigned taken = kEveryLane;  ///< A bit for each lane of the top that is not empty.
  };

 public:
  void reset(const CellGrid& grid) {
    // `take_stacks` leaves every pile empty.
    assert(empty());
    grid_ = grid;
    piles_.resize(std::max<std::size_t>(piles_.size(), grid.cell_count() * grid.samples));
  }

  bool empty() const { return last_ == kBottom; }

  /// Logs hits. It is a small value that a loop can keep in registers.
  struct Logger {
    Pile* piles;
    Hit* log;
    int* below;
    std::ptrdiff_t last;
    int* kept_last;  ///< The buffer's own.

    /// Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
    HWY_INLINE void push(std::ptrdiff_t sample_cell, Mask chosen, const Hit& hit) {
      Pile& pile = piles[sample_cell];
      const unsigned lanes = bits(chosen);
      if (lanes != kEveryLane && (lanes & pile.taken) == 0) {
        pile.taken |= lanes;
        log[pile.top] = select(chosen, hit, log[pile.top]);
        return;
      }
      const auto top = static_cast<int>(++last);
      below[last] = pile.top;
      pile = {top, pile.height + 1, lanes};
      log[last] = select(chosen, hit, no_hit());
      *kept_last = top;
    }
  };

  /// Good for `most` hits, all of which lie in the region.
  HWY_INLINE Logger logger(int most, const Rectangle& region) {
    grow(log_, last_ + 1 + most);
    grow(below_, last_ + 1 + most);
    log_[kBottom] = no_hit();
    below_[kBottom] = kBottom;
    region_ = empty() ? region : hull(region_, region);
    return {piles_.data(), log_.data(), below_.data(), last_, &last_};
  }

  /// Takes out the next few columns. After the last of them the buffer is empty.
  HWY_NOINLINE std::span<Stacks> take_stacks() {
    stacks_.clear();
    level_count_ = 0;
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      int column = grid_.column_of(region_.left);
      for (; region_.left < region_.right && level_count_ < kLevelsAtOnce; ++column) {
        measure_stacks(column, samples);
        region_.left = grid_.tile.left + (column + 1) * kLanes;
      }
      grow(depths_, level_count_ * samples);
      grow(ids_, level_count_ * samples);
      for (const Stacks& stacks : stacks_) fill_stacks(stacks, samples);
    });
    if (region_.empty()) last_ = kBottom;
    return stacks_;
  }

  // The levels of those stacks. Sample s of level l is at l x samples + s.
  int level_count() const { return level_count_; }
  Float* depths() { return depths_.data(); }
  Int* ids() { return ids_.data(); }

 private:
  /// Fewer would leave more of the pixel stage's batches partly empty.
  static constexpr int kLevelsAtOnce = 16 * 256 / kLanes;

  /// Keeps the levels of one stack in different sets of the cache.
  static constexpr int kMostRows = 31;

  HWY_INLINE void measure_stacks(int column, int samples) {
    const int rows = region_.height();
    const int first_cell = grid_.row_start(region_.top) + column;
    const std::ptrdiff_t stride = grid_.stride * samples;
    const auto height_at = [&, piles = &piles_[first_cell * samples]](int row) {
      int height = piles[row * stride].height;
      for (int s = 1; s < samples; ++s) height = std::max(height, piles[row * stride + s].height);
      return height;
    };
    for (int top = 0, bottom = 0;; top = bottom) {
      while (top < rows && height_at(top) == 0) ++top;
      if (top == rows) break;

      // Take rows as long as padding them to one height wastes no more than an eighth.
      int height = height_at(top);
      int used = height;
      const int end = std::min(top + kMostRows, rows);
      for (bottom = top + 1; bottom < end; ++bottom) {
        const int next = height_at(bottom);
        used += next;
        if (next == height) continue;
        if (7 * std::max(height, next) * (bottom + 1 - top) > 8 * used) break;
        height = std::max(height, next);
      }
      stacks_.push_back({{first_cell + top * grid_.stride, grid_.stride, bottom - top},
                         column,
                         static_cast<float>(region_.top + top),
                         level_count_,
                         height});
      level_count_ += (bottom - top) * height;
    }
  }

  /// Empties the piles. The last hit that each took goes to the last rank. Going down one pile
  /// would wait for each link in turn, so all go down together.
  HWY_INLINE void fill_stacks(const Stacks stacks, int samples) {
    int next[kMostRows * kMaxSamples];
    const int first = stacks.first_level * samples;
    stacks.for_each_hit(0, samples, [&, piles = piles_.data()](int at, int cell) GOURAUD_INLINE {
      next[at - first] = std::exchange(piles[cell], {}).top;
    });
    const Hit* const log = log_.data();
    const int* const below = below_.data();
    for (int rank = stacks.height; rank-- > 0;) {
      Float* depth = &depths_[stacks.level(0, rank) * samples];
      Int* id = &ids_[stacks.level(0, rank) * samples];
      for (int& hit : std::span(next, stacks.cells.rows * samples)) {
        *depth++ = log[hit].depth;
        *id++ = log[hit].id;
        hit = below[hit];
        __builtin_prefetch(log + hit);
      }
    }
  }

  CellGrid grid_;
  std::vector<Pile> piles_;  ///< For each sample cell.
  Buffer<Hit> log_;
  Buffer<int> below_;  ///< For each hit in the log, the one that its pile took before it.
  int last_ = kBottom;
  Rectangle region_{};  ///< Holds every pile that is not empty.

  std::vector<Stacks> stacks_;
  int level_count_ = 0;
  Buffer<Float> depths_;
  Buffer<Int> ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
