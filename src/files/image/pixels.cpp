#include "files/image/pixels.h"

#include <bit>
#include <cassert>

#include "files/image/image_readers.h"

namespace gouraud {
namespace {

std::uint8_t bit_field(std::uint32_t word, std::uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const std::uint32_t value = (word & mask) >> shift;
  return mask >> shift == 255 ? value : rescale(value, mask >> shift, 255);
}

}  // namespace

Image blank_image(std::size_t width, std::size_t height, int channels) {
  return {static_cast<int>(width), static_cast<int>(height), channels,
          std::vector<std::uint8_t>(width * height * channels)};
}

void round_deep_pixels(Image& image) {
  image.pixels.resize(image.deep_pixels.size());
  std::ranges::transform(image.deep_pixels, image.pixels.begin(),
                         [](std::uint16_t value) { return rescale(value, 65535, 255); });
}

void drop_alpha(Image& image) {
  assert(image.channels == 4 && image.deep_pixels.empty());
  const std::size_t count = image.pixels.size() / 4;
  std::uint8_t* const pixels = image.pixels.data();
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < 3; ++c) pixels[3 * i + c] = pixels[4 * i + c];
  }
  image.pixels.resize(3 * count);
  image.channels = 3;
}

void drop_unused_alpha(Image& image) {
  if (image.channels != 4) return;
  for (std::size_t i = 3; i < image.pixels.size(); i += 4) {
    if (image.pixels[i] != 0) return;
  }
  drop_alpha(image);
}

Image unpack_pixels(std::string_view bytes, const PackedPixels& layout) {
  const auto& [width, height, bits, alignment, bottom_up, masks, palette] = layout;
  if (bits != 24 && (!std::has_single_bit(bits) || bits > 32)) {
    throw image_is_damaged("its pixels have no known size");
  }
  // Some writers do not pad the last row.
  const std::size_t row_size = (width * bits + 7) / 8;
  const std::size_t stride = (row_size + alignment - 1) / alignment * alignment;
  slice(bytes, 0, std::uint64_t{stride} * (height - 1) + row_size);

  const bool is_indexed = masks == std::array<std::uint32_t, 4>{};
  Image image = blank_image(width, height, masks[3] != 0 ? 4 : 3);
  const int channels = image.channels;
  std::uint8_t* out = image.pixels.data();
  for (std::size_t y = 0; y < height; ++y) {
    const auto* row =
        reinterpret_cast<const std::uint8_t*>(&bytes[(bottom_up ? height - 1 - y : y) * stride]);
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint32_t word = packed_pixel(row, x, bits);
      if (is_indexed && word >= palette.size()) throw index_past_palette();
      for (int c = 0; c < channels; ++c)
        *out++ = is_indexed ? palette[word][c] : bit_field(word, masks[c]);
    }
  }
  return image;
}

}  // namespace gouraud
