// gouraud test: every scene or model under a folder against its reference image.
#include <fmt/core.h>

#include <charconv>
#include <memory>
#include <optional>
#include <set>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "gouraud/report.h"
#include "gouraud/suite.h"
#include "tools/golden/wording.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kMostViews = 360;

struct TestOptions {
  SuiteOptions suite;  ///< For the options that it holds as they are typed.
  std::string scenes = suite.scenes.string();
  std::string references = suite.references.string();
  std::string failures = suite.failures.string();
  std::string model_scene;
  std::string shard;
  std::string reviewed;
  std::string report;
  std::string junit;
  std::string markdown;
  int max_delta = -1;  ///< Negative if it is not given.
  int max_pixels = -1;
};

std::uint64_t parse_digest(const std::string& text) {
  std::uint64_t digest = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, digest, 16);
  if (read.ec == std::errc() && read.ptr == end) return digest;
  throw Error(
      {fmt::format("--reviewed is '{}'; copy the whole command from the test's output", text)});
}

SuiteOptions suite_options(const TestOptions& own, const SharedOptions& shared) {
  if (own.scenes.empty() || own.references.empty() || own.failures.empty()) {
    throw Error({"a folder's name is empty; write . for the current folder"});
  }
  const Shard shard = parse_shard(own.shard);
  SuiteOptions options = own.suite;
  options.scenes = own.scenes;
  options.references = own.references;
  options.failures = own.failures;
  options.model_scene = own.model_scene;
  options.shard = shard.index;
  options.shard_count = shard.count;
  options.settings = shared.settings;
  if (own.max_delta >= 0)
    options.settings.push_back(fmt::format("test.max_delta={}", own.max_delta));
  if (own.max_pixels >= 0)
    options.settings.push_back(fmt::format("test.max_pixels={}", own.max_pixels));
  options.render = {shared.threads, shared.simd};
  if (!own.reviewed.empty()) options.reviewed = parse_digest(own.reviewed);
  return options;
}

class Reports {
 public:
  Reports(const TestOptions& own, std::string program) : program_(std::move(program)) {
    add(own.junit, ".xml",
        [](const SuiteResult& suite, const std::string&) { return to_junit(suite); });
    add(own.markdown, ".md", to_markdown);
    add(own.report, ".html", to_html);
  }

  void write(const SuiteResult& suite) const {
    for (const Report& report : reports_) write_report(report.path, report.text(suite, program_));
  }

  /// An earlier run's report must not stand for one that ends early or is killed.
  void replace_earlier_with(const Diagnostic& error) const {
    const SuiteResult suite{.scenes = {{.name = "gouraud test", .error = error}}};
    for (const Report& report : reports_) {
      std::error_code unknown;
      const bool is_earlier = fs::file_size(report.path, unknown) > 0 && !unknown;
      if (is_earlier) write_report(report.path, report.text(suite, program_));
    }
  }

 private:
  using Text = std::string (*)(const SuiteResult&, const std::string&);

  struct Report {
    fs::path path;
    Text text;
  };

  void add(const std::string& path, const char* extension, Text text) {
    if (path.empty()) return;
    if (path == "-")
      throw Error({"standard output is for the result; give the report a file's path"});
    check_report_path(path);
    check_output(path, extension);
    for (const Report& other : reports_) {
      if (real_path(other.path) != real_path(path)) continue;
      throw Error({"two reports would both be written here; give each a file", path});
    }
    reports_.push_back({path, text});
  }

  std::string program_;
  std::vector<Report> reports_;
};

SuiteResult run_with_progress(const SuiteOptions& options, const SharedOptions& shared) {
  std::optional<Progress> progress;
  std::size_t shown = 0;
  return run_suite(options, [&](std::size_t done, std::size_t total) {
    if (!progress) progress.emplace(total, shared);
    for (; shown < done; ++shown) progress->advance();
    return true;
  });
}

