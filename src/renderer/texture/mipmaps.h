// A texture and its ever smaller copies, after Williams, "Pyramidal Parametrics" (1983).
//
// A border of wrapped texels surrounds each level, so that repeating needs no second look at the
// coordinates. Each level is then cut into upright bands, and each band repeats the first column of
// the next. So the four texels of a bilinear sample are always two pairs of neighbours in memory,
// the same distance apart in every level, and texels that are close in any direction are close in
// memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "gouraud/scene.h"
#include "renderer/simd/padding.h"

namespace gouraud {

/// Texel coordinates are fixed-point numbers with this many bits after the point.
inline constexpr int kTexelFractionBits = 8;
inline constexpr int kTexelOne = 1 << kTexelFractionBits;

inline constexpr int kMaxMipLevels = 15;

/// RGBA, with red in the low byte.
using Texel = std::uint32_t;

inline constexpr int kBandBits = 4;
inline constexpr int kBandWidth = 1 << kBandBits;
inline constexpr int kRowStride = kBandWidth + 1;

/// Each array has an entry for each level. With x and y counted from the border, texel (x, y) is at
/// origin + x + y kRowStride + (x / kBandWidth) band_gap. The last level is repeated, so that each
/// has a next, and a vector can be loaded from any.
struct MipLevels {
  static constexpr int kRoom = kMaxMipLevels + 1 + kMaxLanes;

  std::array<float, kRoom> u_span;  ///< The width times kTexelOne.
  std::array<float, kRoom> v_span;
  std::array<std::int32_t, kRoom> band_gap;
  std::array<std::int32_t, kRoom> origin;
};

/// A level while it is being made: plain rows, from the bottom.
struct Level {
  Level() = default;
  Level(int columns, int rows) : width(columns), height(rows), texels(columns * rows) {}

  Texel* row(std::size_t y) { return &texels[y * width]; }
  const Texel* row(std::size_t y) const { return &texels[y * width]; }

  int width = 0;
  int height = 0;
  Buffer<Texel> texels;
};

/// Gives row y of a level. It may make the row in `scratch`, which has room for one.
using RowSource = std::function<const Texel*(int y, Texel* scratch)>;

struct Mipmaps {
  /// Keeps the levels from `finest` on, or all of a translucent image's.
  Mipmaps(const Image& image, AlphaFilter alpha_filter, int finest);

  /// The same for texels that are not colours. Each level after the first is stored as `retouch`
  /// gives it.
  Mipmaps(int columns, int rows, const RowSource& first, int finest,
          Level (*retouch)(const Level&));

  int width_of(int level) const { return std::max(width >> level, 1); }
  int height_of(int level) const { return std::max(height >> level, 1); }

  const MipLevels& levels(UvOrigin origin) const {
    return origin == UvOrigin::kBottom ? from_bottom : from_top;
  }

  /// Texel (x, y), counted from the bottom left. Each may be -1. The next in memory is (x + 1, y).
  const Texel* at(int level, int x, int y) const {
    const int band = (x + 1) >> kBandBits;
    return &texels[from_bottom.origin[level] + (x + 1) + (y + 1) * kRowStride +
                   band * from_bottom.band_gap[level]];
  }

  int width;  ///< Of level 0. Each level is half the one before, down to one texel.
  int height;
  int first_level;  ///< The finest that is kept.
  int last_level;
  bool translucent = false;  ///< Some alpha is under 1.
  bool has_holes = false;    ///< Some alpha is 0.
  MipLevels from_bottom{};
  MipLevels from_top{};  ///< Their origin is for -y in place of y, and gives the row after y.
  Buffer<Texel> texels;
};

/// Replaces the colour of every texel whose alpha is 0, in every level.
void bleed_into_holes(std::span<Level> levels);

/// A texel's alpha counts from 0 to this. In an opaque texture, it is red + green + blue.
inline constexpr int kFullMaskAlpha = 3 * 255;

/// The mipmaps of a texture's coverage, from level `finest` on. `mask` must have its level 0.
///
///   red    the share of the texels whose alpha is at least `least_alpha`
///   green  how even that share is nearby: 0 at the edge of a large shape, 1 in a blur
///   blue   the mean alpha, in which the texels that fail count as 0
Mipmaps make_coverage(const Mipmaps& mask, int least_alpha, int finest);

}  // namespace gouraud
