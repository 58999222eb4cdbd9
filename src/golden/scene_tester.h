// One scene against its reference.
#pragma once

#include <filesystem>
#include <mutex>
#include <set>

#include "golden/failure_folder.h"
#include "gouraud/scene_file.h"
#include "gouraud/suite.h"

namespace gouraud::golden {

/// Holds what the scenes of a run share. `check` and `replace_reference` may be called on several
/// threads at once, and put any trouble into the result instead of throwing.
class SceneTester {
 public:
  explicit SceneTester(const SuiteOptions& options);

  /// Fills in a result that has its name and paths. An update writes a missing reference here.
  void check(SceneResult& result);

  /// Overwrites a reference that failed. Only once every scene has been checked is it known that
  /// the file is not a texture which happens to have a scene's name.
  void replace_reference(SceneResult& result);

  /// Whether any scene so far has read this file.
  bool is_input(const std::filesystem::path& path);

  const FailureFolder& failures() const { return failures_; }

 private:
  struct Drawing {
    Scene scene;
    Image picture;
  };

  Drawing draw(const std::filesystem::path& scene);
  void judge(const Drawing& drawing, SceneResult& result) const;

  const SuiteOptions& options_;
  RenderOptions render_options_;
  LoadOptions load_options_;
  FailureFolder failures_;
  std::mutex mutex_;  ///< Guards `inputs_`.
  std::set<std::filesystem::path> inputs_;
};

}  // namespace gouraud::golden
