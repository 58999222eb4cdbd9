#include "apps/cli/lettering.h"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>

namespace gouraud {
namespace embedded {
extern const std::string_view label_font;
}

namespace cli {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo parsed = [] {
    stbtt_fontinfo info;
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(embedded::label_font.data()), 0);
    return info;
  }();
  return &parsed;
}

/// Pixels for each of the typeface's own units. A tenth of the line is left between lines.
float scale_for(int line_height) {
  return stbtt_ScaleForPixelHeight(font(), 0.9F * static_cast<float>(line_height));
}

/// Takes one letter off the front of `text`, and returns its glyph.
int take_glyph(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int ones = std::countl_one(lead);
  int code = lead & (0x7f >> ones);
  std::size_t size = 1;
  for (; static_cast<int>(size) < std::min(ones, 4) && size < text.size(); ++size) {
    code = code << 6 | (text[size] & 0x3f);
  }
  text.remove_prefix(size);
  return stbtt_FindGlyphIndex(font(), code);
}

int advance_of(int glyph) {
  int advance = 0;
  stbtt_GetGlyphHMetrics(font(), glyph, &advance, nullptr);
  return advance;
}

// How much of a full line stays on it: a key, or else up to a mark that is not a minus sign.
std::size_t break_in(std::string_view line) {
  for (const char* marks : {"=", " ", ",/_"}) {
    if (const std::size_t at = line.find_last_of(marks); at != std::string::npos) return at + 1;
  }
  for (std::size_t at = line.size(); at-- > 1;) {
    if (line[at] == '-' && std::isalpha(static_cast<unsigned char>(line[at - 1])) != 0)
      return at + 1;
  }
  return line.size();
}

/// Lays `ink` over a pixel, where the glyph covers `coverage` of 255 parts.
void blend(Image& image, int x, int y, const Rgba& ink, int coverage) {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return;
  std::uint8_t* pixel = &image.pixels[image.offset(x, y)];
  for (int c = 0; c < 3; ++c) pixel[c] = (ink[c] * coverage + pixel[c] * (255 - coverage)) / 255;
}

}  // namespace

float Lettering::width_of(std::string_view line) const {
  int units = 0;
  while (!line.empty()) units += advance_of(take_glyph(line));
  return static_cast<float>(units) * scale_for(line_height_);
}

std::vector<std::string> Lettering::wrap(std::string_view text, int width) const {
  const float room = static_cast<float>(width) / scale_for(line_height_);
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view rest = text;
    int units = advance_of(take_glyph(rest));
    for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
      units += advance_of(take_glyph(ahead));
      if (static_cast<float>(units) > room) break;
    }
    const std::string_view fitting = text.substr(0, text.size() - rest.size());
    lines.emplace_back(rest.empty() ? text : text.substr(0, break_in(fitting)));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

void Lettering::draw(Image& image, int middle, int top, std::string_view line,
                     const Rgba& ink) const {
  const float scale = scale_for(line_height_);
  int ascent = 0;
  stbtt_GetFontVMetrics(font(), &ascent, nullptr, nullptr);
  const int baseline = top + static_cast<int>(std::lround(static_cast<float>(ascent) * scale));

  float pen = static_cast<float>(middle) - width_of(line) / 2;
  while (!line.empty()) {
    const int glyph = take_glyph(line);
    int width = 0;
    int height = 0;
    int left = 0;
    int up = 0;
    unsigned char* coverage = stbtt_GetGlyphBitmapSubpixel(
        font(), scale, scale, pen - std::floor(pen), 0, glyph, &width, &height, &left, &up);
    left += static_cast<int>(std::floor(pen));
    for (int i = 0; coverage != nullptr && i < width * height; ++i) {
      blend(image, left + i % width, baseline + up + i / width, ink, coverage[i]);
    }
    stbtt_FreeBitmap(coverage, nullptr);
    pen += static_cast<float>(advance_of(glyph)) * scale;
  }
}

}  // namespace cli
}  // namespace gouraud
