#include "diagnose/evidence.h"

#include <numeric>

#include "golden/pixels.h"

namespace gouraud::golden {
namespace {

/// At most about 160 of the lines, of which line i has `differences[i]` wrong pixels.
std::vector<int> pick_lines(const std::vector<std::int64_t>& differences) {
  constexpr std::int64_t kPairs = 80;
  const int count = static_cast<int>(differences.size());
  const std::int64_t sum = std::accumulate(differences.begin(), differences.end(), std::int64_t{1});

  // Half of the weight is spread evenly, and half follows the differences. The first half of the
  // lines is walked with their mirror images, and a pair is taken after each equal step of weight.
  const std::int64_t step = 2 * sum * count / kPairs;
  std::vector<int> lines;
  std::int64_t weight = step;
  for (int line = 0, mirror = count - 1; line <= mirror; ++line, --mirror) {
    weight += 2 * sum + (differences[line] + differences[mirror]) * count;
    if (weight < step && count > 2 * kPairs) continue;
    weight %= std::max<std::int64_t>(step, 1);
    lines.push_back(line);
    if (mirror != line) lines.push_back(mirror);
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

}  // namespace

std::int64_t distance(const Image& a, const Image& b, int slack) {
  std::int64_t sum = 0;
  for_each_difference(a, b, [&](const PixelDifference& pixel) {
    if (pixel.delta > slack) sum += 8 + std::min(pixel.delta - slack, 88);
  });
  return sum;
}

Votes count_votes(const Image& without, const Image& with, const Image& wrong,
                  const Rgba& background, int slack) {
  Votes votes;
  for_each_difference(without, with, [&](const PixelDifference& change) {
    if (change.delta <= 2 * slack) return;
    const Rgba shown = wrong.at(change.x, change.y);
    const int miss = delta(change.actual, shown) - slack;
    ++votes.cast;
    votes.right += 10 * miss <= change.delta;
    votes.nearer += 5 * miss <= 2 * change.delta;
    votes.background += delta(shown, background) <= slack;
  });
  return votes;
}

double brightness_ratio(const Image& right, const Image& wrong, const Rgba& background) {
  // Least squares: k = sum(right x wrong) / sum(right^2).
  std::int64_t products = 0;
  std::int64_t squares = 0;
  for_each_difference(right, wrong, [&](const PixelDifference& pixel) {
    if (pixel.expected == background) return;
    for (int channel = 0; channel < 3; ++channel) {
      if (pixel.actual[channel] == 255) continue;
      products += pixel.expected[channel] * pixel.actual[channel];
      squares += pixel.expected[channel] * pixel.expected[channel];
    }
  });
  return squares == 0 ? 1 : static_cast<double>(products) / static_cast<double>(squares);
}

Sampler::Sampler(const Image& a, const Image& b, int slack) {
  std::vector<std::int64_t> in_column(a.width);
  std::vector<std::int64_t> in_row(a.height);
  for_each_difference(a, b, [&](const PixelDifference& pixel) {
    in_column[pixel.x] += pixel.delta > slack;
    in_row[pixel.y] += pixel.delta > slack;
  });
  columns_ = pick_lines(in_column);
  rows_ = pick_lines(in_row);
}

Image Sampler::operator()(const Image& image) const {
  Image sample{static_cast<int>(columns_.size()), static_cast<int>(rows_.size()), image.channels};
  sample.pixels.resize(sample.offset(0, sample.height));
  std::uint8_t* next = sample.pixels.data();
  for (const int y : rows_) {
    for (const int x : columns_) {
      next = std::copy_n(&image.pixels[image.offset(x, y)], image.channels, next);
    }
  }
  return sample;
}

}  // namespace gouraud::golden
