// Groups triangles that lie close together, whatever their order in the file, by sorting their
// centres along Morton's Z-shaped curve and cutting it where it crosses the largest boundaries.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gouraud/mesh.h"
#include "renderer/simd/padding.h"

namespace gouraud {

/// Triangles, or lines or points written as triangles that repeat their last corner.
struct PrimitiveList {
  std::span<const Float3> positions;
  std::span<const Triangle> corners;
  std::span<const std::uint32_t> materials;  ///< One each, or none.
};

/// Triangles `first` to `first + count` of Clustering::order.
struct Cluster {
  int first;
  int count;
};

struct Clustering {
  Buffer<std::int32_t> order;  ///< Triangle indices.
  std::vector<Cluster> clusters;
};

/// No cluster has more than `most` triangles, or more than one material.
Clustering cluster_triangles(const PrimitiveList& mesh, int most);

}  // namespace gouraud
