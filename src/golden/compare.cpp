#include "gouraud/compare.h"

#include <fmt/core.h>

#include <cmath>

#include "golden/pixels.h"
#include "gouraud/error.h"

namespace gouraud {

void golden::validate_pair(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  validate(expected);
  validate(actual);
  if (tolerance.max_delta < 0 || tolerance.max_delta > 255 || tolerance.max_pixels < 0) {
    throw Error(
        {fmt::format("the tolerance is {} levels and {} pixels; give 0 to 255 levels and "
                     "0 or more pixels",
                     tolerance.max_delta, tolerance.max_pixels)});
  }
}

Scene golden::scene_at_size(const Scene& scene, const Image& expected, const Image& actual) {
  validate_pair(expected, actual, {});
  if (size_of(expected) != size_of(actual)) {
    throw Error({"the pictures' sizes differ; draw them at one size to learn what else does"});
  }
  Scene sized = scene;
  sized.image.width = actual.width;
  sized.image.height = actual.height;
  return sized;
}

Comparison compare(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  golden::validate_pair(expected, actual, tolerance);
  Comparison result{tolerance, golden::size_of(expected), golden::size_of(actual)};

  std::int64_t sum = 0;
  std::int64_t sum_of_squares = 0;
  bool alpha_differs = false;
  golden::for_each_difference(expected, actual, [&](const PixelDifference& pixel) {
    for (const int error : golden::channel_errors(pixel.expected, pixel.actual)) {
      sum += error;
      sum_of_squares += error * error;
    }
    alpha_differs |= pixel.expected[3] != pixel.actual[3];
    if (!result.worst || pixel.delta > result.worst->delta) result.worst = pixel;
    if (pixel.delta > tolerance.max_delta) {
      ++result.differing_pixels;
      golden::include(result.bounds, {pixel.x, pixel.y, pixel.x, pixel.y});
    }
  });
  if (!result.worst) return result;

  // PSNR = 10 log10(255^2 / mean squared error).
  const double values = (alpha_differs ? 4.0 : 3.0) * std::min(expected.width, actual.width) *
                        std::min(expected.height, actual.height);
  result.mean_error = static_cast<double>(sum) / values;
  result.psnr = 10 * std::log10(255.0 * 255.0 * values / static_cast<double>(sum_of_squares));
  return result;
}

}  // namespace gouraud
