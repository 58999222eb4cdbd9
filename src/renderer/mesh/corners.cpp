#include "renderer/mesh/corners.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"

namespace gouraud {
namespace {

constexpr std::size_t kVerticesPerTask = 8192;

/// Numbers the different keys among one vertex's corners, with 0 for the first corner's, and
/// returns the highest. Unless that is 0, each corner's number is left in its place in `triangles`.
template <class Key>
std::uint32_t number_keys(std::span<const std::uint32_t> corners, const Buffer<Key>& keys,
                          std::vector<Triangle>& triangles, std::vector<std::uint32_t>& others) {
  others.clear();
  for (const std::uint32_t corner : corners) {
    if (!same(keys[corner], keys[corners[0]])) others.push_back(corner);
  }
  if (others.empty()) return 0;
  for (const std::uint32_t corner : corners) triangles[corner / 3][corner % 3] = 0;
  std::sort(others.begin(), others.end(),
            [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; });
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (i == 0 || !same(keys[others[i]], keys[others[i - 1]])) ++number;
    triangles[others[i] / 3][others[i] % 3] = number;
  }
  return number;
}

}  // namespace

// A counting sort. starts_[v] goes from the end of v's corners to their start as they are placed.
template <class Alias>
void CornersByVertex::sort(std::span<const Triangle> triangles, const Alias& alias) {
  for (const Triangle& triangle : triangles) {
    for (const std::uint32_t vertex : triangle) ++starts_[alias(vertex)];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t t = triangles.size(); t-- > 0;) {
    for (int i = 2; i >= 0; --i) corners_[--starts_[alias(triangles[t][i])]] = 3 * t + i;
  }
}

CornersByVertex::CornersByVertex(std::span<const Triangle> triangles, std::size_t vertex_count)
    : starts_(vertex_count + 1), corners_(3 * triangles.size()) {
  sort(triangles, [](std::uint32_t vertex) { return vertex; });
}

CornersByVertex::CornersByVertex(std::span<const Triangle> triangles,
                                 std::span<const std::uint32_t> alias)
    : starts_(alias.size() + 1), corners_(3 * triangles.size()) {
  sort(triangles, [&](std::uint32_t vertex) { return alias[vertex]; });
}

template <std::size_t Words>
std::vector<CornerKey<Words>> split_vertices(MeshData& mesh, const Buffer<CornerKey<Words>>& keys) {
  const std::size_t count = mesh.positions.size();
  const CornersByVertex corners(mesh.triangles, count);

  // Count each vertex's copies, and so find where they go.
  std::vector<std::uint32_t> first_copy(count + 1, count);
  for_each_range(count, kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t> scratch;
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      first_copy[vertex + 1] = number_keys(corners[vertex], keys, mesh.triangles, scratch);
    }
  });
  std::partial_sum(first_copy.begin(), first_copy.end(), first_copy.begin());

  // Make the copies and point the corners at them.
  std::vector<CornerKey<Words>> vertex_keys(first_copy.back());
  for_each_attribute(mesh, [&](auto& values) { values.resize(vertex_keys.size()); });
  for_each_range(count, kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      if (first_copy[vertex] == first_copy[vertex + 1]) {
        if (!corners[vertex].empty()) vertex_keys[vertex] = keys[corners[vertex][0]];
        continue;
      }
      for (std::size_t copy = first_copy[vertex]; copy < first_copy[vertex + 1]; ++copy) {
        for_each_attribute(mesh, [&](auto& values) { values[copy] = values[vertex]; });
      }
      for (const std::uint32_t corner : corners[vertex]) {
        std::uint32_t& index = mesh.triangles[corner / 3][corner % 3];
        index = index == 0 ? vertex : first_copy[vertex] + index - 1;
        vertex_keys[index] = keys[corner];
      }
    }
  });
  return vertex_keys;
}

template std::vector<CornerKey<2>> split_vertices(MeshData&, const Buffer<CornerKey<2>>&);
template std::vector<CornerKey<3>> split_vertices(MeshData&, const Buffer<CornerKey<3>>&);

}  // namespace gouraud
