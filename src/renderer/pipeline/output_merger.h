// Stage 6: merges what has been shaded into a tile's samples.
#pragma once

#include "renderer/pipeline/color_cells.h"
#include "renderer/pipeline/draw_order.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/raster/a_buffer.h"
#include "renderer/raster/depth_buffer.h"
#include "renderer/shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Mask shows(const Color4& layer) {
  return (layer.red_blue.bits | layer.green_alpha.bits) != 0;
}

/// Notes whether a fragment shows, and whether any of its bytes is over 0.
HWY_INLINE void note_fragment(Statistics& statistics, Mask lanes, const Color4& layer) {
  statistics.shown |= any(lanes & shows(layer));
  statistics.bright |= any(lanes & ((to_bytes(layer) & 0xFFFFFF) != 0));
}

class OutputMerger {
 public:
  /// With `tracks_front`, it also keeps the nearest primitive that shows, for the buffers.
  void clear(const CellGrid& grid, const Color4& background, bool tracks_front) {
    grid_ = grid;
    colors.clear(grid.cell_count(), grid.samples, background);
    front_.resize(tracks_front ? grid.cell_count() : 0);
    fill(front_.data(), static_cast<int>(front_.size()), Int(kNoPrimitive));
  }

  /// Where a level's hits pass the alpha test, they take the depth test. The winners keep the
  /// colour that they already have.
  HWY_INLINE void merge_alpha_tested(const Stacks stacks, int rank, int samples, ABuffer& hits,
                                     const ColorCells& layers, const auto tester) {
    const Float* const depths = hits.depths();
    const Int* const ids = hits.ids();
    for (int row = 0; row < stacks.cells.rows; ++row) {
      const int level = stacks.level(row, rank);
      const int cell = stacks.cells.cell_at(row);
      Color4* const kept = colors.separate(cell, samples);
      for (int s = 0; s < samples; ++s) {
        const Hit hit = {depths[level * samples + s], ids[level * samples + s]};
        const Color4& layer = layers.at(level, s, samples);
        const Mask wins =
            tester.test_and_write(cell * samples + s, hides_what_is_behind(layer), hit);
        kept[s] = select(wins, layer, kept[s]);
      }
    }
  }

  /// Opaque colours are shaded straight into their samples, so little is left to do.
  void merge_opaque(const DepthBuffer& depth, Statistics& statistics) {
    const Int* const ids = depth.ids();
    for (std::size_t i = 0; i < front_.size(); ++i)
      front_[i] = select(present(ids[i]), ids[i], front_[i]);
    for (int i = 0; i < size() && !statistics.bright; ++i) {
      if (!any(present(ids[i]))) continue;
      note_fragment(statistics, present(ids[i]), colors.at(i / grid_.samples, i % grid_.samples));
    }
  }

  /// Blends each stack's layers from the farthest to the nearest.
  HWY_NOINLINE void merge_translucent(std::span<const Stacks> all, const Int* ids,
                                      const ColorCells& layers, Statistics& statistics) {
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      for (const Stacks stacks : all) {
        for (int row = 0; row < stacks.cells.rows; ++row) blend_stack(stacks, row, samples, layers);
      }
    });
    for (std::size_t i = 0; i < all.size() && (!statistics.bright || !front_.empty()); ++i) {
      for (int row = 0; row < all[i].cells.rows; ++row)
        note_stack(all[i], row, ids, layers, statistics);
    }
  }

  std::span<const Int> front() const { return front_; }

  ColorCells colors;

 private:
  int size() const { return grid_.cell_count() * grid_.samples; }

  HWY_INLINE void blend_stack(const Stacks& stacks, int row, int samples,
                              const ColorCells& layers) {
    const int cell = stacks.cells.cell_at(row);
    bool mixed = samples > 1 && colors.mixed(cell);
    for (int rank = 0; rank < stacks.height && samples > 1; ++rank)
      mixed |= layers.mixed(stacks.level(row, rank));

    Color4* const behind = mixed ? colors.separate(cell, samples) : colors.first(cell);
    for (int s = 0; s < (mixed ? samples : 1); ++s) {
      Color4 color = behind[s];
      for (int rank = stacks.height; rank-- > 0;)
        color = apply_layer(layers.at(stacks.level(row, rank), s, samples), color);
      behind[s] = color;
    }
  }

  /// Notes whether anything in a stack shows, and for the buffers, what is nearest.
  HWY_INLINE void note_stack(const Stacks& stacks, int row, const Int* ids,
                             const ColorCells& layers, Statistics& statistics) {
    for (int rank = stacks.height; rank-- > 0;) {
      const int level = stacks.level(row, rank);
      for (int s = 0; s < grid_.samples; ++s)
        note_fragment(statistics, all_lanes(), layers.at(level, s));
      if (front_.empty()) continue;
      Int& front = front_[stacks.cells.cell_at(row)];
      front = select(shows(layers.at(level, 0)), ids[level], front);
    }
  }

  CellGrid grid_;
  Buffer<Int> front_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
