#include "texture/mipmaps.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

namespace gouraud {
namespace {

using Row = Buffer<std::uint32_t>;

constexpr std::uint32_t kOpaque = 0xFF000000;

/// Fills a level from `make_row(y, texels)`, and gives it its border.
template <class MakeRow>
void fill_level(Mipmaps& mipmaps, const MipLevel& level, const MakeRow& make_row) {
  const int width = level.width;
  const int rows_per_task = std::max(16, 32768 / width);
  tbb::parallel_for(tbb::blocked_range<int>(-1, level.height, rows_per_task), [&](auto rows) {
    const auto make_wrapped_row = [&](int y, Row& row) {
      make_row((y + level.height) % level.height, &row[1]);
      row[0] = row[width];
      row[width + 1] = row[1];
    };
    Row below(width + 2);
    Row above(width + 2);
    make_wrapped_row(rows.begin(), above);
    for (int y = rows.begin(); y < rows.end(); ++y) {
      below.swap(above);
      make_wrapped_row(y + 1, above);
      std::uint32_t* entries = &mipmaps.words[level.origin + y * level.stride - kEntryWords];
      for (int x = 0; x < width + 2; ++x) {
        entries[kEntryWords * x] = below[x];
        entries[kEntryWords * x + 1] = above[x];
      }
    }
  });
}

/// Returns whether any alpha is under 1.
bool copy_row(const Image& image, int y, std::uint32_t* texels) {
  const int width = image.width;
  const std::uint8_t* pixels = &image.pixels[image.offset(0, image.height - 1 - y)];
  if (image.channels == 4) {
    std::memcpy(texels, pixels, width * sizeof *texels);
    return std::accumulate(texels, texels + width, kOpaque, std::bit_and()) != kOpaque;
  }
  // Four bytes are one load. The last texel has no fourth to spare.
  const auto copy = [&](int x, std::size_t bytes) {
    std::uint32_t texel = 0;
    std::memcpy(&texel, pixels + 3 * x, bytes);
    texels[x] = texel | kOpaque;
  };
  for (int x = 0; x < width - 1; ++x) copy(x, 4);
  copy(width - 1, 3);
  return false;
}

/// Where the centre of texel i of `count` lies among `finer_count` texels, in fixed point.
int finer_coordinate(int i, int count, int finer_count) {
  return static_cast<int>(std::int64_t{2 * i + 1} * finer_count * (kTexelOne / 2) / count) -
         kTexelOne / 2;
}

/// The four channels in 16 bits each, so that they can be weighted and summed at once.
std::uint64_t spread(std::uint64_t texel) { return (texel | texel << 24) & 0x00FF00FF00FF00FF; }
std::uint32_t unspread(std::uint64_t channels) {
  channels &= 0x00FF00FF00FF00FF;
  return static_cast<std::uint32_t>(channels | channels >> 24);
}

/// Where the finer level's sides are even, a texel is the mean of 2x2 of its texels. Here and
/// below, halves round to even: rounding them up would brighten each level a little more.
void halve_row(const Mipmaps& mipmaps, int index, int y, std::uint32_t* __restrict texels) {
  const MipLevel finer = mipmaps.level(index - 1);
  const std::uint32_t* four = &mipmaps.words[finer.origin + 2 * y * finer.stride];
  for (int x = 0; x < finer.width / 2; ++x, four += 4) {
    const auto mean_of_pair = [&](int shift) {
      std::uint32_t sum = 0;
      for (int i = 0; i < 4; ++i) sum += four[i] >> shift & 0x00FF00FF;
      sum += 0x00010001 + (sum >> 2 & 0x00010001);
      return (sum >> 2 & 0x00FF00FF) << shift;
    };
    texels[x] = mean_of_pair(0) | mean_of_pair(8);
  }
}

/// Where a side is odd, sampling bilinearly at each texel's centre keeps the picture from shifting.
void resample_row(const Mipmaps& mipmaps, int index, const std::vector<int>& columns, int y,
                  std::uint32_t* texels) {
  const MipLevel finer = mipmaps.level(index - 1);
  const int row = finer_coordinate(y, mipmaps.level(index).height, finer.height);
  const std::uint32_t* entries = &mipmaps.words[finer.origin + row / kTexelOne * finer.stride];
  const int up = row % kTexelOne;
  for (const int column : columns) {
    const std::uint32_t* four = entries + column / kTexelOne * kEntryWords;
    const int right = column % kTexelOne;
    const int both = right * up / kTexelOne;
    const std::uint64_t sum = spread(four[0]) * (kTexelOne - right - up + both) +
                              spread(four[1]) * (up - both) + spread(four[2]) * (right - both) +
                              spread(four[3]) * both;
    const std::uint64_t odd = sum >> kTexelFractionBits & 0x0001000100010001;
    *texels++ = unspread((sum + 0x007F007F007F007F + odd) >> kTexelFractionBits);
  }
}

void shrink_level(Mipmaps& mipmaps, int index) {
  const MipLevel finer = mipmaps.level(index - 1);
  const MipLevel level = mipmaps.level(index);
  if (finer.width % 2 == 0 && finer.height % 2 == 0) {
    return fill_level(mipmaps, level,
                      [&](int y, std::uint32_t* texels) { halve_row(mipmaps, index, y, texels); });
  }
  std::vector<int> columns(level.width);
  for (int x = 0; x < level.width; ++x) columns[x] = finer_coordinate(x, level.width, finer.width);
  fill_level(mipmaps, level, [&](int y, std::uint32_t* texels) {
    resample_row(mipmaps, index, columns, y, texels);
  });
}

}  // namespace

Mipmaps::Mipmaps(const Image& image)
    : width(image.width), height(image.height), last_level(std::ilogb(std::max(width, height))) {
  int size = 0;
  for (int index = 0; index <= last_level; ++index) {
    const int stride = level(index).stride;
    origins[index] = size + stride + kEntryWords;
    size += stride * (level(index).height + 1);
  }
  origins[last_level + 1] = origins[last_level];
  words.resize(size);

  std::atomic<bool> any_alpha = false;
  fill_level(*this, level(0), [&](int y, std::uint32_t* texels) {
    if (copy_row(image, y, texels)) any_alpha.store(true, std::memory_order_relaxed);
  });
  translucent = any_alpha;

  for (int index = 1; index <= last_level; ++index) shrink_level(*this, index);
}

}  // namespace gouraud
