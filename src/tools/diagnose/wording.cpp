// A diagnosis in words and as JSON.
#include <fmt/core.h>

#include <algorithm>

#include "tools/diagnose/json.h"
#include "tools/diagnose/percent.h"

namespace gouraud {

std::string stage_name(PipelineStage stage) {
  switch (stage) {
    case PipelineStage::kGeometry: return "geometry";
    case PipelineStage::kVisibility: return "visibility";
    case PipelineStage::kInterpolation: return "interpolation";
    case PipelineStage::kLighting: return "lighting";
    case PipelineStage::kTexturing: return "texturing";
    case PipelineStage::kOutput: break;
  }
  return "output";
}

std::string Diagnosis::text() const {
  std::string text =
      stage ? fmt::format("first wrong stage in the {} image: {}",
                          examined_expected ? "expected" : "actual", stage_name(*stage))
            : "no stage was found to be wrong";
  // Nothing in an empty image shows whether its surfaces were misplaced or hidden.
  if (stage == PipelineStage::kGeometry && !causes.empty() && causes[0].id == "empty_image") {
    text += " or visibility";
  }
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const Cause& cause = causes[i];
    const bool alternative = i > 0 && causes[i - 1].group == cause.group;
    text += fmt::format("\n  {:<12}{}", alternative ? "or" : (i == 0 ? "cause" : "and"),
                        cause.description);
    if (!alternative) text += fmt::format(" (explains {})", percent(cause.share));
  }
  if (stage && causes.empty()) {
    text += fmt::format("\n  {:<12}the image does not prove any known mistake", "cause");
  }
  for (const std::string& note : notes) text += fmt::format("\n  {:<12}{}", "note", note);
  return text;
}

Json diagnosis::json_of(const Diagnosis& diagnosis) {
  Json causes = Json::array();
  for (const Cause& cause : diagnosis.causes) {
    causes.push_back({{"id", cause.id},
                      {"description", cause.description},
                      {"share", cause.share},
                      {"stage", stage_name(cause.stage)},
                      {"group", cause.group}});
  }
  return {{"examined", diagnosis.examined_expected ? "expected" : "actual"},
          {"stage", diagnosis.stage ? Json(stage_name(*diagnosis.stage)) : Json()},
          {"causes", causes},
          {"notes", diagnosis.notes}};
}

}  // namespace gouraud
