// Golden-image tests: every scene under a folder against its reference picture.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/compare.h"
#include "gouraud/diagnose.h"
#include "gouraud/error.h"
#include "gouraud/render.h"

namespace gouraud {

/// The scene SCENES/a/b.toml has the name "a/b" and the reference REFERENCES/a/b.png. If it fails,
/// it leaves FAILURES/a/b.actual.png and FAILURES/a/b.diff.png until it is next run.
struct SuiteOptions {
  std::filesystem::path scenes = "scenes";
  std::filesystem::path references = "reference_images";
  std::filesystem::path failures = "test_failures";
  std::vector<std::string> only{};      ///< The names to run. Empty: all under `scenes`.
  std::vector<std::string> filters{};   ///< Globs for names, of which one must match. Empty: any.
  int shard = 1;                        ///< Of the scenes that are left, runs this part...
  int shard_count = 1;                  ///< ...of this many.
  bool update = false;                  ///< Writes the references that fail or are missing.
  std::vector<std::string> settings{};  ///< As in LoadOptions; for every scene.
  RenderOptions render{};               ///< `threads` is for the whole suite.
};

enum class TestOutcome {
  kError,         ///< The scene has an error or a warning, or its reference cannot be written.
  kBadReference,  ///< The reference is there but cannot be read.
  kDifferent,
  kMissing,
  kUpdated,  ///< The reference was written.
  kPassed,
};

/// "error", "bad_reference", "different", "missing", "updated" or "passed".
std::string outcome_name(TestOutcome outcome);

struct SceneResult {
  std::string name{};
  std::filesystem::path scene{};
  std::filesystem::path reference{};
  TestOutcome outcome = TestOutcome::kError;
  std::optional<Diagnostic> error{};        ///< For kError and kBadReference.
  std::optional<Comparison> comparison{};   ///< With the reference as it was before any update.
  std::vector<ObjectDifference> objects{};  ///< For kDifferent, if the sizes are equal.
  std::filesystem::path actual{};           ///< Empty unless this run left the picture.
  std::filesystem::path diff{};             ///< Likewise.
  Warnings warnings{};                      ///< About pictures that could not be left or removed.
  double seconds = 0;

  bool failed() const {
    return outcome != TestOutcome::kPassed && outcome != TestOutcome::kUpdated;
  }

  /// Whether an update would write this scene's reference.
  bool acceptable() const { return failed() && outcome != TestOutcome::kError; }

  /// What happened, in one line.
  std::string summary() const;

  /// The same with all that is known, in a few lines.
  std::string text() const;
};

struct SuiteResult {
  SuiteOptions options{};
  std::vector<SceneResult> scenes{};             ///< In order of name.
  std::vector<std::filesystem::path> orphans{};  ///< References with no scene. None under `only`.
  double seconds = 0;

  std::size_t count(TestOutcome outcome) const;
  bool failed() const;

  /// The counts and the time, in one line.
  std::string summary() const;
};

/// Told how many scenes have been checked, of how many; on one thread at a time. It must not
/// throw. If it returns false, no more scenes are started and `run_suite` throws Error.
using SuiteProgress = std::function<bool(std::size_t done, std::size_t total)>;

/// Runs the scenes in parallel. A scene's own trouble goes into its result. Throws Error if the
/// options are not valid, a folder cannot be read, or there are no scenes or none that match.
SuiteResult run_suite(const SuiteOptions& options, const SuiteProgress& progress = {});

/// The POSIX shell command that runs these scenes again and writes their references.
std::string accept_command(const std::string& program, const SuiteOptions& options);

}  // namespace gouraud
