// A corner is one triangle's use of a vertex. Corner 3t + i is place i of triangle t.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gouraud/mesh.h"
#include "renderer/simd/padding.h"

namespace gouraud {

/// The corners at each vertex, in rising order.
class CornersByVertex {
 public:
  CornersByVertex(std::span<const Triangle> triangles, std::size_t vertex_count);

  /// Each vertex v counts as `alias[v]`.
  CornersByVertex(std::span<const Triangle> triangles, std::span<const std::uint32_t> alias);

  std::span<const std::uint32_t> operator[](std::size_t vertex) const {
    return {corners_.data() + starts_[vertex], corners_.data() + starts_[vertex + 1]};
  }

 private:
  template <class Alias>
  void sort(std::span<const Triangle> triangles, const Alias& alias);

  std::vector<std::uint32_t> starts_;
  Buffer<std::uint32_t> corners_;
};

/// Calls `visit` on each per-vertex array that the mesh has.
template <typename Visit>
void for_each_attribute(MeshData& mesh, const Visit& visit) {
  visit(mesh.positions);
  if (!mesh.normals.empty()) visit(mesh.normals);
  if (!mesh.uvs.empty()) visit(mesh.uvs);
  if (!mesh.second_uvs.empty()) visit(mesh.second_uvs);
  if (!mesh.colors.empty()) visit(mesh.colors);
  if (!mesh.alphas.empty()) visit(mesh.alphas);
}

/// Whatever corners must agree on if they are to share a vertex, in two or three words.
template <std::size_t Words>
using CornerKey = std::array<std::uint32_t, Words>;

/// Word by word: std::array's own comparison calls memcmp.
template <std::size_t Words>
bool same(const CornerKey<Words>& a, const CornerKey<Words>& b) {
  std::uint32_t differences = 0;
  for (std::size_t i = 0; i < Words; ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

/// Copies vertices until all the corners at each have the same key, and returns each vertex's key:
/// zeros if it is unused. A vertex keeps its index for its first corner; copies go at the end.
template <std::size_t Words>
std::vector<CornerKey<Words>> split_vertices(MeshData& mesh, const Buffer<CornerKey<Words>>& keys);

}  // namespace gouraud
