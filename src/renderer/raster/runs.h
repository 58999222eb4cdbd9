// Going down a column of cells meets the same primitives many times in a row, or nothing at all.
// The stages that follow the depth test take each such run of cells as a whole.
#pragma once

#include "renderer/raster/cells.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The row at which each run starts, and at last the number of rows. A run is some cells with the
/// same ids. With several samples, it is a single cell unless those are all one id.
class CellRuns {
 public:
  /// `ids` has a vector for each sample cell.
  HWY_INLINE void find(const PrimitiveIds* ids, const CellColumn column, int samples) {
    std::size_t found = 1;
    const PrimitiveIds* above = ids + column.cell * samples;
    starts_[0] = 0;
    for (int row = 1; row < column.rows; ++row) {
      const PrimitiveIds* const here = above + column.stride * samples;
      const PrimitiveIds id = samples == 1 ? *above : *lanes_of(above);
      Mask same = here[0] == id;
      if (samples > 1) same = same & (above[0] == id);
      for (int s = 1; s < samples; ++s) same = same & (here[s] == id) & (above[s] == id);
      starts_[found] = row;
      found += !all(same);
      above = here;
    }
    starts_[found] = column.rows;
    count_ = found;
  }

  /// Calls `visit(first row, number of rows)` for each.
  HWY_INLINE void for_each(const auto& visit) const {
    for (std::size_t i = 0, count = count_; i < count; ++i)
      visit(starts_[i], starts_[i + 1] - starts_[i]);
  }

 private:
  std::size_t count_;
  int starts_[kMaxTileSide + 1];
};

/// The primitive that each sample of a tile sees, and the runs in each column of its cells.
struct VisibleSamples {
  const PrimitiveIds* ids;
  const CellRuns* runs;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
