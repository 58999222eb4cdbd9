// How a tile's samples lie in memory. A cell is one vector of pixels along a row, and each of its
// sample positions is a sample cell: number cell x samples + sample.
#pragma once

#include <cassert>

#include "renderer/raster/primitive_id.h"
#include "renderer/raster/tile.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A PrimitiveId in each lane.
struct PrimitiveIds {
  Int bits;

  PrimitiveIds() = default;
  HWY_INLINE explicit PrimitiveIds(Int words) : bits(words) {}
  HWY_INLINE PrimitiveIds(PrimitiveId each) : bits(each.bits) {}

  static HWY_INLINE PrimitiveIds fronts_of(Int numbers) { return PrimitiveIds(numbers << 1); }
  HWY_INLINE PrimitiveIds seen_from_back(Mask back) const {
    return PrimitiveIds(select(back, bits | 1, bits));
  }

  HWY_INLINE Int number() const { return bits >> 1; }
  HWY_INLINE Mask faces_away() const { return (bits & 1) != 0; }
  HWY_INLINE Mask present() const { return bits > kNoPrimitive.bits; }
  HWY_INLINE PrimitiveId in_lane(int lane) const { return {lane_of(bits, lane)}; }
};

HWY_INLINE Mask operator==(PrimitiveIds a, PrimitiveIds b) { return a.bits == b.bits; }
HWY_INLINE Mask operator<(PrimitiveIds a, PrimitiveIds b) { return a.bits < b.bits; }

HWY_INLINE PrimitiveIds select(Mask which, PrimitiveIds yes, PrimitiveIds no) {
  return PrimitiveIds(select(which, yes.bits, no.bits));
}
HWY_INLINE PrimitiveIds only(Mask which, PrimitiveIds yes) {
  return select(which, yes, kNoPrimitive);
}

HWY_INLINE PrimitiveIds load(const PrimitiveId* from) { return PrimitiveIds(load(&from->bits)); }
HWY_INLINE PrimitiveId* lanes_of(PrimitiveIds* ids) { return reinterpret_cast<PrimitiveId*>(ids); }
HWY_INLINE const PrimitiveId* lanes_of(const PrimitiveIds* ids) {
  return reinterpret_cast<const PrimitiveId*>(ids);
}

/// A primitive at each sample of a sample cell.
struct Hit {
  Float depth;  ///< Reversed: the greater is the nearer.
  PrimitiveIds id;
};

HWY_INLINE Hit no_hit() { return {kInfinitelyFar, kNoPrimitive}; }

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
      : area(pixels),
        samples(samples_in_a_pixel),
        columns(round_up(area.width(), kLanes) / kLanes),
        stride(columns | 1) {
    assert(!area.empty() && std::max(area.width(), area.height()) <= kMaxTileSide &&
           samples <= kMaxSamples);
  }

  int cell_count() const { return area.height() * stride; }
  int row_start(int y) const { return (y - area.top) * stride; }
  int column_of(int x) const { return (x - area.left) >> kLaneBits; }
  CellColumn cells_of(int column) const { return {column, stride, area.height()}; }

  /// The x of each pixel in a column of cells.
  HWY_INLINE Float x_of(int column) const {
    return to_float(lane_index() + (area.left + column * kLanes));
  }

  Rectangle area{};
  int samples = 0;
  int columns = 0;
  int stride = 0;  ///< Odd, so that a column of cells does not crowd one set of the cache.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
