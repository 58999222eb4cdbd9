// The pixels on which two correct renderers may disagree.
#pragma once

#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud::diagnosis {

/// `seen`, with the pixel of `real` wherever rounding explains a difference of over `slack` levels.
/// `real` is the image of `placed`, whose camera is placed, and `seen` has its size.
Image without_rounding(const Scene& placed, const Image& real, const Image& seen, int slack);

}  // namespace gouraud::diagnosis
