// A mesh cut into meshlets: small groups of neighbouring triangles with one material and a bounding
// box. A meshlet is the unit that is culled, sorted and handed to a tile.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gouraud/mesh.h"
#include "simd/padding.h"

namespace gouraud {

inline constexpr int kMeshletTriangleBits = 7;
inline constexpr int kMeshletTriangles = 1 << kMeshletTriangleBits;
inline constexpr int kMeshletVertices = 3 * kMeshletTriangles;

/// A triangle is one word: three indices among its meshlet's vertices, and then a flag.
inline constexpr int kCornerBits = 10;
inline constexpr int kCornerMask = (1 << kCornerBits) - 1;

/// Set if the vertex normals point to the triangle's back, as in a badly wound mesh.
inline constexpr int kNormalsOnBackBit = 3 * kCornerBits;

struct Meshlet {
  int first_triangle;
  int triangle_count;
  int first_vertex;
  int vertex_count;
  int material;
};

struct PreparedMesh {
  /// The mesh must be valid and have normals.
  explicit PreparedMesh(MeshData mesh);

  // The mesh's vertices. Each array that is not empty has a spare element at its end.
  Vec3 origin;
  std::vector<Float3> positions;
  std::vector<Float3> normals;  ///< Of length 1 or 0.
  std::vector<Float2> uvs;
  std::vector<Float3> colors;
  MeshData rest;  ///< The arrays that have no place above.
  int vertex_count;
  int triangle_count;
  int material_count = 1;

  // For each meshlet.
  std::vector<Meshlet> meshlets;
  std::array<Buffer<float>, 3> box_low;
  std::array<Buffer<float>, 3> box_high;

  // For each vertex of each meshlet.
  std::array<Buffer<float>, 3> meshlet_positions;
  Buffer<std::int32_t> vertex_index;  ///< In the mesh.

  // For each triangle of each meshlet.
  Buffer<std::int32_t> corners;
  Buffer<std::int32_t> triangle_index;  ///< In the mesh.
};

/// The index within its meshlet of corner 0, 1 or 2.
constexpr int corner_of(std::int32_t corners, int corner) {
  return corners >> (kCornerBits * corner) & kCornerMask;
}

}  // namespace gouraud
