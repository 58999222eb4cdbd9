// A speck is a small part far from the rest of a mesh, which an exporter or a scanner left behind.
#pragma once

#include <optional>

#include "gouraud/mesh.h"

namespace gouraud {

/// A place on such a part, if a view of the whole mesh would show nothing but dots. The mesh's
/// indices must be in range.
std::optional<Vec3> find_far_speck(const MeshData& mesh);

}  // namespace gouraud
