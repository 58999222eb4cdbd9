// One scene against its references.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "gouraud/scene_file.h"
#include "gouraud/suite.h"
#include "tools/golden/admission.h"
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

  /// Writes the references of those of a scene's views that are acceptable. Only once every scene
  /// has been checked is it known that none is a texture which happens to have a scene's name.
  std::size_t replace_references(std::vector<SceneResult>& results);

  /// Whether any scene so far has read this file.
  bool is_input(const std::filesystem::path& path);

  const FailureFolder& failures() const { return failures_; }

 private:
  class Subject;
  struct Verdict;

  Verdict judge(Subject& subject, SceneResult& result);
  void explain_failure(Subject& subject, const Verdict& verdict, SceneResult& result);
  static void store(const Verdict& verdict, SceneResult& result);
  std::uint64_t digest_of_file(const std::filesystem::path& file);
  std::size_t bytes_taken(const Scene& scene);

  const SuiteOptions& options_;
  LoadOptions load_options_;
  FailureFolder failures_;
  SceneScales scales_;
  std::mutex mutex_;  ///< Guards the two below.
  std::set<std::filesystem::path> inputs_;
  std::map<std::filesystem::path, std::uint64_t> digests_;
};

}  // namespace gouraud::golden
