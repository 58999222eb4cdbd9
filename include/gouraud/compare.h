// Whether two images are the same, and how they differ. In a GoogleTest or Catch2 test:
//
//   const Comparison result = compare(load_image("expected.png"), render(scene));
//   EXPECT_TRUE(result.matches()) << result.text();
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud {

struct ImageSize {
  int width = 0;
  int height = 0;

  bool operator==(const ImageSize&) const = default;
};

/// A rectangle of pixels, counted from the top left. All four sides are included.
struct PixelBounds {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool operator==(const PixelBounds&) const = default;
};

struct PixelDifference {
  int x = 0;
  int y = 0;
  Rgba expected{};
  Rgba actual{};
  int delta = 0;  ///< The largest difference in any channel, in levels of 255.
};

struct DeepPixelDifference {
  std::array<std::uint16_t, 4> expected{};
  std::array<std::uint16_t, 4> actual{};
};

/// If the sizes differ, the figures describe the top left part that both images have.
struct Comparison {
  Tolerance tolerance{};
  ImageSize expected_size{};
  ImageSize actual_size{};
  std::int64_t differing_pixels = 0;       ///< Those off by more than `tolerance.max_delta`.
  std::optional<PixelBounds> bounds{};     ///< Of the differing pixels, if there are any.
  std::optional<PixelDifference> worst{};  ///< The first of the worst, even if it is tolerated.
  double mean_error = 0;  ///< In levels, over red, green, blue and, if it differs anywhere, alpha.
  double psnr = std::numeric_limits<double>::infinity();  ///< In decibels, over the same channels.
  /// The values at `worst`, if either image has Image::deep_pixels.
  std::optional<DeepPixelDifference> worst_in_16_bits{};

  /// The sizes are equal and no more than `tolerance.max_pixels` pixels differ.
  bool matches() const {
    return expected_size == actual_size && differing_pixels <= tolerance.max_pixels;
  }

  /// The verdict in one line.
  std::string summary() const;

  /// The verdict and the figures, in a few lines.
  std::string text() const;
};

/// Compares RGBA values, exactly by default. Where either alpha is 0, only alpha is compared.
/// Images with 16 bits a channel are compared in all 16, and part of a level counts as a whole one.
/// Throws Error if an image is not valid, or the tolerance is negative or over 255 levels.
Comparison compare(const Image& expected, const Image& actual, const Tolerance& tolerance = {});

/// The expected image in pale grey, with differing pixels red, the darker the further off, and a
/// blue frame around each small group of them. Tolerated pixels are yellow, and those that only one
/// image has are purple. Throws as `compare` does.
Image diff_image(const Image& expected, const Image& actual, const Tolerance& tolerance = {});

}  // namespace gouraud
