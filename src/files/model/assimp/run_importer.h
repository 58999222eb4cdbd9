// Runs gouraud-assimp, and takes in the scene that it prints.
#pragma once

#include <filesystem>

#include "files/model/assimp/imported_scene.h"
#include "files/model/details.h"
#include "files/model/model_format.h"
#include "gouraud/error.h"

namespace gouraud {

/// Throws Error if the program is absent, refuses the file, crashes or passes a limit. The indices
/// and numbers in the result have not been checked.
imported::Scene run_importer(const std::filesystem::path& model, ModelFormat format,
                             bool with_clips = false);

Error importer_misbehaved();

/// A name from the model, in UTF-8 if its `encoding` is given.
std::string imported_name(const std::string& name, const std::string& encoding);

/// Reads the model again, for what is not drawn. `used` are the indices of its materials in use.
ModelDetails describe_imported(const std::filesystem::path& model, ModelFormat format,
                               const std::string& encoding, const std::vector<std::uint32_t>& used,
                               const ModelSource& source);

}  // namespace gouraud
