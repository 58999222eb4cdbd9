// A texture laid out for bilinear sampling.
//
// Each entry holds a texel and the one above it, so two entries side by side are the four texels of
// a bilinear sample, and one 16-byte load fetches them. A border of wrapped texels surrounds each
// level, so that repeating needs no second look at the coordinates.
#pragma once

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
  std::int32_t width;
  std::int32_t height;
  std::int32_t stride;  ///< Words from one row to the next.
  std::int32_t origin;  ///< The word that holds texel (0, 0), at the bottom left.
};

struct Mipmaps {
  explicit Mipmaps(const Image& image);

  std::array<MipLevel, 16> levels{};  ///< The last is repeated, so that each has a next.
  int last_level = 0;
  bool translucent = false;     ///< Some alpha is under 1.
  Buffer<std::uint32_t> words;  ///< RGBA, with red in the low byte.
};

}  // namespace gouraud
