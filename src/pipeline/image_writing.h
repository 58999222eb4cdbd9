// Stage 6's last step: from a tile's colours to the bytes of an image.
#pragma once

#include <cstring>

#include "pipeline/outputs.h"
#include "raster/cells.h"
#include "shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

class ImageWriter {
 public:
  /// `empty` is the colour of a pixel with no alpha.
  ImageWriter(const PreparedScene& scene, const Output& output, const Float3& empty)
      : output_(output), channels_(scene.has_alpha ? 4 : 3), empty_(empty) {}

  /// The image is far from the cache, and a store that waits holds up all those after it. So it is
  /// sent for while the tile is shaded, in `shares` parts.
  HWY_INLINE void prefetch_share(const Rectangle& tile, int share, int shares) const {
    for (int y = tile.height() * share / shares; y < tile.height() * (share + 1) / shares; ++y) {
      const std::uint8_t* const row = address(tile.left, tile.top + y);
      for (int i = 0; i < tile.width() * channels_ + 64; i += 64) __builtin_prefetch(row + i, 0, 2);
    }
  }

  /// Writes `color_of(column)` to each cell of the row from `left` up to `right`.
  template <class ColorOf>
  HWY_INLINE void write_row(int y, int left, int right, const ColorOf& color_of) const {
    std::uint8_t* to = address(left, y);
    const int size = (right - left) * channels_;
    const int step = kLanes * channels_;

    // A whole vector of the last cells would reach into another thread's tile.
    const int whole = (size + step - static_cast<int>(sizeof(Int))) / step;
    int column = 0;
    for (; column < whole; ++column) store_bytes(to + column * step, pack(color_of(column)));
    std::uint8_t rest[2 * sizeof(Int)];
    const int written = column * step;
    for (; column * step < size; ++column) {
      store_bytes(rest + (column * step - written), pack(color_of(column)));
    }
    std::memcpy(to + written, rest, size - written);
  }

  /// Writes `color` to the part of `tile` that is not in `inner`, which may be empty.
  HWY_INLINE void write_around(const Rectangle& tile, const Rectangle& inner,
                               const Color4& color) const {
    if (tile == inner) return;
    std::uint8_t row[4 * kMaxTileSide];
    for (int x = 0; x < tile.width(); x += kLanes) store_bytes(row + x * channels_, pack(color));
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

  HWY_INLINE Int pack(const Color4& color) const {
    return channels_ == 4 ? to_straight_bytes(color, empty_)
                          : without_fourth_bytes(to_bytes(color));
  }

  Output output_;
  int channels_;
  Float3 empty_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
