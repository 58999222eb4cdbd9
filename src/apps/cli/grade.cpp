// gouraud grade: runs a student's program on each step of the assignment, and judges its images.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <random>

#include "apps/cli/assignment.h"
#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "base/json_text.h"
#include "base/strings.h"
#include "files/platform/process.h"
#include "gouraud/file.h"
#include "gouraud/marking.h"
#include "tools/diagnose/rounding.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostPrinted = 16 << 20;

struct GradeOptions {
  std::vector<std::string> program;
  int step = 0;  ///< 0: every step.
  int seed = 0;
  int timeout = 30;
  std::string keep;
  std::string gradescope;
};

struct StepResult {
  Step step;
  bool passed = false;
  std::string summary{};  ///< One line.
  std::string details{};  ///< More lines, or none.
  std::string printed{};
  Image expected{};
  std::optional<Image> actual{};
  std::optional<Image> diff{};
  std::optional<Diagnosis> diagnosis{};

  std::string name() const { return fmt::format("Step {}: {}", step.number, step.title); }
  std::string feedback() const { return summary + (details.empty() ? "" : "\n") + details; }
};

/// A new folder that only this user can enter. It is removed even after Ctrl-C.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Step& step) {
    std::random_device random;
    do {
      path_ = fs::absolute(fs::temp_directory_path()) / fmt::format("gouraud-{:08x}", random());
    } while (!fs::create_directory(path_));
    fs::permissions(path_, fs::perms::owner_all);
    for (const auto& [name, bytes] : step.files) write_file(path_ / name, bytes);
    guard_.emplace();  // Only now, since `write_file` waits for every guard to go.
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  fs::path operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_;
  std::optional<InterruptGuard> guard_;
};

/// The end of what a program printed, which is where its error message is.
std::string last_lines(std::string_view text) {
  constexpr int kLines = 10;
  constexpr std::size_t kWidth = 200;
  std::string lines;
  for (int count = 0; count < kLines; ++count) {
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    if (text.empty()) break;
    const std::size_t start = text.rfind('\n') + 1;
    lines.insert(0, "\n  | " + printable(std::string(text.substr(start, kWidth))));
    text = text.substr(0, start);
  }
  return lines.empty() ? "" : "the last lines that it printed:" + lines;
}

/// Throws Error, with the reason, unless the program ended well.
void check_ending(const ProgramRun& run, const GradeOptions& own) {
  switch (run.ending) {
    case ProgramRun::Ending::kCrashed: throw Error({"the program crashed: " + run.crash});
    case ProgramRun::Ending::kOutOfTime:
      throw Error({fmt::format("the program timed out: it was stopped after {} s", own.timeout)});
    case ProgramRun::Ending::kPrintedTooMuch:
      throw Error({fmt::format("the program was stopped after it printed {} MB of output",
                               kMostPrinted >> 20)});
    case ProgramRun::Ending::kExited: break;
  }
  if (run.status != 0) throw Error({fmt::format("the program exited with status {}", run.status)});
}

/// Throws Error, with the reason, if there is none to read.
Image read_handed_in(const fs::path& path) {
  // A pipe or a device could hold the command up for ever.
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw Error({"the program wrote no image; its last argument is the path to write"});
  }
  try {
    return load_image(path);
  } catch (const Error& error) {
    throw Error({"the program's image cannot be read: " + error.diagnostic().message});
  }
}

void judge(const Scene& scene, const Image& actual, const SharedOptions& shared, bool explains,
           StepResult& result) {
  const RenderOptions options = shared.render_options();
  const Image& expected = result.expected;
  if (actual.width != expected.width || actual.height != expected.height) {
    result.summary = fmt::format("the image is {}x{}, and the scene asks for {}x{}", actual.width,
                                 actual.height, expected.width, expected.height);
    return;
  }
  const Image settled = diagnosis::without_rounding(scene, expected, actual, scene.test.max_delta);
  Findings findings{compare(expected, settled, scene.test)};
  result.diff = diff_image(expected, settled, scene.test);
  result.passed = findings.comparison.matches();
  result.summary = result.passed ? "the image is correct" : findings.comparison.summary();
  if (result.passed || !explains) return;

  findings.objects = locate_differences(scene, expected, settled, scene.test.max_delta, options);
  // The diagnosis allows for rounding that is coarser than the assignment's. Its notes may say so.
  Diagnosis found = diagnose(scene, expected, actual, options);
  std::erase_if(found.notes,
                [](const std::string& note) { return note.ends_with("explain them."); });
  if (found.stage || !found.notes.empty()) result.diagnosis = findings.diagnosis = found;
  const std::string text = findings.text();
  result.details = text.substr(text.find('\n') + 1);
}

