#include "files/scene_file/spelling.h"

#include "files/scene_file/keys.h"

namespace gouraud {

std::string spelling(LightingModel model) { return kAsLightingModel.write(model); }
std::string spelling(Shading shading) { return kAsShading.write(shading); }
std::string spelling(Highlight highlight) { return kAsHighlight.write(highlight); }
std::string spelling(LightType type) { return kAsLightType.write(type); }
std::string spelling(Show show) { return kAsShow.write(show); }
std::string spelling(Filter filter) { return kAsFilter.write(filter); }
std::string spelling(Blend blend) { return kAsBlend.write(blend); }
std::string spelling(StageOp op) { return kAsStageOp.write(op); }
std::string spelling(UvSource source) { return kAsUvSource.write(source); }

}  // namespace gouraud
