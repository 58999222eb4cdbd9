// Evidence on geometry and visibility: where the image has surfaces, and which they are.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/diagnose/evidence.h"

namespace gouraud::diagnosis {
namespace {

/// Colours this many levels apart are plainly different.
constexpr int kPlainContrast = 10;

bool seen_empty(const Exhibit& e, std::size_t i) {
  return e.probe(i).error(e.background) <= kSlack;
}

/// The image has something where the drawing has nothing.
bool extra(const Exhibit& e, std::size_t i) { return !e.covered(i) && e.off(i); }

/// The image has the background where the drawing has a surface that could not be taken for it.
bool missing(const Exhibit& e, std::size_t i) {
  // A smooth run of colours may pass through the background's by chance.
  const int around = contrast(e.probe(i).low, e.probe(i).high);
  return e.covered(i) && e.probe(i).error(e.background) <= 1 && !e.may_be_unlit(i) &&
         contrast(e.drawn[i].rgba, e.background) > kPlainContrast &&
         (around == 0 || around > 2 * kPlainContrast);
}

/// Calls `visit(a, b, step)` for neighbours a and b = a + step that show different objects in
/// plainly different colours. The pixels a - step and b + step exist too.
void for_each_outline_pair(
    const Exhibit& e, const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) {
  const std::size_t columns = e.problem.columns;
  for (std::size_t a = columns; a + 2 * columns < e.size(); ++a) {
    if (a % columns == 0 || a % columns + 2 >= columns) continue;
    for (const std::size_t step : {std::size_t{1}, columns}) {
      const DrawnPixel& near = e.drawn[a];
      const DrawnPixel& far = e.drawn[a + step];
      if (near.object != far.object && contrast(near.rgba, far.rgba) > kPlainContrast) {
        visit(a, a + step, step);
      }
    }
  }
}

/// How many pixels of the silhouettes rounding may change.
int silhouette_noise(const Exhibit& e) {
  int length = 0;
  for_each_outline_pair(e, [&](std::size_t, std::size_t, std::size_t) { ++length; });
  return 4 + length * e.recipe.scene.image.samples / 50;
}

int extra_count(const Exhibit& e) {
  return e.count([&](std::size_t i) { return extra(e, i); });
}

/// Whether surfaces reach the background's colour by degrees, as they do where they are too dark on
/// black or too bright on white. A part that is missing ends at a step instead.
bool fades_to_background(const Exhibit& e) {
  int gradual = 0;
  int steps = 0;
  const auto tally = [&](std::size_t gone, std::size_t shown) {
    if (e.probe(gone).error(e.background) > 1 || e.probe(shown).error(e.background) <= 1) return;
    if (contrast(e.drawn[gone].rgba, e.background) <= kPlainContrast) return;
    // The pixel that shows is right if the other was cut away, and nearly as wrong if it faded.
    const int change = contrast(e.drawn[gone].rgba, e.background);
    ++(2 * e.probe(shown).error(e.drawn[shown].rgba) > change &&
               e.probe(shown).error(e.background) < change
           ? gradual
           : steps);
  };
  for (std::size_t a = 0; a + e.problem.columns < e.size(); ++a) {
    for (const std::size_t b : {a + 1, a + e.problem.columns}) {
      if (!e.covered(a) || e.drawn[a].object != e.drawn[b].object) continue;
      tally(a, b);
      tally(b, a);
    }
  }
  return gradual > 2 * steps;
}

int missing_count(const Exhibit& e) {
  if (fades_to_background(e)) return 0;
  return e.count([&](std::size_t i) { return missing(e, i); });
}

/// The object whose outline the image has least of, if it has under half of it. An outline is a
/// step in colour, which a change of lighting makes larger or smaller but does not move.
std::optional<int> lost_outline(const Exhibit& e) {
  struct Tally {
    int kept = 0;
    int all = 0;
  };
  std::map<int, Tally> tallies;
  for_each_outline_pair(e, [&](std::size_t a, std::size_t b, std::size_t step) {
    const auto featureless = [&](std::size_t i) {
      const auto [least, most] = std::minmax({e.seen(i)[0], e.seen(i)[1], e.seen(i)[2]});
      return most < kPlainContrast || least > 250 || e.may_be_unlit(i) ||
             (!e.covered(i) && !e.off(i));
    };
    const int beside =
        std::min(contrast(e.seen(a - step), e.seen(a)), contrast(e.seen(b), e.seen(b + step)));
    const bool kept = contrast(e.seen(a), e.seen(b)) > kSlack + 1.5 * beside;
    if (!kept && featureless(a) && featureless(b)) return;
    for (const std::size_t i : {a, b}) {
      if (!e.covered(i)) continue;
      Tally& tally = tallies[e.drawn[i].object];
      ++tally.all;
      tally.kept += kept ? 1 : 0;
    }
  });

  std::optional<int> worst;
  double least = 0.5;
  for (const auto& [object, tally] : tallies) {
    if (tally.all < 30 || tally.kept >= least * tally.all) continue;
    least = 1.0 * tally.kept / tally.all;
    worst = object;
  }
  return worst;
}

bool outlines_match(const Exhibit& e) {
  return silhouettes_match(e) && !lost_outline(e) && !edges_misplaced(e);
}

/// Moves the drawing's silhouettes: seen = scale x (drawn - centre) + centre + shift, in the grid.
struct Stretch {
  Eigen::Array2d scale = {1, 1};
  Eigen::Array2d shift = {0, 0};
};

class SilhouetteFit {
 public:
  explicit SilhouetteFit(const Exhibit& exhibit)
      : e_(exhibit), size_(exhibit.problem.columns, exhibit.size() / exhibit.problem.columns) {}

