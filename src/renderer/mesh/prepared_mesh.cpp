#include "renderer/mesh/prepared_mesh.h"

#include <algorithm>
#include <map>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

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

/// Adds a piece's values, after `absent` for any earlier pieces that had none.
template <class T>
void append_values(std::vector<T>& to, std::size_t before, const std::vector<T>& values, T absent) {
  if (values.empty()) return;
  to.resize(before, absent);
  to.insert(to.end(), values.begin(), values.end());
}

void append_piece(MeshData& whole, const PreparedMesh::Piece& piece) {
  const MeshData& data = piece.geometry->data();
  const Eigen::Affine3d place(piece.matrix ? to_eigen(*piece.matrix) : Eigen::Matrix4d::Identity());
  const Eigen::Matrix3d for_normals = normal_matrix(place.linear());
  const auto first = static_cast<std::uint32_t>(piece.before.vertices);
  for (const Float3& position : data.positions) {
    whole.positions.push_back(
        narrow(place * (widen(position) + to_eigen(data.origin)) - to_eigen(whole.origin)));
  }
  append_values(whole.normals, first, data.normals, {});
  for (std::size_t i = first; i < whole.normals.size(); ++i)
    whole.normals[i] = narrow(for_normals * widen(whole.normals[i]));
  append_values(whole.uvs, first, data.uvs, {});
  append_values(whole.second_uvs, first, data.second_uvs, {});
  append_values(whole.colors, first, data.colors, kNoColor);
  append_values(whole.alphas, first, data.alphas, 1.F);

  // A mirroring matrix keeps each triangle's front.
  const bool mirrors = place.linear().determinant() < 0;
  for (const auto [a, b, c] : data.triangles)
    whole.triangles.push_back({first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
  for (const auto [a, b] : data.lines) whole.lines.push_back({first + a, first + b});
  for (const std::uint32_t point : data.points) whole.points.push_back(first + point);
  append_values(whole.materials, piece.before.primitives[0], data.materials, 0U);
  append_values(whole.line_materials, piece.before.primitives[1], data.line_materials, 0U);
  append_values(whole.point_materials, piece.before.primitives[2], data.point_materials, 0U);
}

MeshCounts operator+(MeshCounts sum, const MeshCounts& more) {
  sum.vertices += more.vertices;
  for (int i = 0; i < 3; ++i) sum.primitives[i] += more.primitives[i];
  return sum;
}

}  // namespace

const Meshlets& Geometry::meshlets(Topology topology) const {
  Lazy& lazy = cut_[static_cast<int>(topology)];
  lazy.once.run([&] { lazy.meshlets.emplace(cut(data_, topology)); });
  return *lazy.meshlets;
}

PreparedMesh::PreparedMesh(MeshData data)
    : counts{data.positions.size(), {data.triangles.size(), data.lines.size(), data.points.size()}},
      has_colors(!data.colors.empty()),
      translucent(std::ranges::any_of(data.alphas, [](float alpha) { return alpha < 1; })),
      parts(data.parts) {
  for (const auto* materials : {&data.materials, &data.line_materials, &data.point_materials}) {
    for (const std::size_t material : *materials)
      material_count = std::max(material_count, material + 1);
  }
  pieces.push_back({std::make_shared<const Geometry>(std::move(data))});
  name_parts();
}

PreparedMesh::PreparedMesh(const std::vector<PlacedMesh>& placed) {
  for (const auto& [mesh, matrix, name] : placed) {
    const PreparedMesh& inner = *mesh.prepared();
    for (const Piece& piece : inner.pieces) {
      pieces.push_back({piece.geometry,
                        piece.matrix
                            ? to_rows<double, 4, 4>(to_eigen(matrix) * to_eigen(*piece.matrix))
                            : matrix,
                        counts + piece.before});
    }
    const auto begin_part = [&](const std::string& part, std::size_t triangle) {
      if (!parts.empty() && parts.back().first_triangle == triangle) parts.pop_back();
      if (part != (parts.empty() ? "" : parts.back().name)) parts.push_back({part, triangle});
    };
    const std::size_t first = counts.primitives[0];
    if (inner.counts.primitives[0] > 0) begin_part(name, first);
    for (const MeshPart& part : inner.parts) {
      if (name.empty() && part.first_triangle < inner.counts.primitives[0])
        begin_part(part.name, first + part.first_triangle);
    }
    counts = counts + inner.counts;
    material_count = std::max(material_count, inner.material_count);
    has_colors |= inner.has_colors;
    translucent |= inner.translucent;
  }
  name_parts();
}

void PreparedMesh::name_parts() {
  std::map<std::string_view, int> numbers;
  const auto number_of = [&](std::string_view name) {
    const auto [entry, is_new] = numbers.try_emplace(name, numbers.size());
    if (is_new) part_names.emplace_back(name);
    return entry->second;
  };
  const bool all_in_parts = !parts.empty() && parts[0].first_triangle == 0 &&
                            counts.primitives[1] + counts.primitives[2] == 0;
  part_numbers_.push_back(all_in_parts ? 0 : number_of(""));
  for (const MeshPart& part : parts) part_numbers_.push_back(number_of(part.name));
}

int PreparedMesh::part_of(std::ptrdiff_t triangle) const {
  const auto next = std::partition_point(parts.begin(), parts.end(), [&](const MeshPart& part) {
    return static_cast<std::ptrdiff_t>(part.first_triangle) <= triangle;
  });
  return part_numbers_[next - parts.begin()];
}

MeshData PreparedMesh::flatten() const {
  if (pieces.empty()) return {};
  const MeshData& first = pieces[0].geometry->data();
  if (!pieces[0].matrix) return first;

  MeshData whole = {
      .origin = to_array(Eigen::Affine3d(to_eigen(*pieces[0].matrix)) * to_eigen(first.origin)),
      .parts = parts};
  for (const Piece& piece : pieces) append_piece(whole, piece);
  const auto pad = [](auto& values, std::size_t size, auto absent) {
    if (!values.empty()) values.resize(size, absent);
  };
  pad(whole.normals, counts.vertices, Float3{});
  pad(whole.uvs, counts.vertices, Float2{});
  pad(whole.second_uvs, counts.vertices, Float2{});
  pad(whole.colors, counts.vertices, kNoColor);
  pad(whole.alphas, counts.vertices, 1.F);
  pad(whole.materials, counts.primitives[0], 0U);
  pad(whole.line_materials, counts.primitives[1], 0U);
  pad(whole.point_materials, counts.primitives[2], 0U);
  return whole;
}

}  // namespace gouraud
