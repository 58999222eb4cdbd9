// How much goes into the A-buffer before it is shaded and emptied. No choice here changes a pixel.
#pragma once

#include <span>
#include <vector>

#include "renderer/pipeline/tile_meshlets.h"

namespace gouraud {

/// Alpha-tested hits wait until this share of the tile has been scanned for them. Less would shade
/// small batches; more would hide less, since hits write depth only once they are shaded.
inline constexpr float kShareToShade = 1.F / 8;

/// Every translucent hit at a sample must be known before any is blended. So the tile is cut into
/// strips of rows whose hits, going by the meshlets' boxes, will stay in a core's cache.
inline std::vector<Rectangle> cut_into_strips(const Rectangle& tile, int samples,
                                              std::span<const TileMeshlet* const> translucent) {
  constexpr std::int64_t kHitsInAStrip = 163840;
  std::int64_t hits = 0;
  for (const TileMeshlet* meshlet : translucent) {
    hits += intersection(meshlet->binned->box(), tile).area() * samples;
  }
  if (hits == 0) return {};
  const auto rows = static_cast<int>(tile.height() * kHitsInAStrip / hits) + 1;
  std::vector<Rectangle> strips;
  for (int top = tile.top; top < tile.bottom; top += rows) {
    strips.push_back({tile.left, top, tile.right, std::min(top + rows, tile.bottom)});
  }
  return strips;
}

}  // namespace gouraud