  /// The pixels that only one of the image's and the moved silhouettes has, as a share of the
  /// silhouettes or of the background, whichever is smaller.
  double mismatch(const Stretch& stretch) const {
    std::array<int, 3> counts{};  // By how many of the two have the pixel.
    for (std::size_t i = 0; i < e_.size(); i += 3) {
      const Eigen::Array2d from = ((place(i) - stretch.shift) / stretch.scale + size_ / 2).floor();
      if (!((from >= 0).all() && (from < size_).all())) continue;
      const bool drawn = e_.covered(static_cast<std::size_t>(from.y() * size_.x() + from.x()));
      ++counts[(drawn ? 1 : 0) + (seen_empty(e_, i) ? 0 : 1)];
    }
    const int smaller = counts[1] + std::min(counts[0], counts[2]);
    return smaller < 100 ? 1 : 1.0 * counts[1] / smaller;
  }

  /// Starts from the silhouettes' means and spreads, and improves one number at a time.
  Stretch best() const {
    const auto [drawn_mean, drawn_spread] = moments([&](std::size_t i) { return e_.covered(i); });
    const auto [seen_mean, seen_spread] =
        moments([&](std::size_t i) { return !seen_empty(e_, i); });
    Stretch best{seen_spread / drawn_spread, seen_mean - seen_spread / drawn_spread * drawn_mean};
    double least = mismatch(best);
    for (double step = 8; step > 0.2;) {
      bool improved = false;
      for (int move = 0; move < 8; ++move) {
        Stretch next = best;
        const int axis = move % 2;
        const double change = move % 4 < 2 ? step : -step;
        (move < 4 ? next.shift : next.scale)[axis] += move < 4 ? change : 2 * change / size_[axis];
        if (const double found = mismatch(next); found < least - 1e-4) {
          least = found;
          best = next;
          improved = true;
        }
      }
      if (!improved) step /= 2;
    }
    return best;
  }

 private:
  /// From the image's centre.
  Eigen::Array2d place(std::size_t i) const {
    const std::size_t row = i / e_.problem.columns;
    return Eigen::Array2d(i % e_.problem.columns, row) + 0.5 - size_ / 2;
  }

