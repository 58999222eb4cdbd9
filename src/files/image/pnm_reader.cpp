// Netpbm's PGM and PPM, as text or binary. stb_image reads only binary samples of 0 to 255 right.
#include <charconv>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"

namespace gouraud {
namespace {

/// Takes the next number, after any blanks and comments, off the front of `text`.
std::uint32_t take_number(std::string_view& text) {
  while (byte_at(text, 0) <= ' ' || text[0] == '#') {
    text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) throw image_is_damaged("a value is not a whole number from 0 up");
  text.remove_prefix(end - text.data());
  return value;
}

}  // namespace

Image read_pnm(std::string_view bytes, const AdmitImage& admit) {
  const bool is_text = bytes[1] <= '3';
  const int channels = bytes[1] == '2' || bytes[1] == '5' ? 1 : 3;
  bytes.remove_prefix(2);
  const std::uint32_t width = take_number(bytes);
  const std::uint32_t height = take_number(bytes);
  const std::uint32_t full = take_number(bytes);
  admit(width, height);
  if (full < 1 || full > 65535) throw image_is_damaged("its maximum value is not 1 to 65535");

  // One blank ends the header. A sample takes no fewer bytes as text.
  const std::size_t count = std::size_t{width} * height;
  const std::size_t sample_size = full > 255 ? 2 : 1;
  const std::string_view samples =
      slice(bytes, 1, count * channels * sample_size - (is_text ? 1 : 0));
  Image image{static_cast<int>(width), static_cast<int>(height)};
  if (!is_text && full == 255) {
    image.pixels =
        expand_grey(reinterpret_cast<const std::uint8_t*>(samples.data()), count, channels);
    return image;
  }

  std::vector<std::uint16_t> deep(count * channels);
  for (std::size_t i = 0; i < deep.size(); ++i) {
    const std::uint32_t value =
        is_text ? take_number(bytes) : big_endian(samples, i * sample_size, sample_size);
    if (value > full) throw image_is_damaged("a sample is over its maximum value");
    deep[i] = rescale(value, full, 65535);
  }
  image.deep_pixels = expand_grey(deep.data(), count, channels);
  round_deep_pixels(image);
  if (full <= 255) image.deep_pixels = std::vector<std::uint16_t>();
  return image;
}

}  // namespace gouraud
