#include "files/image/image_readers.h"

#include <fmt/core.h>

namespace gouraud {

Error image_ends_early() { return Error({"the image data ends early; copy or save it again"}); }

Error image_is_damaged(std::string_view how) {
  return Error({fmt::format("the image is damaged ({}); copy or save it again", how)});
}

Error index_past_palette() {
  return image_is_damaged("a pixel names a colour that the palette lacks");
}

UnreadImage unsupported_image(std::string_view what) {
  return UnreadImage(
      {fmt::format("{} is not supported; save it as an ordinary PNG or JPEG", what)});
}

std::string_view slice(std::string_view bytes, std::uint64_t at, std::uint64_t size) {
  if (at > bytes.size() || size > bytes.size() - at) throw image_ends_early();
  return bytes.substr(at, size);
}

std::uint32_t big_endian(std::string_view bytes, std::uint64_t at, std::size_t size) {
  std::uint32_t value = 0;
  for (const char byte : slice(bytes, at, size))
    value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::uint32_t little_endian(std::string_view bytes, std::uint64_t at, std::size_t size) {
  const std::string_view number = slice(bytes, at, size);
  std::uint32_t value = 0;
  while (size-- > 0) value = value << 8 | static_cast<std::uint8_t>(number[size]);
  return value;
}

}  // namespace gouraud
