// Rounding moves an edge by a small part of a pixel. If the edge runs along a row of samples, the
// whole row changes, so no count of pixels is a fair tolerance. The scene is therefore drawn again
// with each decision tipped both ways, and a pixel may have any colour between the results.
#include "tools/diagnose/rounding.h"

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

Image without_rounding(const Scene& placed, const Image& real, const Image& seen, int slack) {
  // Snapping to 1/256 of a pixel moves a vertex by 1/512, and floats move a clipped one as far.
  constexpr double kNudge = 1.0 / 128;
  constexpr double kLeeway = 1e-4;
  constexpr std::size_t kMostPixels = 20'000;  // More is no rounding, and would be slow to draw.

  std::vector<Pixel> pixels;
  for (int y = 0; y < seen.height; ++y) {
    for (int x = 0; x < seen.width; ++x) {
      if (contrast(real.at(x, y), seen.at(x, y)) > slack) pixels.push_back({x, y});
    }
    if (pixels.size() > kMostPixels) return seen;
  }
  if (pixels.empty()) return seen;

  Recipe recipe(placed, assets_of(placed));
  const Drawing plain = draw(recipe, pixels);
  std::vector<Range> fair(pixels.size());
  recipe.snap_steps = 1 << 24;
  for (const double x : {-1, 1}) {
    for (const double y : {-1, 1}) {
      recipe.nudge = kNudge * Array2d(x, y);
      recipe.leeway = kLeeway * x;
      const Drawing tipped = draw(recipe, pixels);
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        fair[i].include(tipped[i].rgba);
        // Where two surfaces cross, either may win. At one depth exactly, the later must.
        if (!tipped[i].coplanar) fair[i].include(tipped[i].tied.value_or(tipped[i].rgba));
      }
    }
  }

  Image settled{seen.width, seen.height, 4};
  for (int y = 0; y < seen.height; ++y) {
    for (int x = 0; x < seen.width; ++x) {
      const Rgba color = seen.at(x, y);
      settled.pixels.insert(settled.pixels.end(), color.begin(), color.end());
    }
  }
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const Rgba right = real.at(pixels[i].x, pixels[i].y);
    // The plain rasterizer is no judge of a feature that it lacks.
    if (contrast(plain[i].rgba, right) <= kSlack) fair[i].include(right);
    if (fair[i].holds(right, kSlack) && fair[i].holds(seen.at(pixels[i].x, pixels[i].y), slack)) {
      std::ranges::copy(right, &settled.pixels[settled.offset(pixels[i].x, pixels[i].y)]);
    }
  }
  return settled;
}

}  // namespace gouraud::diagnosis
