// Text in the built-in typeface, DejaVu Sans. It has Latin with its accents, Greek and Cyrillic.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::cli {

/// All text is UTF-8. A letter that the typeface lacks is drawn as a box.
class Lettering {
 public:
  /// In pixels, from one line to the next.
  explicit Lettering(int line_height) : line_height_(line_height) {}

  int line_height() const { return line_height_; }

  /// Cuts `text` into lines of at most `width` pixels, between words where it can.
  std::vector<std::string> wrap(std::string_view text, int width) const;

  /// Draws one line, with the middle of its top at (`middle`, `top`).
  void draw(Image& image, int middle, int top, std::string_view line, const Rgba& ink) const;

 private:
  float width_of(std::string_view line) const;

  int line_height_;
};

}  // namespace gouraud::cli
