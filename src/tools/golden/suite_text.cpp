// A suite's results in words.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gouraud/report.h"
#include "tools/golden/wording.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using golden::counted;
using golden::FailedScene;

std::string line(const char* title, const std::string& text) {
  return text.empty() ? "" : fmt::format("\n  {:<12}{}", title, printable(text));
}

/// The first few.
std::string paths_text(const std::vector<fs::path>& paths) {
  constexpr std::size_t kListed = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(paths.size(), kListed); ++i) {
    text += (i > 0 ? ", " : "") + paths[i].string();
  }
  return paths.size() > kListed ? fmt::format("{} and {} more", text, paths.size() - kListed)
                                : text;
}

/// What `text` adds to `summary`.
std::string details(const SceneResult& scene) {
  const std::string text = scene.text();
  return text.substr(std::min(text.find('\n'), text.size()));
}

/// An error itself is for standard error.
std::string failure_text(const FailedScene& scene) {
  const SceneResult& worst = *scene.worst;
  const std::string summary = worst.outcome == TestOutcome::kError ? "not checked"
                              : worst.error                        ? "its reference cannot be read"
                                            : scene.summary() + details(worst);
  return fmt::format("{} {}: {}\n", worst.error ? "ERROR" : "FAILED", printable(worst.name),
                     summary);
}

std::string group_text(const golden::FailureGroup& group) {
  if (group.file.empty()) return failure_text(group.scenes.front());
  std::string text =
      fmt::format("FAILED {} {}{}\n", group.relation, printable(group.file.string()), group.remark);
  for (const FailedScene& scene : group.scenes) {
    const SceneResult& worst = *scene.worst;
    text += fmt::format("  {}: {}", printable(worst.name),
                        worst.error ? "not checked" : scene.summary());
    text += worst.surfaces.empty() ? "\n" : ", on " + worst.surfaces.front().text() + '\n';
  }
  return text;
}

}  // namespace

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

std::string SurfaceDifference::text() const {
  std::vector<std::string> names = {model.empty() ? fmt::format("object {}", object)
                                                  : model.filename().string()};
  if (!part.empty()) names.push_back(fmt::format("part '{}'", part));
  if (!material.empty()) names.push_back(fmt::format("material '{}'", material));
  if (!textures.empty()) names.push_back("texture " + paths_text(textures));
  return printable(fmt::format("{}: {}", fmt::join(names, ", "), counted(pixels, "pixel")));
}

std::string SceneResult::summary() const {
  if (error) return printable(error->text("error"));
  if (outcome == TestOutcome::kMissing) {
    return "there is no reference " + printable(reference.string());
  }
  if (outcome == TestOutcome::kUpdated) {
    std::string wrote = "wrote " + printable(reference.string());
    if (!comparison) return wrote;
    return wrote + ", where " + (reasons.empty() ? comparison->summary() : reasons.front());
  }
  std::vector<std::string> parts = reasons;
  if (comparison && !(failed() && comparison->matches())) parts.push_back(comparison->summary());
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string SceneResult::text() const {
  std::string text = summary();
  if (outcome == TestOutcome::kDifferent && comparison) {
    const std::string figures = comparison->text();
    text += figures.substr(std::min(figures.find('\n'), figures.size()));
    text += golden::list_text("falls on", objects) + golden::list_text("surfaces", surfaces);
    if (changed_files) text += line("changed", paths_text(*changed_files));
    text += line("expected", reference.string());
  }
  return text + line("actual", actual.string()) + line("diff", diff.string()) +
         line("to accept", refitted.string());
}

std::string SuiteResult::summary() const {
  std::vector<std::string> counts;
  const auto add = [&](TestOutcome outcome, const char* words) {
    if (count(outcome) > 0) counts.push_back(fmt::format("{} {}", count(outcome), words));
  };
  add(TestOutcome::kPassed, "passed");
  add(TestOutcome::kUpdated, "updated");
  add(TestOutcome::kDifferent, "different");
  add(TestOutcome::kMissing, "with no reference");
  add(TestOutcome::kBadReference, "with an unreadable reference");
  add(TestOutcome::kError, "with an error");
  const char* noun = golden::noun_of(*this);
  if (!orphans.empty()) {
    counts.push_back(fmt::format("{} with no {}", counted(std::ssize(orphans), "reference"), noun));
  }

  const std::int64_t firsts = golden::scene_count(*this);
  const std::string views =
      firsts < std::ssize(scenes) ? counted(std::ssize(scenes), "view") + " of " : "";
  return fmt::format("{}{} in {:.2f} s{}{}", views, counted(firsts, noun), seconds,
                     counts.empty() ? "" : ": ", fmt::join(counts, ", "));
}

std::string to_text(const SuiteResult& suite, const std::string& program) {
  std::string text;
  bool has_images = false;
  bool is_outdated = false;
  for (const SceneResult& scene : suite.scenes) {
    has_images |= !scene.actual.empty();
    for (const std::string& reason : scene.reasons) {
      is_outdated |= reason.find("earlier pixel revision") != std::string::npos;
    }
    if (scene.outcome != TestOutcome::kUpdated) continue;
    text += fmt::format("UPDATED {}: {}\n", printable(scene.label()), scene.summary());
  }
  for (const golden::FailureGroup& group : golden::group_failures(suite)) text += group_text(group);
  for (const fs::path& orphan : suite.orphans) {
    text += fmt::format("ORPHAN {}: this reference has no {}{}\n", printable(orphan.string()),
                        golden::noun_of(suite),
                        suite.orphans_fail() ? "; bring that back, or delete the reference" : "");
  }

  text += (text.empty() ? "" : "\n") + suite.summary() + '\n';
  if (is_outdated) {
    text += "This release draws some pixels differently from the one that wrote the references.\n";
  }
  if (has_images) {
    text +=
        fmt::format("The failures' images are in {}\n", printable(suite.options.failures.string()));
  }
  if (const std::string accept = golden::accept_all(program, suite); !accept.empty()) {
    text += fmt::format("If the new images are right, accept them with:\n  {}\n", accept);
  }
  return text;
}

}  // namespace gouraud
