// Checks the indices of an OBJ file, once all its vertices are known.
#pragma once

#include "files/model/obj/obj_piece.h"

namespace gouraud {

/// Makes each index of `piece` count from 1 at the start of `file`, or be 0 for none. Throws Error
/// for one that names nothing, or warns if the image can do without it.
void resolve_indices(const ObjFile& file, ObjPiece& piece);

}  // namespace gouraud
