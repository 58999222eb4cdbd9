// The plainest OBJ that holds a mesh.
#pragma once

#include <string>
#include <vector>

#include "gouraud/mesh.h"

namespace gouraud {

/// Each vertex has one number for its `v`, `vt` and `vn`, and each face is a triangle. Every number
/// reads back as the same float. With no `library`, the text names no material.
std::string obj_text(const MeshData& mesh, const std::string& library,
                     const std::vector<std::string>& material_names);

}  // namespace gouraud
