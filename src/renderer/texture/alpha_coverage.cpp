#include "renderer/texture/alpha_coverage.h"

#include <cassert>
#include <cmath>
#include <numeric>
#include <vector>

namespace gouraud {
namespace {

constexpr int kProbes = 2048;
using Alphas = std::vector<float>;

/// Coordinate `axis` of the i-th of a sequence of points that spread evenly over a unit cube.
float spread_evenly(int i, int axis) {
  constexpr std::uint32_t kSteps[] = {0xD1B54A33, 0xABC98389, 0x8CB92BA7};
  return static_cast<float>(i * kSteps[axis] >> 8) * 0x1p-24F;
}

float alpha_of(const Mipmaps& mipmaps, Texel texel) {
  const Texel sum = (texel & 0xFF) + (texel >> 8 & 0xFF) + (texel >> 16 & 0xFF);
  return static_cast<float>(mipmaps.translucent ? 3 * (texel >> 24) : sum) / (3 * 255);
}

/// A level's bilinear alpha at each probe.
Alphas probe(const Mipmaps& mipmaps, int level) {
  const auto mix = [](float a, float b, float t) { return a + t * (b - a); };
  Alphas alphas(kProbes);
  for (int i = 0; i < kProbes; ++i) {
    const float x = spread_evenly(i, 0) * static_cast<float>(mipmaps.width_of(level)) - .5F;
    const float y = spread_evenly(i, 1) * static_cast<float>(mipmaps.height_of(level)) - .5F;
    const auto along = [&](float row) {
      const Texel* pair = mipmaps.at(level, static_cast<int>(std::floor(x)), static_cast<int>(row));
      return mix(alpha_of(mipmaps, pair[0]), alpha_of(mipmaps, pair[1]), x - std::floor(x));
    };
    alphas[i] = mix(along(std::floor(y)), along(std::floor(y) + 1), y - std::floor(y));
  }
  return alphas;
}

float standard_deviation(const Alphas& alphas) {
  const float mean = std::accumulate(alphas.begin(), alphas.end(), 0.F) / kProbes;
  float sum = 0;
  for (const float alpha : alphas) sum += (alpha - mean) * (alpha - mean);
  return std::sqrt(sum / kProbes);
}

/// The threshold nearest to `reference` that `passing` of the dithered alphas reach.
float find_threshold(Alphas alphas, float dither, int passing, float reference) {
  for (int i = 0; i < kProbes; ++i) alphas[i] -= dither * (spread_evenly(i, 2) - .5F);
  const auto least_passing = alphas.end() - passing;
  std::nth_element(alphas.begin(), least_passing, alphas.end());
  const float greatest_failing = *std::max_element(alphas.begin(), least_passing);
  return std::min(std::max(reference, greatest_failing + 1.F / 255), *least_passing);
}

}  // namespace

AlphaThresholds keep_coverage(const Mipmaps& mipmaps, float reference) {
  assert(mipmaps.first_level == 0);
  AlphaThresholds result{};
  result.threshold.fill(reference);
  Alphas finer = probe(mipmaps, 0);
  const auto passing = static_cast<int>(
      std::count_if(finer.begin(), finer.end(), [&](float alpha) { return alpha >= reference; }));
  if (passing == 0 || passing == kProbes) return result;

  const float contrast = standard_deviation(finer);
  const auto calibrate = [&](int step, const Alphas& alphas) {
    result.dither[step] = std::max(contrast / 2 - 2 * standard_deviation(alphas), 0.F);
    result.threshold[step] = find_threshold(alphas, result.dither[step], passing, reference);
  };
  Alphas between(kProbes);
  for (int level = 1; level <= mipmaps.last_level; ++level) {
    Alphas coarser = probe(mipmaps, level);
    constexpr int kSteps = AlphaThresholds::kStepsInALevel;
    for (int step = 1; step <= kSteps; ++step) {
      const float share = static_cast<float>(step) / kSteps;
      for (int i = 0; i < kProbes; ++i) between[i] = finer[i] + share * (coarser[i] - finer[i]);
      calibrate((level - 1) * kSteps + step, between);
    }
    finer = std::move(coarser);
  }
  return result;
}

}  // namespace gouraud
