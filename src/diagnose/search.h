// The search for mistakes that reproduce an image.
#pragma once

#include <vector>

#include "diagnose/case.h"

namespace gouraud::diagnosis {

/// One mistake that the image needs, and those that would serve in its place.
struct Group {
  std::vector<std::size_t> mistakes;  ///< In the catalog.
  int changed_pixels = 0;
  bool on_textures = false;  ///< Most of those pixels are on textured surfaces.
};

struct Explanation {
  Guess guess;  ///< One mistake from each group. Empty if none reproduce the image.
  std::vector<Group> groups;
  Edges edges = Edges::kExact;
  double share = 0;       ///< Of the differing pixels that it puts right.
  bool complete = false;  ///< Nothing is left that rounding does not explain.
  /// Mistakes in geometry that best divide the image into objects, whatever its colours.
  std::vector<std::size_t> outline_mistakes;
};

/// Edges::kLoose is tried as well if the image's edges are seen to be slightly misplaced.
/// Mistakes whose amounts are read from the image are added to the case's catalog.
Explanation search(Case& problem, bool edges_misplaced);

/// The mistakes that each give the image alone.
std::vector<std::size_t> reproducing_mistakes(Case& problem);

}  // namespace gouraud::diagnosis
