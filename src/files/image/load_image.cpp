// Tells an image's format from its bytes, whatever the file's name, and calls its reader.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"
#include "files/image/png_format.h"
#include "files/model/git_lfs.h"
#include "files/platform/folder.h"
#include "gouraud/file.h"
#include "gouraud/limits.h"

namespace gouraud {
namespace {

using namespace std::string_view_literals;
using Reader = Image (*)(std::string_view, const AdmitImage&);

/// Null if the bytes are of no known format.
Reader reader_for(std::string_view bytes) {
  constexpr std::array<std::pair<std::string_view, Reader>, 8> kRead = {{{kPngSignature, read_png},
                                                                         {"\xFF\xD8", read_jpeg},
                                                                         {"BM", read_bmp},
                                                                         {"DDS ", read_dds},
                                                                         {"P2", read_pnm},
                                                                         {"P3", read_pnm},
                                                                         {"P5", read_pnm},
                                                                         {"P6", read_pnm}}};
  for (const auto& [signature, reader] : kRead) {
    if (bytes.starts_with(signature)) return reader;
  }
  if (bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP")) return read_webp;
  if (looks_like_tga(bytes)) return read_tga;

  if (bytes.empty()) throw Error({"the image file is empty; copy or save it again"});
  if (bytes.starts_with(kLfsPointerStart)) {
    throw Error({"this is a Git LFS pointer, not the image; run `git lfs pull`"});
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kUnread = {
      {{"II*\0"sv, "TIFF"},
       {"MM\0*"sv, "TIFF"},
       {"\xABKTX 2", "KTX2"},
       {"\xABKTX", "KTX"},
       {"GIF8", "GIF"},
       {"8BPS", "Photoshop"},
       {"v/1\1", "OpenEXR"},
       {"#?R", "Radiance HDR"}}};
  for (const auto& [signature, format] : kUnread) {
    if (bytes.starts_with(signature)) throw unsupported_image(format);
  }
  return nullptr;
}

Image decode_any(std::string_view bytes, const std::string& file, const AdmitImage& admit) {
  const auto check_and_admit = [&](std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1) throw image_is_damaged("it has no pixels");
    admit(width, height);
  };
  try {
    if (const Reader reader = reader_for(bytes)) return reader(bytes, check_and_admit);
    throw unsupported_image("this image format");
  } catch (const UnreadImage& error) {
    throw UnreadImage({error.diagnostic().message, file});
  } catch (const Error& error) {
    throw Error({error.diagnostic().message, file});
  }
}

void admit_whole(std::int64_t width, std::int64_t height) {
  if (std::max(width, height) <= kMaxImageSide) return;
  throw UnreadImage({fmt::format("the image is {}x{} pixels; make each side 1 to {}", width, height,
                                 kMaxImageSide)});
}

}  // namespace

Image decode_texture(std::string_view bytes, const std::string& file, const AdmitImage& admit) {
  // It is decoded whole first. This is room for a map of the globe of 32768 x 16384.
  constexpr std::int64_t kMostPixels = std::int64_t{2} * kMaxImageSide * kMaxImageSide;
  constexpr std::int64_t kLongestSide = std::int64_t{64} * kMaxImageSide;
  Image image = decode_any(bytes, file, [&](std::int64_t width, std::int64_t height) {
    if (std::max(width, height) > kLongestSide || width * height > kMostPixels)
      admit_whole(width, height);
    admit(width, height);
  });
  if (std::max(image.width, image.height) <= kMaxImageSide) return image;

  // Mipmaps halve both sides together, so a long strip would lose its short side at a distance.
  constexpr int kMostAspect = 8;
  const int shorter = std::min(image.width, image.height);
  return shrunk(image, std::clamp(kMostAspect * shorter, kMaxImageSide / 8, kMaxImageSide));
}

void check_image(const std::filesystem::path& path) {
  struct HeaderIsSound : std::exception {};
  const std::string bytes = read_file(path);
  try {
    if (const Reader reader = reader_for(bytes))
      reader(bytes, [](std::int64_t /*width*/, std::int64_t /*height*/) { throw HeaderIsSound(); });
  } catch (const HeaderIsSound&) {
    return;
  } catch (const UnreadImage&) {
    return;
  }
  constexpr std::array kKnownEndings = {".bmp", ".dds",  ".exr", ".gif", ".hdr", ".jpeg", ".jpg",
                                        ".ktx", ".ktx2", ".png", ".psd", ".tga", ".webp"};
  if (std::ranges::count(kKnownEndings, extension_of(path)) > 0)
    throw Error({"this is not the image that its name says; copy or save it again"});
}

Image decode_image(std::string_view bytes) { return decode_any(bytes, "", admit_whole); }

Image load_image(const std::filesystem::path& path) {
  return decode_any(read_file(path), path.string(), admit_whole);
}

}  // namespace gouraud
