// Results in words.
#include <fmt/core.h>

#include <cmath>

#include "gouraud/report.h"

namespace gouraud {
namespace {

std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Rounds neither a little to nothing nor nearly all to all.
std::string percent(double part) {
  if (part > 0 && part < 0.01) return "under 1%";
  return fmt::format("{:.0f}%", part < 1 ? std::min(100 * part, 99.0) : 100.0);
}

std::string rgba_text(const Rgba& c) {
  return fmt::format("({}, {}, {}, {})", c[0], c[1], c[2], c[3]);
}

std::string pixel_count_text(const Comparison& c) {
  const std::int64_t total = std::int64_t{std::min(c.expected_size.width, c.actual_size.width)} *
                             std::min(c.expected_size.height, c.actual_size.height);
  std::string text = fmt::format("{} of {} {}", c.differing_pixels, counted(total, "pixel"),
                                 c.differing_pixels == 1 ? "differs" : "differ");
  if (c.tolerance.max_delta > 0) text += " by more than " + counted(c.tolerance.max_delta, "level");
  if (c.tolerance.max_pixels > 0) return text + fmt::format(" ({} may)", c.tolerance.max_pixels);
  if (c.differing_pixels == 0) return text;
  const double part = static_cast<double>(c.differing_pixels) / static_cast<double>(total);
  return text + fmt::format(" ({})", percent(part));
}

std::string objects_text(const std::vector<ObjectDifference>& objects) {
  constexpr std::size_t kListed = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(objects.size(), kListed); ++i) {
    text += fmt::format("\n  {:<12}{}", i == 0 ? "falls on" : "", objects[i].text());
  }
  if (objects.size() > kListed) {
    text += fmt::format("\n  {:<12}and {} more", "", objects.size() - kListed);
  }
  return text;
}

}  // namespace

std::string Comparison::summary() const {
  if (expected_size != actual_size) {
    return fmt::format("the sizes differ: expected {}x{}, actual {}x{}", expected_size.width,
                       expected_size.height, actual_size.width, actual_size.height);
  }
  if (!worst) return fmt::format("identical ({}x{})", actual_size.width, actual_size.height);
  return (matches() ? "within tolerance: " : "") + pixel_count_text(*this);
}

std::string Comparison::text() const {
  std::string text = summary();
  if (expected_size != actual_size) text += "\n  overlap     " + pixel_count_text(*this);
  if (bounds) {
    text += fmt::format("\n  bounds      x {} to {}, y {} to {}", bounds->left, bounds->right,
                        bounds->top, bounds->bottom);
  }
  if (worst) {
    text +=
        fmt::format("\n  worst pixel {},{}: expected {}, actual {}, off by {}", worst->x, worst->y,
                    rgba_text(worst->expected), rgba_text(worst->actual), worst->delta);
    text += fmt::format("\n  mean error  {:.3g} levels; PSNR {:.1f} dB", mean_error, psnr);
  }
  return text;
}

std::string ObjectDifference::text() const {
  std::string text = fmt::format("{}: {}", printable(name), counted(pixels(), "pixel"));
  if (object) {
    std::string places;
    const auto add = [&](std::int64_t count, const char* where) {
      if (count > 0) places += fmt::format("{}{} {}", places.empty() ? "" : ", ", count, where);
    };
    add(inside_faces, "inside faces");
    add(on_triangle_edges, "on triangle edges");
    add(on_outline, "on its outline");
    text += " (" + places + ")";
  }
  if (const long levels = std::lround(std::abs(brightening)); levels > 0) {
    text += fmt::format(", {} {} on average", counted(levels, "level"),
                        brightening < 0 ? "darker" : "brighter");
  }
  return text;
}

std::string Findings::text() const {
  return comparison.text() + objects_text(objects) + (diagnosis ? "\n" + diagnosis->text() : "");
}

std::string outcome_name(TestOutcome outcome) {
  switch (outcome) {
    case TestOutcome::kError: return "error";
    case TestOutcome::kBadReference: return "bad_reference";
    case TestOutcome::kDifferent: return "different";
    case TestOutcome::kMissing: return "missing";
    case TestOutcome::kUpdated: return "updated";
    case TestOutcome::kPassed: break;
  }
  return "passed";
}

std::string SceneResult::summary() const {
  if (error) return printable(error->text("error"));
  if (outcome == TestOutcome::kMissing)
    return "there is no reference " + printable(reference.string());
  if (outcome == TestOutcome::kUpdated) {
    return "wrote " + printable(reference.string()) +
           (comparison ? ", where " + comparison->summary() : "");
  }
  return comparison ? comparison->summary() : "";
}

std::string SceneResult::text() const {
  const bool compared = outcome == TestOutcome::kDifferent && comparison;
  std::string text = compared ? comparison->text() + objects_text(objects) : summary();
  if (compared) text += "\n  expected    " + printable(reference.string());
  if (!actual.empty()) text += "\n  actual      " + printable(actual.string());
  if (!diff.empty()) text += "\n  diff        " + printable(diff.string());
  return text;
}

std::string SuiteResult::summary() const {
  std::string counts;
  const auto add = [&](TestOutcome outcome, const char* words) {
    if (count(outcome) == 0) return;
    counts += fmt::format("{} {} {}", counts.empty() ? ":" : ",", count(outcome), words);
  };
  add(TestOutcome::kPassed, "passed");
  add(TestOutcome::kUpdated, "updated");
  add(TestOutcome::kDifferent, "different");
  add(TestOutcome::kMissing, "with no reference");
  add(TestOutcome::kBadReference, "with an unreadable reference");
  add(TestOutcome::kError, "with an error");
  return fmt::format("{} in {:.2f} s{}", counted(std::ssize(scenes), "scene"), seconds, counts);
}

}  // namespace gouraud
