// Cut-outs: surfaces with an alpha test. Only shading can say where one has holes, so it is shaded
// first and takes the depth test afterwards. One that is hidden later has then been shaded for
// nothing, so they are drawn nearest first. Their order changes no pixel, only the work.
#pragma once

#include "renderer/pipeline/draw_queue.h"
#include "renderer/pipeline/hit_lists.h"
#include "renderer/raster/depth_sort.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Shades the hits. Those that pass the alpha test take the depth test, and the winners write their
/// colour too. No hit's |depth| is over `largest_depth`.
template <class Observer>
HWY_NOINLINE void shade_and_test(const HitLists lists, Float largest_depth,
                                 Pipeline<Observer>& pipeline) {
  Framebuffer& frame = pipeline.frame;
  with_samples_known(lists.samples, [&](int samples) GOURAUD_INLINE {
    const DepthTest<DrawOrder> depth = frame.depth.test_for(largest_depth, pipeline.tile.order);

    const auto drop_hidden = [&](const ListBlock block, int index) GOURAUD_INLINE {
      if (index == 0) return;  // Nothing has written depth in these cells since they were scanned.
      block.for_each_hit(index, samples, [=](int at, int sample_cell) GOURAUD_INLINE {
        lists.ids[at] =
            only(depth.may_win(sample_cell, all_lanes(), lists.depths[at]), lists.ids[at]);
      });
    };

    // The alpha test has left an alpha of 1 where a hit passed, and of 0 elsewhere.
    const auto test = [&](const ListBlock block, int index) GOURAUD_INLINE {
      for (int row = 0; row < block.cells.rows; ++row) {
        const int entry = block.entry(row, index);
        const int cell = block.cells.cell_at(row);
        Color4* const kept = frame.colors.separate(cell, samples);
        for (int s = 0; s < samples; ++s) {
          const Hit hit = {lists.depths[entry * samples + s], lists.ids[entry * samples + s]};
          const Color4& color = pipeline.hit_colors.at(entry, s, samples);
          const Mask wins = depth.test_and_write(cell * samples + s, is_opaque(color), hit);
          kept[s] = select(wins, color, kept[s]);
        }
      }
      return true;
    };
    shade_front_to_back(lists, samples, pipeline, drop_hidden, test);
  });
}

/// Stages 2 to 5. Returns whether any had a hit. It stops early if the depth buffer is overfull.
template <class Observer>
bool draw_cut_outs(std::span<const TileMeshlet* const> meshlets, Pipeline<Observer>& pipeline) {
  Tile& tile = pipeline.tile;
  const DepthBuffer& depth = pipeline.frame.depth;
  bool any_hits = false;
  for (DrawQueue queue(meshlets); !queue.empty() && !depth.overfull();) {
    // Collect the hits of an eighth of the tile's area. Less would make small batches. More would
    // hide less, since a hit hides nothing until it is shaded.
    const std::size_t first_drawn = tile.meshlets.drawn_count();
    Float largest_depth = 0.F;
    for (int scanned = 0; !queue.empty() && 8 * scanned <= tile.grid.area.area();) {
      TriangleList& triangles = pipeline.assembler.assemble(queue.take(), tile.grid.area, depth);
      if (triangles.size == 0 || queue.put_back(triangles.mean_depth())) continue;
      collect_hits<Pass::kAlphaTested>(triangles, pipeline);
      if (pipeline.a_buffer.empty()) continue;
      largest_depth = max(triangles.largest_depth(), largest_depth);
      scanned += triangles.region.area();
    }
    if (pipeline.a_buffer.empty()) continue;
    any_hits = true;

    pipeline.pixel_stage.begin(pipeline.vertex_stage.shade(tile.meshlets.drawn_from(first_drawn)));
    while (!pipeline.a_buffer.empty()) {
      const HitLists lists = pipeline.a_buffer.take_lists();
      lists.for_each([](const HitList list) GOURAUD_INLINE { sort_by_depth(list); });
      pipeline.observer.hits(Pass::kAlphaTested, lists.depths, lists.ids, lists.entry_count,
                             lists.samples);
      shade_and_test(lists, largest_depth, pipeline);
    }
  }
  return any_hits;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
