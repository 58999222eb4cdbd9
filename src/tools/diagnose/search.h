// The search for mistakes that reproduce an image, and the verdict on what it finds.
#pragma once

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

/// Draws the most promising guesses, so that `problem.drawn` has them. Returns the mistakes that
/// best divide the image into objects, whatever its colours.
std::vector<std::size_t> search(Case& problem, bool edges_misplaced);

/// The mistakes that fit the image as well as one of a guess does, when each takes its place. The
/// commonest come first.
std::vector<std::size_t> equivalents(Case& problem, const Guess& guess, std::size_t mistake,
                                     Edges edges);

/// One mistake that the image needs, and those that would serve in its place.
struct Group {
  std::vector<std::size_t> mistakes;
  int changed_pixels = 0;
  bool on_textures = false;     ///< Most of those pixels are on textured surfaces.
  bool on_paint = false;        ///< Most of them show unlit vertex colours.
  const char* doubt = nullptr;  ///< Why it is not named as a cause, if it is not.
};

struct Explanation {
  Guess guess{};  ///< One mistake from each group. Empty if none reproduce the image.
  std::vector<Group> groups{};
};

/// The best guess that has been drawn, reproduces the image and has no mistake to spare.
Explanation judge(Case& problem, Edges edges);

/// A sentence that names settings under which mistakes that give one image give different ones.
std::string tell_apart(const Case& problem, const std::vector<std::size_t>& mistakes);

}  // namespace gouraud::diagnosis
