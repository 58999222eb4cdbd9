// Mipmaps average alpha, so under an alpha test leaves and fences would thin out and vanish as they
// recede. So the texels are tested first, and the results are filtered, as in percentage-closer
// filtering (Reeves, Salesin and Cook, 1987). The share that passes is the coverage.
#pragma once

#include "renderer/texture/mipmaps.h"

namespace gouraud {

/// A texel's alpha counts from 0 to this. In an opaque texture, it is red + green + blue.
inline constexpr int kFullMaskAlpha = 3 * 255;

/// The mipmaps of a texture's coverage, from level `finest` on. `mask` must have its level 0.
///
///   red    the share of the texels whose alpha is at least `least_alpha`
///   green  how even that share is nearby: 0 at the edge of a large shape, 1 where detail has
///   blurred away blue   the mean alpha, in which the texels that fail count as 0
Mipmaps make_coverage(const Mipmaps& mask, int least_alpha, int finest);

}  // namespace gouraud
