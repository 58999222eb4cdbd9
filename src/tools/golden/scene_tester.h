// One scene against its references.
#pragma once

#include <filesystem>
#include <mutex>
#include <set>

#include "gouraud/scene_file.h"
#include "gouraud/suite.h"
#include "tools/golden/admission.h"
#include "tools/golden/audit.h"
#include "tools/golden/failure_folder.h"
#include "tools/golden/reference.h"

namespace gouraud::golden {

/// Holds what the scenes of a run share. `check` and `replace_references` may be called on several
/// threads at once. They put any trouble into the results, and return the bytes that they took.
class SceneTester {
 public:
  explicit SceneTester(const SuiteOptions& options);

  /// `results` starts as one result with a name and a scene, and ends with one for each view.
  /// An update that was not reviewed writes the missing references here.
  std::size_t check(std::vector<SceneResult>& results);

  /// Writes the references of those of a scene's views that are acceptable or have old records.
  /// Only once every scene has been checked is it known that none is a texture which happens to
  /// have a scene's name.
  std::size_t replace_references(std::vector<SceneResult>& results);

  /// Whether any scene so far has read this file.
  bool is_input(const std::filesystem::path& path);

  /// Throws Error.
  LoadedScene load(const std::filesystem::path& scene) const;

  const FailureFolder& failures() const { return failures_; }
  Auditor& auditor() { return auditor_; }

 private:
  class Subject;
  struct Verdict;

  Verdict judge(Subject& subject, SceneResult& result);
  void judge_record(Subject& subject, const Reference& reference, Verdict& verdict,
                    SceneResult& result);
  const Audit& audit(Subject& subject, const SceneResult& result);
  void explain_record(Subject& subject, const Verdict& verdict, SceneResult& result);
  void explain_failure(Subject& subject, const Verdict& verdict, SceneResult& result);
  void store(const Subject& subject, const Verdict& verdict, SceneResult& result);
  std::filesystem::path reference_of(SceneResult result) const;
  std::size_t bytes_taken(const Scene& scene);

  const SuiteOptions& options_;
  LoadOptions load_options_;
  FailureFolder failures_;
  SceneScales scales_;
  Auditor auditor_;
  std::mutex mutex_;  ///< Guards the inputs.
  std::set<std::filesystem::path> inputs_;
};

/// Sets `moved_from` for each of the scenes whose references have another name.
void find_moves(std::vector<SceneResult>& scenes, const SuiteOptions& options, SceneTester& tester);

}  // namespace gouraud::golden
