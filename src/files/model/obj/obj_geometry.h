// The stage behind tinyobjloader: from an OBJ file's pieces to the arrays of a mesh.
#pragma once

#include "files/model/obj/obj_piece.h"
#include "gouraud/mesh.h"

namespace gouraud {

/// The triangles are in the file's order, and vertex i is its v line i + 1. A position that is used
/// with several texture coordinates or normals has further vertices after those. The pieces'
/// indices must have been resolved; the pieces are used up.
MeshData assemble_mesh(ObjFile& file, Normals normals);

}  // namespace gouraud