StepResult grade_step(int number, const GradeOptions& own, const SharedOptions& shared) {
  StepResult result{make_step(number, own.seed)};
  Scene scene;
  {
    // The scene is read before the program can change it, and the reference stays in memory.
    const ScratchFolder folder(result.step);
    scene = load_scene(folder / result.step.scene).scene;
    std::vector<std::string> words = own.program;
    words.push_back((folder / result.step.scene).string());
    words.push_back((folder / "image.png").string());
    ProgramRun run;
    try {
      run = run_program(words, {std::chrono::seconds(own.timeout), kMostPrinted});
      check_ending(run, own);
      result.actual = read_handed_in(words.back());
    } catch (const Error& error) {
      result.summary = printable(error.diagnostic().message);
      result.details = last_lines(run.errors.empty() ? run.output : run.errors);
    }
    if (!own.keep.empty()) result.printed = run.output + run.errors;
  }
  result.expected = render(scene, shared.render_options());
  const bool explains = !shared.quiet || shared.json || !own.gradescope.empty();
  if (result.actual) judge(scene, *result.actual, shared, explains, result);
  if (!result.diff) result.actual.reset();  // One of another size may be of any size.
  return result;
}

constexpr const char* kKeptMark = ".written-by-gouraud-grade";

fs::path kept_folder(const GradeOptions& own, int step) {
  return fs::path(own.keep) / fmt::format("step-{}", step);
}

/// An earlier run's references must not be on disk either, whichever step they are for.
void clear_kept(const GradeOptions& own) {
  std::vector<fs::path> folders;
  for (int step = 1; step <= step_count(); ++step) {
    const fs::path folder = kept_folder(own, step);
    if (!fs::exists(folder) || fs::is_empty(folder)) continue;
    if (!fs::exists(folder / kKeptMark)) {
      throw Error({"--keep did not make this, so it is not replaced; choose another folder",
                   folder.string()});
    }
    folders.push_back(folder);
  }
  for (const fs::path& folder : folders) {
    for (const char* name : {"expected.png", "actual.png", "diff.png", "output.txt"}) {
      fs::remove(folder / name);
    }
  }
}

void keep(const StepResult& result, const fs::path& folder) {
  write_file(folder / kKeptMark, "");
  for (const auto& [name, bytes] : result.step.files) write_file(folder / name, bytes);
  write_file(folder / "output.txt", result.printed);
  save_png(result.expected, folder / "expected.png");
  if (result.actual) save_png(*result.actual, folder / "actual.png");
  if (result.diff) save_png(*result.diff, folder / "diff.png");
}

/// A later step needs the earlier ones, so only the first failure is told in full.
std::string step_text(const StepResult& result, bool in_full) {
  std::string text = fmt::format("{}  {}", result.passed ? "passed" : "FAILED", result.name());
  if (result.passed) return text + '\n';
  text += ": " + (in_full ? result.feedback() : result.summary);
  for (std::size_t at = 0; (at = text.find('\n', at)) != text.npos;) text.insert(++at, 8, ' ');
  return text + '\n';
}

Json step_json(const StepResult& result) {
  const Diagnosis diagnosis = result.diagnosis.value_or(Diagnosis{});
  Json causes = Json::array();
  for (const Cause& cause : diagnosis.causes) causes.push_back(cause.id);
  return {{"number", result.step.number},
          {"title", result.step.title},
          {"passed", result.passed},
          {"feedback", result.feedback()},
          {"stage", diagnosis.stage ? Json(stage_name(*diagnosis.stage)) : Json()},
          {"causes", causes}};
}

