// Vertex normals for meshes that have none, or that ask for others.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gouraud/mesh.h"

namespace gouraud {

/// Gives `mesh` the normals that `source` asks for, splitting vertices at creases. The triangles
/// keep their order, and each its corners' order. A vertex of no triangle keeps its normal, or gets
/// zero. The mesh must be valid.
void supply_normals(MeshData& mesh, Normals source);

/// Which neighbours a triangle is smoothed with: one of the constants, or from kFirstGroup up a
/// smoothing group, all of whose triangles are smoothed together.
using Smoothing = std::uint32_t;
inline constexpr Smoothing kUpToCrease = 0;  ///< Across edges that bend less than kCreaseAngle.
inline constexpr Smoothing kUnsmoothed = 1;  ///< With none.
inline constexpr Smoothing kSameFace = 2;    ///< Flat, and one polygon with the triangle before.
inline constexpr Smoothing kFirstGroup = 3;

/// In degrees. Just under 45, so that chamfers and eight-sided prisms keep their edges.
inline constexpr double kCreaseAngle = 44;

/// Whether some corner of a triangle has no normal, or a zero one.
bool lacks_normals(const MeshData& mesh);

/// Computes a normal wherever the mesh's is absent or zero. `smoothing` has one entry a triangle.
void compute_missing_normals(MeshData& mesh, std::span<const Smoothing> smoothing);

/// For each triangle, whether it is in a smooth patch over a quarter of which the normals lie
/// sideways. There the winding is the better guide.
std::vector<bool> find_turned_patches(const MeshData& mesh);

}  // namespace gouraud
