// A filter blends a texel whose alpha is 0 with its neighbours, so its colour, which is often
// black, would show as a halo. Giving it their colour instead costs nothing when the texture is
// sampled.
#pragma once

#include <span>

#include "renderer/texture/mipmaps.h"

namespace gouraud {

/// Replaces the colour of every texel whose alpha is 0, in every level.
void bleed_into_holes(std::span<Level> levels);

}  // namespace gouraud
