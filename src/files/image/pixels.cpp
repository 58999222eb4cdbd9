#include "files/image/pixels.h"

#include <bit>
#include <cassert>

#include "base/parallel.h"
#include "files/image/image_readers.h"

namespace gouraud {
namespace {

std::uint8_t bit_field(std::uint32_t word, std::uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const std::uint32_t value = (word & mask) >> shift;
  return mask >> shift == 255 ? value : rescale(value, mask >> shift, 255);
}

/// The mean of a box of pixels. Each colour counts by its alpha, unless they are all transparent.
Rgba mean_of_box(const Image& image, std::array<int, 2> xs, std::array<int, 2> ys) {
  std::array<std::uint64_t, 4> plain{};
  std::array<std::uint64_t, 3> weighted{};
  for (int y = ys[0]; y < ys[1]; ++y) {
    for (int x = xs[0]; x < xs[1]; ++x) {
      const Rgba pixel = image.at(x, y);
      for (int c = 0; c < 4; ++c) plain[c] += pixel[c];
      for (int c = 0; c < 3; ++c) weighted[c] += std::uint64_t{pixel[c]} * pixel[3];
    }
  }
  const int count = (xs[1] - xs[0]) * (ys[1] - ys[0]);
  Rgba mean{};
  for (int c = 0; c < 4; ++c)
    mean[c] =
        c < 3 && plain[3] > 0 ? rescale(weighted[c], plain[3], 1) : rescale(plain[c], count, 1);
  return mean;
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

Image shrunk(const Image& image, int longest) {
  const auto fit = [&](int side) { return (side - 1) / ((side - 1) / longest + 1) + 1; };
  const auto covered = [](std::int64_t i, int side, int new_side) {
    return std::array{static_cast<int>(i * side / new_side),
                      static_cast<int>((i + 1) * side / new_side)};
  };
  Image result = blank_image(fit(image.width), fit(image.height), image.channels);
  for_each_index(result.height, [&](std::size_t row) {
    const int y = static_cast<int>(row);
    const std::array ys = covered(y, image.height, result.height);
    for (int x = 0; x < result.width; ++x) {
      const Rgba mean = mean_of_box(image, covered(x, image.width, result.width), ys);
      std::copy_n(mean.begin(), result.channels, &result.pixels[result.offset(x, y)]);
    }
  });
  return result;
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
