// A texture and its ever smaller copies, after Williams, "Pyramidal Parametrics" (1983).
//
// A border of wrapped texels surrounds each level, so the four texels of a bilinear sample are
// always two pairs of neighbours in memory, and repeating needs no second look at the coordinates.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "gouraud/scene.h"
#include "simd/padding.h"

namespace gouraud {

/// Texel coordinates are fixed-point numbers with this many bits after the point.
inline constexpr int kTexelFractionBits = 8;
inline constexpr int kTexelOne = 1 << kTexelFractionBits;

inline constexpr int kMaxMipLevels = 15;

/// RGBA, with red in the low byte.
using Texel = std::uint32_t;

/// Texel (x, y) of a level is at origin + y x stride + x.
struct MipLevel {
  float u_span;  ///< Its width times kTexelOne.
  float v_span;
  std::int32_t stride;
  std::int32_t origin;
};

/// The last level is repeated, so that each has a next.
using MipLevels = std::array<MipLevel, kMaxMipLevels + 1>;

struct Mipmaps {
  /// Keeps the levels from `finest` on, or all of a translucent image's.
  Mipmaps(const Image& image, AlphaFilter alpha_filter, int finest);

  int width_of(int level) const { return std::max(width >> level, 1); }
  int height_of(int level) const { return std::max(height >> level, 1); }

  const MipLevels& levels(UvOrigin origin) const {
    return origin == UvOrigin::kBottom ? from_bottom : from_top;
  }

  /// Where row y, counted from the bottom, starts in `texels`.
  int row(int level, int y) const {
    return from_bottom[level].origin + y * from_bottom[level].stride;
  }

  int width;  ///< Of level 0. Each level is half the one before, down to one texel.
  int height;
  int first_level;  ///< The finest that is kept.
  int last_level;
  bool translucent = false;  ///< Some alpha is under 1.
  bool has_holes = false;    ///< Some alpha is 0.
  MipLevels from_bottom{};
  MipLevels from_top{};
  Buffer<Texel> texels;
};

}  // namespace gouraud
