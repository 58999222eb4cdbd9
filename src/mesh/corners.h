// A corner is one triangle's use of a vertex. Corner 3t + i is place i of triangle t.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gouraud/mesh.h"

namespace gouraud {

/// The corners at each vertex, in rising order.
class CornersByVertex {
 public:
  CornersByVertex(std::span<const Triangle> triangles, std::size_t vertex_count);

  std::span<const std::uint32_t> operator[](std::size_t vertex) const {
    return {corners_.data() + starts_[vertex], corners_.data() + starts_[vertex + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> corners_;
};

/// Whatever corners must agree on if they are to share a vertex.
using CornerKey = std::array<std::uint32_t, 3>;

/// Copies vertices until all the corners at each have the same key, and returns each vertex's key:
/// zeros if it is unused. A vertex keeps its index for its first corner; copies go at the end.
std::vector<CornerKey> split_vertices(MeshData& mesh, std::span<const CornerKey> keys);

}  // namespace gouraud
