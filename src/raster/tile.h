// The piece of the picture that one thread works on, and where its samples lie.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace gouraud {

/// Raster coordinates count 1/256 pixels right and down from the middle pixel's sample point.
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// Triangles are clipped to this many subpixels either way, well outside the largest picture.
/// Within it, edge crossings are exact in 32-bit integers.
inline constexpr int kGuardBand = 16000 * kSubpixels;

inline constexpr int kMaxSamples = 8;
inline constexpr int kMaxTileWidth = 256;
inline constexpr int kMaxTileLines = 256;  ///< Rows times samples.

/// What a sample holds before anything covers it.
inline constexpr std::int32_t kNoTriangle = -1;
inline constexpr float kInfinitelyFar = -std::numeric_limits<float>::infinity();

/// From a pixel's centre, in subpixels.
struct SampleOffset {
  int x, y;
};

/// Direct3D's standard pattern for 1, 2, 4 or 8 samples.
inline std::span<const SampleOffset> sample_pattern(int samples) {
  constexpr int k16th = kSubpixels / 16;
  static constexpr SampleOffset kPatterns[] = {{0, 0},
                                               {4 * k16th, 4 * k16th},
                                               {-4 * k16th, -4 * k16th},
                                               {-2 * k16th, -6 * k16th},
                                               {6 * k16th, -2 * k16th},
                                               {-6 * k16th, 2 * k16th},
                                               {2 * k16th, 6 * k16th},
                                               {k16th, -3 * k16th},
                                               {-k16th, 3 * k16th},
                                               {5 * k16th, k16th},
                                               {-3 * k16th, -5 * k16th},
                                               {-5 * k16th, 5 * k16th},
                                               {-7 * k16th, -k16th},
                                               {3 * k16th, 7 * k16th},
                                               {7 * k16th, -7 * k16th}};
  return std::span(kPatterns).subspan(samples - 1, samples);
}

/// Pixels, counted from the picture's middle one. `right` and `bottom` are the first outside.
struct Rectangle {
  int left, top, right, bottom;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
};

/// The nearness of the near and far planes.
struct DepthLimits {
  float nearest, farthest;
};

}  // namespace gouraud
