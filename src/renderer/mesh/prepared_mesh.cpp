#include "renderer/mesh/prepared_mesh.h"

#include <algorithm>

namespace gouraud {
namespace {

Meshlets cut_lines(const MeshData& mesh) {
  std::vector<Triangle> corners;
  corners.reserve(mesh.lines.size());
  for (const auto [a, b] : mesh.lines) corners.push_back({a, b, b});
  return {mesh, {mesh.positions, corners, mesh.line_materials}, Topology::kLines};
}

/// A mesh that lists no points has one at each vertex.
Meshlets cut_points(const MeshData& mesh) {
  constexpr std::size_t kPointsPerTask = 16384;
  Buffer<Triangle> corners(mesh.points.empty() ? mesh.positions.size() : mesh.points.size());
  for_each_range(corners.size(), kPointsPerTask, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) corners[i].fill(mesh.points.empty() ? i : mesh.points[i]);
  });
  return {mesh, {mesh.positions, corners, mesh.point_materials}, Topology::kPoints};
}

Meshlets cut(const MeshData& mesh, Topology topology) {
  if (topology == Topology::kLines) return cut_lines(mesh);
  if (topology == Topology::kPoints) return cut_points(mesh);
  return {mesh, {mesh.positions, mesh.triangles, mesh.materials}, topology};
}

}  // namespace

PreparedMesh::PreparedMesh(MeshData data)
    : data_(std::move(data)),
      translucent_(std::any_of(data_.alphas.begin(), data_.alphas.end(),
                               [](float alpha) { return alpha < 1; })) {
  for (const auto* materials : {&data_.materials, &data_.line_materials, &data_.point_materials}) {
    for (const std::size_t material : *materials) {
      material_count_ = std::max(material_count_, material + 1);
    }
  }
  meshlets(Topology::kTriangles);
}

const Meshlets& PreparedMesh::meshlets(Topology topology) const {
  Lazy& lazy = cut_[static_cast<int>(topology)];
  lazy.once.run([&] { lazy.meshlets.emplace(cut(data_, topology)); });
  return *lazy.meshlets;
}

}  // namespace gouraud
