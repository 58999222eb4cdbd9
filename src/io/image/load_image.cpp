// Screen the file, let stb_image decode it, and finish the picture.
#include <algorithm>

#include "gouraud/file.h"
#include "gouraud/image.h"
#include "io/image/image_validation.h"
#include "io/image/stb_decoder.h"

namespace gouraud {
namespace {

/// Red, green and blue each take channel 0 of a grey picture.
Image with_channels(const Image& source, int channels) {
  Image image{source.width, source.height, channels};
  image.pixels.resize(image.offset(0, image.height));
  const int step = source.channels;
  const int color_step = step < 3 ? 0 : 1;
  const std::uint8_t* in = source.pixels.data();
  std::uint8_t* const end = image.pixels.data() + image.pixels.size();
  for (std::uint8_t* out = image.pixels.data(); out != end; in += step, out += channels) {
    for (int i = 0; i < 3; ++i) out[i] = in[i * color_step];
    if (channels == 4) out[3] = in[step - 1];
  }
  return image;
}

void mirror(Image& image) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width / 2; ++x) {
      std::uint8_t* left = &image.pixels[image.offset(x, y)];
      std::swap_ranges(left, left + image.channels,
                       &image.pixels[image.offset(image.width - 1 - x, y)]);
    }
  }
}

}  // namespace

Image decode_image(std::string_view bytes) {
  const ScreenedImage screened = screen_image(std::string(bytes));
  Image image = decode_with_stb(screened);
  const int channels = image.channels % 2 == 0 && !screened.unused_alpha ? 4 : 3;
  if (image.channels != channels) image = with_channels(image, channels);
  if (screened.mirrored) mirror(image);
  return image;
}

Image load_image(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  try {
    return decode_image(bytes);
  } catch (const Error& error) {
    throw Error({error.diagnostic().message, path.string()});
  }
}

}  // namespace gouraud
