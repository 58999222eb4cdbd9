// Order-independent transparency. Every hit of a translucent surface is kept. Each sample's hits
// are then sorted and shaded from the nearest, and blended from the farthest.
#pragma once

#include <algorithm>
#include <vector>

#include "renderer/pipeline/hit_lists.h"
#include "renderer/raster/depth_sort.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Every hit at a sample must be known before any is blended. So the tile is cut into strips of
/// rows whose hits, going by the meshlets' boxes, will stay in a core's cache.
inline std::vector<Rectangle> cut_into_strips(const CellGrid& grid,
                                              std::span<const TileMeshlet* const> meshlets) {
  constexpr std::int64_t kHitsInAStrip = 163840;
  const Rectangle& area = grid.area;
  std::int64_t hits = 0;
  for (const TileMeshlet* meshlet : meshlets) {
    hits += intersection(meshlet->binned->box(), area).area() * grid.samples;
  }
  if (hits == 0) return {};
  const auto rows = static_cast<int>(area.height() * kHitsInAStrip / hits) + 1;
  std::vector<Rectangle> strips;
  for (int top = area.top; top < area.bottom; top += rows) {
    strips.push_back({area.left, top, area.right, std::min(top + rows, area.bottom)});
  }
  return strips;
}

/// Snapping can flip a triangle that is seen almost edge-on. Its surface then covers a sample three
/// times: forwards, backwards and forwards again. So in a sorted list, the hit of a `flipped`
/// triangle cancels itself and the closest unflipped hit of the same draw: in front of it, or
/// else behind it.
HWY_NOINLINE inline void cancel_flipped(const HitList list, std::span<const PrimitiveId> flipped,
                                        const TileMeshlets& meshlets) {
  const auto cancel = [&](int index, int lane) {
    const auto id_at = [&](int i) -> PrimitiveId& {
      return lanes_of(list.ids + i * list.stride)[lane];
    };
    const Draw* const draw = meshlets.meshlet_of(std::exchange(id_at(index), kNoPrimitive)).draw;
    for (const int step : {-1, 1}) {
      for (int other = index + step; other >= 0 && other < list.length; other += step) {
        PrimitiveId& id = id_at(other);
        if (id == kNoPrimitive || meshlets.meshlet_of(id).draw != draw) continue;
        if (std::find(flipped.begin(), flipped.end(), id) != flipped.end()) continue;
        id = kNoPrimitive;
        return;
      }
    }
  };
  for (int index = 0; index < list.length; ++index) {
    Mask is_flipped = no_lanes();
    for (const PrimitiveId id : flipped) is_flipped = is_flipped | (list.get(index).id == id);
    for_each_lane(is_flipped, [&](int lane) { cancel(index, lane); });
  }
}

HWY_NOINLINE inline void sort_hits(const HitLists lists, std::span<const PrimitiveId> flipped,
                                   Tile& tile) {
  const DepthTolerance tolerance = tile.scene->tolerance;
  lists.for_each([&](const HitList list) GOURAUD_INLINE {
    sort_nearest_first(list, tolerance, tile.order);
    if (!flipped.empty()) cancel_flipped(list, flipped, tile.meshlets);
  });
}

/// Stage 5 where no fragment can be opaque, so that every hit is needed.
template <class Observer>
HWY_NOINLINE void shade_every_hit(const HitLists lists, Pipeline<Observer>& pipeline) {
  pipeline.hit_colors.clear(lists.entry_count, lists.samples, all_channels(0));
  with_samples_known(lists.samples, [&](int samples) GOURAUD_INLINE {
    for (const ListBlock& block : lists.blocks) {
      for (int index = 0; index < block.length; ++index)
        request_colors(lists, block, index, samples, pipeline);
    }
  });
  pipeline.pixel_stage.finish(pipeline.hit_colors);
}

/// Stage 5 down to each sample's first opaque fragment, as in hair or leaves with soft edges.
template <class Observer>
HWY_NOINLINE void shade_until_hidden(const HitLists lists, Pipeline<Observer>& pipeline) {
  // The depths are no longer needed. Each becomes 1 if the sample is still open behind its hit.
  Float* const open = lists.depths;
  with_samples_known(lists.samples, [&](int samples) GOURAUD_INLINE {
    const auto drop_hidden = [=](const ListBlock block, int index) GOURAUD_INLINE {
      block.for_each_hit(index, samples, [=](int at, int /*cell*/) GOURAUD_INLINE {
        open[at] = index == 0 ? 1.F : open[at - block.cells.rows * samples];
        lists.ids[at] = only(open[at] > 0.F, lists.ids[at]);
      });
    };
    const auto any_open = [&](const ListBlock block, int index) GOURAUD_INLINE {
      Mask still_open = no_lanes();
      for (int entry = block.entry(0, index); entry < block.entry(0, index + 1); ++entry) {
        for (int s = 0, at = entry * samples; s < samples; ++s, ++at) {
          open[at] = select(is_opaque(pipeline.hit_colors.at(entry, s, samples)), 0.F, open[at]);
          still_open = still_open | (open[at] > 0.F);
        }
      }
      return any(still_open);
    };
    shade_front_to_back(lists, samples, pipeline, drop_hidden, any_open);
  });
}

