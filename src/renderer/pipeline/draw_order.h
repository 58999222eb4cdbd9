// Which of two primitives wins where depth cannot say: the `Order` of the depth buffer and the
// sort.
#pragma once

#include "renderer/pipeline/tile_meshlets.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

struct DrawOrder {
  TileMeshlets* meshlets;

  static HWY_INLINE Mask faces_away(Int id) { return (id & 1) != 0; }

  /// A face towards the camera beats one that faces away; otherwise the later in the scene wins.
  HWY_INLINE Int priority(Int id) const {
    const Int order = gather(meshlets->scene_order(), max(id, 0) >> 1);
    return select(faces_away(id), order, order | 1 << 30);
  }

  /// Those of the lanes in which the two primitives lie in one plane.
  HWY_INLINE Mask coplanar(Mask lanes, Int id, Int other) const {
    Mask found = no_lanes();
    while (any(lanes)) {
      const int first = lane_of(id, first_lane(lanes));
      const int second = lane_of(other, first_lane(lanes));
      const Mask same_pair = lanes & (id == first) & (other == second);
      if (meshlets->coplanar(first, second)) found = found | same_pair;
      lanes = lanes ^ same_pair;
    }
    return found;
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
