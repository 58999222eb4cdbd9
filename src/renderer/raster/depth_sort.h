// Order-independent transparency: sorts the hits of each sample, nearest first. Every lane is
// sorted at once. `Order` is as for the DepthBuffer, and also gives `faces_away(ids)`.
#pragma once

#include "renderer/raster/depth_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// One sample position of a stack in the A-buffer.
struct HitColumn {
  Float* depths;
  Int* ids;
  std::ptrdiff_t stride;
  int height;

  HWY_INLINE HitColumn from(int level) const {
    return {depths + level * stride, ids + level * stride, stride, height - level};
  }
  HWY_INLINE Hit get(std::ptrdiff_t level) const {
    return {depths[level * stride], ids[level * stride]};
  }
  HWY_INLINE void set(std::ptrdiff_t level, const Hit& hit) const {
    depths[level * stride] = hit.depth;
    ids[level * stride] = hit.id;
  }
};

/// Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M). Its comparisons do not depend on the
/// data, and it makes n log^2 n of them. `goes_first(a, b)` gives the lanes where a belongs before
/// b.
template <class Compare>
HWY_INLINE void merge_exchange(const HitColumn column, const Compare& goes_first) {
  const int n = column.height;
  const auto half = static_cast<int>(std::bit_floor(n - 1U));
  for (int p = half; p > 0; p /= 2) {
    for (int q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      // Each i whose bit p is r, in order.
      const HitColumn later = column.from(d);
      for (std::ptrdiff_t i = r; i < n - d; i += 1 + (((i + 1) & p) ^ r)) {
        Hit a = column.get(i);
        Hit b = later.get(i);
        const Mask swap = goes_first(b, a);
        column.set(i, select(swap, b, a));
        later.set(i, select(swap, a, b));
      }
    }
  }
}

HWY_INLINE void sort_by_depth(const HitColumn column) {
  merge_exchange(column,
                 [](const Hit& a, const Hit& b) GOURAUD_INLINE { return a.depth > b.depth; });
}

/// The lanes where `hit` is not clearly behind `depth`.
HWY_INLINE Mask not_behind(const Hit& hit, Float depth, const DepthTolerance& tolerance) {
  return but_not(present(hit.id), depth - hit.depth > tolerance_at(tolerance, hit.depth));
}

HWY_INLINE bool is_clearly_sorted(const HitColumn column, const DepthTolerance& tolerance) {
  Float before = -kInfinitelyFar;
  Mask in_doubt = no_lanes();
  for (int level = 0; level < column.height; ++level) {
    Hit hit = column.get(level);
    in_doubt = in_doubt | not_behind(hit, before, tolerance);
    before = select(present(hit.id), hit.depth, before);
  }
  return !any(in_doubt);
}

/// Of sorted hits: whether depth alone leaves the order of any two open.
template <class Order>
HWY_NOINLINE bool has_ties(const HitColumn column, const DepthTolerance& tolerance, Order& order) {
  for (int level = 1; level < column.height; ++level) {
    const Hit before = column.get(level - 1);
    const Hit hit = column.get(level);
    const Mask close = not_behind(hit, before.depth, tolerance);
    if (any((close & (hit.depth == before.depth)) | order.coplanar(close, hit.id, before.id))) {
      return true;
    }
  }
  return false;
}

/// Faces in one plane go by priority, and one that faces the camera hides those that do not.
template <class Order>
HWY_NOINLINE void break_ties(const HitColumn column, const DepthTolerance& tolerance,
                             Order& order) {
  const auto sort_exactly = [&]() GOURAUD_INLINE {
    merge_exchange(column, [&](const Hit& a, const Hit& b)
                               GOURAUD_INLINE { return in_front(present(a.id), a, b, order); });
  };

  // Give the faces of one plane one depth.
  sort_exactly();
  Hit before = column.get(0);
  for (int level = 1; level < column.height; ++level) {
    const Hit hit = column.get(level);
    const Mask joins = order.coplanar(not_behind(hit, before.depth, tolerance), hit.id, before.id);
    column.set(level, {select(joins, column.get(level - 1).depth, hit.depth), hit.id});
    before = hit;
  }
  sort_exactly();

  // A face that is stored as a front and a back is blended once.
  Hit first = column.get(0);
  for (int level = 1; level < column.height; ++level) {
    const Hit hit = column.get(level);
    first = select(hit.depth == first.depth, first, hit);
    const Mask hidden =
        present(hit.id) & but_not(order.faces_away(hit.id), order.faces_away(first.id));
    column.set(level, select(order.coplanar(hidden, hit.id, first.id), no_hit(), hit));
  }
}

template <class Order>
HWY_INLINE void sort_nearest_first(const HitColumn column, const DepthTolerance& tolerance,
                                   Order& order) {
  if (column.height < 2 || is_clearly_sorted(column, tolerance)) return;
  sort_by_depth(column);
  if (is_clearly_sorted(column, tolerance) || !has_ties(column, tolerance, order)) return;
  break_ties(column, tolerance, order);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