  std::pair<Eigen::Array2d, Eigen::Array2d> moments(
      const std::function<bool(std::size_t)>& inside) const {
    Eigen::Array2d sum = {0, 0};
    Eigen::Array2d squares = {0, 0};
    for (std::size_t i = 0; i < e_.size(); ++i) {
      if (!inside(i)) continue;
      sum += place(i);
      squares += place(i).square();
    }
    const double count = std::max(e_.count(inside), 1);
    return {sum / count, (squares / count - (sum / count).square()).max(1).sqrt()};
  }

  const Exhibit& e_;
  Eigen::Array2d size_;
};

/// The pixels that are off and could tell which surface is seen, by what they show.
struct HiddenSurfaces {
  int telling = 0;
  int background = 0;
  int same_object = 0;
  int other_object = 0;

  bool explain(const Exhibit& e) const {
    const int off = e.count([&](std::size_t i) { return e.off(i); });
    const int unexplained = telling - background - same_object - other_object;

    // An object that has shrunk also shows the background, but what is left of it is wrong too.
    const int shown = e.count([&](std::size_t i) { return !seen_empty(e, i); });
    return telling >= 8 && 10 * telling >= off && 5 * unexplained <= std::min(telling, shown);
  }
};

HiddenSurfaces find_hidden_surfaces(const Exhibit& e) {
  constexpr std::size_t kMostLayers = 8;
  std::vector<std::size_t> open;
  std::vector<Pixel> pixels;
  HiddenSurfaces found;
  for (std::size_t i = 0; i < e.size(); ++i) {
    if (!e.off(i) || e.may_be_unlit(i)) continue;
    ++found.telling;
    if (seen_empty(e, i)) {
      ++found.background;
    } else {
      open.push_back(i);
      pixels.push_back(e.problem.grid.pixels[i]);
    }
  }

  const Coverage coverage = find_coverage(e.recipe, pixels);
  std::vector<bool> explained(open.size());
  Recipe peeled = e.recipe;
  for (peeled.only_hit = 0; peeled.only_hit < kMostLayers; ++*peeled.only_hit) {
    const Drawing layer = draw(peeled, pixels, coverage);
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (explained[k] || e.probe(open[k]).off(layer[k].rgba)) continue;
      explained[k] = true;
      ++(layer[k].object == e.drawn[open[k]].object ? found.same_object : found.other_object);
    }
  }
  return found;
}

/// Whether the pixels that are off form lines and dots, rather than areas.
bool differences_are_thin(const Exhibit& e) {
  const Misfit misfit = measure(e.problem.grid, e.drawn);
  return 4 * misfit.far_off < misfit.off;
}

}  // namespace

bool silhouettes_match(const Exhibit& e) {
  return extra_count(e) + missing_count(e) <= silhouette_noise(e);
}

bool edges_misplaced(const Exhibit& e) {
  int all = 0;
  int crossed = 0;
  for_each_outline_pair(e, [&](std::size_t a, std::size_t b, std::size_t step) {
    // The image has no step between a and b, and has one between the next two pixels.
    const int here = contrast(e.seen(a), e.seen(b));
    const auto moved_to = [&](std::size_t i, std::size_t next) {
      return e.off(i) && contrast(e.seen(i), e.seen(next)) > kPlainContrast + 3 * here;
    };
    ++all;
    crossed += moved_to(a, a - step) || moved_to(b, b + step) ? 1 : 0;
  });
  return crossed > 8 && crossed * e.problem.stride > 0.1 * all;
}

