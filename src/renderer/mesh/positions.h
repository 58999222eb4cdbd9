// The positions of a mesh's vertices.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gouraud/mesh.h"

namespace gouraud {

/// As MeshData holds it. Adding 0 turns -0 into 0.
inline Float3 relative_to(const Vec3& origin, const Vec3& position) {
  return {static_cast<float>(position[0] - origin[0]) + 0.0F,
          static_cast<float>(position[1] - origin[1]) + 0.0F,
          static_cast<float>(position[2] - origin[2]) + 0.0F};
}

/// Welding: for each position, the index of the first that equals it.
std::vector<std::uint32_t> first_at_same_position(std::span<const Float3> positions);

/// A speck is a small part far from the rest, which an exporter or a scanner left behind. This is a
/// place on one, if a view of the whole mesh would show nothing but dots. The mesh's
/// indices must be in range.
std::optional<Vec3> find_far_speck(const MeshData& mesh);

/// The vertices of a point cloud without its few far points, if those would shrink it to a dot in a
/// view of the whole. Empty for any other mesh.
std::vector<std::uint32_t> find_cloud_core(const MeshData& mesh);

}  // namespace gouraud
