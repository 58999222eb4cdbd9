// Which scenes a suite has, and which of them a run takes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gouraud/suite.h"

namespace gouraud::golden {

/// The files at any depth under `folder` whose names end in `suffix`, in upper or lower case: as
/// paths from `folder`, sorted. Follows links, and passes over names that start with a dot.
/// Throws Error if a folder cannot be read.
std::vector<std::string> find_files(const std::filesystem::path& folder, const std::string& suffix);

struct SceneList {
  std::vector<SceneResult> selected;  ///< With only their names and paths filled in.
  std::vector<std::string> all;       ///< Every scene's name, sorted; empty under `only`.
};

/// Throws Error if there are no scenes, or none that match.
SceneList list_scenes(const SuiteOptions& options);

}  // namespace gouraud::golden