/// Blends each list's fragments into its sample, from the farthest to the nearest.
HWY_NOINLINE inline void blend_hits(const HitLists lists, const ColorCells& sources,
                                    ColorCells& destination) {
  with_samples_known(lists.samples, [&](int samples) GOURAUD_INLINE {
    for (const ListBlock block : lists.blocks) {
      for (int row = 0; row < block.cells.rows; ++row) {
        // Where every sample of each pixel is alike, the first stands for all.
        const int cell = block.cells.cell_at(row);
        bool mixed = samples > 1 && destination.mixed(cell);
        for (int index = 0; index < block.length && samples > 1; ++index)
          mixed |= sources.mixed(block.entry(row, index));

        Color4* const colors =
            mixed ? destination.separate(cell, samples) : destination.first(cell);
        for (int s = 0; s < (mixed ? samples : 1); ++s) {
          Color4 color = colors[s];
          for (int index = block.length; index-- > 0;)
            color = blend(sources.at(block.entry(row, index), s, samples), color);
          colors[s] = color;
        }
      }
    }
  });
}

/// As `Framebuffer::note_opaque`.
inline void note_translucent(const HitLists& lists, const ColorCells& sources, Tile& tile,
                             Framebuffer& frame) {
  for (const ListBlock& block : lists.blocks) {
    if (tile.statistics.bright && !tile.wants_buffers) return;
    for (int row = 0; row < block.cells.rows; ++row) {
      for (int index = block.length; index-- > 0;) {
        const int entry = block.entry(row, index);
        for (int s = 0; s < lists.samples; ++s)
          note_fragment(shows(sources.at(entry, s)), sources.at(entry, s), tile.statistics);
        if (!tile.wants_buffers) continue;
        PrimitiveIds& nearest = frame.nearest[block.cells.cell_at(row)];
        nearest = select(shows(sources.at(entry, 0)), lists.ids[entry], nearest);
      }
    }
  }
}

/// Stages 2 to 5, and blending.
template <class Observer>
void draw_translucent(std::span<const TileMeshlet* const> meshlets, Pipeline<Observer>& pipeline) {
  Tile& tile = pipeline.tile;
  Framebuffer& frame = pipeline.frame;
  TranslucentNotes& notes = pipeline.assembler.notes;
  for (const Rectangle& strip : cut_into_strips(tile.grid, meshlets)) {
    notes = {};
    const std::size_t first_drawn = tile.meshlets.drawn_count();
    for (const TileMeshlet* meshlet : meshlets) {
      TriangleList& triangles = pipeline.assembler.assemble(*meshlet, strip, frame.depth);
      if (triangles.size > 0) collect_hits<Pass::kTranslucent>(triangles, pipeline);
    }
    if (pipeline.a_buffer.empty()) continue;

    // Light may be added in any order, unless the nearest hit is asked for.
    std::erase_if(notes.flipped, [&](PrimitiveId id) { return !tile.meshlets.is_marked(id); });
    const bool sorts =
        notes.needs_order || !notes.flipped.empty() || tile.wants_buffers || Observer::kWatching;

    pipeline.pixel_stage.begin(pipeline.vertex_stage.shade(tile.meshlets.drawn_from(first_drawn)));
    while (!pipeline.a_buffer.empty()) {
      const HitLists lists = pipeline.a_buffer.take_lists();
      if (sorts) sort_hits(lists, notes.flipped, tile);
      pipeline.observer.hits(Pass::kTranslucent, lists.depths, lists.ids, lists.entry_count,
                             lists.samples);
      if (tile.scene->translucent_may_hide) {
        shade_until_hidden(lists, pipeline);
      } else {
        shade_every_hit(lists, pipeline);
      }
      blend_hits(lists, pipeline.hit_colors, frame.colors);
      note_translucent(lists, pipeline.hit_colors, tile, frame);
    }
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
