// Mistakes in a mesh, which is immutable: it is taken apart and made again.
#pragma once

#include "gouraud/scene.h"

namespace gouraud::golden {

/// Gives every triangle its face's own normal.
void use_face_normals(Scene& scene);

/// Starts every triangle at its corner 1 or 2, which keeps its winding.
void start_triangles_at(int corner, Scene& scene);

}  // namespace gouraud::golden
