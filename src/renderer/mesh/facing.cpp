// Two-sided lighting must know which side of a triangle its normals point to. Where an exporter has
// turned the positions but not the normals, many lie along the surface, and the answer would change
// from one triangle to the next.
#include "renderer/mesh/normals.h"

#include <numeric>

#include "renderer/mesh/positions.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {

std::vector<bool> find_turned_patches(const MeshData& mesh) {
  // Join the vertices into patches, with a disjoint-set forest.
  std::vector<std::uint32_t> parents(mesh.positions.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto patch_of = [&](std::uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = patch_of(a);
    const std::uint32_t second = patch_of(b);
    parents[std::max(first, second)] = std::min(first, second);
  };
  const std::vector<std::uint32_t> welded = first_at_same_position(mesh.positions);
  for (std::uint32_t vertex = 0; vertex < welded.size(); ++vertex) {
    if (mesh.normals[vertex] == mesh.normals[welded[vertex]]) join(vertex, welded[vertex]);
  }
  for (const auto [a, b, c] : mesh.triangles) {
    join(a, b);
    join(a, c);
  }

  // Sideways area counts three times as much as the rest counts against it.
  std::vector<double> votes(parents.size());
  for (const auto [a, b, c] : mesh.triangles) {
    const Eigen::Vector3d face =
        area_vector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
    const Eigen::Vector3d normal =
        widen(mesh.normals[a]) + widen(mesh.normals[b]) + widen(mesh.normals[c]);
    votes[patch_of(a)] += (lies_sideways(normal, face) ? 3 : -1) * face.norm();
  }

  std::vector<bool> turned;
  turned.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles)
    turned.push_back(votes[patch_of(triangle[0])] > 0);
  return turned;
}

}  // namespace gouraud
