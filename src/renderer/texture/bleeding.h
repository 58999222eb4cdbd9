// A filter blends a texel whose alpha is 0 with its neighbours, so its colour, which is often
// black, would show as a halo. Giving it their colour instead costs nothing when the texture is
// sampled.
#pragma once

#include <span>

#include "renderer/texture/mipmaps.h"

namespace gouraud {

/// A mipmap level while it is being made: plain rows, from the bottom.
struct Level {
  Level() = default;
  Level(int columns, int rows) : width(columns), height(rows), texels(columns * rows) {}

  Texel* row(int y) { return &texels[y * width]; }

  int width = 0;
  int height = 0;
  Buffer<Texel> texels;
};

/// Replaces the colour of every texel whose alpha is 0, in every level.
void bleed_into_holes(std::span<Level> levels);

}  // namespace gouraud
