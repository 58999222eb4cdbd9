// The stage behind tinyobjloader for MTL files: what exporters mean by what they write.
#pragma once

#include "files/model/obj/mtl_validation.h"
#include "files/model/obj/tinyobj_parser.h"
#include "gouraud/model.h"

namespace gouraud {

using MtlTextures = std::array<Texture, kMtlMapCount>;

/// The maps in `notes` that show in the image.
std::vector<MtlMap> maps_to_draw(const MtlNotes& notes);

/// `textures` holds those of the maps to draw that could be loaded.
Material interpret_material(const MtlNotes& notes, const MtlValues& values,
                            const MtlTextures& textures, const MaterialRules& rules);

/// Some exporters write transparency under d. Nobody exports a model that is wholly invisible.
void reveal_if_all_invisible(std::vector<Material>& materials);

}  // namespace gouraud
