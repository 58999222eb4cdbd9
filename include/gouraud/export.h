// Writes a scene again with plain OBJ files in place of its shapes and models, for renderers that
// read nothing else. docs/assignment/grading.md describes the files.
#pragma once

#include <filesystem>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/scene_file.h"

namespace gouraud {

struct Export {
  std::vector<std::filesystem::path> files{};  ///< The scene file is the last.
  /// The input's own, and one if the new scene's pixels differ because OBJ cannot hold something.
  Warnings warnings{};
};

/// `input` is a scene file or a model. The new scene file has its name, and a placed camera.
/// Throws Error if the input is not valid or a file cannot be written. If a file of the same name
/// but other content is there already, it throws before it writes anything.
Export export_scene(const std::filesystem::path& input, const std::filesystem::path& folder,
                    const LoadOptions& options = {});

}  // namespace gouraud
