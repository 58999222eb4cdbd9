// An image of a difference, in which one changed pixel among millions is seen at a glance.
#include <bit>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "gouraud/compare.h"
#include "tools/golden/pixels.h"

namespace gouraud {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb kTolerated = {255, 205, 60};
constexpr Rgb kUnshared = {170, 0, 220};
constexpr Rgb kFrame = {0, 90, 255};

/// Light enough for any mark to stand out. Its few levels also make the PNG small and quick.
Rgb pale(const Rgba& pixel) {
  const int luma = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
  const int darkness = (255 - luma) * pixel[3] >> 12;
  const auto level = static_cast<std::uint8_t>(255 - 6 * darkness);
  return {level, level, level};
}

/// Pure red up to 3 levels, and darker with each doubling, so that a large change keeps its shape.
Rgb red(int delta) {
  const auto doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(delta) / 4));
  return {static_cast<std::uint8_t>(255 - 28 * doublings), 0, 0};
}

void paint(Image& image, int x, int y, const Rgb& color) {
  std::memcpy(&image.pixels[image.offset(x, y)], color.data(), color.size());
}

/// Sorts pixels into square cells. Those in cells that touch form a group.
class Groups {
 public:
  Groups(ImageSize size, int cell_side)
      : cell_side_(cell_side),
        columns_(size.width / cell_side + 1),
        rows_(size.height / cell_side + 1),
        cells_(static_cast<std::size_t>(columns_) * rows_) {}

  void add(int x, int y) { golden::include(cell(x / cell_side_, y / cell_side_), {x, y, x, y}); }

  /// Each group's bounds. Leaves no pixels behind.
  std::vector<PixelBounds> take() {
    std::vector<PixelBounds> groups;
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (const auto bounds = flood(column, row)) groups.push_back(*bounds);
      }
    }
    return groups;
  }

 private:
  std::optional<PixelBounds>& cell(int column, int row) { return cells_[row * columns_ + column]; }

  std::optional<PixelBounds> flood(int first_column, int first_row) {
    std::optional<PixelBounds> bounds;
    std::vector<std::pair<int, int>> open = {{first_column, first_row}};
    while (!open.empty()) {
      const auto [column, row] = open.back();
      open.pop_back();
      if (column < 0 || row < 0 || column >= columns_ || row >= rows_) continue;
      const auto part = std::exchange(cell(column, row), std::nullopt);
      if (!part) continue;
      golden::include(bounds, *part);
      for (int i = 0; i < 9; ++i) open.emplace_back(column + i % 3 - 1, row + i / 3 - 1);
    }
    return bounds;
  }

  int cell_side_;
  int columns_;
  int rows_;
  std::vector<std::optional<PixelBounds>> cells_;
};

/// Paints the pixels from `gap` to `gap + thickness` outside `group`, but over no other mark.
void frame(Image& diff, const PixelBounds& group, int gap, int thickness) {
  const int reach = gap + thickness;
  const int right = std::min(group.right + reach, diff.width - 1);
  const int bottom = std::min(group.bottom + reach, diff.height - 1);
  for (int y = std::max(group.top - reach, 0); y <= bottom; ++y) {
    for (int x = std::max(group.left - reach, 0); x <= right; ++x) {
      const int outside =
          std::max({group.left - x, x - group.right, group.top - y, y - group.bottom});
      const Rgba under = diff.at(x, y);
      if (outside > gap && under[0] == under[2]) paint(diff, x, y, kFrame);
    }
  }
}

}  // namespace

Image diff_image(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  golden::validate_pair(expected, actual, tolerance);
  Image diff{std::max(expected.width, actual.width), std::max(expected.height, actual.height)};
  diff.pixels.resize(diff.offset(0, diff.height));

  // Lay the ground.
  const int shared_height = std::min(expected.height, actual.height);
  for_each_range(diff.height, 16, [&](std::size_t begin, std::size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const int shared_width = y < shared_height ? std::min(expected.width, actual.width) : 0;
      for (int x = 0; x < shared_width; ++x) paint(diff, x, y, pale(expected.at(x, y)));
      for (int x = shared_width; x < diff.width; ++x) paint(diff, x, y, kUnshared);
    }
  });

  // Mark the pixels. Frames scale with the image, so they still show when it is shrunk to fit.
  const int side = std::max(diff.width, diff.height);
  const int gap = std::max(2, side / 100);
  const int thickness = 1 + side / 400;
  Groups groups(golden::size_of(diff), 2 * (gap + thickness));
  golden::for_each_difference(expected, actual, [&](const PixelDifference& pixel) {
    const bool differs = pixel.delta > tolerance.max_delta;
    paint(diff, pixel.x, pixel.y, differs ? red(pixel.delta) : kTolerated);
    if (differs) groups.add(pixel.x, pixel.y);
  });

  // Frame the groups that could be overlooked.
  for (const PixelBounds& group : groups.take()) {
    if (std::max(group.right - group.left, group.bottom - group.top) <= side / 4) {
      frame(diff, group, gap, thickness);
    }
  }
  return diff;
}

}  // namespace gouraud
