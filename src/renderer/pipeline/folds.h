// Snapping can turn over a triangle that is seen almost edge-on. The surface then has a fold, in
// which it covers a sample three times: forwards, backwards and forwards again. An opaque surface
// hides that. In a translucent one, the turned triangle's hit cancels itself and one other.
#pragma once

#include <algorithm>
#include <span>

#include "renderer/pipeline/tile_meshlets.h"
#include "renderer/raster/depth_sort.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// `folded` holds the ids of the turned triangles. The column is sorted.
HWY_NOINLINE inline void cancel_folds(const HitColumn column, std::span<const int> folded,
                                      const TileMeshlets& meshlets) {
  const auto id_at = [&](int level, int lane) -> std::int32_t& {
    return reinterpret_cast<std::int32_t*>(column.ids + level * column.stride)[lane];
  };
  const auto cancel = [&](int level, int lane) {
    const Draw* const draw =
        meshlets.meshlet_of(std::exchange(id_at(level, lane), kNoPrimitive)).draw;
    for (const int step : {-1, 1}) {
      for (int other = level + step; other >= 0 && other < column.height; other += step) {
        std::int32_t& id = id_at(other, lane);
        if (id == kNoPrimitive || meshlets.meshlet_of(id).draw != draw) continue;
        if (std::find(folded.begin(), folded.end(), id) != folded.end()) continue;
        id = kNoPrimitive;
        return;
      }
    }
  };
  for (int level = 0; level < column.height; ++level) {
    Mask turned = no_lanes();
    for (const int id : folded) turned = turned | (column.get(level).id == id);
    for_each_lane(turned, [&](int lane) { cancel(level, lane); });
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
