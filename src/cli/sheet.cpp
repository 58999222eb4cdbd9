#include "cli/sheet.h"

#include <fmt/core.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>

#include "gouraud/error.h"
#include "gouraud/limits.h"

namespace gouraud::cli {
namespace {

constexpr int kGap = 8;
constexpr int kLineHeight = 12;  // In the font's own pixels, as all text sizes are until scaled.
constexpr int kNarrowestLabel = 120;
constexpr Rgba kPaper = {40, 40, 44, 255};
constexpr Rgba kInk = {240, 240, 240, 255};

int text_width(std::string text) { return stb_easy_font_width(text.data()); }

std::string to_ascii(const std::string& text) {
  std::string ascii;
  for (const unsigned char byte : text) {
    const bool continues_a_letter = (byte & 0xc0) == 0x80;
    if (!continues_a_letter) ascii += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
  }
  return ascii;
}

// How much of a full line stays on it: a key, or else up to a mark that is not a minus sign.
std::size_t break_in(const std::string& line) {
  for (const char* marks : {"=", ",/ _"}) {
    if (const std::size_t at = line.find_last_of(marks); at != std::string::npos) return at + 1;
  }
  for (std::size_t at = line.size(); at-- > 1;) {
    if (line[at] == '-' && std::isalpha(line[at - 1]) != 0) return at + 1;
  }
  return line.size();
}

std::vector<std::string> wrap(const std::vector<std::string>& label, int width) {
  std::vector<std::string> lines;
  for (const std::string& text : label) {
    lines.emplace_back();
    for (const char letter : to_ascii(text)) {
      if (text_width(lines.back() + letter) > width) {
        const std::size_t cut = break_in(lines.back());
        std::string rest = lines.back().substr(cut);
        lines.back().resize(cut);
        lines.push_back(std::move(rest));
      }
      lines.back() += letter;
    }
  }
  return lines;
}

void put(Image& image, int x, int y, const Rgba& color) {
  std::copy_n(color.begin(), image.channels, &image.pixels[image.offset(x, y)]);
}

void fill(Image& image, int left, int top, int right, int bottom, const Rgba& color) {
  for (int y = top; y < std::min(bottom, image.height); ++y) {
    for (int x = left; x < std::min(right, image.width); ++x) put(image, x, y, color);
  }
}

// The font is made of upright rectangles, each given as four corners.
void draw_text(Image& image, int left, int top, int scale, std::string text) {
  struct Corner {
    float x, y, z;
    std::uint32_t color;
  };
  constexpr std::size_t kMostPerLetter = 16;
  std::vector<std::array<Corner, 4>> strokes(text.size() * kMostPerLetter);
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes[0]))));
  const auto place = [&](int origin, float offset) {
    return origin + scale * static_cast<int>(offset);
  };
  for (const auto& stroke : strokes) {
    fill(image, place(left, stroke[0].x), place(top, stroke[0].y), place(left, stroke[2].x),
         place(top, stroke[2].y), kInk);
  }
}

void paste(Image& image, int left, int top, const Image& frame) {
  for (int y = 0; y < frame.height; ++y) {
    if (frame.channels == image.channels) {
      std::copy_n(&frame.pixels[frame.offset(0, y)], frame.width * frame.channels,
                  &image.pixels[image.offset(left, top + y)]);
    } else {
      for (int x = 0; x < frame.width; ++x) put(image, left + x, top + y, frame.at(x, y));
    }
  }
}

std::size_t row_count(std::size_t cells, std::size_t columns) {
  return (cells + columns - 1) / columns;
}

std::size_t span(std::size_t cells, int cell_size) { return kGap + cells * (cell_size + kGap); }

}  // namespace

void check_sheet_size(int width, int height, std::size_t count, std::size_t columns) {
  const std::size_t across = span(columns, width);
  const std::size_t down = span(row_count(count, columns), height);
  if (std::max(across, down) <= kMaxImageSide) return;
  throw Error(
      {fmt::format("the sheet would be at least {}x{} pixels, past the limit of {} a side; "
                   "use a smaller --size or fewer frames",
                   across, down, kMaxImageSide)});
}

Image make_sheet(const std::vector<Cell>& cells, std::size_t columns) {
  Image sheet;
  int width = kNarrowestLabel;
  int height = 0;
  for (const Cell& cell : cells) {
    width = std::max(width, cell.image.width);
    height = std::max(height, cell.image.height);
    sheet.channels = std::max(sheet.channels, cell.image.channels);
  }

  // The text grows with the cells, so that it stays legible when the sheet is scaled to fit.
  const int scale = width < 200 ? 1 : std::max(2, width / 200);
  std::vector<std::vector<std::string>> labels;
  int label_height = 0;
  for (const Cell& cell : cells) {
    labels.push_back(wrap(cell.label, width / scale));
    label_height = std::max<int>(label_height, labels.back().size() * kLineHeight * scale);
  }
  const int cell_height = height + kGap + label_height;
  check_sheet_size(width, cell_height, cells.size(), columns);

  sheet.width = static_cast<int>(span(columns, width));
  sheet.height = static_cast<int>(span(row_count(cells.size(), columns), cell_height));
  sheet.pixels.resize(sheet.offset(0, sheet.height));
  fill(sheet, 0, 0, sheet.width, 1, kPaper);
  for (int y = 1; y < sheet.height; ++y) {
    std::copy_n(sheet.pixels.data(), sheet.offset(0, 1), &sheet.pixels[sheet.offset(0, y)]);
  }

  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int left = static_cast<int>(span(i % columns, width));
    int top = static_cast<int>(span(i / columns, cell_height));
    paste(sheet, left + (width - cells[i].image.width) / 2, top, cells[i].image);
    top += height + kGap;
    for (const std::string& line : labels[i]) {
      draw_text(sheet, left + (width - scale * text_width(line)) / 2, top, scale, line);
      top += kLineHeight * scale;
    }
  }
  return sheet;
}

}  // namespace gouraud::cli
