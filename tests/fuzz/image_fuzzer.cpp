// Any bytes are an image or an Error.
#include <cstdint>
#include <string>
#include <string_view>

#include "gouraud/error.h"
#include "gouraud/image.h"
#include "io/image_samples.h"

namespace {

/// Checksums would stop nearly every changed PNG. So "png" and then width, height, depth, colour
/// type, interlacing, a palette of 6 bytes and the rows stands for a file with the right ones.
std::string unwrap(std::string_view bytes) {
  if (!bytes.starts_with("png") || bytes.size() < 14) return std::string(bytes);
  const std::string others = gouraud::chunk("PLTE", std::string(bytes.substr(8, 6))) +
                             gouraud::chunk("tRNS", std::string(bytes.substr(8, bytes[8] & 6)));
  return gouraud::png(bytes[3], bytes[4], {bytes[5], bytes[6], bytes[7]},
                      std::string(bytes.substr(14)), others);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes = unwrap({reinterpret_cast<const char*>(data), size});
  gouraud::inspect_png(bytes);
  gouraud::Image image;
  try {
    image = gouraud::decode_image(bytes);
  } catch (const gouraud::Error&) {
    return 0;
  }
  gouraud::validate(image);
  return 0;
}
