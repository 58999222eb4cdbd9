// Wavefront OBJ and MTL files, as exporters really write them.
#pragma once

#include <filesystem>

#include "gouraud/model.h"

namespace gouraud {

using ObjOptions = ModelOptions;

/// As `load_model`, but the file is read as OBJ whatever its name.
Model load_obj(const std::filesystem::path& path, const ObjOptions& options = {});

}  // namespace gouraud
