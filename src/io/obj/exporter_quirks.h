// The stage behind tinyobjloader for MTL files: what exporters mean by what they write.
#pragma once

#include "gouraud/scene.h"
#include "io/obj/mtl_validation.h"
#include "io/obj/tinyobj_parser.h"

namespace gouraud {

/// The material, with its mappings but no textures. A map that is not in `notes` is not drawn.
Material interpret_material(const MtlNotes& notes, const MtlValues& values);

}  // namespace gouraud
