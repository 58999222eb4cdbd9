#include "gouraud/compare.h"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "base/parallel.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"
#include "tools/golden/pixels.h"

namespace gouraud {
namespace {

struct RowTally {
  std::int64_t sum = 0;
  std::int64_t sum_of_squares = 0;
  bool alpha_differs = false;
  int differing = 0;
  int left = kMaxImageSide;
  int right = 0;
  int worst_delta = 0;
  int worst_x = 0;
};

std::int64_t squared(std::int64_t error) { return error * error; }

RowTally tally_row(const Image& expected, const Image& actual, int y, int max_delta) {
  RowTally row;
  const bool is_deep = golden::either_is_deep(expected, actual);
  golden::for_each_difference_in_row(expected, actual, y, [&](const PixelDifference& pixel) {
    const auto [red, green, blue, alpha] =
        is_deep ? golden::channel_errors(golden::deep_at(expected, pixel.x, y),
                                         golden::deep_at(actual, pixel.x, y))
                : golden::channel_errors(pixel.expected, pixel.actual);
    row.sum += red + green + blue + alpha;
    row.sum_of_squares += squared(red) + squared(green) + squared(blue) + squared(alpha);
    row.alpha_differs |= alpha > 0;
    if (pixel.delta > row.worst_delta) {
      row.worst_delta = pixel.delta;
      row.worst_x = pixel.x;
    }
    if (pixel.delta > max_delta) {
      ++row.differing;
      row.left = std::min(row.left, pixel.x);
      row.right = pixel.x;
    }
  });
  return row;
}

}  // namespace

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
    throw Error({"the images' sizes differ; draw them at one size to learn what else does"});
  }
  Scene sized = scene;
  sized.image.width = actual.width;
  sized.image.height = actual.height;
  return sized;
}

Comparison compare(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  golden::validate_pair(expected, actual, tolerance);
  const int width = std::min(expected.width, actual.width);
  std::vector<RowTally> rows(std::min(expected.height, actual.height));
  for_each_range(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      rows[y] = tally_row(expected, actual, y, tolerance.max_delta);
    }
  });

  Comparison result{tolerance, golden::size_of(expected), golden::size_of(actual)};
  std::int64_t sum = 0;
  std::int64_t sum_of_squares = 0;
  bool alpha_differs = false;
  for (int y = 0; y < std::ssize(rows); ++y) {
    const RowTally& row = rows[y];
    sum += row.sum;
    sum_of_squares += row.sum_of_squares;
    alpha_differs |= row.alpha_differs;
    result.differing_pixels += row.differing;
    if (row.differing > 0) golden::include(result.bounds, {row.left, y, row.right, y});
    if (row.worst_delta > (result.worst ? result.worst->delta : 0)) {
      const int x = row.worst_x;
      result.worst = {x, y, expected.at(x, y), actual.at(x, y), row.worst_delta};
    }
  }
  if (!result.worst) return result;

  double steps = 1;  // In a level.
  if (golden::either_is_deep(expected, actual)) {
    steps = golden::kDeepSteps;
    result.worst_in_16_bits = {golden::deep_at(expected, result.worst->x, result.worst->y),
                               golden::deep_at(actual, result.worst->x, result.worst->y)};
  }

  // PSNR = 10 log10(255^2 / mean squared error).
  const double values = (alpha_differs ? 4.0 : 3.0) * width * static_cast<double>(rows.size());
  result.mean_error = static_cast<double>(sum) / steps / values;
  result.psnr =
      10 * std::log10(255.0 * steps * 255.0 * steps * values / static_cast<double>(sum_of_squares));
  return result;
}

}  // namespace gouraud
