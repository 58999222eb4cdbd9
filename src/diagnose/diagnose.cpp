// Names the mistakes that a search turns up, once they have been weighed on the whole picture.
#include "gouraud/diagnose.h"

#include <fmt/core.h>

#include <cmath>

#include "diagnose/search.h"
#include "golden/pixels.h"
#include "gouraud/camera.h"

namespace gouraud {
namespace {

using golden::Case;
using golden::distance;
using golden::Mistake;

/// Another renderer's rounding may put it this many levels off.
constexpr int kSlack = 2;

/// Mistakes that explain less than this of the difference are not its cause.
constexpr double kLeastShare = 0.4;

/// Rounding also moves an edge across a pixel now and then: less often than once in this many.
constexpr int kRoundedPerStray = 100;

Rgba background_of(const ImageSettings& image) {
  const auto byte = [](double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
  };
  return {byte(image.background[0]), byte(image.background[1]), byte(image.background[2]),
          byte(image.background_alpha.value_or(1))};
}

/// The part of the difference that goes away when these mistakes are made too.
double explained(const Case& problem, const std::vector<const Mistake*>& mistakes, int slack) {
  return 1 - static_cast<double>(distance(problem.draw(mistakes), problem.wrong, slack)) /
                 static_cast<double>(distance(problem.right, problem.wrong, slack));
}

/// Adds the causes, or a note on brightness, and tells whether it added either.
bool explain(const Case& problem, int slack, Diagnosis& diagnosis) {
  const std::vector<Mistake> found = golden::find_mistakes(problem, slack);
  std::vector<const Mistake*> all;
  all.reserve(found.size());
  for (const Mistake& mistake : found) all.push_back(&mistake);
  const double total = explained(problem, all, slack);

  // A picture that is just darker can pass for one with a term missing, if it has few tones.
  const double gain = golden::brightness_ratio(problem.right, problem.wrong, problem.background);
  const Mistake scaled = golden::scaled_brightness(gain, problem.background);
  if (std::abs(gain - 1) > 0.02 && explained(problem, {&scaled}, slack) > std::max(total, 0.8)) {
    diagnosis.notes.push_back(scaled.description);
    return true;
  }
  if (total < kLeastShare) return false;

  // Two mistakes share the total by how much each changes the picture with the other made.
  double first_part = 1;
  if (found.size() == 2) {
    const Image both = problem.draw(all);
    const auto first = static_cast<double>(distance(problem.draw({all[1]}), both, slack));
    const auto second = static_cast<double>(distance(problem.draw({all[0]}), both, slack));
    first_part = first / (first + second);
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double part = i == 0 ? first_part : 1 - first_part;
    diagnosis.causes.push_back({found[i].id, found[i].description, total * part});
  }
  if (first_part < 0.5) std::swap(diagnosis.causes[0], diagnosis.causes[1]);
  return true;
}

}  // namespace

Diagnosis diagnose(const Scene& scene, const Image& expected, const Image& actual,
                   const RenderOptions& options) {
  Scene placed = golden::scene_at_size(scene, expected, actual);
  placed.camera = placed_camera(placed);
  const Image right = render(placed, options);

  // The pictures may have been given in either order.
  Diagnosis diagnosis;
  const auto off = [&](const Image& image) {
    return std::pair(distance(right, image, kSlack), distance(right, image, 0));
  };
  diagnosis.examined_expected = off(expected) > off(actual);
  const Image& wrong = diagnosis.examined_expected ? expected : actual;
  const Image& other = diagnosis.examined_expected ? actual : expected;
  if (distance(expected, actual, 0) == 0) return diagnosis;
  if (2 * distance(right, other, kSlack) > distance(expected, actual, kSlack)) {
    diagnosis.notes.emplace_back("neither picture is this scene's own; check the scene");
    return diagnosis;
  }

  const Case problem{std::move(placed), options, right, wrong, background_of(scene.image)};
  const std::int64_t differing = compare(right, wrong).differing_pixels;
  const std::int64_t far_off = compare(right, wrong, {.max_delta = kSlack}).differing_pixels;
  if (far_off > 0 && explain(problem, kSlack, diagnosis)) return diagnosis;

  // A faint mistake is lost in the slack, but it can still be found if it is the only difference.
  if (2 * far_off < differing && explain(problem, 0, diagnosis)) return diagnosis;
  if (far_off == 0) {
    diagnosis.notes.push_back(
        fmt::format("no pixel is more than {} levels off, which rounding can explain", kSlack));
  } else if (far_off * kRoundedPerStray < differing) {
    diagnosis.notes.push_back(fmt::format(
        "all the differing pixels but {} are within {} levels, which rounding can explain", far_off,
        kSlack));
  }
  return diagnosis;
}

}  // namespace gouraud
