// What it means for two pixels to differ, and a quick walk over those that do.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

#include "gouraud/compare.h"
#include "gouraud/image.h"
#include "gouraud/suite.h"

namespace gouraud::golden {

inline ImageSize size_of(const Image& image) { return {image.width, image.height}; }

/// How far apart each channel is. A pixel with alpha 0 has no colour that could differ.
template <class Pixel>
std::array<int, 4> channel_errors(const Pixel& a, const Pixel& b) {
  const int alpha = std::abs(a[3] - b[3]);
  if (a[3] == 0 || b[3] == 0) return {0, 0, 0, alpha};
  return {std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), alpha};
}

template <class Pixel>
int delta(const Pixel& a, const Pixel& b) {
  const std::array<int, 4> errors = channel_errors(a, b);
  return std::max(std::max(errors[0], errors[1]), std::max(errors[2], errors[3]));
}

inline int delta(const Rgba& a, const Rgba& b) { return delta<Rgba>(a, b); }

/// One of 255 levels is this many of 65535.
inline constexpr int kDeepSteps = 257;

inline bool either_is_deep(const Image& a, const Image& b) {
  return !a.deep_pixels.empty() || !b.deep_pixels.empty();
}

/// A pixel of any image, from 0 to 65535.
inline std::array<std::uint16_t, 4> deep_at(const Image& image, int x, int y) {
  std::array<std::uint16_t, 4> pixel = {0, 0, 0, 0xffff};
  for (int c = 0; c < image.channels; ++c) {
    const std::size_t at = image.offset(x, y) + c;
    pixel[c] = image.deep_pixels.empty() ? kDeepSteps * image.pixels[at] : image.deep_pixels[at];
  }
  return pixel;
}

/// Calls `visit(const PixelDifference&)` for each pixel of a row that both images have and that
/// is not the same in them, from left to right.
template <typename Visit>
void for_each_difference_in_row(const Image& expected, const Image& actual, int y, Visit visit) {
  constexpr int kRun = 64;  // Most runs are equal, and memcmp passes over those.
  const int width = std::min(expected.width, actual.width);
  const bool is_deep = either_is_deep(expected, actual);
  for (int start = 0; start < width; start += kRun) {
    const int end = std::min(start + kRun, width);
    if (!is_deep && expected.channels == actual.channels &&
        std::memcmp(&expected.pixels[expected.offset(start, y)],
                    &actual.pixels[actual.offset(start, y)],
                    static_cast<std::size_t>(end - start) * actual.channels) == 0) {
      continue;
    }
    for (int x = start; x < end; ++x) {
      const Rgba wanted = expected.at(x, y);
      const Rgba got = actual.at(x, y);
      const int off =
          is_deep ? (delta(deep_at(expected, x, y), deep_at(actual, x, y)) + kDeepSteps - 1) /
                        kDeepSteps
                  : delta(wanted, got);
      if (off > 0) visit(PixelDifference{x, y, wanted, got, off});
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

/// Throws Error unless both images are valid and the tolerance makes sense.
void validate_pair(const Image& expected, const Image& actual, const Tolerance& tolerance);

/// The scene at the images' size. Throws Error unless they are valid and have one size.
Scene scene_at_size(const Scene& scene, const Image& expected, const Image& actual);

/// What lies under the pixels that differ.
struct Located {
  std::vector<ObjectDifference> objects;
  std::vector<SurfaceDifference> surfaces;
};

/// `renderer` draws `scene` at the images' size. `models` has each object's file, or is empty.
Located locate_with(Renderer& renderer, const Scene& scene,
                    const std::vector<std::filesystem::path>& models, const Image& expected,
                    const Image& actual, int max_delta);

}  // namespace gouraud::golden
