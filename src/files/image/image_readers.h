// What the readers of the image formats share. Each takes the bytes of a whole file, gives RGB or
// RGBA, and throws Error without a file name.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "gouraud/error.h"
#include "gouraud/image.h"

namespace gouraud {

/// The file may be sound, but its format or its size is one that is not read.
class UnreadImage : public Error {
 public:
  using Error::Error;
};

/// A reader calls this with the size in the header, before it takes memory for the pixels.
using AdmitImage = std::function<void(std::int64_t width, std::int64_t height)>;

/// As the public `decode_image`, but an Error names `file`, and a side that is over kMaxImageSide
/// is shrunk to fit. `admit` is called only for a size within the limits.
Image decode_texture(std::string_view bytes, const std::string& file, const AdmitImage& admit);

inline void admit_any(std::int64_t /*width*/, std::int64_t /*height*/) {}

/// Throws Error if a file is plainly not a whole image. It reads the header, and a PNG's checksums,
/// but decodes nothing. A format that is not read passes.
void check_image(const std::filesystem::path& path);

Image read_png(std::string_view bytes, const AdmitImage& admit);
Image read_jpeg(std::string_view bytes, const AdmitImage& admit);
Image read_webp(std::string_view bytes, const AdmitImage& admit);
Image read_bmp(std::string_view bytes, const AdmitImage& admit);
Image read_dds(std::string_view bytes, const AdmitImage& admit);
Image read_pnm(std::string_view bytes, const AdmitImage& admit);
Image read_tga(std::string_view bytes, const AdmitImage& admit);

/// A whole PNG or TGA file, of a kind that stb_image reads right, whose size has been admitted.
Image decode_with_stb(std::string_view bytes);

/// TGA has no signature, so this goes by whether the header makes sense.
bool looks_like_tga(std::string_view bytes);

Error image_ends_early();
Error image_is_damaged(std::string_view how);
Error index_past_palette();

/// `what` is the subject of "... is not supported".
UnreadImage unsupported_image(std::string_view what);

/// Each of these throws `image_ends_early` if the bytes are not there.
std::string_view slice(std::string_view bytes, std::uint64_t at, std::uint64_t size);
std::uint32_t big_endian(std::string_view bytes, std::uint64_t at, std::size_t size);
std::uint32_t little_endian(std::string_view bytes, std::uint64_t at, std::size_t size);
inline std::uint32_t byte_at(std::string_view bytes, std::uint64_t at) {
  return big_endian(bytes, at, 1);
}

}  // namespace gouraud
