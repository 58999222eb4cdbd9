// The depth test of a surface that cannot write its depth as it is scanned. Its hits go to the
// A-buffer, unless something opaque is in front.
#pragma once

#include "renderer/raster/a_buffer.h"
#include "renderer/raster/depth_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A visitor for `walk_spans`. A translucent hit takes its only depth test here, so that test is
/// `Exact`. An alpha-tested hit takes another once it is shaded.
template <class Order, bool Exact>
struct HitLogger {
  DepthBuffer::Tester<Order> depth;
  ABuffer::Logger log;
  bool* logged;  ///< For each triangle.

  HWY_INLINE void operator()(std::ptrdiff_t cell, Mask covered, const Hit& hit, int triangle) {
    const auto keep = [&](Mask kept) GOURAUD_INLINE {
      log.push(cell, kept, hit);
      logged[triangle] = true;
    };
    if (Exact && depth.clearly_wins(cell, covered, hit.depth)) return keep(covered);
    Mask kept = depth.may_win(cell, covered, hit.depth);
    if (Exact && HWY_UNLIKELY(!depth.clearly_wins(cell, kept, hit.depth)))
      kept = depth.shows_when_close(cell, kept, hit);
    if (any(kept)) keep(kept);
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
