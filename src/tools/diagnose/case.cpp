#include "tools/diagnose/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace gouraud::diagnosis {
namespace {

/// The grid has about this many samples at most.
constexpr double kMostSamples = 200'000;

/// A pixel is on an edge if its neighbours span more than this many levels.
constexpr int kEdgeContrast = 12;

/// Rounding moves an edge across a sample less often than once in this many edge pixels.
constexpr int kEdgePixelsPerStray = 100;

Probe probe_at(const Image& real, const Image& seen, int x, int y) {
  const Rgba own = seen.at(x, y);
  Probe probe{own, own, own, real.at(x, y), {}};
  for (int row = std::max(y - 1, 0); row < std::min(y + 2, seen.height); ++row) {
    for (int column = std::max(x - 1, 0); column < std::min(x + 2, seen.width); ++column) {
      probe.include(seen.at(column, row));
    }
  }
  probe.slack += contrast(probe.low, probe.high) / 32;
  return probe;
}

}  // namespace

int contrast(const Rgba& a, const Rgba& b) {
  int most = 0;
  for (int c = 0; c < 4; ++c) most = std::max(most, std::abs(a[c] - b[c]));
  return most;
}

void Probe::include(const Rgba& neighbor) {
  for (int c = 0; c < 4; ++c) {
    low[c] = std::min(low[c], neighbor[c]);
    high[c] = std::max(high[c], neighbor[c]);
  }
}

int Probe::error(const Rgba& drawn) const {
  const bool colorless = real[3] == 0 && seen[3] == 0;
  return colorless ? drawn[3] : contrast(seen, drawn);
}

bool Probe::far_off(const Rgba& drawn) const {
  if (!off(drawn)) return false;
  for (int c = 0; c < 4; ++c) {
    if (drawn[c] < low[c] - slack || drawn[c] > high[c] + slack) return true;
  }
  return false;
}

Drawing Probes::draw(const Recipe& recipe, const Coverage& coverage) const {
  Drawing drawing = diagnosis::draw(recipe, pixels, coverage);
  for (std::size_t i = 0; i < size(); ++i) {
    DrawnPixel& drawn = drawing[i];
    const Probe& probe = known[i];
    if (drawn.rgba == probe.plain) {
      drawn.rgba = probe.real;
      continue;
    }
    for (const Rgba& other : drawn.tied) {
      if (other != probe.plain && probe.error(other) < probe.error(drawn.rgba)) drawn.rgba = other;
    }
  }
  return drawing;
}

Misfit measure(const Probes& probes, const Drawing& drawing) {
  Misfit misfit;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const Probe& probe = probes.known[i];
    const int error = probe.error(drawing[i].rgba);
    if (error <= probe.slack) {
      misfit.cost += 0.1 * error / probe.slack;
      continue;
    }
    ++misfit.off;
    misfit.far_off += probe.far_off(drawing[i].rgba) ? 1 : 0;
    misfit.cost += 1 + std::min(error, 64) / 64.0;
  }
  return misfit;
}

Case::Case(const Scene& placed, const Image& real, const Image& seen)
    : right(placed, std::make_shared<Assets>(placed)), catalog(right) {
  lay_grid(real, seen);
  observe_alpha();
  observe_background();
}

void Case::lay_grid(const Image& real, const Image& seen) {
  const double samples = 1.0 * seen.width * seen.height * right.scene.image.samples;
  stride = static_cast<int>(std::ceil(std::sqrt(samples / kMostSamples)));
  columns = (seen.width + stride - 1) / stride;
  for (int y = 0; y < seen.height; y += stride) {
    for (int x = 0; x < seen.width; x += stride) {
      grid.pixels.push_back({x, y});
      grid.known.push_back(probe_at(real, seen, x, y));
    }
  }

  const Coverage coverage = find_coverage(right, grid.pixels);
  right_drawing = draw(right, grid.pixels, coverage);
  const bool has_sharp_texels = std::ranges::any_of(right.scene.objects, [](const Object& object) {
    return std::ranges::any_of(object.materials, [](const Material& material) {
      return material.filter == Filter::kNearest || material.alpha == AlphaMode::kCutout;
    });
  });
  int on_edges = 0;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    Probe& probe = grid.known[i];
    probe.plain = std::exchange(right_drawing[i].rgba, probe.real);
    covered_ += right_drawing[i].object >= 0 ? 1 : 0;
    const bool smooth = right_drawing[i].textured && !has_sharp_texels;
    on_edges += !smooth && contrast(probe.low, probe.high) > kEdgeContrast ? 1 : 0;
  }
  strays_ = 6 + on_edges * right.scene.image.samples / kEdgePixelsPerStray;

  // Renderers estimate a pixel's footprint in a texture in different ways, and each is fair.
  if (right.assets->mipmaps.empty()) return;
  Recipe blurred = right;
  blurred.level_bias = 0.25;
  const Drawing other = draw(blurred, grid.pixels, coverage);
  for (std::size_t i = 0; i < grid.size(); ++i) {
    grid.known[i].slack += contrast(other[i].rgba, grid.known[i].plain);
  }
}

