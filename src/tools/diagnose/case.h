// One image under examination, and how well a drawing reproduces it.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "tools/diagnose/drawing.h"
#include "tools/diagnose/mistakes.h"

namespace gouraud::diagnosis {

/// Another renderer's rounding may put it this many levels off.
inline constexpr int kSlack = 2;

/// Mistakes that are made together, as ascending indices into the catalog.
using Guess = std::vector<std::size_t>;

/// The largest difference in any channel.
int contrast(const Rgba& a, const Rgba& b);

/// What is known of one pixel.
struct Probe {
  Rgba seen;  ///< In the image under examination.
  Rgba low;   ///< The least and the most in the 3x3 pixels around it there.
  Rgba high;
  Rgba real;           ///< From the real renderer.
  Rgba plain;          ///< From the plain rasterizer, with no mistake.
  int slack = kSlack;  ///< More where the colour changes quickly, or depends on the mipmap level.

  /// Widens `low` and `high` to hold this colour.
  void include(const Rgba& neighbor);

  int error(const Rgba& drawn) const;
  bool off(const Rgba& drawn) const { return error(drawn) > slack; }

  /// Off by more than moving the image by a pixel could explain.
  bool far_off(const Rgba& drawn) const;
};

/// Some pixels, in reading order.
struct Probes {
  std::vector<Pixel> pixels;
  std::vector<Probe> known;

  std::size_t size() const { return pixels.size(); }

  /// Where a mistake leaves a pixel as it was, the real renderer's pixel stands. So a feature that
  /// the plain rasterizer lacks is no difference. Where a mistake uncovers two surfaces at one
  /// depth, the one that the image has stands.
  Drawing draw(const Recipe& recipe, const Coverage& coverage) const;
  Drawing draw(const Recipe& recipe) const { return draw(recipe, find_coverage(recipe, pixels)); }
};

/// How far a drawing is from the image.
struct Misfit {
  int off = 0;
  int far_off = 0;
  double cost = 0;  ///< About 1 or 2 for each pixel that is off, and a little for the others.
};

Misfit measure(const Probes& probes, const Drawing& drawing);

/// Whether edges may lie a whole pixel from their places.
enum class Edges { kExact, kLoose };

class Case {
 public:
  /// `placed` has a placed camera and the images' size. `real` is its own image.
  Case(const Scene& placed, const Image& real, const Image& seen);

  Recipe recipe(const Guess& guess) const;

  /// About a thousand pixels from all over the grid, and more of them where these colours are off.
  /// A small mistake would be missed otherwise.
  Probes choose_probes(const std::vector<Rgba>& colors) const;

  /// The pixels that are off, but for the few at edges that any two renderers disagree on.
  int excess(const Misfit& misfit, Edges edges = Edges::kExact) const;

  /// The excess that still counts as none.
  int allowance() const { return 2 + covered_ / 5000; }

  Recipe right;
  Catalog catalog;
  /// Mistakes that were read from the image and added to the catalog: its background and alpha.
  Guess observed;

  /// Every pixel, or in a large image every few.
  Probes grid;
  int stride = 1;
  int columns = 0;
  Drawing right_drawing;

 private:
  void lay_grid(const Image& real, const Image& seen);
  void observe_background();
  void observe_alpha();

  int covered_ = 0;
  int strays_ = 0;
};

}  // namespace gouraud::diagnosis
