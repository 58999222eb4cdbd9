// A mesh cut into chunks: small groups of neighbouring triangles with one material and a bounding
// box. A chunk is the unit that is culled, sorted and handed to a tile.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gouraud/mesh.h"
#include "simd/padding.h"

namespace gouraud {

inline constexpr int kChunkTriangleBits = 7;
inline constexpr int kChunkTriangles = 1 << kChunkTriangleBits;
inline constexpr int kChunkVertices = 3 * kChunkTriangles;

/// A triangle is one word: three indices among its chunk's vertices, and then a flag.
inline constexpr int kCornerBits = 10;
inline constexpr int kCornerMask = (1 << kCornerBits) - 1;

/// Set if the vertex normals point to the triangle's back, as in a badly wound mesh.
inline constexpr int kNormalsOnBackBit = 3 * kCornerBits;

struct Chunk {
  int first_triangle;
  int triangle_count;
  int first_vertex;
  int vertex_count;
  int material;
};

struct ChunkedMesh {
  /// The mesh must be valid and have normals.
  explicit ChunkedMesh(MeshData mesh);

  // The mesh's vertices. Each array that is not empty has a spare element at its end.
  Vec3 origin;
  std::vector<Float3> positions;
  std::vector<Float3> normals;  ///< Of length 1 or 0.
  std::vector<Float2> uvs;
  std::vector<Float3> colors;
  int vertex_count;
  int triangle_count;
  int material_count = 1;

  // For each chunk.
  std::vector<Chunk> chunks;
  std::array<Buffer<float>, 3> box_low;
  std::array<Buffer<float>, 3> box_high;

  // For each vertex of each chunk.
  std::array<Buffer<float>, 3> chunk_positions;
  Buffer<std::int32_t> vertex_index;  ///< In the mesh.

  // For each triangle of each chunk.
  Buffer<std::int32_t> corners;
  Buffer<std::int32_t> triangle_index;  ///< In the mesh.
};

/// The index within its chunk of corner 0, 1 or 2.
constexpr int corner_of(std::int32_t corners, int corner) {
  return corners >> (kCornerBits * corner) & kCornerMask;
}

}  // namespace gouraud
