// Puts the stacks of the A-buffer in the order that each pass needs.
#pragma once

#include <vector>

#include "renderer/pipeline/assembly.h"
#include "renderer/pipeline/draw_order.h"
#include "renderer/pipeline/folds.h"
#include "renderer/raster/a_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

class StackSorter {
 public:
  StackSorter(ABuffer& hits, DrawOrder& order) : hits_(hits), order_(order) {}

  /// Before the translucent hits that wait are sorted, and while their primitives are still marked.
  /// Light may be added in any order, so such hits are left unsorted unless `finds_nearest`.
  void plan(TranslucentNotes notes, bool finds_nearest) {
    // Few turned triangles hold a sample.
    folded_ = std::move(notes.folded);
    std::erase_if(folded_, [&](int id) { return order_.meshlets->record[id >> 1] >= 0; });
    needs_order_ = notes.needs_order || !folded_.empty() || finds_nearest;
  }

  HWY_NOINLINE void sort_translucent(std::span<const Stacks> stacks, int samples,
                                     const DepthTolerance tolerance) {
    if (!needs_order_) return;
    for_each_column(stacks, samples, [&](const HitColumn column) GOURAUD_INLINE {
      sort_nearest_first(column, tolerance, order_);
      if (!folded_.empty()) cancel_folds(column, folded_, *order_.meshlets);
    });
  }

  /// Any order gives the same pixels, but the nearest hit may save the others from being shaded.
  HWY_NOINLINE void sort_alpha_tested(std::span<const Stacks> stacks, int samples) {
    for_each_column(stacks, samples, [](const HitColumn column) GOURAUD_INLINE {
      if (column.height > 1) sort_by_depth(column);
    });
  }

 private:
  HWY_INLINE void for_each_column(std::span<const Stacks> all, int samples, const auto& visit) {
    Float* const depths = hits_.depths();
    Int* const ids = hits_.ids();
    for (const Stacks stacks : all) {
      const int size = stacks.cells.rows * samples;
      for (int at = stacks.first_level * samples, end = at + size; at < end; ++at)
        visit(HitColumn{depths + at, ids + at, size, stacks.height});
    }
  }

  ABuffer& hits_;
  DrawOrder& order_;
  std::vector<int> folded_;
  bool needs_order_ = true;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
