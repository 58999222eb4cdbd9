// The search for mistakes that reproduce an image.
#pragma once

#include <vector>

#include "tools/diagnose/verdict.h"

namespace gouraud::diagnosis {

/// Edges::kLoose is tried as well if the image's edges are seen to be slightly misplaced.
/// Mistakes whose amounts are read from the image are added to the case's catalog.
Explanation search(Case& problem, bool edges_misplaced);

/// The mistakes that each give the image alone.
std::vector<std::size_t> reproducing_mistakes(Case& problem);

}  // namespace gouraud::diagnosis
