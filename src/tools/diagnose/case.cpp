#include "tools/diagnose/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace gouraud::diagnosis {

Guess with(Guess guess, std::size_t mistake) {
  guess.insert(std::ranges::upper_bound(guess, mistake), mistake);
  return guess;
}

Guess without(Guess guess, std::size_t mistake) {
  std::erase(guess, mistake);
  return guess;
}

int contrast(const Rgba& a, const Rgba& b) {
  int most = 0;
  for (int c = 0; c < 4; ++c) most = std::max(most, std::abs(a[c] - b[c]));
  return most;
}

void Range::include(const Rgba& color) {
  for (int c = 0; c < 4; ++c) {
    low[c] = std::min(low[c], color[c]);
    high[c] = std::max(high[c], color[c]);
  }
}

bool Range::holds(const Rgba& color, int slack) const {
  for (int c = 0; c < 4; ++c) {
    if (color[c] < low[c] - slack || color[c] > high[c] + slack) return false;
  }
  return true;
}

Drawing Probes::draw(const Recipe& recipe, const Coverage& coverage) const {
  Drawing drawing = diagnosis::draw(recipe, pixels, coverage);
  for (std::size_t i = 0; i < known.size(); ++i) {
    Rgba& color = drawing[i].rgba;
    const Rgba other = drawing[i].tied.value_or(color);
    if (color == known[i].plain) {
      color = known[i].real;
    } else if (other != known[i].plain && known[i].error(other) < known[i].error(color)) {
      color = other;
    }
  }
  return drawing;
}

Misfit Probes::measure(const Drawing& drawing) const {
  Misfit misfit;
  for (std::size_t i = 0; i < known.size(); ++i) {
    const int error = std::min(known[i].error(drawing[i].rgba), 64);
    const bool off = known[i].off(drawing[i].rgba);
    misfit.off += off ? 1 : 0;
    misfit.far_off += known[i].far_off(drawing[i].rgba) ? 1 : 0;
    misfit.cost += off ? 1 + error / 64.0 : 0.1 * error / known[i].slack;
    misfit.error += error;
  }
  return misfit;
}

int Probes::count(const std::function<bool(std::size_t)>& test) const {
  int passed = 0;
  for (std::size_t i = 0; i < known.size(); ++i) passed += test(i) ? 1 : 0;
  return passed;
}

Case::Case(const Scene& placed, const Image& real, const Image& seen)
    : right(placed, assets_of(placed)), catalog(right) {
  lay_grid(real, seen);
  allow_for_rounding();
  observe_alpha();
  observe_background();
  listed_ = catalog.mistakes.size();
}

void Case::lay_grid(const Image& real, const Image& seen) {
  constexpr double kMostSamples = 200'000;
  const double samples = 1.0 * seen.width * seen.height * right.scene.image.samples;
  stride = static_cast<int>(std::ceil(std::sqrt(samples / kMostSamples)));
  columns = (seen.width + stride - 1) / stride;
  for (int y = 0; y < seen.height; y += stride) {
    for (int x = 0; x < seen.width; x += stride) {
      Probe probe{seen.at(x, y), real.at(x, y)};
      for (int row = std::max(y - 1, 0); row < std::min(y + 2, seen.height); ++row) {
        for (int column = std::max(x - 1, 0); column < std::min(x + 2, seen.width); ++column) {
          probe.around.include(seen.at(column, row));
        }
      }
      grid.pixels.push_back({x, y});
      grid.known.push_back(probe);
    }
  }
}

