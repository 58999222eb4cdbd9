// What every stage knows of the tile that it works on.
#pragma once

#include "renderer/pipeline/outputs.h"
#include "renderer/pipeline/shadow_maps.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/pipeline/tile_meshlets.h"
#include "renderer/raster/cells.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Which of two primitives wins where depth cannot say: the `Order` of the depth buffer and the
/// sort.
struct DrawOrder {
  TileMeshlets* meshlets;

  /// A face towards the camera beats one that faces away; otherwise the later in the scene wins.
  HWY_INLINE Int priority(PrimitiveIds id) const {
    const Int order = gather(meshlets->scene_order(), max(id.number(), 0));
    return select(id.faces_away(), order, order | 1 << 30);
  }

  /// Those of the lanes in which the two primitives lie in one plane.
  HWY_INLINE Mask coplanar(Mask lanes, PrimitiveIds id, PrimitiveIds other) const {
    lanes = lanes & id.present() & other.present();  // An infinite depth is close to an empty one.
    Mask found = no_lanes();
    while (any(lanes)) {
      const PrimitiveId first = id.in_lane(first_lane(lanes));
      const PrimitiveId second = other.in_lane(first_lane(lanes));
      const Mask same_pair = lanes & (id == first) & (other == second);
      if (meshlets->coplanar(first, second)) found = found | same_pair;
      lanes = lanes ^ same_pair;
    }
    return found;
  }
};

struct Tile {
  void begin(const PreparedScene& prepared, const Rectangle& area,
             std::span<const BinnedMeshlet> binned, std::span<const Output> outputs) {
    scene = &prepared;
    meshlets.reset(prepared, area, binned);
    if (!empty()) grid = CellGrid(meshlets.extent(), prepared.samples);
    wants_colors = outputs.front().bytes && !is_buffer(outputs.front().show);
    wants_buffers = is_buffer(outputs.back().show);
  }

  bool empty() const { return meshlets.extent().empty(); }

  const PreparedScene* scene = nullptr;
  TileMeshlets meshlets;
  CellGrid grid;  ///< Of the part that the meshlets may cover, unless that is empty.
  DrawOrder order = {&meshlets};
  bool wants_colors = false;
  bool wants_buffers = false;  ///< Such as depth or normals.
  PageReader shadow_pages;
  Statistics statistics;  ///< Of all the tiles so far.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
