// The plain rasterizer's first half: which triangles cover which samples.
//
// It visits only the pixels that it is asked about, so that a mistake can be tried on a thousand
// pixels before it is tried on all of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

struct Pixel {
  int x = 0;
  int y = 0;
};

/// A triangle on the screen: one of the mesh's, or a part that clipping has left of one.
struct Piece {
  std::size_t object = 0;
  std::size_t triangle = 0;
  bool front = true;
  bool clipped = false;
  std::array<Vector2d, 3> screen;
  Vector3d w;
  Vector3d depth;    ///< Along the view axis.
  Matrix3d corners;  ///< Column i is corner i, as weights of the mesh triangle's vertices.

  /// The barycentric weights of a point on the screen.
  Vector3d screen_weights(const Vector2d& point) const;
};

struct Coverage {
  std::vector<Piece> pieces;
  std::vector<std::uint32_t> hits;  ///< Indices of pieces: sample by sample, in drawing order.
  std::vector<std::size_t> starts;  ///< Where each sample's hits begin, and one more.

  /// Samples are counted pixel by pixel. Culled triangles are included.
  std::span<const std::uint32_t> at(std::size_t sample) const {
    return {hits.data() + starts[sample], hits.data() + starts[sample + 1]};
  }
};

/// Where a pixel's sample lies on the screen.
Vector2d sample_position(const Recipe& recipe, const Pixel& pixel, int sample);

/// `pixels` are in reading order.
Coverage find_coverage(const Recipe& recipe, std::span<const Pixel> pixels);

}  // namespace gouraud::diagnosis
