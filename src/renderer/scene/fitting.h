// Placing a camera so that the whole scene is in the image.
#pragma once

#include "gouraud/scene.h"
#include "renderer/scene/instances.h"

namespace gouraud {

/// `camera` with its position, target and height filled in. The scene fits from each of `views`
/// directions, evenly spaced around `up`.
Camera fit_camera(Camera camera, const ImageSettings& image, const World& world, int views = 1);

}  // namespace gouraud
