// Golden-image tests: every scene or model under a folder against its reference image.
#pragma once

#include <cstddef>
#include <cstdint>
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
/// it leaves FAILURES/a/b.actual.png and FAILURES/a/b.diff.png until it is next run. A model's name
/// keeps its extension, as in "a/b.glb". The views of a turntable add "@000", "@001" and so on.
struct SuiteOptions {
  /// The suite's folder, or a folder or file within it, whose scenes keep their names.
  std::filesystem::path scenes = "scenes";
  std::filesystem::path references = "reference_images";
  std::filesystem::path failures = "test_failures";
  std::vector<std::string> only{};      ///< The names to run. Empty: all under `scenes`.
  std::vector<std::string> filters{};   ///< Globs for names, each of which must match. Empty: any.
  int shard = 1;                        ///< Of the scenes that are left, runs this part...
  int shard_count = 1;                  ///< ...of this many.
  bool update = false;                  ///< Writes the references that fail or are missing.
  std::vector<std::string> settings{};  ///< As in LoadOptions; for every scene.
  RenderOptions render{};               ///< `threads` is for the whole suite.
  bool models = false;                  ///< Tests each model file, in place of each scene file.
  std::filesystem::path model_scene{};  ///< As LoadOptions::scene.
  int turntable = 0;                    ///< If not 0, replaces each scene's `[test] turntable`.
  /// An earlier run's `digest`. An update then writes nothing unless its own is the same.
  std::optional<std::uint64_t> reviewed{};
  bool orphans_only = false;  ///< Draws nothing, and fails only for references with no scene.
  /// With `update`: deletes the references that gouraud wrote and that have no scene.
  bool prune = false;
};

enum class TestOutcome {
  kError,         ///< The scene has an error or a warning, or its reference cannot be written.
  kBadReference,  ///< The reference is there but cannot be read.
  kDifferent,
  kMissing,
  kMoved,    ///< It would pass, but its references still have its old name.
  kUpdated,  ///< The reference was written.
  kPassed,
};

/// "error", "bad_reference", "different", "missing", "moved", "updated" or "passed".
std::string outcome_name(TestOutcome outcome);

/// The differing pixels that fall on one material of one part of an object.
struct SurfaceDifference {
  std::size_t object = 0;         ///< Its index in Scene::objects.
  std::filesystem::path model{};  ///< Empty for a built-in shape.
  std::string part{};             ///< Empty if the mesh has no named parts.
  std::string material{};
  std::vector<std::filesystem::path> textures{};
  std::int64_t pixels = 0;

  /// One line.
  std::string text() const;
};

/// The test of one scene or model, or of one view of its turntable.
struct SceneResult {
  std::string name{};
  std::filesystem::path scene{};
  std::filesystem::path reference{};
  TestOutcome outcome = TestOutcome::kError;
  std::optional<Diagnostic> error{};        ///< For kError and kBadReference.
  std::optional<Comparison> comparison{};   ///< With the reference as it was before any update.
  std::vector<ObjectDifference> objects{};  ///< For kDifferent, if the sizes are equal.
  std::filesystem::path actual{};           ///< Empty unless this run left the image.
  std::filesystem::path diff{};             ///< Likewise.
  Warnings warnings{};                      ///< About images that could not be left or removed.
  double seconds = 0;
  std::optional<int> view{};                  ///< From 0, under a turntable.
  std::vector<SurfaceDifference> surfaces{};  ///< As `objects`, with the most changed first.
  /// What the reference's record tells of a failure: "its bounds grew 100 times".
  std::vector<std::string> reasons{};
  /// The files that are not as they were when the reference was written, but for those that are
  /// known to be harmless if another is not. Unset: it has no record.
  std::optional<std::vector<std::filesystem::path>> changed_files{};
  /// Left if the scene no longer fits the reference's camera. An update stores this image, from a
  /// camera fitted afresh, in place of `actual`.
  std::filesystem::path refitted{};
  std::uint64_t digest = 0;  ///< Of the name, the reference, and all that an update would store.
  /// How its models differ from their inventories: "the clip 'Walk' is gone". These fail a model's
  /// first view, and only explain a scene's failure.
  std::vector<std::string> changes{};
  std::string moved_from{};  ///< The name that its references have, if that is another.
  /// Its model's files have changed, but no part, material or clip has, and few pixels.
  bool is_resaved = false;
  bool has_old_record = false;  ///< It passes, and an update would renew its reference's record.

  bool failed() const {
    return outcome != TestOutcome::kPassed && outcome != TestOutcome::kUpdated;
  }

  /// Whether an update would write this scene's reference.
  bool acceptable() const { return failed() && outcome != TestOutcome::kError; }

  /// The name, with the view if there is one: "a/b@002".
  std::string label() const;

  /// What happened, in one line.
  std::string summary() const;

  /// The same with all that is known, in a few lines.
  std::string text() const;
};

struct SuiteResult {
  SuiteOptions options{};                        ///< With `scenes` as the suite's own folder.
  std::vector<SceneResult> scenes{};             ///< In order of name, and then of view.
  std::vector<std::filesystem::path> orphans{};  ///< References with no scene. None under `only`.
  double seconds = 0;
  std::vector<std::filesystem::path> pruned{};  ///< The orphans that were deleted.
  /// What fails nothing and may have gone unseen, such as a model in a format that is not read.
  std::vector<Diagnostic> unchecked{};

  std::size_t count(TestOutcome outcome) const;

  /// Whether there are orphans in a run of the whole suite, with no filter or shard.
  bool orphans_fail() const;
  bool failed() const;

  /// The sum of the scenes' digests, for SuiteOptions::reviewed.
  std::uint64_t digest() const;

  /// The counts and the time, in one line.
  std::string summary() const;
};

/// Told how many scenes have been checked, of how many; on one thread at a time. It must not
/// throw. If it returns false, no more scenes are started and `run_suite` throws Error.
using SuiteProgress = std::function<bool(std::size_t done, std::size_t total)>;

/// Runs the scenes in parallel. A scene's own trouble goes into its result. Throws Error if the
/// options are not valid, a folder cannot be read, there are no scenes, a filter matches none, it
/// is not clear which reference is whose, or the images are not the reviewed ones.
SuiteResult run_suite(const SuiteOptions& options, const SuiteProgress& progress = {});

/// The shell command that runs these scenes again and writes their references.
std::string accept_command(const std::string& program, const SuiteOptions& options);

}  // namespace gouraud
