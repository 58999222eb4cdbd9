// Lights and normals made visible, as small unlit objects.
#pragma once

#include <vector>

#include "gouraud/scene.h"
#include "scene/instances.h"
#include "scene/view.h"

namespace gouraud {

/// For each enabled light, in its colour: a ball where it is, and a spike the way that it shines.
std::vector<Object> light_markers(const std::vector<Light>& lights, const World& world,
                                  const View& view);

/// A spike along each vertex normal of each instance.
Object normal_markers(const World& world);

}  // namespace gouraud
