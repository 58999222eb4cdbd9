// Stage 6: from a tile's colours to the bytes of an image.
#pragma once

#include <cstring>

#include "renderer/pipeline/framebuffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

class ImageWriter {
 public:
  /// `empty` is the colour of a pixel with no alpha.
  ImageWriter(const PreparedScene& scene, const Output& output, const Float3& empty)
      : output_(output), channels_(scene.has_alpha ? 4 : 3), empty_(empty) {}

  /// Writes `color_of(y, column)` to each cell of an area.
  HWY_INLINE void write(const Rectangle area, const auto& color_of) const {
    const auto write_rows = [&](int channels) GOURAUD_INLINE {
      const int size = area.width() * channels;
      const int step = kLanes * channels;

      // A whole vector of the last cells would reach into another thread's tile.
      const int whole = (size + step - static_cast<int>(sizeof(Int))) / step;
      const int left_over = size - whole * step;
      for (int y = area.top; y < area.bottom; ++y) {
        const auto bytes_of = [&](int column)
                                  GOURAUD_INLINE { return pack(color_of(y, column), channels); };
        std::uint8_t* to = address(area.left, y);
        for (int column = 0; column < whole; ++column, to += step)
          store_bytes(to, bytes_of(column));
        std::uint8_t rest[2 * sizeof(Int)];
        for (int i = 0; i * step < left_over; ++i)
          store_bytes(rest + i * step, bytes_of(whole + i));
        std::memcpy(to, rest, left_over);
      }
    };
    channels_ == 3 ? write_rows(3) : write_rows(4);
  }

  /// Writes `color` to the part of `tile` that is not in `inner`, which may be empty.
  HWY_INLINE void write_around(const Rectangle& tile, const Rectangle& inner,
                               const Color4& color) const {
    if (tile == inner) return;
    std::uint8_t row[4 * kMaxTileSide];
    for (int x = 0; x < tile.width(); x += kLanes)
      store_bytes(row + x * channels_, pack(color, channels_));
    const auto copy = [&](int y, int left, int right) {
      if (left < right) std::memcpy(address(left, y), row, (right - left) * channels_);
    };
    for (int y = tile.top; y < tile.bottom; ++y) {
      const bool crosses = y >= inner.top && y < inner.bottom;
      copy(y, tile.left, crosses ? inner.left : tile.right);
      if (crosses) copy(y, inner.right, tile.right);
    }
  }

 private:
  std::uint8_t* address(int x, int y) const {
    return output_.bytes + output_.index(x, y) * channels_;
  }

  HWY_INLINE Int pack(const Color4& color, int channels) const {
    return channels == 4 ? to_straight_bytes(color, empty_) : without_fourth_bytes(to_bytes(color));
  }

  Output output_;
  int channels_;
  Float3 empty_;
};

/// Writes the mean of each pixel's samples, and the background where the tile has no meshlets.
HWY_NOINLINE inline void write_image(const Tile& tile, const Rectangle& area,
                                     const ColorCells& colors, const Output& output) {
  const ImageWriter writer(*tile.scene, output, tile.scene->background);
  writer.write_around(area, tile.meshlets.extent(), background_of(*tile.scene));
  if (tile.empty()) return;
  const CellGrid grid = tile.grid;
  with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
    writer.write(grid.area,
                 [grid, samples, cells = colors.reader()](int y, int column)
                     GOURAUD_INLINE { return cells.resolve(grid.row_start(y) + column, samples); });
  });
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
