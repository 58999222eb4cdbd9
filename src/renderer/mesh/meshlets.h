// A mesh's triangles, lines or points cut into meshlets: small groups of neighbours with one
// material, their own copy of their vertices, and bounds. A meshlet is the unit that is culled,
// sorted and handed to a tile.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gouraud/mesh.h"
#include "renderer/mesh/clustering.h"
#include "renderer/simd/padding.h"

namespace gouraud {

enum class Topology { kTriangles, kLines, kPoints };

inline constexpr int kMeshletPrimitives = 128;
inline constexpr int kMeshletVertices = 3 * kMeshletPrimitives;

/// A primitive is one word: three indices among its meshlet's vertices, and then two flags.
inline constexpr int kCornerBits = 9;
inline constexpr int kCornerMask = (1 << kCornerBits) - 1;

/// The vertex normals point to the triangle's back, as in a badly wound mesh.
inline constexpr int kNormalsOnBack = 1 << 3 * kCornerBits;
inline constexpr int kNoArea = 2 * kNormalsOnBack;

/// The index within its meshlet of corner 0, 1 or 2.
constexpr int corner_of(std::int32_t corners, int corner) {
  return corners >> (kCornerBits * corner) & kCornerMask;
}

/// Where each attribute's components start, among all that a vertex may have.
enum Attribute {
  kPosition = 0,
  kNormal = 3,
  kUv = 6,
  kSecondUv = 8,
  kColor = 10,
  kAlpha = 13,
  kAttributes = 14,
};

struct Meshlet {
  int first_primitive = 0;
  int primitive_count = 0;
  int first_vertex = 0;
  int vertex_count = 0;
  int material = 0;
  bool has_no_area = false;  ///< Some triangle has kNoArea.
};

/// An array for each component, so that a vector of meshlets or vertices is one load.
using Components = std::array<Buffer<float>, 3>;

struct Meshlets {
  /// The mesh must be valid, and have normals if it has triangles.
  Meshlets(const MeshData& mesh, const PrimitiveList& primitives, Topology kind);

  /// Three components of one of the meshlets' vertices.
  Float3 vector(Attribute first, int vertex) const {
    return {attributes[first][vertex], attributes[first + 1][vertex],
            attributes[first + 2][vertex]};
  }

  Topology topology;
  int primitive_count;
  bool has_normals;  ///< Lines and points are lit only if every one of their vertices has a normal.

  // For each meshlet.
  std::vector<Meshlet> list;
  Components box_low;
  Components box_high;
  Components cone_axis;     ///< Of triangles: every face's normal lies in a cone around this,
  Buffer<float> cone_sine;  ///< whose half angle has this sine. Over 1 if there is no such cone.

  // For each vertex of each meshlet.
  std::array<Buffer<float>, kAttributes> attributes;  ///< Empty where the mesh has none.
  Buffer<std::int32_t> vertex_index;                  ///< In the mesh.

  // For each primitive of each meshlet.
  Buffer<std::int32_t> corners;
  Buffer<std::int32_t> primitive_index;  ///< In the mesh.
};

}  // namespace gouraud
