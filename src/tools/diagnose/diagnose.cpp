// Puts the search for mistakes and the evidence on each stage together.
#include "gouraud/diagnose.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "gouraud/camera.h"
#include "renderer/scene/ground.h"
#include "tools/diagnose/evidence.h"
#include "tools/diagnose/rounding.h"
#include "tools/diagnose/search.h"
#include "tools/golden/pixels.h"

namespace gouraud {
namespace diagnosis {
namespace {

/// The sum of the levels by which pixels differ, beyond `slack`.
std::int64_t distance(const Image& a, const Image& b, int slack) {
  std::int64_t sum = 0;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x)
      sum += std::max(golden::delta(a.at(x, y), b.at(x, y)) - slack, 0);
  }
  return sum;
}

/// So many mistakes give an image of one colour that none of them is worth naming as the cause.
void explain_one_color(const Case& problem, const Rgba& color, Diagnosis& diagnosis) {
  diagnosis.stage = PipelineStage::kGeometry;
  if (contrast(color, background_of(problem.right)) <= kSlack) {
    diagnosis.causes = {
        {"empty_image", "the image is empty: nothing shows against the background", 1}};
    diagnosis.notes = {
        "An empty image cannot show which stage lost the surfaces. Check that one vertex lands on "
        "the screen, then draw with no culling, no depth test and a fixed colour.",
        "Often the camera looks away from its target, a matrix is transposed, the depth test is "
        "reversed or its buffer is cleared to 0, or the front faces are culled."};
  } else if (color[0] == color[1] && color[1] == color[2] && color[0] % 255 == 0) {
    diagnosis.stage = PipelineStage::kOutput;
    const std::string words =
        fmt::format("the image is empty: it is all {}, without even the background",
                    color[0] == 0 ? "black" : "white");
    diagnosis.causes = {{"empty_image", words, 1, PipelineStage::kOutput}};
    diagnosis.notes = {"Check that the pixels reach the file, as bytes from 0 to 255."};
  } else {
    diagnosis.notes = {"The image has one colour. One surface may fill all of it."};
  }
}

/// Cutting fractions off is within the slack, so it is looked for only if nothing else is wrong.
void explain_rounding(Case& problem, Diagnosis& diagnosis) {
  Recipe recipe = problem.right;
  recipe.slips.set(kBytesTruncated);
  const Probes& grid = problem.grid;
  const Drawing cut = draw(recipe, grid.pixels);
  const auto shows = [&](std::size_t i) {
    return cut[i].object >= 0 && cut[i].rgba != grid.known[i].plain;
  };
  const double changed = grid.count(shows);
  const int agreeing =
      grid.count([&](std::size_t i) { return shows(i) && cut[i].rgba == grid.known[i].seen; });
  if (changed > 100 && agreeing > 0.9 * changed) {
    diagnosis.stage = PipelineStage::kOutput;
    diagnosis.causes = {{"bytes_truncated",
                         "255 x value is cut off to a whole number; round it to the nearest",
                         agreeing / changed, PipelineStage::kOutput}};
  } else if (problem.whole({}).misfit.off == 0) {
    diagnosis.notes = {"The differences are so small that rounding can explain them."};
  } else {
    diagnosis.notes = {
        "The differences are small but for some pixels at edges. Rounding can explain them."};
  }
}

/// A mistake in interpolation belongs to the stage whose values it mostly spoils. Unlit vertex
/// colours pass through no other.
PipelineStage stage_of(const Mistake& mistake, const Group& group) {
  const bool in_weights = mistake.family == Family::kInterpolation;
  if (group.on_paint && (in_weights || mistake.id == "flat_shading")) {
    return PipelineStage::kInterpolation;
  }
  return in_weights && group.on_textures ? PipelineStage::kTexturing : mistake.stage;
}

void name_causes(Case& problem, Explanation found, Diagnosis& diagnosis) {
  std::ranges::stable_sort(found.groups, std::greater(), &Group::changed_pixels);
  const double left = 1.0 * problem.whole(found.guess).misfit.off / problem.whole({}).misfit.off;
  double changed = 0;
  for (const Group& group : found.groups) changed += group.changed_pixels;

  int number = 0;
  for (const Group& group : found.groups) {
    for (const std::size_t index : group.mistakes) {
      const Mistake& mistake = problem.mistake(index);
      const PipelineStage stage = stage_of(mistake, group);
      diagnosis.stage = std::min(diagnosis.stage.value_or(stage), stage);
      if (group.doubt != nullptr) continue;
      diagnosis.causes.push_back({mistake.id, mistake.description,
                                  (1 - left) * group.changed_pixels / changed, stage, number});
    }
    if (group.doubt != nullptr) {
      diagnosis.notes.push_back(
          fmt::format("{}: {}.", group.doubt, problem.mistake(group.mistakes[0]).description));
      continue;
    }
    if (group.mistakes.size() > 1) {
      diagnosis.notes.push_back(fmt::format("In this scene, {} mistakes give the same image. {}",
                                            group.mistakes.size(),
                                            tell_apart(problem, group.mistakes)));
    }
    ++number;
  }
}

/// With no cause to name, what was read from the image or fits its outlines is still worth saying.
void note_partial_findings(Case& problem, const Exhibit& exhibit,
                           const std::vector<std::size_t>& outline_mistakes, Diagnosis& diagnosis) {
  const double size = static_cast<double>(exhibit.drawn.size());
  const int empty_off =
      exhibit.count([&](std::size_t i) { return !exhibit.covered(i) && exhibit.off(i); });
  for (const std::size_t index : problem.observed) {
    if (2 * empty_off > size - exhibit.covered_count) break;
    diagnosis.notes.push_back(fmt::format("Also, {}.", problem.mistake(index).description));
  }
  if (silhouettes_match(exhibit)) return;
  for (const std::size_t index : outline_mistakes) {
    const Exhibit moved(problem, with(problem.observed, index));
    if (moved.covered_count > 0.9 * size || outlines_differ(moved)) continue;
    diagnosis.stage = problem.mistake(index).stage;
    diagnosis.notes.push_back(
        fmt::format("One mistake gives the same outlines, but not the same colours: {}.",
                    problem.mistake(index).description));
    return;
  }
}

/// `settled` is the image without the differences that rounding explains.
void explain(Case& problem, const Image& settled, Diagnosis& diagnosis) {
  const int unsettled = problem.grid.count([&](std::size_t i) {
    const Probe& probe = problem.grid.known[i];
    const Pixel& pixel = problem.grid.pixels[i];
    return probe.off(probe.real) && settled.at(pixel.x, pixel.y) != probe.real;
  });
  if (unsettled <= problem.allowance()) return explain_rounding(problem, diagnosis);
  if (problem.excess({}) <= problem.allowance()) {
    // So few pixels may be a coarser rounding than ours, unless a mistake gives exactly them.
    problem.allow_no_strays();
    if (unsettled >= kLeastChanged) search(problem, false);
    name_causes(problem, judge(problem, Edges::kExact), diagnosis);
    if (!diagnosis.causes.empty()) return;
    diagnosis = {.examined_expected = diagnosis.examined_expected};
    return explain_rounding(problem, diagnosis);
  }
  const Rgba corner = problem.grid.known[0].seen;
  if (std::ranges::all_of(problem.grid.known, [&](const Probe& p) { return p.seen == corner; })) {
    return explain_one_color(problem, corner, diagnosis);
  }

  const Exhibit exhibit(problem, problem.observed);
  const bool misplaced = edges_misplaced(exhibit);
  const std::vector<std::size_t> outline_mistakes = search(problem, misplaced);
  Explanation found = judge(problem, Edges::kExact);
  const bool loose = found.guess.empty() && misplaced;
  if (loose) found = judge(problem, Edges::kLoose);
  name_causes(problem, found, diagnosis);
  if (loose && !found.guess.empty() && edges_misplaced(Exhibit(problem, found.guess))) {
    diagnosis.stage = PipelineStage::kGeometry;
    diagnosis.notes.insert(diagnosis.notes.begin(), "Edges lie up to a pixel from their places.");
    return;
  }

  // What the first wrong stage looks like. The background's own mistake needs no more words.
  if (found.guess.empty() || found.guess != problem.observed) {
    if (const std::optional<Evidence> evidence = weigh_evidence(exhibit, diagnosis.stage)) {
      diagnosis.stage = evidence->stage;
      diagnosis.notes.insert(diagnosis.notes.begin(), evidence->seen);
    }
  }
  if (found.guess.empty()) {
    note_partial_findings(problem, exhibit, outline_mistakes, diagnosis);
  } else if (problem.excess(found.guess) > problem.allowance()) {
    diagnosis.notes.emplace_back("A few pixels differ for some other reason.");
  }
}

/// The rasterizer that tries mistakes casts no shadows, so in a scene with them it could prove
/// none.
void explain_shadowed(Scene scene, const Image& wrong, const RenderOptions& options,
                      Diagnosis& diagnosis) {
  for (Light& light : scene.lights) light.shadows = false;
  if (distance(render(scene, options), wrong, kSlack) == 0) {
    diagnosis.stage = PipelineStage::kLighting;
    diagnosis.causes = {{"shadows_missing", "no shadows are cast", 1, PipelineStage::kLighting}};
  } else {
    diagnosis.notes = {
        "No cause is looked for in a scene with shadows. Turn them off, and draw both images "
        "again."};
  }
}

}  // namespace
}  // namespace diagnosis

