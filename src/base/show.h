// The two kinds of image that a scene can show.
#pragma once

#include "gouraud/scene.h"

namespace gouraud {

/// Whether the image holds a number for each surface, such as its depth, and not its light.
constexpr bool is_buffer(Show show) { return show >= Show::kNormal; }

}  // namespace gouraud
