#include "io/image/image_validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "gouraud/limits.h"
#include "io/image/png_format.h"

namespace gouraud {
namespace {

using namespace std::string_view_literals;

std::string_view slice(std::string_view bytes, std::size_t at, std::size_t size) {
  if (at > bytes.size() || size > bytes.size() - at) throw image_ends_early();
  return bytes.substr(at, size);
}

std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint32_t value = 0;
  for (const char byte : slice(bytes, at, size))
    value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::uint32_t byte_at(std::string_view bytes, std::size_t at) { return big_endian(bytes, at, 1); }

std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint32_t value = 0;
  while (size-- > 0) value = value << 8 | byte_at(bytes, at + size);
  return value;
}

void check_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw Error({fmt::format("the image is {}x{} pixels; make each side 1 to {}", width, height,
                             kMaxImageSide)});
  }
}

PngRows read_png_header(std::string_view header) {
  PngRows rows{big_endian(header, 0, 4), big_endian(header, 4, 4)};
  check_size(rows.width, rows.height);
  constexpr std::uint32_t kRgb = 2;
  constexpr std::uint32_t kRgba = 6;
  const std::uint32_t type = byte_at(header, 9);
  const bool is_usual = byte_at(header, 8) == 8 && byte_at(header, 12) == 0;  // Not interlaced.
  if (is_usual && (type == kRgb || type == kRgba)) rows.pixel_size = type == kRgb ? 3 : 4;
  return rows;
}

/// stb checks no checksum. Chunks that cannot change the picture may be damaged, as in libpng.
PngRows check_png(std::string_view bytes) {
  PngRows rows;
  for (std::size_t at = kPngSignature.size();;) {
    const std::size_t size = big_endian(bytes, at, 4);
    const std::string_view chunk = slice(bytes, at + 4, 4 + size);
    const std::string_view type = chunk.substr(0, 4);
    const bool critical = (type[0] & 0x20) == 0;
    if ((critical || type == "tRNS") && png_crc(chunk) != big_endian(bytes, at + 8 + size, 4)) {
      throw image_is_damaged("a checksum is wrong");
    }
    if (type == "IEND") return rows;
    if (type == "IHDR") {
      rows = read_png_header(chunk.substr(4));
    } else if (critical && type != "IDAT" && type != "PLTE") {
      throw Error({"the PNG is of a private kind, such as Xcode's; save it as an ordinary PNG"});
    }
    at += 12 + size;
  }
}

/// stb writes past its arrays if a Huffman table has more than 256 codes.
void check_huffman_tables(std::string_view tables) {
  while (!tables.empty()) {
    std::size_t codes = 0;
    for (int length = 1; length <= 16; ++length) codes += byte_at(tables, length);
    if (codes > 256) throw image_is_damaged("a Huffman table is too long");
    tables.remove_prefix(slice(tables, 0, 17 + codes).size());
  }
}

void check_jpeg(std::string_view bytes) {
  constexpr std::uint32_t kHuffmanTables = 0xC4;
  constexpr std::uint32_t kEnd = 0xD9;
  constexpr std::uint32_t kScan = 0xDA;
  bool has_scan = false;
  for (std::size_t at = 0;;) {
    at = std::min(bytes.find('\xFF', at), bytes.size()) + 1;
    const std::uint32_t marker = byte_at(bytes, at);
    if (marker == kEnd) break;
    // Stuffed bytes, fill, restarts and the opening marker have no segment.
    if (marker == 0 || marker == 0xFF || (marker >= 0xD0 && marker < kEnd)) continue;

    const std::size_t size = std::max(big_endian(bytes, at + 1, 2), 2U);
    const std::string_view segment = slice(bytes, at + 3, size - 2);
    if (marker == kHuffmanTables) check_huffman_tables(segment);
    if (marker >= 0xC0 && marker <= 0xC2) {
      const std::size_t width = big_endian(segment, 3, 2);
      const std::size_t height = big_endian(segment, 1, 2);
      check_size(width, height);
      // A block of 8x8 pixels takes a bit at least. stb would make up the missing ones.
      if (width * height / 64 > 8 * bytes.size()) throw image_ends_early();
    }
    has_scan |= marker == kScan;
    at += 1 + size;
  }
  if (!has_scan) throw image_ends_early();
}

void check_bmp(std::string_view bytes) {
  const bool old_header = little_endian(bytes, 14, 4) == 12;
  const std::size_t field = old_header ? 2 : 4;
  const std::int64_t width = static_cast<std::int32_t>(little_endian(bytes, 18, field));
  const std::int64_t height =
      std::abs(std::int64_t{static_cast<std::int32_t>(little_endian(bytes, 18 + field, field))});
  check_size(width, height);

  const std::uint32_t compression = old_header ? 0 : little_endian(bytes, 30, 4);
  if (compression != 0 && compression != 3) {
    throw Error({"the BMP is compressed, which is not supported; save it as PNG"});
  }
  // Rows are padded to 4 bytes, though some writers leave the last one short.
  const std::size_t row = (width * little_endian(bytes, 20 + 2 * field, 2) + 7) / 8;
  slice(bytes, little_endian(bytes, 10, 4), (row + 3) / 4 * 4 * (height - 1) + row);
}

/// Takes the next number, after any blanks and comments, off the front of `text`.
std::uint32_t take_pnm_number(std::string_view& text) {
  while (byte_at(text, 0) <= ' ' || text[0] == '#') {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) throw image_is_damaged("a value is not a whole number from 0 up");
  text.remove_prefix(end - text.data());
  return value;
}