Diagnosis diagnose(const Scene& scene, const Image& expected, const Image& actual,
                   const RenderOptions& options) {
  using diagnosis::distance;
  using diagnosis::kSlack;
  Scene placed = golden::scene_at_size(scene, expected, actual);
  placed.camera = placed_camera(placed);
  const Image real = render(placed, options);

  // The images may have been given in either order.
  Diagnosis result;
  const auto off = [&](const Image& image) {
    return std::pair(distance(real, image, kSlack), distance(real, image, 0));
  };
  result.examined_expected = off(expected) > off(actual);
  const Image& wrong = result.examined_expected ? expected : actual;
  const Image& other = result.examined_expected ? actual : expected;
  if (distance(expected, actual, 0) == 0) return result;
  if (2 * distance(real, other, kSlack) > distance(expected, actual, kSlack)) {
    result.notes = {"Neither image is this scene's own. Check the scene."};
  } else if (const diagnosis::Observation losses = diagnosis::jpeg_losses(real, wrong)) {
    result.notes = {*losses};
  } else if (std::ranges::any_of(placed.lights, casts_shadows)) {
    diagnosis::explain_shadowed(placed, wrong, options, result);
  } else {
    Threads(options.threads).run([&] {
      diagnosis::Case problem(placed, real, wrong);
      diagnosis::explain(problem, diagnosis::without_rounding(placed, real, wrong, kSlack), result);
    });
  }
  return result;
}

}  // namespace gouraud
