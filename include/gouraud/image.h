// Pictures in memory and in files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace gouraud {

using Rgba = std::array<std::uint8_t, 4>;

/// Eight bits a channel, top row first, rows unpadded. Alpha is straight, not premultiplied.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 3;  ///< 3 for RGB, 4 for RGBA.
  std::vector<std::uint8_t> pixels{};

  /// Where pixel (x, y) starts in `pixels`.
  std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }

  /// Pixel (x, y), counted from the top left. Alpha is 255 in an RGB picture.
  Rgba at(int x, int y) const {
    const std::uint8_t* pixel = &pixels[offset(x, y)];
    return {pixel[0], pixel[1], pixel[2], channels == 4 ? pixel[3] : std::uint8_t{255}};
  }

  bool operator==(const Image&) const = default;
};

/// Throws Error unless the sides are 1 to kMaxImageSide and `pixels` has the size they imply.
void validate(const Image& image);

/// Decodes a PNG, JPEG, TGA, BMP, PPM or PGM file. Throws Error if it is unreadable or broken.
Image load_image(const std::filesystem::path& path);

/// The bytes of a PNG file. Throws Error if `image` is not valid.
std::vector<std::uint8_t> encode_png(const Image& image);

/// Writes a PNG as `write_file` does: whole or not at all. Throws Error.
void save_png(const Image& image, const std::filesystem::path& path);

}  // namespace gouraud
