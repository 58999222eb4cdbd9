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

/// The levels of one cell. A level has a hit for each sample position, whose lanes may be empty.
struct Stack {
  int cell;
  int column;  ///< Where the cell is.
  float y;
  int first_level;
  int height;
};

class ABuffer {
 public:
  void reset(const CellGrid& grid) {
    // `make_stacks` leaves every pile empty.
    assert(size() == 0);
    piles_.resize(std::max<std::size_t>(piles_.size(), grid.cell_count() * grid.samples));
    if (room_ == 0) make_room();
    log_[kFullEntry] = {0.F, 0};
  }

  /// How many vectors of hits have been logged since the last `make_stacks`.
  int size() const { return size_ - kFirstEntry; }

  /// Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
  HWY_INLINE void push(int sample_cell, Mask chosen, const Hit& hit) {
    const int fresh = size_;
    if (HWY_UNLIKELY(fresh >= room_)) make_room();
    Pile& pile = piles_[sample_cell];
    Hit* const log = log_.data();
    if (Hit& top = log[pile.top]; !any(chosen & present(top.id))) {
      top = select(chosen, hit, top);
      return;
    }
    places_[fresh] = {sample_cell, pile.height};
    pile = {fresh, pile.height + 1};
    size_ = fresh + 1;
    log[fresh] = select(chosen, hit, no_hit());
  }

  /// Empties the log, all of whose hits lie in the region's rows.
  std::span<Stack> make_stacks(const CellGrid& grid, const Rectangle& region) {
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
  /// The log begins with an entry that nothing fits into.
  enum { kFullEntry, kFirstEntry };

  struct Pile {
    int top = kFullEntry;  ///< In the log. While stacks are made, its first level's place.
    int height = 0;
  };

  struct Place {
    int sample_cell, level;
  };

  HWY_NOINLINE void make_room() {
    room_ = 2 * size_;
    log_.resize(room_);
    places_.resize(room_);
  }

  HWY_INLINE void measure_stacks(const CellGrid grid, const Rectangle region, int samples) {
    stacks_.clear();
    int levels = 0;
    for (int column = 0; column < grid.columns; ++column) {
      for (int y = region.top; y < region.bottom; ++y) {
        const int cell = grid.row_start(y) + column;
        Pile* const piles = &piles_[cell * samples];
        int height = 0;
        for (int s = 0; s < samples; ++s) height = std::max(height, piles[s].height);
        if (height == 0) continue;
        stacks_.push_back({cell, column, static_cast<float>(y), levels, height});
        for (int s = 0; s < samples; ++s) piles[s].top = levels * samples + s;
        levels += height;
      }
    }
    level_count_ = levels;
  }

  HWY_INLINE void deal_out(int samples) {
    grow(depths_, level_count_ * samples);
    grow(ids_, level_count_ * samples);
    const auto set = [depths = depths(), ids = ids()](int at, const Hit& hit) GOURAUD_INLINE {
      depths[at] = hit.depth;
      ids[at] = hit.id;
    };
    Pile* const piles = piles_.data();
    const Hit* hit = &log_[kFirstEntry];
    for (const auto [sample_cell, level] : std::span(&places_[kFirstEntry], size())) {
      set(piles[sample_cell].top + level * samples, *hit++);
    }
    for (const Stack& stack : stacks_) {
      for (Pile& pile : std::span(piles + stack.cell * samples, samples)) {
        for (int i = pile.height; i < stack.height; ++i) set(pile.top + i * samples, no_hit());
        pile = {};
      }
    }
    size_ = kFirstEntry;
  }

  int size_ = kFirstEntry;
  int room_ = 0;
  int level_count_ = 0;
  std::vector<Pile> piles_;  ///< For each sample cell.
  Buffer<Hit> log_;
  Buffer<Place> places_;
  std::vector<Stack> stacks_;
  Buffer<Float> depths_;
  Buffer<Int> ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
