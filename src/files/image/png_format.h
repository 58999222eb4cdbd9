// What reading and writing PNG files share.
#pragma once

#include <isa-l/crc.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "files/platform/checksum.h"

namespace gouraud {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

/// Every PNG file starts with the signature and an IHDR chunk, of 8 and 25 bytes.
inline constexpr std::size_t kPngHeaderSize = 33;

/// The two bytes that open the zlib stream of our files: deflate, with a window of 32 KB.
inline constexpr std::string_view kZlibHeader = "\x78\x01";

/// The text chunk that marks our files.
inline constexpr const char* kSoftwareKeyword = "Software";
inline constexpr const char* kSoftwareName = "gouraud";

/// What each byte of a row is stored as the difference from.
enum PngFilter : std::uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

/// The checksum that follows a chunk's type and data.
inline std::uint32_t png_crc(std::string_view type_and_data) {
  return call_isal(crc32_gzip_refl, 0, reinterpret_cast<const unsigned char*>(type_and_data.data()),
                   type_and_data.size());
}

/// Four bytes, the most significant first.
inline std::string png_number(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

inline std::string png_chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return png_number(data.size()) + body + png_number(png_crc(body));
}

/// An image's rows, each a filter's number and then `width` pixels.
struct PngRows {
  std::size_t width = 0;
  std::size_t height = 0;
  int pixel_size = 0;  ///< 1, 3 or 4 bytes.
};

/// Leaves the pixels alone, row after row, from `bytes` on.
void undo_png_filters(std::uint8_t* bytes, const PngRows& rows);

}  // namespace gouraud
