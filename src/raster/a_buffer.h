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
  int column, y;  ///< Where the cell is.
  int first_level;
  int height;
};

class ABuffer {
 public:
  void reset(const CellGrid& grid) {
    // `make_stacks` leaves every pile empty.
    assert(size() == 0);
    piles_.resize(std::max<std::size_t>(piles_.size(), grid.cell_count() * grid.samples));
    grow(log_, kFirstEntry);
    grow(places_, kFirstEntry);
    log_[kFullEntry] = {0.F, 0};
    log_[kEmptyEntry] = no_hit();
  }

  /// How many vectors of hits have been logged since the last `make_stacks`.
  int size() const { return size_ - kFirstEntry; }

  /// Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
  HWY_INLINE void push(int sample_cell, Mask chosen, const Hit& hit) {
    const int fresh = size_;
    if (HWY_UNLIKELY(fresh >= room_)) make_room();
    Pile& pile = piles_[sample_cell];
    const int fits = !any(chosen & present(log_[pile.top].id));
    const Hit joined = select(chosen, hit, log_[fits ? pile.top : kEmptyEntry]);
    const int entry = fits ? pile.top : fresh;
    log_[entry] = joined;
    places_[fresh] = {sample_cell, pile.height};
    pile = {entry, pile.height + 1 - fits};
    size_ = fresh + 1 - fits;
  }

  /// Empties the log, all of whose hits lie in the region's rows.
  std::span<Stack> make_stacks(const CellGrid& grid, const Rectangle& region) {
    const int samples = grid.samples;
    stacks_.clear();
    level_count_ = 0;
    for (int y = region.top; y < region.bottom; ++y) {
      for (int column = 0; column < grid.columns; ++column) {
        const int cell = grid.row_start(y) + column;
        Pile* const piles = &piles_[cell * samples];
        int height = 0;
        for (int s = 0; s < samples; ++s) height = std::max(height, piles[s].height);
        if (height == 0) continue;
        stacks_.push_back({cell, column, y, level_count_, height});
        for (int s = 0; s < samples; ++s) piles[s].top = level_count_ * samples + s;
        level_count_ += height;
      }
    }

    grow(depths_, level_count_ * samples);
    grow(ids_, level_count_ * samples);
    for (int entry = kFirstEntry; entry < size_; ++entry) {
      const auto [sample_cell, level] = places_[entry];
      set(piles_[sample_cell].top + level * samples, log_[entry]);
    }
    for (const Stack& stack : stacks_) {
      for (Pile& pile : std::span(&piles_[stack.cell * samples], samples)) {
        for (int i = pile.height; i < stack.height; ++i) set(pile.top + i * samples, no_hit());
        pile = {};
      }
    }
    size_ = kFirstEntry;
    return stacks_;
  }

  // The levels of all the stacks. Sample s of level l is at l x samples + s.
  int level_count() const { return level_count_; }
  Float* depths() { return depths_.data(); }
  Int* ids() { return ids_.data(); }

 private:
  /// The log begins with an entry that nothing fits into, and one that is empty.
  enum { kFullEntry, kEmptyEntry, kFirstEntry };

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

  HWY_INLINE void set(int at, const Hit& hit) {
    depths_[at] = hit.depth;
    ids_[at] = hit.id;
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
