// A model's materials: from the names that its faces use, through its MTL files, to textures.
#pragma once

#include "gouraud/obj.h"
#include "io/obj/obj_piece.h"
#include "io/warning_log.h"

namespace gouraud {

/// Gives `model` a material for each of `file.materials`, and adds the files read to its list.
/// Does not touch `file.pieces`. Throws Error if a file is there but broken.
void load_materials(const ObjFile& file, const ObjOptions& options, Model& model,
                    WarningLog& warnings);

}  // namespace gouraud
