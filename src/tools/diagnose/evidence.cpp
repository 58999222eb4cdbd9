#include "tools/diagnose/evidence.h"

namespace gouraud::diagnosis {

Exhibit::Exhibit(const Case& examined, const Guess& known)
    : problem(examined),
      recipe(examined.recipe(known)),
      coverage(find_coverage(recipe, examined.grid.pixels)),
      drawn(known.empty() ? examined.right_drawing : examined.grid.draw(recipe, coverage)),
      ambient_only_(redraw(no_direct_light())) {
  const Recipe& r = recipe;
  const Pixel corner;
  background = draw(r, {&corner, 1}, {{}, {}, std::vector<std::size_t>(r.scene.image.samples + 1)})
                   .front()
                   .rgba;
}

int Exhibit::count(const std::function<bool(std::size_t)>& test) const {
  int passed = 0;
  for (std::size_t i = 0; i < size(); ++i) passed += test(i) ? 1 : 0;
  return passed;
}

Drawing Exhibit::redraw(const Edit& edit) const {
  Recipe changed = recipe;
  edit.apply(changed);
  return draw(changed, problem.grid.pixels, coverage);
}

bool Exhibit::may_be_unlit(std::size_t i) const {
  return covered(i) && !probe(i).off(ambient_only_[i].rgba);
}

std::optional<Evidence> weigh_evidence(const Exhibit& exhibit, std::optional<PipelineStage> only) {
  using enum PipelineStage;
  static constexpr std::pair<PipelineStage, Observation (*)(const Exhibit&)> kTests[] = {
      {kOutput, surfaces_are_right},
      {kOutput, channels_mixed},
      {kOutput, one_curve_fits},
      {kGeometry, silhouettes_transformed},
      {kGeometry, cracks},
      {kVisibility, hidden_surfaces_show},
      {kVisibility, clipped_triangles_differ},
      {kVisibility, parts_missing},

      {kGeometry, outlines_differ},
      {kOutput, only_full_bytes_differ},
      {kOutput, only_blending_differs},
      {kTexturing, texture_pattern_differs},
      {kLighting, terms_fit},
      {kTexturing, only_textures_differ},
      {kLighting, lit_colors_differ}};
  for (const auto& [stage, test] : kTests) {
    if (only && stage != only) continue;
    if (const Observation seen = test(exhibit)) return Evidence{stage, *seen};
  }
  return std::nullopt;
}

}  // namespace gouraud::diagnosis
