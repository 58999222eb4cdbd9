// Recognises an image that has been a JPEG from its pixels alone, since it may now be a PNG again.
//
// JPEG cuts an image into blocks of 8x8 pixels, and rounds each coefficient of a block's discrete
// cosine transform (DCT) to a multiple of a whole number. It often halves the chroma's resolution
// too. Each test below finds a trace that shows best at some qualities, and needs no table.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "tools/diagnose/evidence.h"

namespace gouraud::diagnosis {
namespace {

constexpr int kBlockSide = 8;
using Block = Eigen::Matrix<double, kBlockSide, kBlockSide>;

/// A trace must stand out from chance by this many standard deviations.
constexpr double kSignificant = 4;

Vector3d to_ycbcr(const Rgba& color) {
  const double y = 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2];
  return {y, (color[2] - y) / 1.772, (color[0] - y) / 1.402};
}

int luma(const Rgba& color) { return static_cast<int>(std::lrint(to_ycbcr(color)[0])); }

/// The sizes of the luma's coefficients, in the block whose top left pixel is (x, y).
Block spectrum(const Image& image, int x, int y) {
  static const Block basis = Block::NullaryExpr([](int frequency, int i) {
    return std::cos((2 * i + 1) * frequency * std::numbers::pi / 16) /
           std::sqrt(frequency == 0 ? 8 : 4);
  });
  const Block levels =
      Block::NullaryExpr([&](int row, int column) { return luma(image.at(x + column, y + row)); });
  return Block(basis.lazyProduct(levels)).lazyProduct(basis.transpose()).cwiseAbs();
}

/// Calls `visit(x, y)` for each whole block that has a pixel beyond it on every side.
void for_each_block(const Image& image, int side, const std::function<void(int, int)>& visit) {
  for (int y = side; y + side < image.height; y += side) {
    for (int x = side; x + side < image.width; x += side) visit(x, y);
  }
}

/// At a high quality, many coefficients are left, and they lie near whole numbers.
bool has_whole_coefficients(const Image& image) {
  constexpr std::size_t kEnough = 20'000;
  std::set<float> sizes;  // A pattern that repeats counts once.
  for_each_block(image, kBlockSide, [&](int x, int y) {
    if (sizes.size() > kEnough) return;
    const Block block = spectrum(image, x, y);
    // Even frequencies give simple fractions in any image, and small sizes are only rounding.
    for (int i = 0; i < block.size(); ++i) {
      const bool odd = i % 2 == 1 || i / kBlockSide % 2 == 1;
      if (odd && block(i) > 1.5) sizes.insert(static_cast<float>(block(i)));
    }
  });
  double sum = 0;
  for (const float size : sizes) sum += std::cos(2 * std::numbers::pi * size);
  return sum > kSignificant * std::sqrt(static_cast<double>(sizes.size()) / 2);
}

/// At a low quality, most coefficients are 0. So a block has fewer large ones than the two windows
/// that lie a pixel before and after it. By chance that is so in one block of three.
bool has_sparse_blocks(const Image& image) {
  double blocks = 0;
  double sparsest = 0;
  for_each_block(image, kBlockSide, [&](int x, int y) {
    std::array<double, 3> products{};
    for (int i = 0; i < 3; ++i) {
      // The first row and column hold edges along the axes, which may follow the blocks anyway.
      const Eigen::Array<double, 7, 7> mixed =
          spectrum(image, x + i - 1, y + i - 1).block<7, 7>(1, 1);
      if (mixed.maxCoeff() < 3) return;
      products[i] = (mixed + 0.5).prod();
    }
    ++blocks;
    sparsest += products[1] < std::min(products[0], products[2]) ? 1 : 0;
  });
  return sparsest > blocks / 2 + kSignificant * std::sqrt(blocks) / 3;
}

/// An edge makes ripples that fill its block and no more. So along a line, flat colour gives way to
/// ripples early in a block. This holds even where clamping to bytes has spoilt the coefficients.
bool has_ripples_in_blocks(int lines, int length, const std::function<int(int, int)>& level) {
  std::array<double, kBlockSide> starts{};  // By their place in a block.
  std::vector<int> levels(length - length % kBlockSide);
  const auto tally = [&] {
    const auto step = [&](int i) { return levels[i] - levels[i - 1]; };
    for (int i = 1, flat = 0; i + 2 < std::ssize(levels); ++i) {
      const bool turns_back = step(i) * step(i + 1) < 0 || step(i) * step(i + 2) < 0;
      if (flat >= kBlockSide - 1 && std::abs(step(i)) < 32 && turns_back) ++starts[i % kBlockSide];
      flat = step(i) == 0 ? flat + 1 : 0;
    }
  };
  for (int line = 0; line < lines; ++line) {
    for (int i = 0; i < std::ssize(levels); ++i) levels[i] = level(line, i);
    tally();
    std::ranges::reverse(levels);
    tally();
  }
  const double early = starts[0] + starts[1];
  const double late = (starts[3] + starts[4] + starts[5] + starts[6]) / 2;
  return early > std::max(2 * late, late + kSignificant * std::sqrt(early + late / 2 + 1));
}

/// Halved chroma is enlarged linearly, so its third difference is 0 at every second pixel. Any step
/// that a renderer draws has as much of it at odd pixels as at even ones.
bool has_halved_chroma(const Image& image) {
  std::array<double, 2> sums = {100, 100};  // A few pixels prove nothing.
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x + 3 < image.width; ++x) {
      const auto at = [&](int i) { return to_ycbcr(image.at(x + i, y)); };
      const double third = (at(0) - 3 * at(1) + 3 * at(2) - at(3)).tail<2>().lpNorm<1>();
      if (third > 8) sums[x % 2] += third;
    }
  }
  return sums[1] < 0.6 * sums[0];
}

