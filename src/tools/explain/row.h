// One scanline, with what a table or a graph needs of each pixel's working.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "gouraud/explain.h"

namespace gouraud::teaching {

/// A few fields of a FragmentWorking.
struct RowSurface {
  std::size_t object = 0;
  std::size_t material = 0;
  std::size_t triangle = 0;
  Color diffuse{};
  Color specular{};
  Vec2 uv{};
  double fog = 1;
  bool ground = false;
};

struct RowPixel {
  Rgba rgba{};
  std::size_t fragments = 0;
  std::optional<RowSurface> surface{};  ///< Of the chief fragment.
};

/// Throws Error if the scene is not valid or the image has no such row.
std::vector<RowPixel> explain_row(const Scene& scene, int y);

}  // namespace gouraud::teaching