Observation silhouettes_transformed(const Exhibit& e) {
  if (silhouettes_match(e)) return std::nullopt;
  const SilhouetteFit fit(e);
  const Stretch stretch = fit.best();
  if (const double left = fit.mismatch(stretch); left > 0.06 || 4 * left > fit.mismatch({})) {
    return std::nullopt;
  }

  std::string changes;
  const auto add = [&](const std::string& change) {
    changes += (changes.empty() ? "" : " and ") + change;
  };
  const Eigen::Array2d& scale = stretch.scale;
  if (std::abs(scale.x() / scale.y() - 1) > 0.025) {
    add(fmt::format("stretched by {:.2f} across and {:.2f} down", scale.x(), scale.y()));
  } else if (std::abs(scale.mean() - 1) > 0.01) {
    add(fmt::format("scaled by {:.2f}", scale.mean()));
  }
  const Eigen::Array2d shift = stretch.shift * e.problem.stride;
  if (std::abs(shift.x()) >= 0.8) {
    add(fmt::format("shifted {:.1f} pixels {}", std::abs(shift.x()),
                    shift.x() > 0 ? "right" : "left"));
  }
  if (std::abs(shift.y()) >= 0.8) {
    add(fmt::format("shifted {:.1f} pixels {}", std::abs(shift.y()),
                    shift.y() > 0 ? "down" : "up"));
  }
  if (changes.empty()) return std::nullopt;
  return fmt::format("The silhouettes have the right shapes, but they are {}.", changes);
}

Observation cracks(const Exhibit& e) {
  if (!differences_are_thin(e)) return std::nullopt;
  const HiddenSurfaces hidden = find_hidden_surfaces(e);
  if (!hidden.explain(e) || 3 * hidden.other_object > 2 * hidden.telling) return std::nullopt;
  return "Thin lines or single pixels are left out, and what lies behind them shows.";
}

Observation hidden_surfaces_show(const Exhibit& e) {
  const HiddenSurfaces hidden = find_hidden_surfaces(e);
  if (!hidden.explain(e)) return std::nullopt;

  const int most = std::max({hidden.background, hidden.same_object, hidden.other_object});
  const char* shown = most == hidden.background    ? "the background"
                      : most == hidden.same_object ? "the far side of the same object"
                                                   : "an object that should be hidden";
  return fmt::format("Surfaces are in their places, but the wrong one is seen: {} pixels show {}.",
                     most * e.problem.stride * e.problem.stride, shown);
}

Observation clipped_triangles_differ(const Exhibit& e) {
  const auto whole = [&](std::size_t i) { return e.covered(i) && !e.drawn[i].clipped; };
  const int clipped = e.count([&](std::size_t i) { return e.drawn[i].clipped; });
  const int clipped_off = e.count([&](std::size_t i) { return e.drawn[i].clipped && e.off(i); });
  const int whole_right = e.count([&](std::size_t i) { return whole(i) && !e.off(i); });
  if (5 * clipped_off <= clipped || whole_right <= 0.7 * e.count(whole) || silhouettes_match(e)) {
    return std::nullopt;
  }
  return "Triangles that cross the near or the far plane are wrong, and the others are right.";
}

Observation parts_missing(const Exhibit& e) {
  const int noise = silhouette_noise(e);
  const int gone = missing_count(e);
  const int off = e.count([&](std::size_t i) { return e.off(i); });
  if (gone <= noise || 20 * gone < off || extra_count(e) > noise || differences_are_thin(e) ||
      lost_outline(e)) {
    return std::nullopt;
  }
  return fmt::format(
      "The outlines are in their places, but {} of what lies within them is missing.",
      percent(1.0 * gone / e.count([&](std::size_t i) { return e.covered(i); })));
}

Observation outlines_differ(const Exhibit& e) {
  if (outlines_match(e)) return std::nullopt;
  if (differences_are_thin(e)) return "Edges lie up to a pixel from their places.";
  if (const std::optional<int> object = lost_outline(e)) {
    return fmt::format("The outline of {} is not in its place.",
                       label("object", e.recipe.scene.objects[*object].name, *object));
  }
  if (silhouettes_match(e)) return "Edges lie up to a pixel from their places.";
  const int area = e.problem.stride * e.problem.stride;
  return fmt::format(
      "The silhouettes differ: {} pixels are drawn outside them, and {} are missing.",
      extra_count(e) * area, missing_count(e) * area);
}

}  // namespace gouraud::diagnosis
