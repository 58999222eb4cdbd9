// gouraud compare: whether images are the same as a reference, and with a scene, why not. Or
// how two models differ.
#include <algorithm>
#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "apps/cli/paths.h"
#include "base/parallel.h"
#include "files/model/model_format.h"
#include "files/platform/input_file.h"
#include "gouraud/compare.h"
#include "gouraud/marking.h"
#include "gouraud/model.h"
#include "tools/golden/model_pair.h"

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
  std::string feedback;
  bool only_listed = false;
  int turntable = 0;

  bool writes_marks() const { return !csv.empty() || !report.empty() || !feedback.empty(); }
  bool marks_a_class() const { return actual.size() > 1 || writes_marks(); }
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
  check_report_path(own.csv);
  check_report_path(own.report);
  // Every other image that gouraud writes has some text besides the program's name.
  if (const std::string earlier = file_start(own.diff); !earlier.empty()) {
    const std::optional<PngInfo> png = inspect_png(earlier);
    if (!png || !png->by_gouraud || png->text.size() > 1) {
      throw Error(
          {"this file is not a diff from gouraud, so it is not replaced; move it away, or choose "
           "another path",
           own.diff});
    }
  }
  if (!own.csv.empty() && real_path(own.csv) == real_path(own.report)) {
    throw Error({"--csv and --report name one file; give each its own", own.csv});
  }
}

/// A page for each student, which holds nothing of the others.
void write_feedback(const Marks& marks, const fs::path& folder) {
  for (const Submission& submission : marks.submissions) {
    fs::path path = folder;
    for (const fs::path& part : fs::path(submission.name).relative_path())
      path /= part == ".." ? "__" : part;
    write_report(path += ".html", to_html(Marks{marks.reference, marks.tolerance, {submission}}));
  }
}

ExitStatus mark_class(const CompareOptions& own, const LoadedScene& loaded,
                      const SharedOptions& shared) {
  MarkingOptions options{.reference = own.expected,
                         .submissions = {own.actual.begin(), own.actual.end()},
                         .tolerance = tolerance_of(own, loaded.scene),
                         .render = shared.render_options()};
  if (!own.scene.empty()) options.scene = loaded.scene;
  if (!own.only_listed) {
    std::vector<fs::path> others = loaded.files;
    for (const std::string& file : {own.expected, own.csv, own.report, own.feedback}) {
      if (!file.empty()) others.emplace_back(file);
    }
    options.submissions = whole_class(options.submissions, others, own.writes_marks());
  }

  const Marks marks = locating_errors(loaded, [&] { return mark(options); });
  report_warnings(marks.warnings, shared);
  if (!own.feedback.empty()) write_feedback(marks, own.feedback);
  if (!own.csv.empty()) write_report(own.csv, to_csv(marks));
  if (!own.report.empty()) write_report(own.report, to_html(marks));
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

ExitStatus compare_model_pair(const CompareOptions& own, const SharedOptions& shared) {
  for (const std::string& file : {own.expected, own.actual.front()}) {
    if (own.actual.size() == 1 && model_format(file)) continue;
    const InputFile or_why_not(file);
    throw Error({"a model is compared with one other model; give two models, or only images"});
  }
  if (!own.csv.empty()) throw Error({"--csv is for images; --json gives the changes to a model"});
  if (!own.feedback.empty()) throw Error({"--feedback is for images; --report shows two models"});
  const auto load = [&](const std::string& model) {
    LoadOptions options = shared.load_options();
    options.scene = own.scene;
    if (own.turntable > 0)
      options.settings.push_back("test.turntable=" + std::to_string(own.turntable));
    LoadedScene loaded = load_scene(model, narrow_poses(model, options));
    loaded.scene.test = tolerance_of(own, loaded.scene);
    report_warnings(loaded.warnings, shared);
    return loaded;
  };
  const LoadedScene before = load(own.expected);
  const LoadedScene after = load(own.actual.front());
  std::vector<fs::path> inputs = before.files;
  inputs.insert(inputs.end(), after.files.begin(), after.files.end());
  check_outputs(own, inputs);

  const golden::ModelPair pair = golden::compare_models(before, after, shared.render_options());
  const std::size_t view = pair.worst_view();
  if (!own.diff.empty())
    save_png(diff_image(pair.expected[view], pair.actual[view], before.scene.test), own.diff);
  if (!own.report.empty()) write_report(own.report, to_html(pair));
  print_result(shared.json ? to_json(pair) : to_text(pair));
  return pair.suite.failed() ? ExitStatus::kDifferent : ExitStatus::kFine;
}

ExitStatus run_compare(const CompareOptions& own, const SharedOptions& shared) {
  // A student may hand in any bytes, such as a zip file, which starts as a 3MF does.
  if (model_format(own.expected) || is_model_file(own.actual.front()))
    return compare_model_pair(own, shared);
  if (own.turntable > 0) throw Error({"--turntable is for models; give two of those"});
  if (own.scene.empty() && !shared.settings.empty()) {
    throw Error({"there is no scene for the settings to change; add --scene SCENE"});
  }
  const LoadedScene loaded =
      own.scene.empty() ? LoadedScene{} : load_scene(own.scene, shared.load_options(own.scene));
  report_warnings(loaded.warnings, shared);
  check_outputs(own, loaded.files);
  if (!own.diff.empty() && own.marks_a_class()) {
    throw Error({"--diff is for one pair of images; --report shows the differences of each"});
  }
  return own.marks_a_class() ? mark_class(own, loaded, shared) : compare_pair(own, loaded, shared);
}

}  // namespace

Command compare_command() {
  auto own = std::make_shared<CompareOptions>();
  return {
      .name = "compare",
      .summary = "Compare images with a reference, exactly by default, or two models",
      .options = {{"EXPECTED", "", "A PNG, WebP, TGA, BMP, PPM or JPEG file, or a model",
                   &own->expected, kRequired},
                  {"ACTUAL", "", "The images to check against it, or another model", &own->actual,
                   kRequired},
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
                   &own->report},
                  {"--feedback", "FOLDER", "Write such a page for each image alone, to hand out",
                   &own->feedback},
                  {"--turntable", "N", "For models: compare N views, once around them",
                   Count{&own->turntable, 1, 360}},
                  {"--only-listed", "", "Add no row for a folder that has no image",
                   &own->only_listed}},
      .examples = {"gouraud compare expected.png actual.png --diff diff.png",
                   "gouraud compare old.glb new.glb --report report.html",
                   "gouraud compare room.png mine.ppm --scene room.toml --max-delta 2",
                   "gouraud compare room.png class/*/out.png --scene room.toml --csv marks.csv"},
      .run = [own](const SharedOptions& shared) { return run_compare(*own, shared); }};
}

}  // namespace gouraud::cli
