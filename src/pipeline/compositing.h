// Stage 6: piles each sample's translucent layers onto what is behind them, averages each pixel's
// samples, and writes the bytes.
#pragma once

#include <cstring>

#include "pipeline/sample_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

class Compositor {
 public:
  void reset(const Frame& frame, const VertexShader& vertices) {
    frame_ = &frame;
    pixels_.reset(frame, vertices, unobserved_);
  }

  /// Shades one row of the tile, and returns its pixels' bytes.
  const std::uint8_t* row(const VisibilityBuffer& tile, int row) {
    const int samples = tile.samples();
    pixels_.set_row(static_cast<float>((tile.tile().top + row) * kSubpixels));
    layered_ = tile.translucent() && pile_up_layers(tile, row * samples);
    samples_.shade(tile, tile.triangles(row * samples), tile.stride(), background(), pixels_);
    for (int cell = 0, cells = tile.cells(); cell < cells; ++cell) {
      write(cell, resolve(cell, samples));
    }
    return bytes_;
  }

  /// The bytes of a row that nothing covers.
  const std::uint8_t* empty_row() {
    for (int cell = 0; cell < kMaxCells; ++cell) write(cell, background());
    return bytes_;
  }

  /// Everything that one sample of the last row sees.
  HWY_INLINE Layer sample(int sample, int cell) const {
    const Layer& behind = samples_.color(sample, cell);
    return layered_ ? over(in_front_[sample][cell], behind) : behind;
  }

  const Progress& progress() const { return pixels_.progress(); }

 private:
  HWY_INLINE Layer background() const {
    return make_layer(frame_->background, frame_->background_alpha);
  }

  /// Fills `in_front_`, from the nearest layer to the last that can be seen. False if it has none.
  bool pile_up_layers(const VisibilityBuffer& tile, int first_line) {
    const int samples = tile.samples();
    const int cells = tile.cells();
    for (int s = 0; s < samples; ++s) {
      for (int cell = 0; cell < cells; ++cell) in_front_[s][cell] = clear_layer();
    }
    int level = 0;
    for (; list_level(tile, first_line, level); ++level) {
      samples_.shade(tile, level_ids_[0], kMaxTileWidth, clear_layer(), pixels_);
      for (int s = 0; s < samples; ++s) {
        for (int cell = 0; cell < cells; ++cell) {
          in_front_[s][cell] = over(in_front_[s][cell], samples_.color(s, cell));
        }
      }
    }
    return level > 0;
  }

  /// Fills `level_ids_` with each sample's layer at this level, unless the ones before hide it.
  bool list_level(const VisibilityBuffer& tile, int first_line, int level) {
    Mask found = no_lanes();
    for (int s = 0; s < tile.samples(); ++s) {
      for (int cell = 0; cell < tile.cells(); ++cell) {
        const HitStack& stack = tile.stack(first_line + s, cell);
        Int ids = level < stack.height() ? stack.get(level).triangle : kNoTriangle;
        ids = select(in_front_[s][cell].transparency > 0.F, ids, kNoTriangle);
        store(level_ids_[s] + cell * kLanes, ids);
        found = found | (ids != kNoTriangle);
      }
    }
    return any(found);
  }

  /// Averages in pairs, so that equal samples give exactly their own value.
  template <int Count>
  HWY_INLINE Layer average(int first, int cell) const {
    if constexpr (Count == 1) {
      return sample(first, cell);
    } else {
      return mean(average<Count / 2>(first, cell), average<Count / 2>(first + Count / 2, cell));
    }
  }

  HWY_INLINE Layer resolve(int cell, int samples) const {
    if (samples == 1 || !(layered_ || samples_.mixed(cell))) return average<1>(0, cell);
    if (samples == 2) return average<2>(0, cell);
    return samples == 4 ? average<4>(0, cell) : average<8>(0, cell);
  }

  HWY_INLINE void write(int cell, const Layer& pixels) {
    if (frame_->has_alpha) {
      store_bytes(bytes_ + 4 * kLanes * cell, pack_rgba(pixels, frame_->background));
    } else {
      store_bytes(bytes_ + 3 * kLanes * cell, without_fourth_bytes(pack_rgb(pixels.color)));
    }
  }

  PixelShader<Unobserved> pixels_;
  SampleShader samples_;
  Layer in_front_[kMaxSamples][kMaxCells];
  std::int32_t level_ids_[kMaxSamples][kMaxTileWidth];
  std::uint8_t bytes_[4 * kMaxTileWidth];
  bool layered_ = false;
  const Frame* frame_ = nullptr;
  Unobserved unobserved_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
