// Truevision TGA. stb_image decodes it, and what the file says of its origin and its alpha is
// applied afterwards. A palette or one bit of alpha is read here, since stb_image misplaces a
// palette's first index, passes over an index that is too high, and drops that bit.
#include <algorithm>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"

namespace gouraud {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeaderSize = 18;

enum Kind : std::uint32_t { kColorMapped = 1, kColor = 2, kGrey = 3, kRunLengths = 8 };
enum Descriptor : std::uint32_t { kAlphaBits = 0x0F, kFromRight = 0x10, kFromTop = 0x20 };

std::size_t whole_bytes(std::uint32_t bits) { return (bits + 7) / 8; }
bool is_pixel_size(std::uint32_t bits) {
  return bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32);
}

struct Header {
  explicit Header(std::string_view bytes)
      : has_palette(byte_at(bytes, 1)),
        kind(byte_at(bytes, 2) & ~kRunLengths),
        has_runs((byte_at(bytes, 2) & kRunLengths) != 0),
        first_index(little_endian(bytes, 3, 2)),
        entry_bits(byte_at(bytes, 7)),
        width(little_endian(bytes, 12, 2)),
        height(little_endian(bytes, 14, 2)),
        bits(byte_at(bytes, 16)),
        descriptor(byte_at(bytes, 17)),
        palette_start(kHeaderSize + byte_at(bytes, 0)),
        palette_size(whole_bytes(entry_bits) * has_palette * little_endian(bytes, 5, 2)) {}

  std::size_t count() const { return std::size_t{width} * height; }
  std::uint32_t color_bits() const { return kind == kColorMapped ? entry_bits : bits; }

  std::uint32_t has_palette, kind;
  bool has_runs;
  std::uint32_t first_index, entry_bits, width, height, bits, descriptor;
  std::size_t palette_start, palette_size;
};

/// A grey level, or blue, green and red with a byte or five bits each, and then any alpha.
Rgba color_of(std::string_view stored, const Header& header) {
  const auto at = [&](std::size_t i) {
    return static_cast<std::uint8_t>(stored[i % stored.size()]);
  };
  if (stored.size() != 2) return {at(2), at(1), at(0), at(3)};
  if (header.kind == kGrey && header.bits == 16) return {at(0), at(0), at(0), at(1)};
  const auto five_bits = [&](int shift) {
    return static_cast<std::uint8_t>((little_endian(stored, 0, 2) >> shift & 31) * 255 / 31);
  };
  return {five_bits(10), five_bits(5), five_bits(0), static_cast<std::uint8_t>(at(1) / 128 * 255)};
}

/// With runs, each packet is a count, and then that many pixels or one to repeat.
Image decode_pixels(std::string_view stored, std::string_view palette, const Header& header) {
  const std::size_t pixel_size = whole_bytes(header.bits);
  const std::size_t entry_size = whole_bytes(header.entry_bits);
  Image image = blank_image(header.width, header.height, header.color_bits() % 16 == 0 ? 4 : 3);
  std::size_t at = 0;
  std::size_t left = header.has_runs ? 0 : header.count();
  bool repeats = false;
  for (int row = 0; row < image.height; ++row) {
    const int y = (header.descriptor & kFromTop) != 0 ? row : image.height - 1 - row;
    for (int x = 0; x < image.width; ++x) {
      if (left == 0) {
        repeats = byte_at(stored, at) >= 128;
        left = byte_at(stored, at++) % 128 + 1;
      }
      std::string_view pixel = slice(stored, at, pixel_size);
      if (--left == 0 || !repeats) at += pixel_size;
      if (header.kind == kColorMapped) {
        const std::uint32_t index = little_endian(pixel, 0, pixel_size) - header.first_index;
        if (index >= palette.size() / entry_size) throw index_past_palette();
        pixel = palette.substr(index * entry_size, entry_size);
      }
      std::copy_n(color_of(pixel, header).begin(), image.channels,
                  &image.pixels[image.offset(x, y)]);
    }
  }
  return image;
}

enum class Alpha { kNone, kStraight, kPremultiplied };

/// The extension area of a version 2 file says what the spare bits are. Otherwise the header does.
Alpha meaning_of_alpha(std::string_view bytes, const Header& header) {
  constexpr std::size_t kFooterSize = 26;
  constexpr std::uint64_t kAttributesType = 494;
  if (bytes.size() >= kFooterSize && bytes.ends_with("TRUEVISION-XFILE.\0"sv)) {
    const std::uint32_t area = little_endian(bytes, bytes.size() - kFooterSize, 4);
    if (area != 0 && area + kAttributesType < bytes.size()) {
      const std::uint32_t type = byte_at(bytes, area + kAttributesType);
      if (type != 0)
        return type == 4 ? Alpha::kPremultiplied : type == 3 ? Alpha::kStraight : Alpha::kNone;
    }
  }
  const bool has_alpha = (header.descriptor & kAlphaBits) != 0 || header.kind == kGrey ||
                         (header.kind == kColorMapped && header.entry_bits == 32);
  return has_alpha ? Alpha::kStraight : Alpha::kNone;
}

void divide_by_alpha(Image& image) {
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
    const std::uint8_t alpha = image.pixels[i + 3];
    for (std::size_t c = i; c < i + 3 && alpha != 0; ++c) {
      image.pixels[c] = rescale(std::min(image.pixels[c], alpha), alpha, 255);
    }
  }
}

void mirror(Image& image) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width / 2; ++x) {
      std::uint8_t* left = &image.pixels[image.offset(x, y)];
      std::swap_ranges(left, left + image.channels,
                       &image.pixels[image.offset(image.width - 1 - x, y)]);
    }
  }
}

}  // namespace

bool looks_like_tga(std::string_view bytes) {
  if (bytes.size() < kHeaderSize) return false;
  const Header header(bytes);
  return header.has_palette <= 1 && header.kind >= kColorMapped && header.kind <= kGrey &&
         is_pixel_size(header.bits) && is_pixel_size(header.color_bits());
}

Image read_tga(std::string_view bytes, const AdmitImage& admit) {
  const Header header(bytes);
  admit(header.width, header.height);
  const std::string_view palette = slice(bytes, header.palette_start, header.palette_size);
  const std::string_view stored = bytes.substr(header.palette_start + palette.size());
  // A packet holds 128 pixels at most.
  slice(stored, 0, whole_bytes(header.bits) * header.count() / (header.has_runs ? 128 : 1));

  const Alpha alpha = meaning_of_alpha(bytes, header);
  const bool has_alpha_bit = header.kind == kColor && header.bits == 16 && alpha != Alpha::kNone;
  Image image = header.has_palette != 0 || header.kind == kColorMapped || has_alpha_bit
                    ? decode_pixels(stored, palette, header)
                    : decode_with_stb(bytes);
  if (image.channels == 4 && alpha == Alpha::kPremultiplied) divide_by_alpha(image);
  if (image.channels == 4 && alpha == Alpha::kNone) drop_alpha(image);
  drop_unused_alpha(image);
  if ((header.descriptor & kFromRight) != 0) mirror(image);
  return image;
}

}  // namespace gouraud
