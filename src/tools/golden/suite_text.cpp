// A suite's results in words.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gouraud/report.h"
#include "tools/golden/wording.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using golden::after_first_line;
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

/// An error itself is for standard error.
std::string failure_text(const FailedScene& scene) {
  const SceneResult& worst = *scene.worst;
  if (worst.outcome == TestOutcome::kMoved)
    return fmt::format("MOVED {}: {}\n", printable(worst.name), worst.summary());
  const std::string summary = worst.outcome == TestOutcome::kError ? "not checked"
                              : worst.error                        ? "its reference cannot be read"
                                            : scene.summary() + after_first_line(worst.text());
  return fmt::format("{} {}: {}\n", worst.error ? "ERROR" : "FAILED", printable(worst.name),
                     summary);
}

std::string group_text(const golden::FailureGroup& group) {
  if (!group.is_shared()) return failure_text(group.scenes.front());
  std::string text = "FAILED " + group.heading(printable) + '\n';
  if (group.scenes.front().worst->error) {
    std::vector<fs::path> names;
    for (const FailedScene& scene : group.scenes) names.emplace_back(scene.worst->name);
    return text + "  not checked: " + printable(paths_text(names)) + '\n';
  }
  for (const FailedScene& scene : group.scenes) {
    const SceneResult& worst = *scene.worst;
    text += fmt::format("  {}: {}", printable(worst.name), scene.summary());
    text += worst.surfaces.empty() ? "\n" : ", on " + worst.surfaces.front().text() + '\n';
  }
  return text;
}

/// One line for each scene, from the view that has changed most.
std::string updates_text(const SuiteResult& suite) {
  std::string text;
  for (std::size_t first = 0; first < suite.scenes.size();) {
    const std::span<const SceneResult> views = golden::views_of(suite, first);
    first += views.size();
    std::vector<SceneResult> updated;
    std::ranges::copy_if(views, std::back_inserter(updated), [](const SceneResult& view) {
      return view.outcome == TestOutcome::kUpdated;
    });
    if (updated.empty()) continue;
    const SceneResult& worst = *golden::worst_of(updated);
    text += fmt::format(
        "UPDATED {}: {}{}\n", printable(worst.name), worst.summary(),
        views.size() > 1 ? fmt::format(" ({} of {} views)", updated.size(), views.size()) : "");
  }
  return text;
}

constexpr std::size_t kChangesInSummary = 3;

}  // namespace

std::string golden::changes_text(const SceneResult& scene, std::size_t most) {
  const std::vector<std::string>& changes = scene.changes;
  if (changes.size() <= kChangesInSummary) return "";
  std::string text;
  for (std::size_t i = 0; i < std::min(changes.size(), most); ++i)
    text += line(i == 0 ? "changes" : "", changes[i]);
  return changes.size() > most ? text + line("", fmt::format("and {} more", changes.size() - most))
                               : text;
}

std::string outcome_name(TestOutcome outcome) {
  switch (outcome) {
    case TestOutcome::kError: return "error";
    case TestOutcome::kBadReference: return "bad_reference";
    case TestOutcome::kDifferent: return "different";
    case TestOutcome::kMissing: return "missing";
    case TestOutcome::kMoved: return "moved";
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
  std::vector<std::string> parts;
  if (!moved_from.empty()) parts.push_back("it was " + printable(moved_from));
  for (std::size_t i = 0; i < std::min(changes.size(), kChangesInSummary); ++i)
    parts.push_back(changes[i]);
  if (changes.size() > kChangesInSummary)
    parts.back() +=
        ", and " + counted(std::ssize(changes) - std::ptrdiff_t{kChangesInSummary}, "more change");
  parts.insert(parts.end(), reasons.begin(), reasons.end());
  if (comparison && (outcome == TestOutcome::kPassed || !comparison->matches()))
    parts.push_back(comparison->summary());
  std::string text = fmt::to_string(fmt::join(parts, "; "));
  if (outcome != TestOutcome::kUpdated) return text;
  return "wrote " + printable(reference.string()) + (text.empty() ? "" : ", where " + text);
}

std::string SceneResult::text() const {
  constexpr std::size_t kListedChanges = 12;
  std::string text = summary() + golden::changes_text(*this, kListedChanges);
  if (outcome == TestOutcome::kDifferent && comparison) {
    text += after_first_line(comparison->text());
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
  add(TestOutcome::kMoved, "moved");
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
  std::string text = updates_text(suite);
  bool has_images = false;
  bool is_outdated = false;
  for (const SceneResult& scene : suite.scenes) {
    has_images |= !scene.actual.empty();
    for (const std::string& reason : scene.reasons) {
      is_outdated |= reason.find("earlier pixel revision") != std::string::npos;
    }
  }
  for (const golden::Orphan& orphan : golden::group_orphans(suite.pruned, suite))
    text += fmt::format("DELETED {}\n", printable(orphan.paths()));
  for (const Diagnostic& note : suite.unchecked)
    text += fmt::format("NOTE {}: {}\n", printable(note.file), note.message);
  const std::vector<golden::FailureGroup> groups = golden::group_failures(suite);
  for (const golden::FailureGroup& group : groups) {
    text += group_text(group);
    if (const std::string accept = golden::accept_resaved(program, suite, group);
        !accept.empty() && groups.size() > 1)
      text += fmt::format("  Accept these alone with:\n    {}\n", accept);
  }
  for (const golden::Orphan& orphan : golden::group_orphans(suite.orphans, suite)) {
    const char* const advice = suite.options.prune
                                   ? "; --prune deletes only what gouraud wrote for this suite"
                               : suite.orphans_fail() ? "; bring that back, or add --update --prune"
                                                      : "";
    text += fmt::format("ORPHAN {}: {}{}\n", printable(orphan.paths()),
                        golden::orphan_text(orphan, suite), advice);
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
    text += fmt::format("If the {} right, accept them with:\n  {}\n",
                        suite.options.models ? "changes are" : "new images are", accept);
  }
  return text;
}

}  // namespace gouraud