/// stb reads only binary samples of 0 to 255 right, so the others are rewritten as those.
std::string screen_pnm(std::string_view bytes) {
  const bool is_text = bytes[1] <= '3';
  const bool is_grey = bytes[1] == '2' || bytes[1] == '5';
  bytes.remove_prefix(2);
  const std::size_t width = take_pnm_number(bytes);
  const std::size_t height = take_pnm_number(bytes);
  const std::uint32_t full = take_pnm_number(bytes);
  check_size(width, height);
  if (full < 1 || full > 65535) throw image_is_damaged("its maximum value is not 1 to 65535");

  const std::size_t count = width * height * (is_grey ? 1 : 3);
  const std::size_t sample_size = full > 255 ? 2 : 1;
  const std::string_view samples = slice(bytes, 1, count * sample_size);
  std::string plain = fmt::format("P{} {} {} 255\n", is_grey ? 5 : 6, width, height);
  if (!is_text && full == 255) return plain.append(samples);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t value =
        is_text ? take_pnm_number(bytes) : big_endian(samples, i * sample_size, sample_size);
    if (value > full) throw image_is_damaged("a sample is over its maximum value");
    plain += static_cast<char>((255 * value + full / 2) / full);
  }
  return plain;
}

/// TGA has no signature: these are the header's fields, and `is_plausible` is all there is to go
/// by.
struct TgaHeader {
  static constexpr std::size_t kSize = 18;
  static constexpr std::uint32_t kRunLengths = 8;

  explicit TgaHeader(std::string_view bytes)
      : has_palette(byte_at(bytes, 1)),
        type(byte_at(bytes, 2)),
        width(little_endian(bytes, 12, 2)),
        height(little_endian(bytes, 14, 2)),
        bits(byte_at(bytes, 16)),
        descriptor(byte_at(bytes, 17)),
        pixels_start(kSize + byte_at(bytes, 0) +
                     has_palette * little_endian(bytes, 5, 2) * ((byte_at(bytes, 7) + 7) / 8)) {}

  bool is_plausible() const {
    const std::uint32_t kind = type & ~kRunLengths;
    return has_palette <= 1 && kind >= 1 && kind <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
  }

  std::uint32_t has_palette, type, width, height, bits, descriptor;
  std::size_t pixels_start;
};

/// Most packets are short, and copying a fixed size past their end spares a branch on their length.
constexpr std::size_t kSlack = 128;

/// Each packet is a count, then that many pixels or one to repeat. stb takes them a byte at a time
/// and makes up zeros when they run out.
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

ScreenedImage screen_tga(std::string bytes, const TgaHeader& header) {
  check_size(header.width, header.height);
  const std::size_t pixel_size = (header.bits + 7) / 8;
  const std::size_t size = pixel_size * header.width * header.height;
  const bool packed = (header.type & TgaHeader::kRunLengths) != 0;
  slice(bytes, header.pixels_start, packed ? size / 128 : size);

  if (packed) {
    std::string expanded = bytes.substr(0, header.pixels_start);
    expanded[2] = static_cast<char>(header.type - TgaHeader::kRunLengths);
    expanded.resize(header.pixels_start + size + kSlack);
    constexpr std::array kExpand = {expand_runs<1>, expand_runs<2>, expand_runs<3>, expand_runs<4>};
    kExpand[pixel_size - 1](std::string_view(bytes).substr(header.pixels_start),
                            &expanded[header.pixels_start], &expanded[header.pixels_start + size]);
    bytes = std::move(expanded);
  }
  return {.bytes = std::move(bytes),
          .mirrored = (header.descriptor & 0x10) != 0,
          .unused_alpha = header.bits == 32 && (header.descriptor & 0x0F) == 0};
}

Error unsupported_format(std::string_view bytes) {
  if (bytes.empty()) return Error({"the image file is empty; copy or save it again"});
  if (bytes.starts_with("version https://git-lfs")) {
    return Error({"this is a Git LFS pointer, not the image; run `git lfs pull`"});
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kKnown = {
      {{"II*\0"sv, "TIFF"},
       {"MM\0*"sv, "TIFF"},
       {"RIFF", "WebP"},
       {"DDS ", "DDS"},
       {"GIF8", "GIF"},
       {"8BPS", "Photoshop"},
       {"v/1\1", "OpenEXR"},
       {"#?R", "Radiance HDR"}}};
  std::string_view name = "this image format";
  for (const auto& [signature, format] : kKnown) {
    if (bytes.starts_with(signature)) name = format;
  }
  return Error({fmt::format("{} is not supported; save it as PNG, JPEG, TGA, BMP or PPM", name)});
}

}  // namespace

Error image_ends_early() { return Error({"the image data ends early; copy or save it again"}); }

Error image_is_damaged(std::string_view how) {
  return Error({fmt::format("the image is damaged ({}); copy or save it again", how)});
}

ScreenedImage screen_image(std::string bytes) {
  PngRows png_rows;
  if (bytes.starts_with(kPngSignature)) {
    png_rows = check_png(bytes);
  } else if (bytes.starts_with("\xFF\xD8")) {
    check_jpeg(bytes);
  } else if (bytes.starts_with("BM")) {
    check_bmp(bytes);
  } else if (bytes.size() > 2 && bytes[0] == 'P' && "2356"sv.find(bytes[1]) != std::string::npos) {
    bytes = screen_pnm(bytes);
  } else if (bytes.size() >= TgaHeader::kSize && TgaHeader(bytes).is_plausible()) {
    const TgaHeader header(bytes);
    return screen_tga(std::move(bytes), header);
  } else {
    throw unsupported_format(bytes);
  }
  return {.bytes = std::move(bytes), .png_rows = png_rows};
}

}  // namespace gouraud
