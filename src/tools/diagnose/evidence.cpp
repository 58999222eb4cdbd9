#include "tools/diagnose/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/diagnose/percent.h"

namespace gouraud::diagnosis {
namespace {

/// Colours this many levels apart are plainly different.
constexpr int kPlainContrast = 10;

/// Calls `visit(a, b, step)` for neighbours a and b = a + step that show different objects in
/// plainly different colours. The pixels a - step and b + step exist too.
void for_each_outline_pair(
    const Exhibit& e, const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) {
  const std::size_t columns = e.problem.columns;
  for (std::size_t a = columns; a + 2 * columns < e.drawn.size(); ++a) {
    if (a % columns == 0 || a % columns + 2 >= columns) continue;
    for (const std::size_t b : {a + 1, a + columns}) {
      const bool plainly = contrast(e.drawn[a].rgba, e.drawn[b].rgba) > kPlainContrast;
      if (plainly && e.drawn[a].object != e.drawn[b].object) visit(a, b, b - a);
    }
  }
}

/// How many pixels of the silhouettes rounding may change.
int silhouette_noise(const Exhibit& e) {
  int length = 0;
  for_each_outline_pair(e, [&](std::size_t, std::size_t, std::size_t) { ++length; });
  return 4 + length * e.recipe.scene.image.samples / 50;
}

/// The pixels where the image has something and the drawing has nothing.
int extra_count(const Exhibit& e) {
  return e.count([&](std::size_t i) { return !e.covered(i) && e.off(i); });
}

/// The pixels where the image has the background, and the drawing a surface that is unlike it.
int missing_count(const Exhibit& e) {
  const auto change = [&](std::size_t i) { return contrast(e.drawn[i].rgba, e.background); };
  const auto empty = [&](std::size_t i) { return e.probe(i).error(e.background) <= 1; };
  const auto gone = [&](std::size_t i) {
    return e.covered(i) && empty(i) && change(i) > kPlainContrast;
  };

  // Surfaces that are too dark on black reach it by degrees. A part that is missing ends at a step,
  // and the pixel beside it is right.
  int gradual = 0;
  int steps = 0;
  const auto tally = [&](std::size_t i, std::size_t beside) {
    if (!gone(i) || empty(beside) || e.drawn[i].object != e.drawn[beside].object) return;
    const bool faded = 2 * e.probe(beside).error(e.drawn[beside].rgba) > change(i) &&
                       e.probe(beside).error(e.background) < change(i);
    ++(faded ? gradual : steps);
  };
  for (std::size_t a = 0; a + e.problem.columns < e.drawn.size(); ++a) {
    for (const std::size_t b : {a + 1, a + e.problem.columns}) {
      tally(a, b);
      tally(b, a);
    }
  }
  if (gradual > 2 * steps) return 0;
  return e.count([&](std::size_t i) {
    // A smooth run of colours may pass through the background's by chance.
    const int around = e.probe(i).around.width();
    return gone(i) && !e.may_be_unlit(i) && (around == 0 || around > 2 * kPlainContrast);
  });
}

/// An object whose outline the image has under half of. An outline is a step in colour, which a
/// change of lighting makes larger or smaller but does not move.
std::optional<int> lost_outline(const Exhibit& e) {
  const auto featureless = [&](std::size_t i) {
    const auto [least, most] = std::minmax({e.seen(i)[0], e.seen(i)[1], e.seen(i)[2]});
    return most < kPlainContrast || least > 250 || e.may_be_unlit(i) ||
           (!e.covered(i) && !e.off(i));
  };
  std::map<int, std::array<int, 2>> tallies;  // Of each object's outline: lost, and kept.
  for_each_outline_pair(e, [&](std::size_t a, std::size_t b, std::size_t step) {
    const int beside =
        std::min(contrast(e.seen(a - step), e.seen(a)), contrast(e.seen(b), e.seen(b + step)));
    const bool kept = contrast(e.seen(a), e.seen(b)) > kSlack + 1.5 * beside;
    if (!kept && featureless(a) && featureless(b)) return;
    for (const std::size_t i : {a, b}) ++tallies[e.drawn[i].object][kept ? 1 : 0];
  });
  for (const auto& [object, tally] : tallies) {
    if (object >= 0 && tally[0] + tally[1] >= 30 && tally[0] > tally[1]) return object;
  }
  return std::nullopt;
}

/// Whether the pixels that are off form lines and dots, rather than areas.
bool differences_are_thin(const Exhibit& e) { return 4 * e.misfit.far_off < e.misfit.off; }

/// Of the pixels that are off, how many show the background, the far side of their object, and
/// another object. Unset if many show none of these.
std::optional<std::array<int, 3>> find_hidden_surfaces(const Exhibit& e) {
  const auto empty = [&](std::size_t i) { return e.probe(i).error(e.background) <= kSlack; };
  const auto telling = [&](std::size_t i) { return e.off(i) && !e.may_be_unlit(i); };
  const int all = e.count(telling);
  if (all < 8 || 10 * all < e.misfit.off) return std::nullopt;

  std::array<int, 3> found = {e.count([&](std::size_t i) { return telling(i) && empty(i); })};
  std::vector<bool> explained(e.drawn.size());
  const Coverage coverage = find_coverage(e.recipe, e.problem.grid.pixels);
  Recipe peeled = e.recipe;
  for (std::size_t hit = 0; hit < 8; ++hit) {
    peeled.only_hit = hit;
    const Drawing peel = draw(peeled, e.problem.grid.pixels, coverage);
    for (std::size_t i = 0; i < peel.size(); ++i) {
      if (explained[i] || !telling(i) || empty(i) || e.probe(i).off(peel[i].rgba)) continue;
      explained[i] = true;
      ++found[peel[i].object == e.drawn[i].object ? 1 : 2];
    }
  }

  // An object that has shrunk also shows the background, but what is left of it is wrong too.
  const int shown = e.count([&](std::size_t i) { return !empty(i); });
  if (5 * (all - found[0] - found[1] - found[2]) > std::min(all, shown)) return std::nullopt;
  return found;
}

Observation cracks(const Exhibit& e) {
  const auto hidden = differences_are_thin(e) ? find_hidden_surfaces(e) : std::nullopt;
  if (!hidden || (*hidden)[2] > 2 * ((*hidden)[0] + (*hidden)[1])) return std::nullopt;
  return "Thin lines or single pixels are left out, and what lies behind them shows.";
}

Observation hidden_surfaces_show(const Exhibit& e) {
  constexpr std::array kShown = {"the background", "the far side of the same object",
                                 "an object that should be hidden"};
  const auto hidden = find_hidden_surfaces(e);
  if (!hidden) return std::nullopt;
  const auto most = std::ranges::max_element(*hidden) - hidden->begin();
  return fmt::format("Surfaces are in their places, but the wrong one is seen: {} pixels show {}.",
                     (*hidden)[most] * e.problem.stride * e.problem.stride, kShown[most]);
}

Observation clipped_triangles_differ(const Exhibit& e) {
  const int clipped = e.count([&](std::size_t i) { return e.drawn[i].clipped; });
  const int clipped_off = e.count([&](std::size_t i) { return e.drawn[i].clipped && e.off(i); });
  const int others_off = e.misfit.off - extra_count(e) - clipped_off;
  if (5 * clipped_off <= clipped || others_off >= 0.3 * (e.covered_count - clipped)) {
    return std::nullopt;
  }
  // With the right silhouettes, a texture that is only on clipped triangles may be what is wrong.
  const auto spared = [&](std::size_t i) { return e.drawn[i].textured && !e.drawn[i].clipped; };
  const auto spoilt = [&](std::size_t i) {
    return !e.drawn[i].textured && e.drawn[i].clipped && e.off(i);
  };
  const bool clears_textures = e.count(spared) > 500 || e.count(spoilt) > 50;
  if (silhouettes_match(e) && (!clears_textures || 100 * others_off > clipped_off))
    return std::nullopt;
  return "Triangles that cross the near or the far plane are wrong, and the others are right.";
}

Observation parts_missing(const Exhibit& e) {
  const int noise = silhouette_noise(e);
  const int gone = missing_count(e);
  if (gone <= noise || 20 * gone < e.misfit.off || extra_count(e) > noise ||
      differences_are_thin(e) || lost_outline(e)) {
    return std::nullopt;
  }
  return fmt::format(
      "The outlines are in their places, but {} of what lies within them is missing.",
      percent(1.0 * gone / e.covered_count));
}

Observation surfaces_are_right(const Exhibit& e) {
  const int extra = extra_count(e);
  const double empty = static_cast<double>(e.drawn.size()) - e.covered_count;
  if (20 * (e.misfit.off - extra) >= e.covered_count || extra <= 0.9 * empty) return std::nullopt;
  return "The surfaces are right, and the background is wrong.";
}

Observation one_curve_fits(const Exhibit& e) {
  // The curve is the median of what the image has for each right level, in any channel.
  std::map<int, std::vector<int>> levels;
  for (std::size_t i = 0; i < e.drawn.size(); ++i) {
    for (int c = 0; c < 3 && e.covered(i); ++c) levels[e.drawn[i].rgba[c]].push_back(e.seen(i)[c]);
  }
  std::map<int, int> curve;
  for (auto& [level, seen] : levels) {
    std::ranges::nth_element(seen, seen.begin() + std::ssize(seen) / 2);
    curve[level] = seen[seen.size() / 2];
  }

  // A level may have been rounded either way before the curve was applied.
  const auto on_curve = [&](std::size_t i, int c) {
    const int level = e.drawn[i].rgba[c];
    const auto [least, most] =
        std::ranges::minmax_element(curve.lower_bound(level - 1), curve.upper_bound(level + 1), {},
                                    [](const auto& point) { return point.second; });
    return e.seen(i)[c] >= least->second - 1 && e.seen(i)[c] <= most->second + 1;
  };
  const int misses = e.count([&](std::size_t i) {
    return e.covered(i) && !(on_curve(i, 0) && on_curve(i, 1) && on_curve(i, 2));
  });
  const int off = e.misfit.off - extra_count(e);
  if (curve.size() < 48 || 20 * misses >= off) return std::nullopt;

  // Wrong lighting can give a curve too: any curve on grey surfaces, and a plain factor on others.
  const auto [middle, middle_seen] = *std::next(curve.begin(), std::ssize(curve) / 2);
  const double gain = 1.0 * middle_seen / std::max(middle, 1);
  const bool is_factor = std::ranges::all_of(curve, [&](const auto& point) {
    return std::abs(point.second - std::min(gain * point.first, 255.0)) <= 4 || point.second == 255;
  });
  const int colored = e.count([&](std::size_t i) {
    const auto [least, most] =
        std::minmax({e.drawn[i].rgba[0], e.drawn[i].rgba[1], e.drawn[i].rgba[2]});
    return e.covered(i) && e.off(i) && most - least > 16;
  });
  if ((is_factor || 10 * colored < off) && !e.recipe.empty_pixel) return std::nullopt;
  return fmt::format(
      "Every byte is one function of the right byte, on all surfaces: {} becomes {}, and {} "
      "becomes {}.",
      middle, middle_seen, curve.rbegin()->first, curve.rbegin()->second);
}

/// Whether the surfaces of a kind are wrong in many places, and the others nearly nowhere.
bool off_only_where(const Exhibit& e, bool DrawnPixel::*kind) {
  const auto other = [&](std::size_t i) { return e.covered(i) && !(e.drawn[i].*kind); };
  const int others_off = e.count([&](std::size_t i) { return other(i) && e.off(i); });
  return 20 * others_off <= std::min(e.misfit.off, e.count(other));
}

Observation only_blending_differs(const Exhibit& e) {
  if (!off_only_where(e, &DrawnPixel::blended)) return std::nullopt;
  return "Only translucent surfaces are wrong.";
}

/// Light changes slowly, so within a few pixels it only scales a texture's detail. The detail at a
/// pixel is its difference from the mean of the four beside it.
Observation texture_pattern_differs(const Exhibit& e) {
  if (!off_only_where(e, &DrawnPixel::textured)) return std::nullopt;
  const std::size_t columns = e.problem.columns;
  std::map<std::array<std::size_t, 3>, Vector3d> windows;  // Sums of squares and of products.
  for (std::size_t i = columns; i + columns < e.drawn.size(); ++i) {
    const std::array beside = {i - 1, i + 1, i - columns, i + columns};
    const auto elsewhere = [&](std::size_t k) { return e.drawn[k].object != e.drawn[i].object; };
    if (!e.drawn[i].textured || !e.off(i) || std::ranges::any_of(beside, elsewhere)) continue;
    for (std::size_t c = 0; c < 3; ++c) {
      if (e.probe(i).around.high[c] < 12 || e.probe(i).around.high[c] == 255) continue;
      double right = 0;
      double seen = 0;
      for (const std::size_t k : beside) {
        right += (e.drawn[i].rgba[c] - e.drawn[k].rgba[c]) / 4.0;
        seen += (e.seen(i)[c] - e.seen(k)[c]) / 4.0;
      }
      const auto window = windows.try_emplace({i / columns / 6, i % columns / 6, c}, 0, 0, 0).first;
      window->second += Vector3d(right * right, seen * seen, right * seen);
    }
  }
  int telling = 0;
  int changed = 0;
  for (const auto& [place, sums] : windows) {
    if (sums[0] < 100) continue;
    ++telling;
    changed += sums[2] <= 0.9 * std::sqrt(sums[0] * sums[1]) ? 1 : 0;
  }
  if (changed < 6 || changed < 0.4 * telling) return std::nullopt;
  return "The outlines are right, but textured surfaces do not show their textures' patterns in "
         "the right places.";
}

Observation only_textures_differ(const Exhibit& e) {
  const int textured = e.count([&](std::size_t i) { return e.drawn[i].textured; });
  if (!off_only_where(e, &DrawnPixel::textured) || textured > 0.95 * e.covered_count ||
      2 * e.misfit.off < textured) {
    return std::nullopt;
  }
  return "Textured surfaces are wrong, and those with no texture are right.";
}

Observation only_vertex_colors_differ(const Exhibit& e) {
  if (!off_only_where(e, &DrawnPixel::painted)) return std::nullopt;
  return "The outlines are right, but the colours between the vertices are wrong.";
}

Observation lit_colors_differ(const Exhibit& e) {
  const auto wrong = [&](std::size_t i) { return e.covered(i) && e.off(i); };
  const auto brightness = [](const Rgba& color) { return color[0] + color[1] + color[2]; };
  const int off = e.count(wrong);
  const int darker = e.count([&](std::size_t i) {
    return wrong(i) && brightness(e.seen(i)) < brightness(e.drawn[i].rgba);
  });
  const char* how = darker < 0.05 * off ? "too bright" : "too dark or too bright";
  const std::string seen = fmt::format(
      "The outlines are right, but {} of the surfaces' pixels are {}.",
      percent(1.0 * off / std::max(e.covered_count, 1)), darker > 0.95 * off ? "too dark" : how);

  const Drawing matt = e.redraw(no_specular());
  const auto shines = [&](std::size_t i) { return matt[i].rgba != e.drawn[i].rgba; };
  const bool on_highlights = e.count(shines) < 0.7 * e.covered_count && e.count([&](std::size_t i) {
    return wrong(i) && shines(i);
  }) > 0.9 * off;
  return seen + (on_highlights ? " They lie where the specular term shows." : "");
}

}  // namespace

Exhibit::Exhibit(Case& examined, const Guess& known)
    : problem(examined),
      recipe(examined.recipe(known)),
      drawn(examined.whole(known).drawing),
      misfit(examined.whole(known).misfit),
      unlit(redraw(no_diffuse() + no_specular())),
      background(background_of(recipe)),
      covered_count(count([&](std::size_t i) { return covered(i); })) {}

Drawing Exhibit::redraw(const Edit& edit) const {
  Recipe changed = recipe;
  edit.apply(changed);
  return problem.grid.draw(changed);
}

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

Observation outlines_differ(const Exhibit& e) {
  const std::optional<int> object = lost_outline(e);
  const bool same_silhouettes = silhouettes_match(e);
  if (same_silhouettes && !object && !edges_misplaced(e)) return std::nullopt;
  if (differences_are_thin(e) || (same_silhouettes && !object)) {
    return "Edges lie up to a pixel from their places.";
  }
  if (object) {
    return fmt::format("The outline of {} is not in its place.",
                       label("object", e.recipe.scene.objects[*object].name, *object));
  }
  const int area = e.problem.stride * e.problem.stride;
  return fmt::format(
      "The silhouettes differ: {} pixels are drawn outside them, and {} are missing.",
      extra_count(e) * area, missing_count(e) * area);
}

std::optional<Evidence> weigh_evidence(const Exhibit& exhibit, std::optional<PipelineStage> only) {
  using enum PipelineStage;
  static constexpr std::pair<PipelineStage, Observation (*)(const Exhibit&)> kTests[] = {
      {kOutput, surfaces_are_right},
      {kOutput, one_curve_fits},
      {kGeometry, cracks},
      {kVisibility, hidden_surfaces_show},
      {kVisibility, clipped_triangles_differ},
      {kVisibility, parts_missing},
      {kGeometry, outlines_differ},
      {kOutput, only_blending_differs},
      {kTexturing, texture_pattern_differs},
      {kTexturing, only_textures_differ},
      {kInterpolation, only_vertex_colors_differ},
      {kLighting, lit_colors_differ}};
  for (const auto& [stage, test] : kTests) {
    if (only && stage != only) continue;
    if (const Observation seen = test(exhibit)) return Evidence{stage, *seen};
  }
  return std::nullopt;
}

}  // namespace gouraud::diagnosis
