// Truevision TGA. stb_image decodes a plain file right, but makes up pixels that are missing and
// ignores a palette's first index, a right-hand origin and what the file says of its alpha. So it
// is given the pixels without runs or a palette, and the rest is done afterwards.
#include <cstring>
#include <string>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"
#include "files/image/stb_decoder.h"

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

/// Most packets are short, and copying a fixed size past their end spares a branch on their length.
constexpr std::size_t kSlack = 128;

/// Each packet is a count, then that many pixels or one to repeat.
template <std::size_t kPixelSize>
void expand_runs(std::string_view packets, char* out, char* const end) {
  while (out != end) {
    if (packets.empty()) throw image_ends_early();
    const auto head = static_cast<std::uint8_t>(packets[0]);
    const std::size_t size = std::min<std::size_t>((head % 128 + 1) * kPixelSize, end - out);
    const std::size_t stored = head < 128 ? size : kPixelSize;
    if (packets.size() <= stored) throw image_ends_early();
    if (head >= 128) {
      std::array<char, kPixelSize> pixel{};
      std::memcpy(pixel.data(), &packets[1], kPixelSize);
      for (std::size_t i = 0; i < size; i += 8 * kPixelSize) {
        for (std::size_t j = 0; j < 8; ++j)
          std::memcpy(out + i + j * kPixelSize, &pixel, kPixelSize);
      }
    } else if (size <= kSlack && packets.size() > kSlack) {
      std::memcpy(out, &packets[1], kSlack);
    } else {
      std::memcpy(out, &packets[1], size);
    }
    out += size;
    packets.remove_prefix(1 + stored);
  }
}

/// Room for a header, and then each pixel's colour.
std::string plain_pixels(std::string_view bytes, const Header& header) {
  const std::size_t pixel_size = whole_bytes(header.bits);
  const std::size_t size = pixel_size * header.count();
  const std::string_view palette = slice(bytes, header.palette_start, header.palette_size);
  const std::string_view stored = bytes.substr(header.palette_start + palette.size());
  slice(stored, 0, header.has_runs ? size / 128 : size);

  std::string pixels(kHeaderSize + size + kSlack, '\0');
  if (header.has_runs) {
    constexpr std::array kExpand = {expand_runs<1>, expand_runs<2>, expand_runs<3>, expand_runs<4>};
    kExpand[pixel_size - 1](stored, &pixels[kHeaderSize], &pixels[kHeaderSize + size]);
  } else {
    stored.copy(&pixels[kHeaderSize], size);
  }
  if (header.kind != kColorMapped) return pixels;

  const std::size_t entry_size = whole_bytes(header.entry_bits);
  std::string colors(kHeaderSize + entry_size * header.count(), '\0');
  for (std::size_t i = 0; i < header.count(); ++i) {
    const std::uint32_t index =
        little_endian(pixels, kHeaderSize + i * pixel_size, pixel_size) - header.first_index;
    if (index >= palette.size() / entry_size) throw index_past_palette();
    palette.copy(&colors[kHeaderSize + i * entry_size], entry_size, index * entry_size);
  }
  return colors;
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

/// The highest bit of a 16-bit colour is its alpha.
Image with_one_bit_alpha(const Image& colors, std::string_view words, bool from_top) {
  Image image = blank_image(colors.width, colors.height, 4);
  for (int y = 0; y < image.height; ++y) {
    const std::size_t row = from_top ? y : image.height - 1 - y;
    for (int x = 0; x < image.width; ++x) {
      Rgba pixel = colors.at(x, y);
      pixel[3] = (words[2 * (row * image.width + x) + 1] & 0x80) != 0 ? 255 : 0;
      std::ranges::copy(pixel, &image.pixels[image.offset(x, y)]);
    }
  }
  return image;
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
  std::string plain = plain_pixels(bytes, header);
  plain[2] = static_cast<char>(header.kind == kGrey ? kGrey : kColor);
  bytes.copy(&plain[12], 4, 12);
  plain[16] = static_cast<char>(header.color_bits());
  plain[17] = static_cast<char>(header.descriptor & kFromTop);
  Image image = decode_with_stb(plain);

  const Alpha alpha = meaning_of_alpha(bytes, header);
  if (alpha != Alpha::kNone && header.kind != kGrey && header.color_bits() == 16) {
    image = with_one_bit_alpha(image, std::string_view(plain).substr(kHeaderSize),
                               (header.descriptor & kFromTop) != 0);
  }
  if (image.channels == 4 && alpha == Alpha::kPremultiplied) divide_by_alpha(image);
  if (image.channels == 4 && alpha == Alpha::kNone) drop_alpha(image);
  drop_unused_alpha(image);
  if ((header.descriptor & kFromRight) != 0) mirror(image);
  return image;
}

}  // namespace gouraud
