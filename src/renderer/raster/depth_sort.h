// Order-independent transparency: sorts the hits of each sample, nearest first. Every lane is
// sorted at once. `Order` is as for the DepthBuffer.
#pragma once

#include "renderer/raster/a_buffer.h"
#include "renderer/raster/depth_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M). Its comparisons do not depend on the
/// data, and it makes n log^2 n of them. `goes_first(a, b)` gives the lanes where a belongs before
/// b.
template <class Compare>
HWY_INLINE void merge_exchange(const HitList list, const Compare& goes_first) {
  const int n = list.length;
  const auto half = static_cast<int>(std::bit_floor(n - 1U));
  for (int p = half; p > 0; p /= 2) {
    for (int q = half, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      // Each i whose bit p is r, in order.
      const HitList later = list.from(d);
      for (std::ptrdiff_t i = r; i < n - d; i += 1 + (((i + 1) & p) ^ r)) {
        Hit a = list.get(i);
        Hit b = later.get(i);
        const Mask swap = goes_first(b, a);
        list.set(i, select(swap, b, a));
        later.set(i, select(swap, a, b));
      }
    }
  }
}

HWY_INLINE void sort_by_depth(const HitList list) {
  merge_exchange(list, [](const Hit& a, const Hit& b) GOURAUD_INLINE { return a.depth > b.depth; });
}

/// The lanes where `hit` is not clearly behind `depth`.
HWY_INLINE Mask not_behind(const Hit& hit, Float depth, const DepthTolerance& tolerance) {
  return but_not(hit.id.present(), depth - hit.depth > tolerance_at(tolerance, hit.depth));
}

HWY_INLINE bool is_clearly_sorted(const HitList list, const DepthTolerance& tolerance) {
  Float before = -kInfinitelyFar;
  Mask in_doubt = no_lanes();
  for (int index = 0; index < list.length; ++index) {
    Hit hit = list.get(index);
    in_doubt = in_doubt | not_behind(hit, before, tolerance);
    before = select(hit.id.present(), hit.depth, before);
  }
  return !any(in_doubt);
}

/// Of sorted hits: whether depth alone leaves the order of any two open.
template <class Order>
HWY_NOINLINE bool has_ties(const HitList list, const DepthTolerance& tolerance, Order& order) {
  for (int index = 1; index < list.length; ++index) {
    const Hit before = list.get(index - 1);
    const Hit hit = list.get(index);
    const Mask close = not_behind(hit, before.depth, tolerance);
    if (any((close & (hit.depth == before.depth)) | order.coplanar(close, hit.id, before.id))) {
      return true;
    }
  }
  return false;
}

/// Faces in one plane go by priority, and one that faces the camera hides those that do not.
template <class Order>
HWY_NOINLINE void break_ties(const HitList list, const DepthTolerance& tolerance, Order& order) {
  const auto sort_exactly = [&]() GOURAUD_INLINE {
    merge_exchange(list, [&](const Hit& a, const Hit& b)
                             GOURAUD_INLINE { return in_front(a.id.present(), a, b, order); });
  };

  // Give the faces of one plane one depth.
  sort_exactly();
  Hit before = list.get(0);
  for (int index = 1; index < list.length; ++index) {
    const Hit hit = list.get(index);
    const Mask joins = order.coplanar(not_behind(hit, before.depth, tolerance), hit.id, before.id);
    list.set(index, {select(joins, list.get(index - 1).depth, hit.depth), hit.id});
    before = hit;
  }
  sort_exactly();

  // A face that is stored as a front and a back is blended once.
  Hit first = list.get(0);
  for (int index = 1; index < list.length; ++index) {
    const Hit hit = list.get(index);
    first = select(hit.depth == first.depth, first, hit);
    const Mask hidden = hit.id.present() & but_not(hit.id.faces_away(), first.id.faces_away());
    list.set(index, select(order.coplanar(hidden, hit.id, first.id), no_hit(), hit));
  }
}

template <class Order>
HWY_INLINE void sort_nearest_first(const HitList list, const DepthTolerance& tolerance,
                                   Order& order) {
  if (list.length < 2 || is_clearly_sorted(list, tolerance)) return;
  sort_by_depth(list);
  if (is_clearly_sorted(list, tolerance) || !has_ties(list, tolerance, order)) return;
  break_ties(list, tolerance, order);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