void print_troubles(const SuiteResult& suite, const SharedOptions& shared) {
  // The scenes of a group have one fault, though each may name it at a line of its own.
  std::set<std::string> said;
  for (const golden::FailureGroup& group : golden::group_failures(suite)) {
    const SceneResult& first = *group.scenes.front().worst;
    for (const golden::FailedScene& scene : group.scenes) {
      if (first.error && scene.worst->summary() != first.summary())
        said.insert(scene.worst->summary());
    }
  }
  for (const SceneResult& scene : suite.scenes) {
    if (scene.error && said.insert(scene.summary()).second) print_note(scene.summary());
    for (const Diagnostic& warning : scene.warnings) {
      if (!shared.quiet) print_note(printable(warning.text("warning")));
    }
  }
}

ExitStatus run_test(const TestOptions& own, const SharedOptions& shared) {
  const Reports reports(own, shared.program);
  reports.replace_earlier_with({"the run did not finish"});
  SuiteResult suite;
  try {
    suite = run_with_progress(suite_options(own, shared), shared);
  } catch (const std::exception& exception) {
    reports.replace_earlier_with(describe(exception));
    throw;
  }

  // The reports come first, since the reader of standard output may not wait for all of it.
  std::exception_ptr unwritten;
  try {
    reports.write(suite);
  } catch (const Error&) {
    unwritten = std::current_exception();
  }
  print_troubles(suite, shared);
  print_result(shared.json ? to_json(suite, shared.program) : to_text(suite, shared.program));
  if (unwritten) std::rethrow_exception(unwritten);

  if (suite.count(TestOutcome::kError) + suite.count(TestOutcome::kBadReference) > 0) {
    return ExitStatus::kError;
  }
  return suite.failed() ? ExitStatus::kDifferent : ExitStatus::kFine;
}

}  // namespace

Command test_command() {
  auto own = std::make_shared<TestOptions>();
  SuiteOptions& suite = own->suite;
  return {
      .name = "test",
      .summary = "Check every scene or model under a folder against its reference image",
      .options =
          {{"SCENES", "", "The folder of scenes or models, or one of them (default: scenes)",
            &own->scenes},
           {"--models", "", "Test each model under the folder, with no scene files", &suite.models},
           {"--scene", "SCENE", "With --models: use this scene's camera, lights and settings",
            &own->model_scene},
           {"--turntable", "N", "Check N views of each, once around it",
            Count{&suite.turntable, 1, kMostViews}},
           {"--references", "DIR", "Where a/b.toml has its a/b.png (default: reference_images)",
            &own->references},
           {"--failures", "DIR", "Where failures leave their images (default: test_failures)",
            &own->failures},
           {"--update", "", "Write the references that fail or are missing", &suite.update},
           {"--prune", "", "With --update: delete gouraud's references that have no scene",
            &suite.prune},
           {"--max-delta", "LEVELS",
            "A pixel differs if a channel is off by more than this (default: the scene's [test] "
            "value, or 0)",
            Count{&own->max_delta, 0, 255}},
           {"--max-pixels", "N",
            "An image differs if more than this many pixels do (default: likewise)",
            Count{&own->max_pixels}},
           {"--reviewed", "DIGEST",
            "With --update: write nothing unless the images are those of that run", &own->reviewed},
           {"--filter", "GLOB", "Run the scenes whose names match, as in 'lights/*'; repeatable",
            &suite.filters},
           {"--only", "NAME", "Run the scene of exactly this name; repeatable", &suite.only},
           {"--shard", "I/N", "Run the I-th of N parts, counted from 1", &own->shard},
           {"--orphans", "", "Draw nothing, and check only that each reference has its scene",
            &suite.orphans_only},
           {"--report", "PATH", "Write a self-contained HTML report", &own->report},
           {"--junit", "PATH", "Write JUnit XML", &own->junit},
           {"--markdown", "PATH", "Write a summary for a pull request", &own->markdown}},
      .examples =
          {"gouraud test --report report.html",
           "gouraud test assets --models --turntable 4 --markdown summary.md",
           "gouraud test --filter 'lights/*' --update",
           "gouraud test tests/scenes --references tests/golden --shard 1/4 --junit out.xml"},
      .run = [own](const SharedOptions& shared) { return run_test(*own, shared); }};
}

}  // namespace gouraud::cli
