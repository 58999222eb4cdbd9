// The plain rasterizer's second half: the depth test, interpolation, texturing and the bytes.
//
// The plain rasterizer is a textbook renderer that can make mistakes. The real renderer has no
// switches for them. A test holds the two to the same image. The plain one leaves out texture
// stages, lines, points, markers and the buffers of `show`.
#pragma once

#include <span>
#include <vector>

#include "tools/diagnose/coverage.h"

namespace gouraud::diagnosis {

struct DrawnPixel {
  Rgba rgba{};
  /// Where surfaces lie at one depth, rounding decides. These are the pixel if another one wins.
  std::vector<Rgba> tied{};
  Rgb color = Rgb::Zero();  ///< Before it became bytes.
  int object = -1;          ///< The nearest at the first sample that has one; -1 if there is none.
  bool textured = false;    ///< Whether that surface has a texture.
  bool blended = false;     ///< Whether it is translucent.
  bool clipped = false;     ///< Whether its triangle crosses the near or the far plane.
};

using Drawing = std::vector<DrawnPixel>;

std::vector<Rgba> colors_of(const Drawing& drawing);

/// `coverage` is of these pixels, from a recipe with the same geometry.
Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels, const Coverage& coverage);

inline Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels) {
  return draw(recipe, pixels, find_coverage(recipe, pixels));
}

}  // namespace gouraud::diagnosis