bool has_been_jpeg(const Image& image) {
  const auto in_row = [&](int y, int x) { return luma(image.at(x, y)); };
  const auto in_column = [&](int x, int y) { return luma(image.at(x, y)); };
  return has_whole_coefficients(image) || has_sparse_blocks(image) || has_halved_chroma(image) ||
         (has_ripples_in_blocks(image.height, image.width, in_row) &&
          has_ripples_in_blocks(image.width, image.height, in_column));
}

/// From a quality of 20 up, JPEG keeps the mean of 16x16 pixels to four levels. Colour that spreads
/// across an edge adds a little.
bool has_same_means(const Image& real, const Image& seen) {
  constexpr int kSide = 2 * kBlockSide;
  bool same = true;
  for_each_block(real, kSide, [&](int left, int top) {
    Vector3d sum = Vector3d::Zero();
    int range = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      const Rgba color = real.at(left + i % kSide, top + i / kSide);
      if (color[3] < 255) return;  // JPEG has no alpha.
      sum += to_ycbcr(seen.at(left + i % kSide, top + i / kSide)) - to_ycbcr(color);
      range = std::max(range, contrast(color, real.at(left, top)));
    }
    same = same && sum.cwiseAbs().maxCoeff() / (kSide * kSide) <= 4 + range / 32.0;
  });
  return same;
}

}  // namespace

Observation jpeg_losses(const Image& real, const Image& seen) {
  // The scene's own image has the traces too if it shows a JPEG texel for pixel.
  if (!has_been_jpeg(seen) || has_been_jpeg(real)) return std::nullopt;
  if (has_same_means(real, seen)) {
    return "The image has been saved as JPEG. That explains differences of this size, but could "
           "hide a small mistake. Write a PNG straight from your program.";
  }
  return "The image has been saved as JPEG, and differs by more than a usual quality explains. To "
         "learn which stage is wrong, write a PNG straight from your program.";
}

}  // namespace gouraud::diagnosis
