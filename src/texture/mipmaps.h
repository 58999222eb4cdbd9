// A texture laid out for bilinear sampling.
//
// Each entry holds a texel and the one above it, so two entries side by side are the four texels of
// a bilinear sample, and one 16-byte load fetches them. A border of wrapped texels surrounds each
// level, so that repeating needs no second look at the coordinates.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "gouraud/image.h"
#include "simd/padding.h"

namespace gouraud {

/// Texel coordinates are fixed-point numbers with this many bits after the point.
inline constexpr int kTexelFractionBits = 8;
inline constexpr int kTexelOne = 1 << kTexelFractionBits;

/// 32-bit words in an entry: texel (x, y), then texel (x, y + 1).
inline constexpr int kEntryWords = 2;

struct MipLevel {
  int width;
  int height;
  int stride;  ///< Words from one row to the next.
  int origin;  ///< The word that holds texel (0, 0), at the bottom left.
};

struct Mipmaps {
  explicit Mipmaps(const Image& image);

  MipLevel level(int index) const {
    const int level_width = std::max(width >> index, 1);
    return {level_width, std::max(height >> index, 1), kEntryWords * (level_width + 2),
            origins[index]};
  }

  int width;  ///< Of level 0. Each level is half the one before, down to one texel.
  int height;
  std::array<std::int32_t, kMaxLanes>
      origins{};  ///< The last is repeated, so that each has a next.
  int last_level = 0;
  bool translucent = false;     ///< Some alpha is under 1.
  Buffer<std::uint32_t> words;  ///< RGBA, with red in the low byte.
};

}  // namespace gouraud
