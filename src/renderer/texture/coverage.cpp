// Mipmaps average alpha, so under an alpha test leaves and fences would thin out and vanish as they
// recede. So the texels are tested first, and the results are filtered, as in percentage-closer
// filtering (Reeves, Salesin and Cook, 1987). The share that passes is the coverage.
#include "renderer/texture/mipmaps.h"

#include <cassert>
#include <vector>

#include "base/parallel.h"

namespace gouraud {
namespace {

void test_row(const Mipmaps& mask, int least_alpha, int y, Texel* tested) {
  for (int x = 0; x < mask.width; ++x) {
    const Texel texel = *mask.at(0, x, y);
    const Texel grey = (texel & 0xFF) + (texel >> 8 & 0xFF) + (texel >> 16 & 0xFF);
    const Texel alpha = mask.translucent ? 3 * (texel >> 24) : grey;
    tested[x] = static_cast<int>(alpha) >= least_alpha ? 0xFF | alpha / 3 << 16 : 0;
  }
}

/// Green becomes 1 less the range of the coverage in the 5x5 texels around, which is wide enough to
/// hold both sides of an edge wherever a bilinear sample may meet it.
Level with_evenness(const Level& level) {
  constexpr int kSide = 5;
  const int width = level.width;
  const int height = level.height;
  Level result(width, height);
  for_each_range(height, 64, [&](std::size_t y, std::size_t end) {
    std::vector<std::uint8_t> least(width + kSide);  // Of each column, from -2 on.
    std::vector<std::uint8_t> most(width + kSide);
    for (; y < end; ++y) {
      std::array<const Texel*, kSide> rows{};
      for (int i = 0; i < kSide; ++i) rows[i] = level.row((y + i + 2 * height - 2) % height);
      for (int i = 0, x = (2 * width - 2) % width; i < width + kSide;
           ++i, x = x + 1 < width ? x + 1 : 0) {
        least[i] = 255;
        most[i] = 0;
        for (const Texel* row : rows) {
          least[i] = std::min<std::uint8_t>(least[i], row[x] & 0xFF);
          most[i] = std::max<std::uint8_t>(most[i], row[x] & 0xFF);
        }
      }
      for (int x = 0; x < width; ++x) {
        const int range = *std::max_element(&most[x], &most[x + kSide]) -
                          *std::min_element(&least[x], &least[x + kSide]);
        result.row(y)[x] = level.row(y)[x] | (255 - range) << 8;
      }
    }
  });
  return result;
}

}  // namespace

Mipmaps make_coverage(const Mipmaps& mask, int least_alpha, int finest) {
  assert(mask.first_level == 0);
  const auto rows = [&](int y, Texel* scratch) {
    test_row(mask, least_alpha, y, scratch);
    return scratch;
  };
  return {mask.width, mask.height, rows, finest, with_evenness};
}

}  // namespace gouraud
