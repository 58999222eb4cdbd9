// Tells an image's format from its bytes, whatever the file's name, and calls its reader.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "files/image/image_readers.h"
#include "files/image/png_format.h"
#include "files/model/git_lfs.h"
#include "gouraud/file.h"
#include "gouraud/limits.h"

namespace gouraud {
namespace {

using namespace std::string_view_literals;
using Reader = Image (*)(std::string_view, const AdmitImage&);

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
  if (looks_like_tga(bytes)) return read_tga;

  if (bytes.empty()) throw Error({"the image file is empty; copy or save it again"});
  if (bytes.starts_with(kLfsPointerStart)) {
    throw Error({"this is a Git LFS pointer, not the image; run `git lfs pull`"});
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kUnread = {
      {{"II*\0"sv, "TIFF"},
       {"MM\0*"sv, "TIFF"},
       {"RIFF", "WebP"},
       {"\xABKTX", "KTX"},
       {"GIF8", "GIF"},
       {"8BPS", "Photoshop"},
       {"v/1\1", "OpenEXR"},
       {"#?R", "Radiance HDR"}}};
  for (const auto& [signature, format] : kUnread) {
    if (bytes.starts_with(signature)) throw unsupported_image(format);
  }
  throw unsupported_image("this image format");
}

void admit_any(std::int64_t /*width*/, std::int64_t /*height*/) {}

}  // namespace

Image decode_image(std::string_view bytes, const std::string& file, const AdmitImage& admit) {
  const auto check_and_admit = [&](std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1) throw image_is_damaged("it has no pixels");
    if (std::max(width, height) > kMaxImageSide) {
      throw UnreadImage({fmt::format("the image is {}x{} pixels; make each side 1 to {}", width,
                                     height, kMaxImageSide)});
    }
    admit(width, height);
  };
  try {
    return reader_for(bytes)(bytes, check_and_admit);
  } catch (const UnreadImage& error) {
    throw UnreadImage({error.diagnostic().message, file});
  } catch (const Error& error) {
    throw Error({error.diagnostic().message, file});
  }
}

Image decode_image(std::string_view bytes) { return decode_image(bytes, "", admit_any); }

Image load_image(const std::filesystem::path& path) {
  return decode_image(read_file(path), path.string(), admit_any);
}

}  // namespace gouraud
