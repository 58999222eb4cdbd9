// One image under examination, and how well a guess at its mistakes reproduces it.
#pragma once

#include "tools/diagnose/mistakes.h"
#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {

/// Another renderer's rounding may put it this many levels off.
inline constexpr int kSlack = 2;

/// A mistake that changes fewer pixels than this could fit by chance.
inline constexpr int kLeastChanged = 8;

/// Mistakes that are made together, as ascending indices into the catalog.
using Guess = std::vector<std::size_t>;

Guess with(Guess guess, std::size_t mistake);
Guess without(Guess guess, std::size_t mistake);

/// The largest difference in any channel.
int contrast(const Rgba& a, const Rgba& b);

/// The least and the most of each channel among some colours.
struct Range {
  Rgba low = {255, 255, 255, 255};
  Rgba high = {0, 0, 0, 0};

  void include(const Rgba& color);
  bool holds(const Rgba& color, int slack) const;
  int width() const { return contrast(low, high); }
};

/// What is known of one pixel.
struct Probe {
  Rgba seen{};         ///< In the image under examination.
  Rgba real{};         ///< From the real renderer.
  Rgba plain{};        ///< From the plain rasterizer, with no mistake.
  Range around{};      ///< Of the 3x3 pixels around it in the image.
  int slack = kSlack;  ///< More where the colour changes quickly, or depends on the mipmap level.

  /// Where both images have an alpha of 0, there is no colour to differ.
  int error(const Rgba& drawn) const {
    return real[3] == 0 && seen[3] == 0 ? drawn[3] : contrast(seen, drawn);
  }
  bool off(const Rgba& drawn) const { return error(drawn) > slack; }

  /// Off by more than moving the image by a pixel could explain.
  bool far_off(const Rgba& drawn) const { return off(drawn) && !around.holds(drawn, slack); }
};

/// How far a drawing is from the image.
struct Misfit {
  int off = 0;
  int far_off = 0;
  double cost = 0;  ///< About 1 or 2 for each pixel that is off, and a little for the others.
  int error = 0;    ///< The sum of the errors. Each is capped, so that a few cannot decide it.
};

/// Some pixels, in reading order.
struct Probes {
  std::vector<Pixel> pixels;
  std::vector<Probe> known;

  /// Where a mistake leaves a pixel as it was, the real renderer's pixel stands. So a feature that
  /// the plain rasterizer lacks is no difference. Where a mistake uncovers two surfaces at one
  /// depth, the one that the image has stands.
  Drawing draw(const Recipe& recipe, const Coverage& coverage) const;
  Drawing draw(const Recipe& recipe) const { return draw(recipe, find_coverage(recipe, pixels)); }

  Misfit measure(const Drawing& drawing) const;

  /// How many of the pixels' indices pass a test.
  int count(const std::function<bool(std::size_t)>& test) const;
};

/// A guess drawn on the whole grid.
struct Whole {
  Drawing drawing;
  Misfit misfit;
};

/// Whether edges may lie a whole pixel from their places.
enum class Edges { kExact, kLoose };

class Case {
 public:
  /// `placed` has a placed camera and the images' size. `real` is its own image.
  Case(const Scene& placed, const Image& real, const Image& seen);

  const Mistake& mistake(std::size_t index) const { return catalog.mistakes[index]; }
  bool moves_surfaces(std::size_t index) const {
    return mistake(index).stage <= PipelineStage::kVisibility;
  }
  bool is_fitted(std::size_t index) const { return index >= listed_; }

  /// A guess without the mistakes in `observed`.
  Guess guessed(Guess guess) const;

  Recipe recipe(const Guess& guess) const;

  /// Each guess is drawn once, and kept in `drawn`.
  const Whole& whole(const Guess& guess);

  /// About a thousand pixels from all over the grid, and more of them where a drawing is off. A
  /// small mistake would be missed otherwise.
  Probes choose_probes(const Drawing& drawing) const;

  /// The pixels that are off, but for the few at edges that any two renderers disagree on.
  int excess(const Guess& guess, Edges edges = Edges::kExact);

  /// The excess that still counts as none.
  int allowance() const { return allowance_; }

  /// From now on, only the allowance is left for edges that rounding has moved.
  void allow_no_strays() { strays_ = 0; }

  /// The largest excess of a guess that reproduces the image.
  int most_left(Edges edges);

  Recipe right;
  Catalog catalog;
  Guess observed;  ///< Mistakes that were read from the image: its background and its alpha.
  std::map<Guess, Whole> drawn;

  Probes grid;  ///< Every pixel, or in a large image every few.
  int stride = 1;
  std::size_t columns = 0;

 private:
  void lay_grid(const Image& real, const Image& seen);
  void allow_for_rounding();
  void observe_alpha();
  void observe_background();

  std::size_t listed_ = 0;  ///< The mistakes from here on have fitted amounts.
  int allowance_ = 0;
  int strays_ = 0;
};

}  // namespace gouraud::diagnosis
