// A filter blends a texel whose alpha is 0 with its neighbours, so its colour, which is often
// black, would show as a halo. Giving it their colour instead costs nothing when the texture is
// sampled.
#include "renderer/texture/mipmaps.h"

#include "base/parallel.h"

namespace gouraud {
namespace {

/// Texels are read and written by the byte: another thread may be reading a hole's alpha.
std::uint8_t* bytes_of(Level& level, int x, int y) {
  return reinterpret_cast<std::uint8_t*>(level.row(y) + x);
}

/// A hole takes the mean of its eight neighbours, each counted by its alpha. Among other holes, it
/// takes the colour at its place in the next level, with which a trilinear sample blends it.
void fill_hole(Level& level, Level* next, int x, int y) {
  const int width = level.width;
  const int height = level.height;
  std::array<int, 3> sum{};
  int weight = 0;
  for (const int row : {y > 0 ? y - 1 : height - 1, y, y + 1 < height ? y + 1 : 0}) {
    for (const int column : {x > 0 ? x - 1 : width - 1, x, x + 1 < width ? x + 1 : 0}) {
      const std::uint8_t* texel = bytes_of(level, column, row);
      if (texel[3] == 0) continue;
      for (int i = 0; i < 3; ++i) sum[i] += texel[3] * texel[i];
      weight += texel[3];
    }
  }

  std::uint8_t* const hole = bytes_of(level, x, y);
  if (weight > 0) {
    for (int i = 0; i < 3; ++i) hole[i] = static_cast<std::uint8_t>((sum[i] + weight / 2) / weight);
  } else if (next) {
    std::copy_n(
        bytes_of(*next, std::min(x / 2, next->width - 1), std::min(y / 2, next->height - 1)), 3,
        hole);
  } else {
    std::fill_n(hole, 3, 0);
  }
}

}  // namespace

void bleed_into_holes(std::span<Level> levels) {
  for (std::size_t index = levels.size(); index-- > 0;) {
    Level& level = levels[index];
    Level* const next = index + 1 < levels.size() ? &levels[index + 1] : nullptr;
    for_each_range(level.height, 32, [&](std::size_t begin, std::size_t end) {
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        for (int x = 0; x < level.width; ++x) {
          if (bytes_of(level, x, y)[3] == 0) fill_hole(level, next, x, y);
        }
      }
    });
  }
}

}  // namespace gouraud
