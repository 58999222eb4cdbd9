// Which of the guesses that were drawn the image really shows.
#pragma once

#include <vector>

#include "tools/diagnose/trials.h"

namespace gouraud::diagnosis {

/// Why a mistake that fits the image is still not named as a cause.
enum class Doubt {
  kNone,
  kInexact,     ///< Its pixels are further off than this renderer's rounding puts the others.
  kOverlapped,  ///< It shows only where another mistake does, so it may just adjust that one.
};

/// One mistake that the image needs, and those that would serve in its place.
struct Group {
  std::vector<std::size_t> mistakes;  ///< In the catalog.
  int changed_pixels = 0;
  bool on_textures = false;  ///< Most of those pixels are on textured surfaces.
  Doubt doubt = Doubt::kNone;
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

/// Takes the best guess that reproduces the image and has no mistake to spare.
Explanation judge(const Case& problem, Trials& trials, Edges edges);

}  // namespace gouraud::diagnosis
