#include "renderer/texture/mipmaps.h"

#include <cmath>
#include <cstring>

#include "base/parallel.h"

namespace gouraud {
namespace {

constexpr Texel kOpaque = 0xFF000000;

struct Size {
  int width, height;
};

template <class Work>
void for_each_run_of_rows(Size size, const Work& work) {
  for_each_range(size.height, std::max(8, 32768 / size.width), [&](auto begin, auto end) {
    work(static_cast<int>(begin), static_cast<int>(end));
  });
}

/// Rows are read from the bottom up, so each lies before the last, where a processor would not
/// look.
void prefetch_row_above(const Image& image, int row) {
  if (row == 0) return;
  for (std::size_t i = image.offset(0, row - 1), end = image.offset(0, row); i < end; i += 64)
    __builtin_prefetch(&image.pixels[i]);
}

void copy_row(const Image& image, int y, Texel* texels) {
  const int width = image.width;
  const int row = image.height - 1 - y;
  const std::uint8_t* pixels = &image.pixels[image.offset(0, row)];
  prefetch_row_above(image, row);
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
#pragma GCC unroll 8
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
Level shrink(const RowSource& finer, Size from, Size to, bool by_alpha) {
  const bool halves = from.width % 2 == 0 && from.height % 2 == 0 && !by_alpha;
  std::vector<Between> columns(halves ? 0 : to.width);
  for (int x = 0; x < std::ssize(columns); ++x) columns[x] = locate(x, to.width, from.width);

  Level level(to.width, to.height);
  for_each_run_of_rows(to, [&](int begin, int end) {
    Buffer<Texel> scratch(2 * from.width);
    for (int y = begin; y < end; ++y) {
      const Between rows = locate(y, to.height, from.height);
      const Texel* const lower = finer(rows.first, scratch.data());
      const Texel* const upper = finer(rows.second, &scratch[from.width]);
      Texel* row = level.row(y);
      if (halves) halve_row(lower, upper, to.width, row);
      for (const auto [left, right, weight] : columns) {
        *row++ = blend({lower[left], lower[right], upper[left], upper[right]}, weight, rows.weight,
                       by_alpha);
      }
    }
  });
  return level;
}

void lay_out(Mipmaps& mipmaps) {
  MipLevels& levels = mipmaps.from_bottom;
  int size = 0;
  for (int index = mipmaps.first_level; index < MipLevels::kRoom; ++index) {
    const int level = std::min(index, mipmaps.last_level);
    const int band = (mipmaps.height_of(level) + 2) * kRowStride;
    levels.u_span[index] = static_cast<float>(mipmaps.width_of(level) * kTexelOne);
    levels.v_span[index] = static_cast<float>(mipmaps.height_of(level) * kTexelOne);
    levels.band_gap[index] = band - kBandWidth;
    levels.origin[index] = index == level ? size : levels.origin[level];
    if (index == level) size += (mipmaps.width_of(level) / kBandWidth + 1) * band;
  }
  mipmaps.texels.resize(size);

  mipmaps.from_top = levels;
  for (int index = 0; index < MipLevels::kRoom; ++index) {
    const int height = mipmaps.height_of(std::min(index, mipmaps.last_level));
    mipmaps.from_top.origin[index] += height * kRowStride;
  }
}

/// Copies a row into its level's bands, with its share of the border.
void store_row(Mipmaps& mipmaps, int level, int y, const Texel* row) {
  const int width = mipmaps.width_of(level);
  const int height = mipmaps.height_of(level);
  const std::size_t band = mipmaps.from_bottom.band_gap[level] + kBandWidth;
  const auto store_as = [&](int place) {
    Texel* to = &mipmaps.texels[mipmaps.at(level, -1, place) - mipmaps.texels.data()];
    for (int x = -1; x < width; x += kBandWidth, to += band) {
      // The bands are too many for a processor to see that each is written in order.
      if (place + 4 < height) __builtin_prefetch(to + 4 * kRowStride, 1);
      if (x >= 0 && x + kRowStride <= width) {
        std::memcpy(to, row + x, kRowStride * sizeof(Texel));
        continue;
      }
      for (int i = 0, from = x; i < kRowStride; ++i, ++from)
        to[i] = from > width ? 0 : row[from < 0 ? width - 1 : from < width ? from : 0];
    }
  };
  store_as(y);
  if (y == 0) store_as(height);
  if (y == height - 1) store_as(-1);
}

void store_level(Mipmaps& mipmaps, int level, const RowSource& source) {
  const Size size = {mipmaps.width_of(level), mipmaps.height_of(level)};
  for_each_run_of_rows(size, [&](int begin, int end) {
    Buffer<Texel> scratch(size.width);
    for (int y = begin; y < end; ++y) store_row(mipmaps, level, y, source(y, scratch.data()));
  });
}

/// Level 0 is read from `first`, unless it is among the levels.
RowSource rows_of(const std::vector<Level>& levels, int level, const RowSource& first) {
  if (levels[level].texels.empty()) return first;
  return [&levels, level](int y, Texel* /*scratch*/) { return levels[level].row(y); };
}

void shrink_all(const Mipmaps& mipmaps, const RowSource& first, bool by_alpha,
                std::vector<Level>& levels) {
  for (int level = 1; level <= mipmaps.last_level; ++level) {
    levels[level] = shrink(rows_of(levels, level - 1, first),
                           {mipmaps.width_of(level - 1), mipmaps.height_of(level - 1)},
                           {mipmaps.width_of(level), mipmaps.height_of(level)}, by_alpha);
  }
}

/// From the smallest, so that each is freed before the largest takes its memory.
void store_all(Mipmaps& mipmaps, const RowSource& first, std::vector<Level>& levels, int finest) {
  for (int level = mipmaps.last_level; level >= finest; --level) {
    store_level(mipmaps, level, rows_of(levels, level, first));
    levels[level] = {};
  }
}

}  // namespace

Mipmaps::Mipmaps(const Image& image, AlphaFilter alpha_filter, int finest)
    : width(image.width), height(image.height), last_level(std::ilogb(std::max(width, height))) {
  const int alpha = least_alpha(image);
  translucent = alpha < 255;
  has_holes = alpha == 0;
  first_level = translucent ? 0 : std::min(finest, last_level);

  lay_out(*this);

  // Level 0 is read from the image, a row at a time, unless its holes are to be filled. Halving an
  // even height reads each row once, so then the rows are stored as they pass.
  const bool by_alpha = has_holes && alpha_filter == AlphaFilter::kWeighted;
  const bool stores_in_passing = first_level == 0 && height % 2 == 0 && !by_alpha;
  const RowSource first = [&](int y, Texel* scratch) {
    copy_row(image, y, scratch);
    if (stores_in_passing) store_row(*this, 0, y, scratch);
    return scratch;
  };
  std::vector<Level> levels(last_level + 1);
  if (by_alpha) {
    levels[0] = Level(width, height);
    for (int y = 0; y < height; ++y) copy_row(image, y, levels[0].row(y));
  }
  shrink_all(*this, first, by_alpha, levels);
  if (by_alpha) bleed_into_holes(levels);
  store_all(*this, first, levels, stores_in_passing ? 1 : first_level);
}

Mipmaps::Mipmaps(int columns, int rows, const RowSource& first, int finest,
                 Level (*retouch)(const Level&))
    : width(columns), height(rows), last_level(std::ilogb(std::max(width, height))) {
  first_level = std::min(finest, last_level);
  std::vector<Level> levels(last_level + 1);
  shrink_all(*this, first, false, levels);
  for (int level = std::max(first_level, 1); level <= last_level; ++level)
    levels[level] = retouch(levels[level]);
  lay_out(*this);
  store_all(*this, first, levels, first_level);
}

}  // namespace gouraud
