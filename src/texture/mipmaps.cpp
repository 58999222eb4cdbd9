#include "texture/mipmaps.h"

#include <cmath>
#include <cstring>
#include <functional>

#include "base/parallel.h"
#include "texture/bleeding.h"

namespace gouraud {
namespace {

constexpr Texel kOpaque = 0xFF000000;

/// Gives row y of a level. It may make the row in `scratch`, which has room for one.
using RowSource = std::function<const Texel*(int y, Texel* scratch)>;

struct Size {
  int width, height;
};

template <class Work>
void for_each_band(Size size, const Work& work) {
  for_each_range(size.height, std::max(8, 32768 / size.width), [&](auto begin, auto end) {
    work(static_cast<int>(begin), static_cast<int>(end));
  });
}

void copy_row(const Image& image, int y, Texel* texels) {
  const int width = image.width;
  const std::uint8_t* pixels = &image.pixels[image.offset(0, image.height - 1 - y)];
  if (image.channels == 4) {
    std::memcpy(texels, pixels, width * sizeof *texels);
    return;
  }
  // Four bytes are one load. The last texel has no fourth to spare.
  const auto copy = [&](int x, std::size_t bytes) {
    Texel texel = 0;
    std::memcpy(&texel, pixels + 3 * x, bytes);
    texels[x] = texel | kOpaque;
  };
  for (int x = 0; x < width - 1; ++x) copy(x, 4);
  copy(width - 1, 3);
}

int least_alpha(const Image& image) {
  if (image.channels < 4) return 255;
  std::uint8_t least = 255;
  for (std::size_t i = 3; i < image.pixels.size(); i += 4) least = std::min(least, image.pixels[i]);
  return least;
}

/// Where both sides are even, a texel is the mean of 2x2. Here and below, halves round to even:
/// rounding them up would brighten each level a little more.
void halve_row(const Texel* lower, const Texel* upper, int width, Texel* __restrict texels) {
  for (int x = 0; x < width; ++x, lower += 2, upper += 2) {
    const auto mean_of_two_channels = [&](int shift) {
      Texel sum = 0;
      for (const Texel texel : {lower[0], lower[1], upper[0], upper[1]}) {
        sum += texel >> shift & 0x00FF00FF;
      }
      sum += 0x00010001 + (sum >> 2 & 0x00010001);
      return (sum >> 2 & 0x00FF00FF) << shift;
    };
    texels[x] = mean_of_two_channels(0) | mean_of_two_channels(8);
  }
}

/// Two neighbouring texels of the finer level, and the second's weight out of kTexelOne.
struct Between {
  int first, second;
  Texel weight;
};

/// Where the centre of texel i of `count` lies among `finer_count`. The upper half mirrors the
/// lower, so that a flipped image has flipped levels.
Between locate(int i, int count, int finer_count) {
  const auto from_nearer_end = [&](int n) {
    return static_cast<int>(std::int64_t{2 * n + 1} * finer_count * (kTexelOne / 2) / count);
  };
  const int at = (2 * i < count ? from_nearer_end(i)
                                : finer_count * kTexelOne - from_nearer_end(count - 1 - i)) -
                 kTexelOne / 2;
  return {at / kTexelOne, std::min(at / kTexelOne + 1, finer_count - 1),
          static_cast<Texel>(at % kTexelOne)};
}

/// The bilinear blend of four texels. With `by_alpha`, a colour counts as much as its alpha.
Texel blend(const std::array<Texel, 4>& texels, Texel right, Texel up, bool by_alpha) {
  const std::array<Texel, 4> weights = {(kTexelOne - right) * (kTexelOne - up),
                                        right * (kTexelOne - up), (kTexelOne - right) * up,
                                        right * up};
  const auto sum_of = [&](const auto& value) {
    Texel sum = 0;
    for (int i = 0; i < 4; ++i) sum += weights[i] * value(texels[i]);
    return sum;
  };
  const auto rounded = [](Texel sum) { return (sum + 0x7FFF + (sum >> 16 & 1)) >> 16; };
  const Texel alpha = sum_of([](Texel texel) { return texel >> 24; });
  Texel result = rounded(alpha) << 24;
  for (int shift = 0; shift < 24; shift += 8) {
    const auto channel = [&](Texel texel) { return texel >> shift & 0xFF; };
    const auto weighted = [&](Texel texel) { return channel(texel) * (texel >> 24); };
    const bool plain = !by_alpha || alpha == 0 || alpha == 255 << 16;
    result |= (plain ? rounded(sum_of(channel)) : (sum_of(weighted) + alpha / 2) / alpha) << shift;
  }
  return result;
}

/// Makes a level from the one before. Sampling bilinearly at each new texel's centre keeps an image
/// with an odd side from shifting.
void shrink(const RowSource& finer, Size from, Size to, bool by_alpha, Texel* texels, int stride) {
  const bool halves = from.width % 2 == 0 && from.height % 2 == 0 && !by_alpha;
  std::vector<Between> columns(halves ? 0 : to.width);
  for (int x = 0; x < std::ssize(columns); ++x) columns[x] = locate(x, to.width, from.width);

  for_each_band(to, [&](int begin, int end) {
    Buffer<Texel> scratch(2 * from.width);
    for (int y = begin; y < end; ++y) {
      const Between rows = locate(y, to.height, from.height);
      const Texel* const lower = finer(rows.first, scratch.data());
      const Texel* const upper = finer(rows.second, &scratch[from.width]);
      Texel* row = texels + y * stride;
      if (halves) halve_row(lower, upper, to.width, row);
      for (const auto [left, right, weight] : columns) {
        *row++ = blend({lower[left], lower[right], upper[left], upper[right]}, weight, rows.weight,
                       by_alpha);
      }
    }
  });
}

void lay_out(Mipmaps& mipmaps) {
  int size = 0;
  for (int level = mipmaps.first_level; level <= mipmaps.last_level; ++level) {
    const int height = mipmaps.height_of(level);
    const int stride = mipmaps.width_of(level) + 2;
    const auto u_span = static_cast<float>(mipmaps.width_of(level) * kTexelOne);
    const auto v_span = static_cast<float>(height * kTexelOne);
    mipmaps.from_bottom[level] = {u_span, v_span, stride, size + stride + 1};
    mipmaps.from_top[level] = {u_span, v_span, -stride, size + height * stride + 1};
    size += stride * (height + 2);
  }
  for (MipLevels* levels : {&mipmaps.from_bottom, &mipmaps.from_top}) {
    (*levels)[mipmaps.last_level + 1] = (*levels)[mipmaps.last_level];
  }
  mipmaps.texels.resize(size);
}

void add_border(Mipmaps& mipmaps, int level) {
  const int width = mipmaps.width_of(level);
  const int height = mipmaps.height_of(level);
  const auto row = [&](int y) { return &mipmaps.texels[mipmaps.row(level, y)]; };
  for (int y = 0; y < height; ++y) {
    row(y)[-1] = row(y)[width - 1];
    row(y)[width] = row(y)[0];
  }
  std::copy_n(row(height - 1) - 1, width + 2, row(-1) - 1);
  std::copy_n(row(0) - 1, width + 2, row(height) - 1);
}

}  // namespace

Mipmaps::Mipmaps(const Image& image, AlphaFilter alpha_filter, int finest)
    : width(image.width), height(image.height), last_level(std::ilogb(std::max(width, height))) {
  const int alpha = least_alpha(image);
  translucent = alpha < 255;
  has_holes = alpha == 0;
  first_level = translucent ? 0 : std::min(finest, last_level);
  lay_out(*this);

  if (first_level == 0) {
    for_each_band({width, height}, [&](int begin, int end) {
      for (int y = begin; y < end; ++y) copy_row(image, y, &texels[row(0, y)]);
    });
  }

  // A level that is not kept lasts only until the next has been made from it.
  const bool by_alpha = has_holes && alpha_filter == AlphaFilter::kWeighted;
  RowSource finer = [&](int y, Texel* scratch) -> const Texel* {
    if (first_level == 0) return &texels[row(0, y)];
    copy_row(image, y, scratch);
    return scratch;
  };
  std::array<Buffer<Texel>, 2> passing;
  for (int level = 1; level <= last_level; ++level) {
    const Size size = {width_of(level), height_of(level)};
    const bool kept = level >= first_level;
    if (!kept) passing[level % 2].resize(size.width * size.height);
    Texel* const first = kept ? &texels[row(level, 0)] : passing[level % 2].data();
    const int stride = kept ? from_bottom[level].stride : size.width;
    shrink(finer, {width_of(level - 1), height_of(level - 1)}, size, by_alpha, first, stride);
    finer = [=](int y, Texel*) { return first + y * stride; };
  }

  if (by_alpha) bleed_into_holes(*this);
  for (int level = first_level; level <= last_level; ++level) add_border(*this, level);
}

}  // namespace gouraud
