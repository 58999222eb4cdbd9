// A model's materials: from the names that its faces use, through its MTL files, to textures.
#pragma once

#include <vector>

#include "files/model/model_assets.h"
#include "files/model/obj/obj_piece.h"

namespace gouraud {

/// A material for each of `file.materials`. Throws Error if a file is there but broken.
std::vector<Material> load_obj_materials(const ObjFile& file, ModelAssets& assets);

}  // namespace gouraud
