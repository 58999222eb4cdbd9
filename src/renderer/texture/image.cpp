#include "gouraud/image.h"

#include <fmt/core.h>

#include "gouraud/error.h"
#include "gouraud/limits.h"

namespace gouraud {

void validate(const Image& image) {
  if (image.width < 1 || image.height < 1 || image.width > kMaxImageSide ||
      image.height > kMaxImageSide) {
    throw Error({fmt::format("the image is {}x{} pixels; make each side 1 to {}", image.width,
                             image.height, kMaxImageSide)});
  }
  if (image.channels != 3 && image.channels != 4) {
    throw Error({fmt::format("the image has {} channels; give it 3 or 4", image.channels)});
  }
  if (const std::size_t size = image.offset(0, image.height); image.pixels.size() != size) {
    throw Error({fmt::format("the image holds {} bytes; give it width x height x channels, {}",
                             image.pixels.size(), size)});
  }
}

}  // namespace gouraud
