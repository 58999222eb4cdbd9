// What it means for two pixels to differ, and a quick walk over those that do.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "gouraud/compare.h"
#include "gouraud/image.h"

namespace gouraud::golden {

inline ImageSize size_of(const Image& image) { return {image.width, image.height}; }

/// How far apart each channel is. A pixel with alpha 0 has no colour that could differ.
inline std::array<int, 4> channel_errors(const Rgba& a, const Rgba& b) {
  const int alpha = std::abs(a[3] - b[3]);
  if (a[3] == 0 || b[3] == 0) return {0, 0, 0, alpha};
  return {std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), alpha};
}

inline int delta(const Rgba& a, const Rgba& b) {
  const std::array<int, 4> errors = channel_errors(a, b);
  return std::max(std::max(errors[0], errors[1]), std::max(errors[2], errors[3]));
}

/// Calls `visit(const PixelDifference&)` for each pixel of a row that both pictures have and that
/// is not the same in them, from left to right.
template <typename Visit>
void for_each_difference_in_row(const Image& expected, const Image& actual, int y, Visit visit) {
  constexpr int kRun = 64;  // Most runs are equal, and memcmp passes over those.
  const int width = std::min(expected.width, actual.width);
  for (int start = 0; start < width; start += kRun) {
    const int end = std::min(start + kRun, width);
    if (expected.channels == actual.channels &&
        std::memcmp(&expected.pixels[expected.offset(start, y)],
                    &actual.pixels[actual.offset(start, y)],
                    static_cast<std::size_t>(end - start) * actual.channels) == 0) {
      continue;
    }
    for (int x = start; x < end; ++x) {
      const Rgba wanted = expected.at(x, y);
      const Rgba got = actual.at(x, y);
      if (const int off = delta(wanted, got); off > 0) {
        visit(PixelDifference{x, y, wanted, got, off});
      }
    }
  }
}

/// The same for every row, from the top.
template <typename Visit>
void for_each_difference(const Image& expected, const Image& actual, Visit visit) {
  for (int y = 0; y < std::min(expected.height, actual.height); ++y) {
    for_each_difference_in_row(expected, actual, y, visit);
  }
}

/// Grows `bounds`, which may be empty, to hold `part`.
inline void include(std::optional<PixelBounds>& bounds, const PixelBounds& part) {
  const PixelBounds old = bounds.value_or(part);
  bounds = {std::min(old.left, part.left), std::min(old.top, part.top),
            std::max(old.right, part.right), std::max(old.bottom, part.bottom)};
}

/// Throws Error unless both pictures are valid and the tolerance makes sense.
void validate_pair(const Image& expected, const Image& actual, const Tolerance& tolerance);

/// The scene at the pictures' size. Throws Error unless they are valid and have one size.
Scene scene_at_size(const Scene& scene, const Image& expected, const Image& actual);

}  // namespace gouraud::golden
