// Images in memory and in files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gouraud {

using Rgba = std::array<std::uint8_t, 4>;

/// Eight bits a channel, top row first, rows unpadded. Alpha is straight, not premultiplied.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 3;  ///< 3 for RGB, 4 for RGBA.
  std::vector<std::uint8_t> pixels{};
  /// Empty, unless the image came from a file with more than eight bits a channel. Then it holds
  /// the same channels as `pixels`, from 0 to 65535. Only comparisons read it.
  std::vector<std::uint16_t> deep_pixels{};

  /// Where pixel (x, y) starts in `pixels`.
  std::size_t offset(int x, int y) const {
    return (static_cast<std::size_t>(y) * width + x) * channels;
  }

  /// Pixel (x, y), counted from the top left. Alpha is 255 in an RGB image.
  Rgba at(int x, int y) const {
    const std::uint8_t* pixel = &pixels[offset(x, y)];
    return {pixel[0], pixel[1], pixel[2], channels == 4 ? pixel[3] : std::uint8_t{255}};
  }

  bool operator==(const Image&) const = default;
};

/// Throws Error unless the sides are 1 to kMaxImageSide and `pixels` has the size they imply.
void validate(const Image& image);

/// Decodes a PNG, JPEG, WebP, TGA, BMP, DDS, PPM or PGM file. Throws Error if it cannot.
Image load_image(const std::filesystem::path& path);

/// The same, for the bytes of a file. The Error names no file.
Image decode_image(std::string_view bytes);

/// A PNG's text chunks, by keyword. A keyword has 1 to 79 bytes, and neither part has a byte of 0.
using PngText = std::map<std::string, std::string>;

/// The bytes of a PNG file. It holds `text`, and "Software" is "gouraud" unless `text` gives
/// another. Throws Error if `image` or `text` is not valid.
std::vector<std::uint8_t> encode_png(const Image& image, const PngText& text = {});

/// Writes a PNG as `write_file` does: whole or not at all. Throws Error.
void save_png(const Image& image, const std::filesystem::path& path, const PngText& text = {});

/// The bytes of a JPEG file, whose `quality` is from 1 to 100. Above 90, colour is stored for every
/// pixel. JPEG has no alpha, so an RGBA image is laid over white. Throws Error.
std::vector<std::uint8_t> encode_jpeg(const Image& image, int quality = 92);

/// The bytes of a lossless WebP file. Throws Error if a side is over that format's 16383 pixels.
std::vector<std::uint8_t> encode_webp(const Image& image);

struct PngInfo {
  bool whole = false;       ///< It has pixels and an end, and its checksums are right.
  bool by_gouraud = false;  ///< Some version of `encode_png` or `save_png` made it.
  PngText text{};
};

/// Reads the chunks of a PNG file, as far as they go, but not its pixels. Unset if it is no PNG.
std::optional<PngInfo> inspect_png(std::string_view bytes);

}  // namespace gouraud
