// Reads the amount of a mistake from an image.
#pragma once

#include <optional>

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

/// The mistake with the amount that brings `others` closest to the image. Unset if no amount takes
/// away most of the difference.
std::optional<Mistake> fit(const Case& problem, const Guess& others, const Probes& probes,
                           const FittedMistake& mistake);

}  // namespace gouraud::diagnosis