void Case::observe_alpha() {
  const std::uint8_t alpha = grid.known[0].seen[3];
  const auto all_have_it = [&](Rgba Probe::*image) {
    return std::ranges::all_of(grid.known, [&](const Probe& p) { return (p.*image)[3] == alpha; });
  };
  if (!all_have_it(&Probe::seen) || all_have_it(&Probe::real)) return;
  observed.push_back(catalog.mistakes.size());
  catalog.add("wrong_alpha", fmt::format("every pixel has an alpha of {}", alpha),
              {[alpha](Recipe& r) { r.constant_alpha = alpha; }});
}

void Case::observe_background() {
  std::map<Rgba, int> counts;
  Rgba expected{};
  int total = 0;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (right_drawing[i].object >= 0) continue;
    ++counts[grid.known[i].seen];
    expected = grid.known[i].real;
    ++total;
  }
  if (total == 0) return;
  const auto [color, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });

  // If the scene's own background is still common, the commonest colour is a surface that moved.
  if (!observed.empty()) expected[3] = color[3];
  const auto remaining = std::ranges::count_if(
      grid.known, [&](const Probe& probe) { return contrast(probe.seen, expected) <= kSlack; });
  const bool colorless = color[3] == 0 && expected[3] == 0 && observed.empty();
  if (colorless || contrast(color, expected) <= kSlack || 3 * count < total) return;
  if (10 * remaining > total && 10 * count < 9 * total) return;

  observed.push_back(catalog.mistakes.size());
  const Edit edit = [bytes = color](Recipe& r) { r.empty_pixel = bytes; };
  if (color[3] != expected[3]) {
    catalog.add("wrong_alpha",
                fmt::format("the background has an alpha of {}, not {}", color[3], expected[3]),
                {edit});
  } else {
    catalog.add("wrong_background",
                fmt::format("the background is ({}, {}, {}); the scene's is ({}, {}, {})", color[0],
                            color[1], color[2], expected[0], expected[1], expected[2]),
                {edit});
  }
}

Recipe Case::recipe(const Guess& guess) const {
  Recipe changed = right;
  for (const std::size_t index : guess) catalog.mistakes[index].edit.apply(changed);
  return changed;
}

Probes Case::choose_probes(const std::vector<Rgba>& colors) const {
  std::set<std::size_t> chosen;
  const auto take = [&](std::size_t count, const auto& wanted) {
    std::vector<std::size_t> pool;
    for (std::size_t i = 0; i < grid.size(); ++i) {
      if (wanted(i)) pool.push_back(i);
    }
    // Steps of the golden ratio spread evenly, and follow no pattern in the image.
    for (std::size_t k = 0; k < count && !pool.empty(); ++k) {
      const double place = std::fmod(static_cast<double>(k) * 0.6180339887498949, 1);
      chosen.insert(pool[static_cast<std::size_t>(place * static_cast<double>(pool.size()))]);
    }
  };
  take(250, [](std::size_t) { return true; });
  take(300, [&](std::size_t i) { return right_drawing[i].object >= 0; });
  take(300, [&](std::size_t i) { return grid.known[i].off(colors[i]); });
  take(150, [&](std::size_t i) { return grid.known[i].far_off(colors[i]); });

  Probes probes;
  for (const std::size_t i : chosen) {
    probes.pixels.push_back(grid.pixels[i]);
    probes.known.push_back(grid.known[i]);
  }
  return probes;
}

int Case::excess(const Misfit& misfit, Edges edges) const {
  if (edges == Edges::kLoose) return misfit.far_off;
  return misfit.far_off + std::max(misfit.off - misfit.far_off - strays_, 0);
}

}  // namespace gouraud::diagnosis
