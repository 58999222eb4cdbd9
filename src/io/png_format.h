// What reading and writing PNG files share.
#pragma once

#include <isa-l/crc.h>

#include <cstdint>
#include <string_view>

namespace gouraud {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

/// What each byte of a row is stored as the difference from.
enum PngFilter : std::uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

/// The checksum that follows a chunk's type and data.
inline std::uint32_t png_crc(std::string_view type_and_data) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(type_and_data.data()),
                         type_and_data.size());
}

}  // namespace gouraud
