// What an image shows about each stage of its renderer, with no guess at the mistake.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/diagnose/case.h"
#include "tools/diagnose/percent.h"

namespace gouraud::diagnosis {

/// The image beside a drawing of the scene, on the case's grid. The drawing has the mistakes that
/// are already known.
class Exhibit {
 public:
  Exhibit(const Case& examined, const Guess& known);

  std::size_t size() const { return drawn.size(); }
  const Probe& probe(std::size_t i) const { return problem.grid.known[i]; }
  const Rgba& seen(std::size_t i) const { return probe(i).seen; }
  bool off(std::size_t i) const { return probe(i).off(drawn[i].rgba); }
  bool covered(std::size_t i) const { return drawn[i].object >= 0; }

  /// How many pixels pass a test.
  int count(const std::function<bool(std::size_t)>& test) const;

  /// The drawing with one more change.
  Drawing redraw(const Edit& edit) const;

  /// Whether a pixel looks as it would if no light reached its surface. Such a pixel says nothing
  /// of where the surface is.
  bool may_be_unlit(std::size_t i) const;

  const Case& problem;
  Recipe recipe;
  Coverage coverage;
  Drawing drawn;
  Rgba background{};

 private:
  Drawing ambient_only_;
};

/// A sentence on what was seen, if a test finds its stage wrong.
using Observation = std::optional<std::string>;

/// Set if the image has been a JPEG. Its errors then look like those of any stage.
Observation jpeg_losses(const Image& real, const Image& seen);

/// Whether the image has something exactly where the drawing has, and nowhere else.
bool silhouettes_match(const Exhibit& exhibit);

/// Whether many pixels at the objects' outlines have the colour from across the outline.
bool edges_misplaced(const Exhibit& exhibit);

Observation silhouettes_transformed(const Exhibit& exhibit);
Observation cracks(const Exhibit& exhibit);
Observation hidden_surfaces_show(const Exhibit& exhibit);
Observation clipped_triangles_differ(const Exhibit& exhibit);
Observation parts_missing(const Exhibit& exhibit);
Observation outlines_differ(const Exhibit& exhibit);

Observation surfaces_are_right(const Exhibit& exhibit);
Observation channels_mixed(const Exhibit& exhibit);
Observation one_curve_fits(const Exhibit& exhibit);
Observation only_full_bytes_differ(const Exhibit& exhibit);
Observation only_blending_differs(const Exhibit& exhibit);
Observation texture_pattern_differs(const Exhibit& exhibit);
Observation terms_fit(const Exhibit& exhibit);
Observation only_textures_differ(const Exhibit& exhibit);
Observation lit_colors_differ(const Exhibit& exhibit);

struct Evidence {
  PipelineStage stage;
  std::string seen;
};

/// Runs the tests above, from the most telling, until one finds its stage wrong. With `only`, it
/// runs that stage's tests alone.
std::optional<Evidence> weigh_evidence(const Exhibit& exhibit,
                                       std::optional<PipelineStage> only = std::nullopt);

}  // namespace gouraud::diagnosis