/// As in Gradescope's "Autograder Specifications". A test's `output` is plain text by default.
Json gradescope_json(const std::vector<StepResult>& results, const std::string& summary) {
  Json tests = Json::array();
  for (const StepResult& result : results) {
    tests.push_back({{"number", std::to_string(result.step.number)},
                     {"name", result.step.title},
                     {"score", result.passed ? 1 : 0},
                     {"max_score", 1},
                     {"status", result.passed ? "passed" : "failed"},
                     {"output", result.feedback()},
                     {"visibility", "visible"}});
  }
  return {{"score", std::ranges::count(results, true, &StepResult::passed)},
          {"output", summary},
          {"tests", tests}};
}

ExitStatus run_grade(const GradeOptions& own, const SharedOptions& shared) {
  if (own.program.empty()) {
    throw Error({"name the program to run, as in: gouraud grade -- python3 render.py"});
  }
  if (!shared.settings.empty()) {
    throw Error({"the assignment's scenes take no settings; vary them with --seed"});
  }
  if (own.gradescope == "-") throw Error({"standard output is for the result; give a file's path"});
  if (!own.gradescope.empty()) check_output(own.gradescope, ".json");
  if (!own.keep.empty()) clear_kept(own);

  std::vector<StepResult> results;
  Json steps = Json::array();
  std::size_t passed = 0;
  for (int number = 1; number <= step_count(); ++number) {
    if (own.step != 0 && number != own.step) continue;
    const bool all_passed = passed == results.size();
    const StepResult& result = results.emplace_back(grade_step(number, own, shared));
    passed += result.passed ? 1 : 0;
    steps.push_back(step_json(result));
    if (!shared.json) print_result(step_text(result, all_passed));
  }

  const bool all_passed = passed == results.size();
  const std::string summary = fmt::format("{} of {} step{} passed, with seed {}", passed,
                                          results.size(), own.step == 0 ? "s" : "", own.seed);
  // The program may have left a results file of its own, so whatever is there is replaced.
  if (!own.gradescope.empty()) {
    write_file(own.gradescope, json_text(gradescope_json(results, summary), kIndented) + '\n');
  }
  for (const StepResult& result : results) {
    if (!own.keep.empty()) keep(result, kept_folder(own, result.step.number));
  }
  const Json json = {{"passed", all_passed}, {"seed", own.seed}, {"steps", steps}};
  print_result((shared.json ? json_text(json, kIndented) : summary) + '\n');
  if (!all_passed && own.keep.empty() && !shared.json && !shared.quiet) {
    print_note("To see a step's images, add --step N --keep FOLDER.");
  }
  return all_passed ? ExitStatus::kFine : ExitStatus::kDifferent;
}

}  // namespace

Command grade_command() {
  auto own = std::make_shared<GradeOptions>();
  return {
      .name = "grade",
      .summary = "Run a student's rasterizer on the assignment's steps, and judge its images",
      .options = {{"PROGRAM", "",
                   "After --, the program and its arguments. It also gets SCENE and IMAGE.png",
                   &own->program},
                  {"--step", "N", "Run this step alone", Count{&own->step, 1, step_count()}},
                  {"--seed", "S", "Vary the scenes (default: 0, the published ones)",
                   Count{&own->seed}},
                  {"--timeout", "SECONDS", "Stop a step after this long (default: 30)",
                   Count{&own->timeout, 1, 86'400}},
                  {"--keep", "DIR", "Afterwards, write each step's scene, images and output here",
                   &own->keep},
                  {"--gradescope", "PATH", "Write Gradescope's results.json", &own->gradescope}},
      .examples = {"gouraud grade -- python3 render.py",
                   "gouraud grade --step 5 --keep out -- ./render",
                   "gouraud grade --seed 4711 --gradescope results.json -- ./render"},
      .run = [own](const SharedOptions& shared) { return run_grade(*own, shared); },
      .passed_on = &own->program};
}

}  // namespace gouraud::cli
