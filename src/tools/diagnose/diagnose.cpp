// Puts the search for mistakes and the evidence on each stage together.
#include "gouraud/diagnose.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "gouraud/camera.h"
#include "tools/diagnose/evidence.h"
#include "tools/diagnose/search.h"
#include "tools/diagnose/tell_apart.h"
#include "tools/golden/pixels.h"

namespace gouraud {
namespace diagnosis {
namespace {

/// The sum over the pixels of the levels by which they differ, beyond `slack`.
std::int64_t distance(const Image& a, const Image& b, int slack) {
  std::int64_t sum = 0;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x) {
      sum += std::max(golden::delta(a.at(x, y), b.at(x, y)) - slack, 0);
    }
  }
  return sum;
}

/// So many mistakes give an image of one colour that none of them is worth naming as the cause.
bool explain_empty_image(Case& problem, Diagnosis& diagnosis) {
  const Rgba color = problem.grid.known[0].seen;
  const auto has_color = [&](const Probe& probe) { return probe.seen == color; };
  if (!std::ranges::all_of(problem.grid.known, has_color)) return false;

  const Rgba background = Exhibit(problem, {}).background;
  const bool cleared = contrast(color, background) <= kSlack;
  const bool blank = color[0] == color[1] && color[1] == color[2] && color[0] % 255 == 0;
  if (!cleared && !blank) {
    diagnosis.stage = PipelineStage::kGeometry;
    diagnosis.notes.emplace_back("The image has one colour. One surface may fill all of it.");
    return true;
  }

  diagnosis.stage = cleared ? PipelineStage::kGeometry : PipelineStage::kOutput;
  diagnosis.causes.push_back(
      {"empty_image",
       cleared ? "the image is empty: nothing shows against the background"
               : fmt::format("the image is empty: it is all {}, without even the background",
                             color[0] == 0 ? "black" : "white"),
       1, *diagnosis.stage});
  diagnosis.notes.emplace_back(
      cleared ? "An empty image cannot show which stage lost the surfaces. Check that one vertex "
                "lands on the screen, then draw with no culling, no depth test and a fixed colour."
              : "Check that the pixels reach the file, as bytes from 0 to 255.");

  std::set<std::string> ids;
  std::vector<std::size_t> mistakes = reproducing_mistakes(problem);
  std::erase_if(mistakes, [&](std::size_t i) {
    return std::ranges::count(problem.observed, i) > 0 ||
           !ids.insert(problem.catalog.mistakes[i].id).second;
  });
  for (const std::size_t i : mistakes) {
    diagnosis.notes.push_back(fmt::format("One mistake that gives this image, among others: {}.",
                                          problem.catalog.mistakes[i].description));
  }
  if (mistakes.size() > 1) diagnosis.notes.push_back(tell_apart(problem, mistakes));
  return true;
}

/// Cutting fractions off is within the slack, so it is looked for only if nothing else is wrong.
void explain_rounding(const Case& problem, const Misfit& misfit, Diagnosis& diagnosis) {
  Recipe recipe = problem.right;
  recipe.slips.set(kBytesTruncated);
  const Drawing truncated = draw(recipe, problem.grid.pixels);
  int changed = 0;
  int agreeing = 0;
  for (std::size_t i = 0; i < truncated.size(); ++i) {
    const Probe& probe = problem.grid.known[i];
    if (truncated[i].rgba == probe.plain || truncated[i].object < 0) continue;
    ++changed;
    agreeing += truncated[i].rgba == probe.seen ? 1 : 0;
  }
  if (changed > 100 && agreeing > 0.9 * changed) {
    diagnosis.stage = PipelineStage::kOutput;
    diagnosis.causes.push_back({"bytes_truncated",
                                "255 x value is cut off to a whole number; round it to the nearest",
                                1.0 * agreeing / changed, PipelineStage::kOutput});
  } else if (misfit.off == 0) {
    diagnosis.notes.emplace_back("The differences are so small that rounding can explain them.");
  } else {
    diagnosis.notes.emplace_back(
        "The differences are small but for a few pixels at edges. Rounding can explain them.");
  }
}

void name_causes(const Case& problem, Explanation found, Diagnosis& diagnosis) {
  std::ranges::stable_sort(found.groups, std::greater(), &Group::changed_pixels);
  double changed = 0;
  for (const Group& group : found.groups) changed += group.changed_pixels;

  int number = 0;
  for (const Group& group : found.groups) {
    for (const std::size_t index : group.mistakes) {
      const Mistake& mistake = problem.catalog.mistakes[index];
      const PipelineStage stage =
          mistake.interpolates && group.on_textures ? PipelineStage::kTexturing : mistake.stage;
      diagnosis.stage = std::min(diagnosis.stage.value_or(stage), stage);
      if (group.doubt != Doubt::kNone) continue;
      diagnosis.causes.push_back({mistake.id, mistake.description,
                                  found.share * group.changed_pixels / changed, stage, number});
    }
    if (group.doubt != Doubt::kNone) {
      diagnosis.notes.push_back(fmt::format(
          "{}: {}.",
          group.doubt == Doubt::kInexact ? "One mistake gives nearly this image, but not exactly, "
                                           "so the real one may only be like it"
                                         : "One more mistake completes the image, but it shows "
                                           "only where another does, so it is not certain",
          problem.catalog.mistakes[group.mistakes[0]].description));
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
void note_partial_findings(const Case& problem, const Explanation& found, const Exhibit& exhibit,
                           Diagnosis& diagnosis) {
  const int empty = exhibit.count([&](std::size_t i) { return !exhibit.covered(i); });
  const int empty_off =
      exhibit.count([&](std::size_t i) { return !exhibit.covered(i) && exhibit.off(i); });
  for (const std::size_t index : problem.observed) {
    if (2 * empty_off > empty) break;
    diagnosis.notes.push_back(
        fmt::format("Also, {}.", problem.catalog.mistakes[index].description));
  }
  if (silhouettes_match(exhibit)) return;
  for (const std::size_t index : found.outline_mistakes) {
    Guess guess = problem.observed;
    guess.insert(guess.begin(), index);
    const Exhibit moved(problem, guess);
    const int covered = moved.count([&](std::size_t i) { return moved.covered(i); });
    if (covered > 0.9 * static_cast<double>(moved.size()) || outlines_differ(moved)) continue;
    const Mistake& mistake = problem.catalog.mistakes[index];
    diagnosis.stage = mistake.stage;
    diagnosis.notes.push_back(fmt::format(
        "One mistake gives the same outlines, but not the same colours: {}.", mistake.description));
    return;
  }
}

void explain(Case& problem, Diagnosis& diagnosis) {
  const Misfit misfit = measure(problem.grid, problem.right_drawing);
  if (problem.excess(misfit) <= problem.allowance()) {
    return explain_rounding(problem, misfit, diagnosis);
  }
  if (explain_empty_image(problem, diagnosis)) return;

  const Exhibit exhibit(problem, problem.observed);
  const Explanation found = search(problem, edges_misplaced(exhibit));
  name_causes(problem, found, diagnosis);
  if (found.edges == Edges::kLoose && edges_misplaced(Exhibit(problem, found.guess))) {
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
  if (found.guess.empty()) return note_partial_findings(problem, found, exhibit, diagnosis);
  if (!found.complete) diagnosis.notes.emplace_back("A few pixels differ for some other reason.");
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
    result.notes.emplace_back("Neither image is this scene's own. Check the scene.");
    return result;
  }
  if (const diagnosis::Observation losses = diagnosis::jpeg_losses(real, wrong)) {
    result.notes.push_back(*losses);
    return result;
  }

  Threads(options.threads).run([&] {
    diagnosis::Case problem(placed, real, wrong);
    diagnosis::explain(problem, result);
  });
  return result;
}

}  // namespace gouraud
