// gouraud test: every scene under a folder against its reference picture.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/numbers.h"
#include "cli/outputs.h"
#include "gouraud/file.h"
#include "gouraud/report.h"
#include "gouraud/suite.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

struct TestOptions {
  std::string scenes = SuiteOptions().scenes;
  std::string references = SuiteOptions().references;
  std::string failures = SuiteOptions().failures;
  std::vector<std::string> only;
  std::vector<std::string> filters;
  std::string shard;
  bool update = false;
  std::string report;
  std::string junit;
};

/// The path from the default folder of scenes. Empty if it is not inside that.
fs::path within_default_folder(const fs::path& path) {
  const fs::path inside =
      fs::absolute(path).lexically_normal().lexically_relative(fs::absolute(SuiteOptions().scenes));
  return *inside.begin() == ".." || inside == "." ? fs::path() : inside;
}

/// A file in the default folder keeps the name, and so the reference, that it has in a whole run.
void select_file(const fs::path& file, SuiteOptions& options) {
  if (file.extension() != ".toml") {
    throw Error(
        {"this is neither a folder nor a scene (*.toml); name one of those", file.string()});
  }
  options.scenes = SuiteOptions().scenes;
  fs::path name = within_default_folder(file);
  if (name.empty()) {
    options.scenes = file.has_parent_path() ? file.parent_path() : ".";
    name = file.filename();
  }
  options.only.push_back(name.replace_extension().generic_string());
}

/// So do the scenes of a folder there, or an update would write over other scenes' references.
void select_folder(const fs::path& folder, SuiteOptions& options) {
  const fs::path inside = within_default_folder(folder);
  if (inside.empty() || options.references != SuiteOptions().references) return;
  options.scenes = SuiteOptions().scenes;

  const std::string prefix = (inside / "").generic_string();
  std::string as_glob;
  for (const char letter : prefix) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) as_glob += '\\';
    as_glob += letter;
  }
  if (options.filters.empty()) options.filters = {"*"};
  for (std::string& filter : options.filters) filter.insert(0, as_glob);
  for (std::string& name : options.only) name.insert(0, prefix);
}

SuiteOptions suite_options(const TestOptions& own, const SharedOptions& shared) {
  if (own.scenes.empty() || own.references.empty() || own.failures.empty()) {
    throw Error({"a folder's name is empty; write . for the current folder"});
  }
  const Shard shard = parse_shard(own.shard);
  SuiteOptions options{.scenes = own.scenes,
                       .references = own.references,
                       .failures = own.failures,
                       .only = own.only,
                       .filters = own.filters,
                       .shard = shard.index,
                       .shard_count = shard.count,
                       .update = own.update,
                       .settings = shared.settings,
                       .render = {shared.threads, shared.simd}};
  std::error_code absent;
  if (fs::is_regular_file(own.scenes, absent)) select_file(own.scenes, options);
  if (fs::is_directory(own.scenes, absent)) select_folder(own.scenes, options);
  return options;
}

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
  for (const SceneResult& scene : suite.scenes) {
    if (scene.error) print_note(scene.summary());
    for (const Diagnostic& warning : scene.warnings) {
      if (!shared.quiet) print_note(printable(warning.text("warning")));
    }
  }
}

std::string to_text(const SuiteResult& suite, const TestOptions& own, const std::string& program) {
  std::string text;
  for (const SceneResult& scene : suite.scenes) {
    if (scene.outcome == TestOutcome::kPassed) continue;
    const char* verdict = scene.error ? "ERROR" : scene.failed() ? "FAILED" : "UPDATED";
    text +=
        fmt::format("{} {}: {}\n", verdict, printable(scene.name),
                    scene.outcome == TestOutcome::kError          ? "not checked"
                    : scene.outcome == TestOutcome::kBadReference ? "its reference cannot be read"
                                                                  : scene.text());
  }
  for (const fs::path& orphan : suite.orphans) {
    text += fmt::format("ORPHAN {}: this reference has no scene\n", printable(orphan.string()));
  }
  text += (text.empty() ? "" : "\n") + suite.summary() + '\n';

  const auto any = [&](auto is) {
    return std::any_of(suite.scenes.begin(), suite.scenes.end(), is);
  };
  if (any([](const SceneResult& scene) { return !scene.actual.empty(); })) {
    text += fmt::format("The failures' pictures are in {}\n", printable(own.failures));
  }
  if (!own.report.empty()) text += fmt::format("The report is {}\n", printable(own.report));
  if (any(std::mem_fn(&SceneResult::acceptable))) {
    text += fmt::format("If the new pictures are right, accept them with:\n  {}\n",
                        accept_command(program, suite.options));
  }
  return text;
}

ExitStatus run_test(const TestOptions& own, const SharedOptions& shared) {
  for (const std::string& path : {own.report, own.junit}) {
    if (path == "-")
      throw Error({"standard output is for the result; give the report a file's path"});
    check_report_path(path);
  }
  if (!own.report.empty() && real_path(own.report) == real_path(own.junit)) {
    throw Error({"--report and --junit would both be written here; give each a file", own.report});
  }
  const SuiteResult suite = run_with_progress(suite_options(own, shared), shared);
  print_troubles(suite, shared);
  print_result(shared.json ? to_json(suite, shared.program) : to_text(suite, own, shared.program));

  if (!own.junit.empty()) write_file(own.junit, to_junit(suite));
  if (!own.report.empty()) write_file(own.report, to_html(suite, shared.program));
  if (suite.count(TestOutcome::kError) + suite.count(TestOutcome::kBadReference) > 0) {
    return ExitStatus::kError;
  }
  return suite.failed() ? ExitStatus::kDifferent : ExitStatus::kFine;
}

}  // namespace

Command test_command() {
  auto own = std::make_shared<TestOptions>();
  return {
      .name = "test",
      .summary = "Check every scene under a folder against its reference picture",
      .options = {{"SCENES", "", "The folder of scenes, or one scene (default: scenes)",
                   &own->scenes},
                  {"--references", "DIR",
                   "Where a/b.toml has its a/b.png (default: reference_images)", &own->references},
                  {"--failures", "DIR",
                   "Where failures leave their pictures (default: test_failures)", &own->failures},
                  {"--update", "", "Write the references that fail or are missing", &own->update},
                  {"--filter", "GLOB",
                   "Run the scenes whose names match, as in 'lights/*'; repeatable", &own->filters},
                  {"--only", "NAME", "Run the scene of exactly this name; repeatable", &own->only},
                  {"--shard", "I/N", "Run the I-th of N parts, counted from 1", &own->shard},
                  {"--report", "PATH", "Write a self-contained HTML report", &own->report},
                  {"--junit", "PATH", "Write JUnit XML", &own->junit}},
      .examples =
          {"gouraud test --report report.html", "gouraud test --filter 'lights/*' --update",
           "gouraud test tests/scenes --references tests/golden --shard 1/4 --junit out.xml"},
      .run = [own](const SharedOptions& shared) { return run_test(*own, shared); }};
}

}  // namespace gouraud::cli
