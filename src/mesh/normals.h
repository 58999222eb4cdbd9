// Vertex normals for meshes that have none, or that ask for others.
#pragma once

#include "gouraud/mesh.h"

namespace gouraud {

/// Gives `mesh` the normals that `source` asks for, splitting vertices at creases. The triangles
/// keep their order, and each its corners' order. The mesh must be valid.
void supply_normals(MeshData& mesh, Normals source);

}  // namespace gouraud
