// What cut-outs and translucent surfaces share. Neither can write depth as it is scanned, so their
// hits wait in the A-buffer. Its lists are then shaded from the front, one hit of each at a time,
// so that a hit need not be shaded once those before it have hidden it.
#pragma once

#include "renderer/pipeline/pipeline.h"
#include "renderer/raster/scan_conversion.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Takes the place of the depth test in `scan_convert`. It keeps each hit that no opaque surface
/// hides. A cut-out's hit is tested again once it is shaded, so only a translucent one's test here
/// need be exact.
template <Pass ForPass>
struct HitCollector {
  DepthTest<DrawOrder> depth;
  ABuffer* a_buffer;
  Rectangle region;
  bool* has_hits;  ///< For each triangle.
  ABuffer::Appender appender{};

  HWY_INLINE void make_room(int hits) { appender = a_buffer->appender(hits, region); }

  HWY_INLINE void take(std::ptrdiff_t sample_cell, Mask covered, const Hit& hit, int triangle) {
    const Mask kept = ForPass == Pass::kAlphaTested ? depth.may_win(sample_cell, covered, hit.depth)
                                                    : depth.shows(sample_cell, covered, hit);
    if (!any(kept)) return;
    appender.append(sample_cell, kept, hit);
    has_hits[triangle] = true;
  }
};

/// Stage 3, into the A-buffer. The triangles that get a hit there are marked as visible.
template <Pass ForPass, class Observer>
HWY_INLINE void collect_hits(TriangleList& triangles, Pipeline<Observer>& pipeline) {
  Tile& tile = pipeline.tile;
  bool has_hits[TriangleList::kRoom];
  std::fill_n(has_hits, triangles.size, false);
  scan_convert(
      triangles, tile.grid,
      HitCollector<ForPass>{pipeline.frame.depth.test_for(triangles.largest_depth(), tile.order),
                            &pipeline.a_buffer, triangles.region, has_hits});
  for (int i = 0; i < triangles.size; ++i) {
    if (has_hits[i]) tile.meshlets.mark_visible(triangles.id[i]);
  }
}

/// Asks stage 5 for the colours of the hits at one index of a block's lists.
template <class Observer>
HWY_INLINE void request_colors(const HitLists& lists, const ListBlock& block, int index,
                               int samples, Pipeline<Observer>& pipeline) {
  CellRuns runs;
  runs.find(lists.ids, block.entries(index), samples);
  pipeline.pixel_stage.request(lists.ids, block.entries(index), runs, samples,
                               pipeline.tile.grid.x_of(block.column), block.y, pipeline.hit_colors);
}

/// Stage 5 for sorted lists. For each index in turn, `drop_hidden(block, index)` empties the lanes
/// that cannot be seen, the rest are shaded, and `use_colors(block, index)` is called. If that
/// returns false, the block's lists end there.
template <class Observer>
HWY_INLINE void shade_front_to_back(const HitLists& lists, int samples,
                                    Pipeline<Observer>& pipeline, const auto& drop_hidden,
                                    const auto& use_colors) {
  pipeline.hit_colors.clear(lists.entry_count, samples, all_channels(0));
  std::span unfinished = lists.blocks;
  for (int index = 0; !unfinished.empty(); ++index) {
    for (const ListBlock& block : unfinished) {
      drop_hidden(block, index);
      request_colors(lists, block, index, samples, pipeline);
    }
    pipeline.pixel_stage.finish(pipeline.hit_colors);

    // Move the blocks that go on to the start.
    std::size_t kept = 0;
    for (ListBlock& block : unfinished) {
      if (!use_colors(block, index)) block.length = index + 1;
      if (index + 1 < block.length) std::swap(block, unfinished[kept++]);
    }
    unfinished = unfinished.first(kept);
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
