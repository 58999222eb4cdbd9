// The A-buffer, after Carpenter, "The A-buffer, an Antialiased Hidden Surface Method" (1984): every
// hit at every sample, with no cap, for surfaces that do not simply hide what is behind them.
//
// Hits are logged as they come, and then dealt out into a stack for each cell.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "raster/cells.h"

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
  /// What has been logged for one sample cell.
  struct Pile {
    int top = 0;  ///< In the log.
    int height = 0;
    unsigned taken = ~0U;  ///< A bit for each lane of the top that is not empty.
  };

  /// Where a pile's levels go.
  struct Home {
    int first, step;
  };

  struct Place {
    int sample_cell, level;
  };

 public:
  void reset(const CellGrid& grid) {
    // `make_stacks` leaves every pile empty.
    assert(size() == 0);
    piles_.resize(std::max<std::size_t>(piles_.size(), grid.cell_count() * grid.samples));
    grow(homes_, piles_.size());
  }

  /// How many vectors of hits have been logged since the last `make_stacks`.
  int size() const { return size_; }

  /// Logs hits. It is a small value that a loop can keep in registers.
  struct Logger {
    Pile* piles;
    Hit* log;
    Place* places;
    std::ptrdiff_t size;
    int* kept_size;  ///< The buffer's own.

    /// Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
    HWY_INLINE void push(std::ptrdiff_t sample_cell, Mask chosen, const Hit& hit) {
      Pile& pile = piles[sample_cell];
      const unsigned lanes = bits(chosen);
      if ((lanes & pile.taken) == 0) {
        pile.taken |= lanes;
        log[pile.top] = select(chosen, hit, log[pile.top]);
        return;
      }
      const int level = pile.height;
      pile = {static_cast<int>(size), level + 1, lanes};
      places[size] = {static_cast<int>(sample_cell), level};
      log[size] = select(chosen, hit, no_hit());
      *kept_size = static_cast<int>(++size);
    }
  };

  /// Good for `most` hits.
  HWY_INLINE Logger logger(int most) {
    grow(log_, size_ + most);
    grow(places_, size_ + most);
    return {piles_.data(), log_.data(), places_.data(), size_, &size_};
  }

  /// Empties the log, all of whose hits lie in the region.
  std::span<Stacks> make_stacks(const CellGrid& grid, const Rectangle& region) {
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      measure_stacks(grid, region, samples);
      deal_out(samples);
    });
    return stacks_;
  }

  // The levels of all the stacks. Sample s of level l is at l x samples + s.
  int level_count() const { return level_count_; }
  Float* depths() { return depths_.data(); }
  Int* ids() { return ids_.data(); }

 private:
  /// Keeps the levels of one stack in different sets of the cache.
  static constexpr int kMostRows = 31;

  HWY_INLINE void measure_stacks(const CellGrid grid, const Rectangle region, int samples) {
    stacks_.clear();
    level_count_ = 0;
    const int rows = region.height();
    const std::ptrdiff_t stride = grid.stride * samples;
    for (int column = grid.column_of(region.left); column <= grid.column_of(region.right - 1);
         ++column) {
      const int first_cell = grid.row_start(region.top) + column;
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
        stacks_.push_back({{first_cell + top * grid.stride, grid.stride, bottom - top},
                           column,
                           static_cast<float>(region.top + top),
                           level_count_,
                           height});
        level_count_ += (bottom - top) * height;
      }
    }
  }

  HWY_INLINE void deal_out(int samples) {
    grow(depths_, level_count_ * samples);
    grow(ids_, level_count_ * samples);
    const auto set = [depths = depths(), ids = ids()](std::ptrdiff_t at, const Hit& hit) GOURAUD_INLINE {
      depths[at] = hit.depth;
      ids[at] = hit.id;
    };
    Pile* const piles = piles_.data();
    Home* const homes = homes_.data();
    for (const Stacks stacks : stacks_) {
      const int step = stacks.cells.rows * samples;
      std::ptrdiff_t cell = stacks.cells.cell * samples;
      for (int first = stacks.first_level * samples, end = first + step; first < end;
           cell += stacks.cells.stride * samples) {
        for (int s = 0; s < samples; ++s, ++first) {
          homes[cell + s] = {first, step};
          int level = std::exchange(piles[cell + s], {}).height;
          for (; HWY_UNLIKELY(level < stacks.height); ++level) set(first + level * step, no_hit());
        }
      }
    }
    const Hit* hit = log_.data();
    for (const auto [sample_cell, level] : std::span(places_.data(), std::exchange(size_, 0))) {
      set(homes[sample_cell].first + level * homes[sample_cell].step, *hit++);
    }
  }

  int size_ = 0;
  int level_count_ = 0;
  std::vector<Pile> piles_;  ///< For each sample cell.
  Buffer<Home> homes_;
  Buffer<Hit> log_;
  Buffer<Place> places_;
  std::vector<Stacks> stacks_;
  Buffer<Float> depths_;
  Buffer<Int> ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
