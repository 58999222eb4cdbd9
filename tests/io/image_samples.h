// Small image files, put together byte by byte.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace gouraud {

inline std::string bytes_of(std::uint32_t value, std::initializer_list<int> shifts) {
  std::string bytes;
  for (const int shift : shifts) bytes += static_cast<char>(value >> shift);
  return bytes;
}

inline std::string big32(std::uint32_t value) { return bytes_of(value, {24, 16, 8, 0}); }
inline std::string little16(std::uint32_t value) { return bytes_of(value, {0, 8}); }

inline std::string chunk(const std::string& type, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc % 2 * 0xEDB88320);
  }
  return big32(data.size()) + type + data + big32(~crc);
}

/// One stored block.
inline std::string zlib(const std::string& data) {
  std::uint32_t a = 1;
  std::uint32_t b = 0;
  for (const unsigned char byte : data) {
    a = (a + byte) % 65521;
    b = (b + a) % 65521;
  }
  return "\x78\x01\x01" + little16(data.size()) + little16(~data.size()) + data +
         big32(b << 16 | a);
}

struct PngFormat {
  char depth, color_type, interlaced;
};

inline std::string png_header(int width, int height, PngFormat format) {
  const std::string fields = {format.depth, format.color_type, 0, 0, format.interlaced};
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big32(width) + big32(height) + fields);
}

inline std::string png(int width, int height, PngFormat format, const std::string& rows,
                       const std::string& other_chunks = "") {
  return png_header(width, height, format) + other_chunks + chunk("IDAT", zlib(rows)) +
         chunk("IEND", "");
}

inline std::string tga(char type, int width, int height, char bits, int descriptor,
                       const std::string& data) {
  return std::string{0, 0, type} + std::string(9, 0) + little16(width) + little16(height) + bits +
         static_cast<char>(descriptor) + data;
}

inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  }
  return bytes;
}

// 8x8 pixels of (255, 128, 0), as libjpeg writes them.
inline constexpr std::string_view kProgressiveOrangeJpeg =
    "ffd8ffe000104a46494600010100000100010000ffdb004300010101010101010101010101010101010101010101"
    "01010101010101010101010101010101010101010101010101010101010101010101010101010101010101ffc200"
    "11080008000803012200021100031100ffc4001500010100000000000000000000000000000007ffc40014010100"
    "000000000000000000000000000009ffda000c03010002100310000001ae02ad28ffc40014100100000000000000"
    "000000000000000000ffda00080101000105027fffc40014110100000000000000000000000000000000ffda0008"
    "010301013f017fffc40014110100000000000000000000000000000000ffda0008010201013f017fffc400141001"
    "00000000000000000000000000000000ffda0008010100063f027fffc40014100100000000000000000000000000"
    "000000ffda0008010100013f217fffda000c0301000200030000001003ffc4001411010000000000000000000000"
    "0000000000ffda0008010301013f107fffc40014110100000000000000000000000000000000ffda000801020101"
    "3f107fffc40014100100000000000000000000000000000000ffda0008010100013f107fffd9";
inline constexpr std::string_view kCmykOrangeJpeg =
    "ffd8ffee000e41646f626500640000000000ffdb0043000101010101010101010101010101010101010101010101"
    "0101010101010101010101010101010101010101010101010101010101010101010101010101010101ffc0001408"
    "00080008044311004d11005911004b1100ffc4001600010101000000000000000000000000000a000bffc4001410"
    "0100000000000000000000000000000000ffda000e0443004d0059004b00003f007f099ff9fc3fffd9";

}  // namespace gouraud
