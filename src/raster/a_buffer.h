// The A-buffer, after Carpenter, "The A-buffer, an Antialiased Hidden Surface Method" (1984): every
// hit at every sample, with no cap, for surfaces that do not simply hide what is behind them.
//
// Hits are logged as they come, and then dealt out into a stack for each cell.
#pragma once

#include <span>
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
};

class ABuffer {
  /// What has been logged for one sample cell.
  struct Pile {
    int top = 0;           ///< In the log. While stacks are made, its first level's place,
    int height = 0;        ///< and the step to the next.
    unsigned taken = ~0U;  ///< A bit for each lane of the top that is not empty.
  };

  struct Place {
    int sample_cell, level;
  };

 public:
  void reset(const CellGrid& grid) {
    // `make_stacks` leaves every pile empty.
    assert(size() == 0);
    piles_.resize(std::max<std::size_t>(piles_.size(), grid.cell_count() * grid.samples));
  }

  /// How many vectors of hits have been logged since the last `make_stacks`.
  int size() const { return size_; }

  /// Logs hits. It is a small value that a loop can keep in registers.
  struct Logger {
    Pile* piles;
    Hit* log;
    Place* places;
    int* size;

    /// Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
    HWY_INLINE void push(int sample_cell, Mask chosen, const Hit& hit) const {
      Pile& pile = piles[sample_cell];
      const unsigned lanes = bits(chosen);
      if ((lanes & pile.taken) == 0) {
        pile.taken |= lanes;
        log[pile.top] = select(chosen, hit, log[pile.top]);
        return;
      }
      const int fresh = (*size)++;
      const int level = pile.height;
      pile = {fresh, level + 1, lanes};
      places[fresh] = {sample_cell, level};
      log[fresh] = select(chosen, hit, no_hit());
    }
  };

  /// Good for `most` hits.
  HWY_INLINE Logger logger(int most) {
    grow(log_, size_ + most);
    grow(places_, size_ + most);
    return {piles_.data(), log_.data(), places_.data(), &size_};
  }

  /// Empties the log, all of whose hits lie in the region's rows.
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
    for (int column = 0; column < grid.columns; ++column) {
      const auto height_at = [&, piles = piles_.data()](int y) {
        const int cell = grid.row_start(y) + column;
        int height = 0;
        for (int s = 0; s < samples; ++s)
          height = std::max(height, piles[cell * samples + s].height);
        return height;
      };
      for (int top = region.top, bottom = 0; top < region.bottom; top = bottom) {
        // Take rows as long as padding them to one height wastes no more than an eighth.
        int height = height_at(top);
        int used = height;
        const int end = std::min(top + kMostRows, region.bottom);
        for (bottom = top + 1; bottom < end; ++bottom) {
          const int next = height_at(bottom);
          used += next;
          if (7 * std::max(height, next) * (bottom + 1 - top) > 8 * used) break;
          height = std::max(height, next);
        }
        if (height == 0) continue;
        stacks_.push_back({{grid.row_start(top) + column, grid.stride, bottom - top},
                           column,
                           static_cast<float>(top),
                           level_count_,
                           height});
        level_count_ += (bottom - top) * height;
      }
    }
  }

  HWY_INLINE void deal_out(int samples) {
    grow(depths_, level_count_ * samples);
    grow(ids_, level_count_ * samples);
    const auto set = [depths = depths(), ids = ids()](int at, const Hit& hit) GOURAUD_INLINE {
      depths[at] = hit.depth;
      ids[at] = hit.id;
    };
    Pile* const piles = piles_.data();
    const auto for_each_pile = [&](const auto& visit) GOURAUD_INLINE {
      for (const Stacks stacks : stacks_) {
        for (int row = 0; row < stacks.cells.rows; ++row) {
          for (int s = 0; s < samples; ++s)
            visit(stacks, piles[stacks.cells.cell_at(row) * samples + s],
                  stacks.level(row, 0) * samples + s);
        }
      }
    };
    for_each_pile([&](const Stacks& stacks, Pile& pile, int first) GOURAUD_INLINE {
      const int step = stacks.cells.rows * samples;
      for (int i = pile.height; i < stacks.height; ++i) set(first + i * step, no_hit());
      pile = {first, step};
    });
    const Hit* hit = log_.data();
    for (const auto [sample_cell, level] : std::span(places_.data(), size())) {
      set(piles[sample_cell].top + level * piles[sample_cell].height, *hit++);
    }
    for_each_pile([](const Stacks&, Pile& pile, int) { pile = {}; });
    size_ = 0;
  }

  int size_ = 0;
  int level_count_ = 0;
  std::vector<Pile> piles_;  ///< For each sample cell.
  Buffer<Hit> log_;
  Buffer<Place> places_;
  std::vector<Stacks> stacks_;
  Buffer<Float> depths_;
  Buffer<Int> ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
