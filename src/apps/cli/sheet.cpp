#include "apps/cli/sheet.h"

#include <fmt/core.h>

#include <algorithm>

#include "apps/cli/lettering.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"

namespace gouraud::cli {
namespace {

constexpr int kGutter = 8;
constexpr int kNarrowestLabel = 120;
constexpr Rgba kPaper = {40, 40, 44, 255};
constexpr Rgba kInk = {240, 240, 240, 255};
constexpr Rgba kErrorPaper = {84, 34, 36, 255};
constexpr Rgba kErrorInk = {255, 214, 210, 255};

void put(Image& image, int x, int y, const Rgba& color) {
  std::copy_n(color.begin(), image.channels, &image.pixels[image.offset(x, y)]);
}

void fill(Image& image, const Rectangle& place, const Rgba& color) {
  for (int x = 0; x < place.width; ++x) put(image, place.x + x, place.y, color);
  for (int y = 1; y < place.height; ++y) {
    std::copy_n(&image.pixels[image.offset(place.x, place.y)], place.width * image.channels,
                &image.pixels[image.offset(place.x, place.y + y)]);
  }
}

void paste(Image& image, const Rectangle& place, const Image& frame) {
  for (int y = 0; y < frame.height; ++y) {
    if (frame.channels == image.channels) {
      std::copy_n(&frame.pixels[frame.offset(0, y)], frame.width * frame.channels,
                  &image.pixels[image.offset(place.x, place.y + y)]);
    } else {
      for (int x = 0; x < frame.width; ++x) put(image, place.x + x, place.y + y, frame.at(x, y));
    }
  }
}

/// As much of the message as fits, in the middle of a red cell.
void draw_error(Image& image, const Rectangle& place, const std::string& error,
                const Lettering& lettering) {
  fill(image, place, kErrorPaper);
  std::vector<std::string> lines = lettering.wrap(error, place.width - kGutter);
  lines.resize(std::min<std::size_t>(lines.size(), place.height / lettering.line_height()));
  int top = place.y + (place.height - static_cast<int>(lines.size()) * lettering.line_height()) / 2;
  for (const std::string& line : lines) {
    lettering.draw(image, place.x + place.width / 2, top, line, kErrorInk);
    top += lettering.line_height();
  }
}

std::size_t row_count(std::size_t cells, const SheetLayout& layout) {
  return (cells + layout.columns - 1) / layout.columns;
}

/// The length of so many cells in a row or a column, and so where the next one starts.
std::size_t span(std::size_t cells, int cell_size, const SheetLayout& layout) {
  const int gutter = layout.is_atlas ? 0 : kGutter;
  return gutter + cells * (cell_size + gutter);
}

}  // namespace

void check_sheet_size(int width, int height, std::size_t count, const SheetLayout& layout) {
  const std::size_t across = span(layout.columns, width, layout);
  const std::size_t down = span(row_count(count, layout), height, layout);
  if (std::max(across, down) <= kMaxImageSide) return;
  throw Error(
      {fmt::format("the sheet would be at least {}x{} pixels, past the limit of {} a side; "
                   "use a smaller --size or fewer frames",
                   across, down, kMaxImageSide)});
}

Sheet make_sheet(const std::vector<Cell>& cells, const SheetLayout& layout) {
  Sheet sheet;
  Image& image = sheet.image;
  int width = layout.is_atlas ? 0 : kNarrowestLabel;
  int height = 0;
  for (const Cell& cell : cells) {
    width = std::max(width, cell.image.width);
    height = std::max(height, cell.image.height);
    image.channels = std::max(image.channels, cell.image.channels);
  }

  // The text grows with the cells, so that it stays legible when the sheet is scaled to fit.
  const Lettering lettering(std::max(15, width / 14));
  std::vector<std::vector<std::string>> labels(cells.size());
  int cell_height = height;
  for (std::size_t i = 0; i < cells.size() && !layout.is_atlas; ++i) {
    for (const std::string& text : cells[i].label) {
      for (std::string& line : lettering.wrap(text, width)) labels[i].push_back(std::move(line));
    }
    const int lines = static_cast<int>(labels[i].size());
    cell_height = std::max(cell_height, height + kGutter / 2 + lines * lettering.line_height());
  }
  check_sheet_size(width, cell_height, cells.size(), layout);

  image.width = static_cast<int>(span(layout.columns, width, layout));
  image.height = static_cast<int>(span(row_count(cells.size(), layout), cell_height, layout));
  image.pixels.resize(image.offset(0, image.height));
  if (!layout.is_atlas) fill(image, {0, 0, image.width, image.height}, kPaper);

  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Image& frame = cells[i].image;
    const int left = static_cast<int>(span(i % layout.columns, width, layout));
    int top = static_cast<int>(span(i / layout.columns, cell_height, layout));
    if (cells[i].error.empty()) {
      sheet.places.push_back({left + (width - frame.width) / 2, top, frame.width, frame.height});
      paste(image, sheet.places.back(), frame);
    } else {
      sheet.places.push_back({left, top, width, height});
      if (!layout.is_atlas) draw_error(image, sheet.places.back(), cells[i].error, lettering);
    }
    top += height + kGutter / 2;
    for (const std::string& line : labels[i]) {
      lettering.draw(image, left + width / 2, top, line, kInk);
      top += lettering.line_height();
    }
  }
  return sheet;
}

}  // namespace gouraud::cli
