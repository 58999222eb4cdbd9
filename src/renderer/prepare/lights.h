// From a scene's lights and fog to view space. This is where the three lighting models differ.
#pragma once

#include "gouraud/scene.h"
#include "renderer/scene/view.h"
#include "renderer/shading/parameters.h"

namespace gouraud {

EyeLighting make_lighting(const Scene& scene, const View& view);

/// Those of `lighting` that are named. `lights` are the scene's.
EyeLighting only_lights(EyeLighting lighting, const std::vector<Light>& lights,
                        const std::vector<std::string>& names);

EyeFog make_fog(const Fog& fog, bool per_pixel, const View& view);

}  // namespace gouraud
