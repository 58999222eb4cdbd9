// gouraud compare: whether images are the same as a reference, and with a scene, why not.
#include "gouraud/compare.h"

#include <algorithm>
#include <memory>
#include <set>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "base/parallel.h"
#include "gouraud/file.h"
#include "gouraud/marking.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kNotGiven = -1;

struct CompareOptions {
  std::string expected;
  std::vector<std::string> actual;
  int max_delta = kNotGiven;
  int max_pixels = kNotGiven;
  std::string diff;
  std::string scene;
  std::string csv;
  std::string report;

  bool marks_a_class() const { return actual.size() > 1 || !csv.empty() || !report.empty(); }
};

/// Each option that is given replaces its part of the scene's tolerance.
Tolerance tolerance_of(const CompareOptions& own, const Scene& scene) {
  return {own.max_delta == kNotGiven ? scene.test.max_delta : own.max_delta,
          own.max_pixels == kNotGiven ? scene.test.max_pixels : own.max_pixels};
}

void check_outputs(const CompareOptions& own, std::vector<fs::path> inputs) {
  inputs.emplace_back(own.expected);
  inputs.insert(inputs.end(), own.actual.begin(), own.actual.end());
  for (const auto& [path, extension] :
       {std::pair(own.diff, ".png"), {own.csv, ".csv"}, {own.report, ".html"}}) {
    if (path == "-") throw Error({"standard output is for the result; give a file's path"});
    if (!path.empty()) check_output(path, extension, inputs);
  }
  if (!own.report.empty()) check_report_path(own.report);
  if (!own.csv.empty() && real_path(own.csv) == real_path(own.report)) {
    throw Error({"--csv and --report name one file; give each its own", own.csv});
  }
  if (!own.diff.empty() && own.marks_a_class()) {
    throw Error({"--diff is for one pair of images; --report shows the differences of each"});
  }
}

/// A shell leaves `class/*/out.png` out for a student who handed in no such file. If the paths are
/// all that such a pattern matches, this adds those that it left out.
void add_absent_submissions(const CompareOptions& own, std::vector<fs::path>& paths) {
  if (paths.size() < 2) return;
  const auto [varying, other] = std::ranges::mismatch(paths.front(), paths.back());
  fs::path parent;
  fs::path within;
  if (varying == paths.front().begin() || varying == paths.front().end()) return;
  std::for_each(paths.front().begin(), varying, [&](const fs::path& part) { parent /= part; });
  std::for_each(std::next(varying), paths.front().end(),
                [&](const fs::path& part) { within /= part; });
  if (within.empty()) return;

  std::set<fs::path> unseen(paths.begin(), paths.end());
  std::set<fs::path> absent;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    const fs::path file = entry.path() / within;
    const auto holds = [&](const std::string& input) {
      return fs::equivalent(fs::path(input).parent_path(), entry.path(), ignored);
    };
    if (unseen.erase(file) > 0 || !entry.is_directory(ignored) || holds(own.expected) ||
        holds(own.scene) || entry.path().filename().string().starts_with('.')) {
      continue;
    }
    if (fs::exists(file, ignored)) return;
    absent.insert(file);
  }
  if (unseen.empty()) paths.insert(paths.end(), absent.begin(), absent.end());
}

ExitStatus mark_class(const CompareOptions& own, const LoadedScene& loaded,
                      const SharedOptions& shared) {
  MarkingOptions options{.reference = own.expected,
                         .submissions = {own.actual.begin(), own.actual.end()},
                         .tolerance = tolerance_of(own, loaded.scene),
                         .render = shared.render_options()};
  if (!own.scene.empty()) options.scene = loaded.scene;
  add_absent_submissions(own, options.submissions);

  const Marks marks = locating_errors(loaded, [&] { return mark(options); });
  if (!own.csv.empty()) write_file(own.csv, to_csv(marks));
  if (!own.report.empty()) write_file(own.report, to_html(marks));
  print_result(shared.json ? to_json(marks) : marks.text() + '\n');
  const bool passed = marks.count(Verdict::kPassed) == marks.submissions.size();
  return passed ? ExitStatus::kFine : ExitStatus::kDifferent;
}

ExitStatus compare_pair(const CompareOptions& own, const LoadedScene& loaded,
                        const SharedOptions& shared) {
  // Decoding takes most of the time, so both go at once. If both fail, the first is reported.
  Image expected;
  Image actual;
  for_each_index(2, [&](std::size_t i) {
    (i == 0 ? expected : actual) = load_image(i == 0 ? own.expected : own.actual.front());
  });

  const Tolerance tolerance = tolerance_of(own, loaded.scene);
  const Findings findings = locating_errors(loaded, [&] {
    if (own.scene.empty()) return Findings{compare(expected, actual, tolerance)};
    return examine(loaded.scene, expected, actual, tolerance, shared.render_options());
  });

  // Matching images get a diff too, so that an older one is never taken for theirs.
  if (!own.diff.empty()) save_png(diff_image(expected, actual, tolerance), own.diff);
  print_result(shared.json ? to_json(findings) : findings.text() + '\n');
  return findings.comparison.matches() ? ExitStatus::kFine : ExitStatus::kDifferent;
}

ExitStatus run_compare(const CompareOptions& own, const SharedOptions& shared) {
  if (own.scene.empty() && !shared.settings.empty()) {
    throw Error({"there is no scene for the settings to change; add --scene SCENE"});
  }
  const LoadedScene loaded =
      own.scene.empty() ? LoadedScene{} : load_scene(own.scene, shared.load_options());
  report_warnings(loaded.warnings, shared);
  check_outputs(own, loaded.files);
  return own.marks_a_class() ? mark_class(own, loaded, shared) : compare_pair(own, loaded, shared);
}

}  // namespace

Command compare_command() {
  auto own = std::make_shared<CompareOptions>();
  return {
      .name = "compare",
      .summary = "Compare images with a reference, exactly by default",
      .options = {{"EXPECTED", "", "A PNG, TGA, BMP, PPM or JPEG file", &own->expected, kRequired},
                  {"ACTUAL", "", "The images to check against it", &own->actual, kRequired},
                  {"--max-delta", "LEVELS",
                   "A pixel differs if a channel is off by more than this (default: the scene's "
                   "[test] value, or 0)",
                   Count{&own->max_delta, 0, 255}},
                  {"--max-pixels", "N",
                   "The images differ if more than this many pixels do (default: likewise)",
                   Count{&own->max_pixels}},
                  {"--diff", "PATH", "Write a PNG that marks the differing pixels", &own->diff},
                  {"--scene", "SCENE",
                   "The images' scene: use its tolerance, and find the stage and the mistake",
                   &own->scene},
                  {"--csv", "PATH", "Write a table with a row for each image", &own->csv},
                  {"--report", "PATH", "Write a web page that shows each image that differs",
                   &own->report}},
      .examples = {"gouraud compare expected.png actual.png --diff diff.png",
                   "gouraud compare room.png mine.ppm --scene room.toml --max-delta 2",
                   "gouraud compare room.png class/*/out.png --scene room.toml --csv marks.csv"},
      .run = [own](const SharedOptions& shared) { return run_compare(*own, shared); }};
}

}  // namespace gouraud::cli
