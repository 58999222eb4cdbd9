// gouraud compare: whether two pictures are the same, and with a scene, why not.
#include "gouraud/compare.h"

#include <memory>

#include "base/parallel.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

struct CompareOptions {
  std::string expected;
  std::string actual;
  int max_delta = 0;
  int max_pixels = 0;
  std::string diff;
  std::string scene;
};

struct Pictures {
  Image expected;
  Image actual;
};

/// Decoding takes most of the time, so both go at once. If both fail, the first is reported.
Pictures load_pictures(const CompareOptions& own) {
  Pictures pictures;
  for_each_index(2, [&](std::size_t i) {
    (i == 0 ? pictures.expected : pictures.actual) = load_image(i == 0 ? own.expected : own.actual);
  });
  return pictures;
}

void check_diff_path(const CompareOptions& own, std::vector<fs::path> inputs) {
  inputs.insert(inputs.end(), {own.expected, own.actual});
  for (const fs::path& input : inputs) {
    std::error_code absent;
    if (fs::equivalent(own.diff, input, absent)) {
      throw Error({"--diff would overwrite this input; choose another path", own.diff});
    }
  }
  if (own.diff == "-")
    throw Error({"standard output is for the result; give --diff a file's path"});
  refuse_other_formats(own.diff);
}

void consult_scene(const LoadedScene& loaded, const Pictures& pictures, const SharedOptions& shared,
                   Findings& findings) {
  const Comparison& comparison = findings.comparison;
  if (comparison.matches() || comparison.expected_size != comparison.actual_size) return;
  locating_errors(loaded, [&] {
    findings.objects = locate_differences(loaded.scene, pictures.expected, pictures.actual,
                                          comparison.tolerance.max_delta, shared.render_options());
    findings.diagnosis =
        diagnose(loaded.scene, pictures.expected, pictures.actual, shared.render_options());
  });
}

ExitStatus run_compare(const CompareOptions& own, const SharedOptions& shared) {
  if (own.scene.empty() && !shared.settings.empty()) {
    throw Error({"there is no scene for the settings to change; add --scene SCENE"});
  }
  const LoadedScene loaded =
      own.scene.empty() ? LoadedScene{} : load_scene(own.scene, shared.load_options());
  report_warnings(loaded.warnings, shared);
  check_diff_path(own, loaded.files);

  const Pictures pictures = load_pictures(own);
  const Tolerance tolerance{own.max_delta, own.max_pixels};
  Findings findings{compare(pictures.expected, pictures.actual, tolerance)};
  if (!own.scene.empty()) consult_scene(loaded, pictures, shared, findings);

  // Matching pictures get a diff too, so that an older one is never taken for theirs.
  if (!own.diff.empty()) {
    const Image diff = diff_image(pictures.expected, pictures.actual, tolerance);
    const InterruptGuard guard;
    save_png(diff, own.diff);
  }
  print_result(shared.json ? to_json(findings) : findings.text() + '\n');
  return findings.comparison.matches() ? ExitStatus::kFine : ExitStatus::kDifferent;
}

}  // namespace

Command compare_command() {
  auto own = std::make_shared<CompareOptions>();
  return {
      .name = "compare",
      .summary = "Compare two pictures, exactly by default",
      .options = {{"EXPECTED", "", "A PNG, TGA, BMP, PPM or JPEG file", &own->expected, kRequired},
                  {"ACTUAL", "", "The picture to check against it", &own->actual, kRequired},
                  {"--max-delta", "LEVELS",
                   "A pixel differs if a channel is off by more than this (default: 0)",
                   Count{&own->max_delta, 0, 255}},
                  {"--max-pixels", "N",
                   "The pictures differ if more than this many pixels do (default: 0)",
                   Count{&own->max_pixels}},
                  {"--diff", "PATH", "Write a PNG that marks the differing pixels", &own->diff},
                  {"--scene", "SCENE",
                   "The pictures' scene: name the objects that differ, and likely mistakes",
                   &own->scene}},
      .examples = {"gouraud compare expected.png actual.png --diff diff.png",
                   "gouraud compare room.png mine.ppm --scene room.toml --max-delta 2"},
      .run = [own](const SharedOptions& shared) { return run_compare(*own, shared); }};
}

}  // namespace gouraud::cli
