// From the ways in which files store pixels to an Image.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gouraud/image.h"

namespace gouraud {

/// An image of zeros.
Image blank_image(std::size_t width, std::size_t height, int channels);

/// `value` out of `full` as a share of `new_full`, to the nearest whole number.
constexpr std::uint32_t rescale(std::uint64_t value, std::uint64_t full, std::uint64_t new_full) {
  return (value * new_full + full / 2) / full;
}

/// `count` pixels of 1 to 4 channels as RGB or RGBA: a grey level goes to all three colours.
template <class Sample>
std::vector<Sample> expand_grey(const Sample* in, std::size_t count, int channels) {
  if (channels >= 3) return {in, in + count * channels};
  std::vector<Sample> samples(count * (channels + 2));
  for (Sample* out = samples.data(); count-- > 0; in += channels, out += channels + 2) {
    std::fill_n(out, 3, in[0]);
    if (channels == 2) out[3] = in[1];
  }
  return samples;
}

/// Fills in `pixels` from `deep_pixels`.
void round_deep_pixels(Image& image);

/// Makes an RGBA image RGB.
void drop_alpha(Image& image);

/// Drops an alpha that is 0 everywhere. Programs that know nothing of alpha write that.
void drop_unused_alpha(Image& image);

/// Each side that is over `longest`, divided by the least whole number that makes it fit.
Image shrunk(const Image& image, int longest);

/// Pixel `x` of a row, as a little-endian word. Pixels of under eight bits fill each byte from its
/// highest bit.
inline std::uint32_t packed_pixel(const std::uint8_t* row, std::size_t x, std::size_t bits) {
  const std::uint8_t* const first = row + x * bits / 8;
  if (bits < 8) return *first >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
  std::uint32_t word = 0;
  for (std::size_t i = bits / 8; i-- > 0;) word = word << 8 | first[i];
  return word;
}

/// Rows of pixels that are each an index or a little-endian word of bit fields, as in BMP and DDS.
struct PackedPixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t bits = 0;           ///< A pixel's: 1, 2, 4, 8, 16, 24 or 32.
  std::size_t row_alignment = 1;  ///< In bytes.
  bool bottom_up = false;
  std::array<std::uint32_t, 4> masks{};  ///< Red, green, blue, alpha. All 0: there is a palette.
  std::vector<Rgba> palette{};
};

/// Throws Error if `bytes` is too short or an index is past the palette.
Image unpack_pixels(std::string_view bytes, const PackedPixels& layout);

}  // namespace gouraud
