// The piece of the image that one thread works on, and where its samples lie.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>

namespace gouraud {

/// Raster coordinates count 1/256 pixels right and down from the middle pixel's sample point.
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// Triangles are clipped to this many subpixels either way, well outside the largest image.
/// Within it, edge crossings are exact in 32-bit integers.
inline constexpr int kGuardBand = 16000 * kSubpixels;

inline constexpr int kMaxSamples = 8;
inline constexpr int kMaxTileSide = 128;

/// The depth of a sample that nothing covers.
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

/// Pixels, counted from the image's middle one. `right` and `bottom` are the first outside.
struct Rectangle {
  int left, top, right, bottom;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  int area() const { return width() * height(); }
  bool empty() const { return left >= right || top >= bottom; }
  bool operator==(const Rectangle&) const = default;
};

inline Rectangle intersection(const Rectangle& a, const Rectangle& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

/// The smallest that holds both.
inline Rectangle hull(const Rectangle& a, const Rectangle& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

/// The reversed depth of the near and far planes. Reversed depth grows towards the eye.
struct DepthLimits {
  float nearest, farthest;
};

/// Two faces in one plane get slightly different depths, since their corners are snapped. They
/// differ by no more than relative x |depth| + absolute.
struct DepthTolerance {
  float relative, absolute;
};

/// Where only the depths matter, and not whose they are: even equal ones are too far apart to tie.
inline constexpr DepthTolerance kNoTies = {0, -1e-30F};

}  // namespace gouraud
