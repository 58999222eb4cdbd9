// From a scene's lights and fog to view space. This is where the three lighting models differ.
#pragma once

#include "gouraud/scene.h"
#include "scene/view.h"
#include "shading/parameters.h"

namespace gouraud {

EyeLighting make_lighting(const Scene& scene, const View& view);

EyeFog make_fog(const Fog& fog, Shading shading, const View& view);

}  // namespace gouraud
