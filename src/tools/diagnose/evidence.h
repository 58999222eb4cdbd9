// What an image shows about each stage of its renderer, with no guess at the mistake.
#pragma once

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

/// A sentence on what was seen, if a test finds something wrong.
using Observation = std::optional<std::string>;

/// Set if the image has been a JPEG. Its errors then look like those of any stage.
Observation jpeg_losses(const Image& real, const Image& seen);

/// The image beside a drawing of the scene that has the mistakes already known, on the case's grid.
struct Exhibit {
  Exhibit(Case& examined, const Guess& known);

  const Probe& probe(std::size_t i) const { return problem.grid.known[i]; }
  const Rgba& seen(std::size_t i) const { return probe(i).seen; }
  bool off(std::size_t i) const { return probe(i).off(drawn[i].rgba); }
  bool covered(std::size_t i) const { return drawn[i].object >= 0; }
  int count(const std::function<bool(std::size_t)>& test) const { return problem.grid.count(test); }

  /// The drawing with one more change.
  Drawing redraw(const Edit& edit) const;

  /// Whether a pixel looks as if no light reached its surface. It says nothing of where that is.
  bool may_be_unlit(std::size_t i) const { return covered(i) && !probe(i).off(unlit[i].rgba); }

  const Case& problem;
  Recipe recipe;
  const Drawing& drawn;
  const Misfit& misfit;
  Drawing unlit;
  Rgba background;
  int covered_count;
};

/// Whether the image has something exactly where the drawing has, and nowhere else.
bool silhouettes_match(const Exhibit& e);

/// Whether many pixels at the objects' outlines have the colour from across the outline.
bool edges_misplaced(const Exhibit& e);

Observation outlines_differ(const Exhibit& e);

struct Evidence {
  PipelineStage stage;
  std::string seen;
};

/// Runs the tests of every stage, or of `only`, from the most telling, until one finds a fault.
std::optional<Evidence> weigh_evidence(const Exhibit& exhibit, std::optional<PipelineStage> only);

}  // namespace gouraud::diagnosis
