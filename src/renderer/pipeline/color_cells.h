// The colour of every sample in some cells. Away from edges a pixel's samples are all the same, so
// a cell keeps only its first until they differ.
#pragma once

#include <algorithm>

#include "renderer/shading/color.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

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

  /// Calls `write(color_of)`, where `color_of(cell)` is the mean of each pixel's samples.
  HWY_INLINE void resolve(const auto& write) const {
    const int samples = samples_;
    const Color4* const colors = colors_.data();
    if (samples == 1) return write([=](int cell) GOURAUD_INLINE { return colors[cell]; });
    write([=, mixed = mixed_.data()](int cell) GOURAUD_INLINE {
      const Color4* const all = colors + cell * samples;
      if (!mixed[cell]) return all[0];
      return samples == 2 ? mean_of<2>(all) : samples == 4 ? mean_of<4>(all) : mean_of<8>(all);
    });
  }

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

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
