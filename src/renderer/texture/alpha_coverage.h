// Mipmaps average alpha, so under a fixed alpha test leaves and fences thin out and vanish as they
// recede. After Castano, "Computing Alpha Mipmaps" (2010), each level gets the threshold that keeps
// the same share of the texture as the first level's. Where a level has become too even for any
// threshold to do that, the threshold also varies from pixel to pixel.
#pragma once

#include <array>

#include "renderer/texture/mipmaps.h"

namespace gouraud {

/// An alpha passes if it is at least threshold + dither x n, with n from -1/2 to 1/2 by the pixel.
struct AlphaThresholds {
  static constexpr int kStepsInALevel = 6;
  static constexpr int kSteps = kStepsInALevel * kMaxMipLevels;

  std::array<float, kSteps> threshold;
  std::array<float, kSteps> dither;
};

/// `reference` is the threshold of the first level. An opaque texture's alpha is its grey level.
AlphaThresholds keep_coverage(const Mipmaps& mipmaps, float reference);

}  // namespace gouraud
