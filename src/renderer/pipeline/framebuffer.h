// What a tile's samples hold while it is drawn.
#pragma once

#include <algorithm>

#include "renderer/pipeline/tile_context.h"
#include "renderer/raster/depth_buffer.h"
#include "renderer/shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The colour of every sample in some cells. Away from edges a pixel's samples are all the same, so
/// a cell keeps only its first until they differ.
class ColorCells {
 public:
  void clear(int cells, int samples, const Color4 color) {
    samples_ = samples;
    grow(colors_, cells * samples);
    grow(mixed_, cells);
    if (samples > 1) std::fill_n(mixed_.data(), cells, 0);
    Color4* const colors = colors_.data();
    for (int cell = 0; cell < cells; ++cell) colors[cell * samples] = color;
  }

  /// Whether each sample has a colour of its own. There must be several samples.
  bool mixed(int cell) const { return mixed_[cell] != 0; }

  HWY_INLINE Color4* first(int cell) { return &colors_[cell * samples_]; }
  HWY_INLINE const Color4& at(int cell, int sample) const { return at(cell, sample, samples_); }
  HWY_INLINE const Color4& at(int cell, int sample, int samples) const {
    return colors_[cell * samples + (samples > 1 && mixed(cell) ? sample : 0)];
  }

  /// Gives each sample a colour of its own, and returns them.
  HWY_INLINE Color4* separate(int cell, int samples) {
    Color4* const colors = &colors_[cell * samples];
    if (samples > 1 && !mixed(cell)) {
      fill(colors + 1, samples - 1, colors[0]);
      mixed_[cell] = 1;
    }
    return colors;
  }

  /// Lets the first sample's colour stand for all.
  void unite(int cell) { mixed_[cell] = 0; }

  /// A small value that a loop can keep in registers.
  struct Reader {
    const Color4* colors;
    const std::uint8_t* mixed;

    /// The mean of each pixel's samples.
    HWY_INLINE Color4 resolve(int cell, int samples) const {
      const Color4* const all = colors + cell * samples;
      if (samples == 1 || !mixed[cell]) return all[0];
      return samples == 2 ? mean_of<2>(all) : samples == 4 ? mean_of<4>(all) : mean_of<8>(all);
    }
  };

  Reader reader() const { return {colors_.data(), mixed_.data()}; }

 private:
  template <int Count>
  static HWY_INLINE Color4 mean_of(const Color4* colors) {
    if constexpr (Count == 1) {
      return colors[0];
    } else {
      return mean(mean_of<Count / 2>(colors), mean_of<Count / 2>(colors + Count / 2));
    }
  }

  int samples_ = 0;
  Buffer<Color4> colors_;
  Buffer<std::uint8_t> mixed_;
};

HWY_INLINE Color4 background_of(const PreparedScene& scene) {
  return premultiplied(to_fixed(scene.background, scene.background_alpha));
}

/// Whether blending a source changes anything.
HWY_INLINE Mask shows(const Color4& source) {
  return (source.red_blue.bits | source.green_alpha.bits) != 0;
}

/// Notes that some lanes of a fragment show, and whether any of their bytes is over 0.
HWY_INLINE void note_fragment(Mask lanes, const Color4& color, Statistics& statistics) {
  statistics.shown |= any(lanes);
  statistics.bright |= any(lanes & ((to_bytes(color) & 0xFFFFFF) != 0));
}

class Framebuffer {
 public:
  /// Each layer clears the depth for itself.
  void clear(const Tile& tile) {
    colors.clear(tile.grid.cell_count(), tile.grid.samples, background_of(*tile.scene));
    nearest.resize(tile.wants_buffers ? tile.grid.cell_count() : 0);
    fill(nearest.data(), static_cast<int>(nearest.size()), PrimitiveIds(kNoPrimitive));
  }

  /// Finishes a layer's depth test. Returns the primitive at each sample that has no colour yet, or
  /// null if there is none. Cut-outs have theirs, unless a sample went to another face in its
  /// plane.
  const PrimitiveIds* find_unshaded(Tile& tile, bool has_opaque, bool has_cut_outs) {
    if (depth.settle_coplanar_faces(tile.order)) return depth.ids();
    if (!has_opaque) return nullptr;
    if (!has_cut_outs) return depth.ids();

    const int size = tile.grid.cell_count() * tile.grid.samples;
    grow(opaque_ids_, size);
    const PrimitiveIds end = tile.meshlets.opaque_end();
    const PrimitiveIds* const ids = depth.ids();
    PrimitiveIds* const opaque = opaque_ids_.data();
    for (int i = 0; i < size; ++i) opaque[i] = only(ids[i] < end, ids[i]);
    return opaque;
  }

  /// Updates `nearest` from the depth buffer, and the statistics that say why an image is empty.
  void note_opaque(Tile& tile) {
    const PrimitiveIds* const ids = depth.ids();
    for (std::size_t i = 0; i < nearest.size(); ++i)
      nearest[i] = select(ids[i].present(), ids[i], nearest[i]);
    const int samples = tile.grid.samples;
    for (int i = 0; i < tile.grid.cell_count() * samples && !tile.statistics.bright; ++i) {
      if (any(ids[i].present()))
        note_fragment(ids[i].present(), colors.at(i / samples, i % samples), tile.statistics);
    }
  }

  DepthBuffer depth;
  ColorCells colors;
  /// Only for buffers: the nearest primitive that shows, in any layer.
  Buffer<PrimitiveIds> nearest;

 private:
  Buffer<PrimitiveIds> opaque_ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