void Case::allow_for_rounding() {
  // Renderers estimate a pixel's footprint in a texture in different ways, and each is fair.
  Recipe blurring = right;
  blurring.level_bias = 0.25;
  const Drawing plain = draw(right, grid.pixels);
  const Drawing blurred = right.assets->mipmaps.empty() ? plain : draw(blurring, grid.pixels);
  for (std::size_t i = 0; i < plain.size(); ++i) {
    Probe& probe = grid.known[i];
    probe.plain = plain[i].rgba;
    probe.slack += probe.around.width() / 32 + contrast(blurred[i].rgba, probe.plain);
  }

  // Rounding moves an edge across a sample less often than once in a hundred edge pixels.
  constexpr int kEdgeContrast = 12;
  const bool has_sharp_texels = std::ranges::any_of(right.scene.objects, [](const Object& object) {
    return std::ranges::any_of(object.materials, [](const Material& material) {
      return material.filter == Filter::kNearest || material.alpha == AlphaMode::kCutout;
    });
  });
  const int on_edges = grid.count([&](std::size_t i) {
    return (has_sharp_texels || !plain[i].textured) && grid.known[i].around.width() > kEdgeContrast;
  });
  strays_ = 6 + on_edges * right.scene.image.samples / 100;
  allowance_ = 2 + grid.count([&](std::size_t i) { return plain[i].object >= 0; }) / 5000;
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
  const Drawing& drawing = whole({}).drawing;
  std::map<Rgba, int> counts;
  Rgba expected{};
  int total = 0;
  for (std::size_t i = 0; i < drawing.size(); ++i) {
    if (drawing[i].object >= 0) continue;
    ++counts[grid.known[i].seen];
    expected = grid.known[i].real;
    ++total;
  }
  if (total == 0) return;
  const auto [color, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });

  // If the scene's own background is still common, the commonest colour is a surface that moved.
  if (!observed.empty()) expected[3] = color[3];
  const int remaining =
      grid.count([&](std::size_t i) { return contrast(grid.known[i].seen, expected) <= kSlack; });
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

Guess Case::guessed(Guess guess) const {
  for (const std::size_t index : observed) std::erase(guess, index);
  return guess;
}

Recipe Case::recipe(const Guess& guess) const {
  Recipe changed = right;
  for (const std::size_t index : guess) mistake(index).edit.apply(changed);
  return changed;
}

const Whole& Case::whole(const Guess& guess) {
  const auto [entry, is_new] = drawn.try_emplace(guess);
  if (is_new) {
    entry->second.drawing = grid.draw(recipe(guess));
    entry->second.misfit = grid.measure(entry->second.drawing);
  }
  return entry->second;
}

Probes Case::choose_probes(const Drawing& drawing) const {
  std::set<std::size_t> chosen;
  const auto take = [&](int count, const std::function<bool(std::size_t)>& wanted) {
    std::vector<std::size_t> pool;
    for (std::size_t i = 0; i < drawing.size(); ++i) {
      if (wanted(i)) pool.push_back(i);
    }
    // Steps of the golden ratio spread evenly, and follow no pattern in the image.
    for (int k = 0; k < count && !pool.empty(); ++k) {
      const double place = std::fmod(k * 0.6180339887498949, 1);
      chosen.insert(pool[static_cast<std::size_t>(place * static_cast<double>(pool.size()))]);
    }
  };
  const Drawing& unmistaken = drawn.at({}).drawing;
  take(250, [](std::size_t) { return true; });
  take(300, [&](std::size_t i) { return unmistaken[i].object >= 0; });
  take(300, [&](std::size_t i) { return grid.known[i].off(drawing[i].rgba); });
  take(150, [&](std::size_t i) { return grid.known[i].far_off(drawing[i].rgba); });

  Probes probes;
  for (const std::size_t i : chosen) {
    probes.pixels.push_back(grid.pixels[i]);
    probes.known.push_back(grid.known[i]);
  }
  return probes;
}

int Case::excess(const Guess& guess, Edges edges) {
  const Misfit& misfit = whole(guess).misfit;
  if (edges == Edges::kLoose) return misfit.far_off;
  return std::max(misfit.off - strays_, misfit.far_off);
}

int Case::most_left(Edges edges) {
  const int differing = std::min(excess({}, edges), excess(observed, edges));
  return allowance() + static_cast<int>((edges == Edges::kExact ? 0.02 : 0.08) * differing);
}

}  // namespace gouraud::diagnosis
