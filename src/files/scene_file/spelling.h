// Values as a scene file spells them.
#pragma once

#include <string>

#include "gouraud/scene.h"

namespace gouraud {

std::string spelling(LightingModel model);
std::string spelling(Shading shading);
std::string spelling(Highlight highlight);
std::string spelling(LightType type);
std::string spelling(Show show);
std::string spelling(Filter filter);
std::string spelling(Blend blend);
std::string spelling(StageOp op);
std::string spelling(UvSource source);

}  // namespace gouraud
