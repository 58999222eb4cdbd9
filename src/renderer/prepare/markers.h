// Lights and normals made visible, as small unlit objects.
#pragma once

#include <vector>

#include "gouraud/scene.h"
#include "renderer/scene/instances.h"
#include "renderer/scene/view.h"

namespace gouraud {

/// For each enabled light, in its colour: a ball where it is, and a spike the way that it shines.
/// A directional light has no place, so its spike lies over the image, on the side it comes from.
std::vector<Object> light_markers(const std::vector<Light>& lights, const ImageSettings& image,
                                  const View& view);

/// A spike along each vertex normal of each instance.
Object normal_markers(const World& world);

}  // namespace gouraud
