// Runs gouraud-assimp, and takes in the scene that it prints.
#pragma once

#include <filesystem>

#include "files/model/assimp/imported_scene.h"
#include "files/model/model_format.h"
#include "gouraud/error.h"

namespace gouraud {

/// Throws Error if the program is absent, refuses the file, crashes or passes a limit. The indices
/// and numbers in the result have not been checked.
imported::Scene run_importer(const std::filesystem::path& model, ModelFormat format);

Error importer_misbehaved();

}  // namespace gouraud
