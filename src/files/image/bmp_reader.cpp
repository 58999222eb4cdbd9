// Windows and OS/2 bitmaps. stb_image misreads the 12-byte and 56-byte headers, a gap before the
// pixels and the spare fourth byte, and does not check indices, so it is not used here.
#include <cstdlib>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"

namespace gouraud {
namespace {

constexpr std::size_t kFileHeaderSize = 14;
constexpr std::size_t kCoreHeaderSize = 12;

enum Compression : std::uint32_t { kPlain = 0, kBitFields = 3, kAlphaBitFields = 6 };

/// Each entry is blue, green and red, and then any padding.
std::vector<Rgba> read_palette(std::string_view entries, std::size_t entry_size, std::size_t most) {
  std::vector<Rgba> palette(std::min(entries.size() / entry_size, most));
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (int c = 0; c < 3; ++c) palette[i][c] = entries[i * entry_size + 2 - c];
  }
  return palette;
}

}  // namespace

Image read_bmp(std::string_view bytes, const AdmitImage& admit) {
  const std::size_t pixels_start = little_endian(bytes, 10, 4);
  const std::string_view header =
      slice(bytes, kFileHeaderSize, little_endian(bytes, kFileHeaderSize, 4));
  const std::size_t header_end = kFileHeaderSize + header.size();
  if (pixels_start < header_end) throw image_is_damaged("its pixels start within its header");

  // The oldest header has sides of 16 bits. A field that a short header lacks is 0.
  const bool is_core = header.size() == kCoreHeaderSize;
  const std::size_t side = is_core ? 2 : 4;
  const auto field = [&](std::size_t at) {
    return at + 4 <= header.size() ? little_endian(header, at, 4) : 0;
  };
  const std::int64_t width = static_cast<std::int32_t>(little_endian(header, 4, side));
  const std::int64_t height = static_cast<std::int32_t>(little_endian(header, 4 + side, side));
  admit(width, std::abs(height));
  PackedPixels layout = {.width = static_cast<std::size_t>(width),
                         .height = static_cast<std::size_t>(std::abs(height)),
                         .bits = little_endian(header, 6 + 2 * side, 2),
                         .row_alignment = 4,
                         .bottom_up = height > 0};

  const std::uint32_t compression = field(16);
  if ((compression == kBitFields || compression == kAlphaBitFields) && layout.bits >= 16) {
    // The masks are at this place whether they are part of the header or follow it.
    const std::size_t count = compression == kAlphaBitFields || header.size() >= 56 ? 4 : 3;
    for (std::size_t i = 0; i < count; ++i) layout.masks[i] = little_endian(bytes, 54 + 4 * i, 4);
  } else if (compression != kPlain) {
    throw unsupported_image("a compressed BMP");
  } else if (layout.bits == 16) {
    layout.masks = {0x7C00, 0x03E0, 0x001F, 0};
  } else if (layout.bits > 16) {
    layout.masks = {0xFF0000, 0x00FF00, 0x0000FF, 0};
  } else {
    layout.palette = read_palette(slice(bytes, header_end, pixels_start - header_end),
                                  is_core ? 3 : 4, field(32) != 0 ? field(32) : 256);
  }

  Image image = unpack_pixels(bytes.substr(std::min(pixels_start, bytes.size())), layout);
  drop_unused_alpha(image);
  return image;
}

}  // namespace gouraud
