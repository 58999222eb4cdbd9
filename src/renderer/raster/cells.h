// How a tile's samples lie in memory. A cell is one vector of pixels along a row, and each of its
// sample positions is a sample cell: number cell x samples + sample.
#pragma once

#include <cassert>

#include "renderer/raster/tile.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A primitive at each sample of a sample cell.
struct Hit {
  Float depth;  ///< Reversed: the greater is the nearer.
  Int id;
};

HWY_INLINE Hit no_hit() { return {kInfinitelyFar, kNoPrimitive}; }
HWY_INLINE Mask present(Int id) { return id > kNoPrimitive; }

HWY_INLINE Hit select(Mask which, const Hit& yes, const Hit& no) {
  return {select(which, yes.depth, no.depth), select(which, yes.id, no.id)};
}

/// Calls `work(samples)`. One sample and four are the usual cases, and the compiler is shown as
/// much, so that it makes copies of the work without the loops over samples.
HWY_INLINE void with_samples_known(int samples, const auto& work) {
  if (samples == 1) return work(1);
  if (samples == 4) return work(4);
  work(samples);
}

/// Cells one below the other.
struct CellColumn {
  int cell;    ///< The top one.
  int stride;  ///< To the next.
  int rows;

  int cell_at(int row) const { return cell + row * stride; }
};

struct CellGrid {
  CellGrid() = default;
  CellGrid(const Rectangle& pixels, int samples_in_a_pixel)
      : tile(pixels),
        samples(samples_in_a_pixel),
        columns(round_up(tile.width(), kLanes) / kLanes),
        stride(columns | 1) {
    assert(!tile.empty() && std::max(tile.width(), tile.height()) <= kMaxTileSide &&
           samples <= kMaxSamples);
  }

  int cell_count() const { return tile.height() * stride; }
  int row_start(int y) const { return (y - tile.top) * stride; }
  int column_of(int x) const { return (x - tile.left) >> kLaneBits; }
  CellColumn cells_of(int column) const { return {column, stride, tile.height()}; }

  /// The x of each pixel in a column of cells.
  HWY_INLINE Float x_of(int column) const {
    return to_float(lane_index() + (tile.left + column * kLanes));
  }

  Rectangle tile{};
  int samples = 0;
  int columns = 0;
  int stride = 0;  ///< Odd, so that a column of cells does not crowd one set of the cache.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
