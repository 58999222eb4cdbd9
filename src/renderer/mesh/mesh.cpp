// The boundary at which meshes from files and from programs are checked.
#include "gouraud/mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/prepared_mesh.h"

namespace gouraud {
namespace {

constexpr std::size_t kItemsPerTask = 65536;

void check_count(std::size_t count, std::size_t limit, const char* what) {
  if (count <= limit) return;
  throw Error({fmt::format("the mesh has {} {}; the limit is {}", count, what, limit)});
}

void check_size(std::size_t size, std::size_t expected, const char* array, const char* each) {
  if (size == 0 || size == expected) return;
  throw Error({fmt::format("the mesh has {} {} for {} {}; give one for each, or none", size, array,
                           expected, each)});
}

bool is_finite(float x) { return std::isfinite(x); }

template <std::size_t N>
bool is_finite(const std::array<float, N>& value) {
  bool finite = true;
  for (const float x : value) finite &= std::isfinite(x);
  return finite;
}

template <class Value>
void check_attribute(const std::vector<Value>& values, std::size_t vertex_count,
                     const char* array) {
  check_size(values.size(), vertex_count, array, "vertices");
  for_each_range(values.size(), kItemsPerTask, [&](std::size_t i, std::size_t end) {
    while (i < end && is_finite(values[i])) ++i;
    if (i == end) return;
    throw Error(
        {fmt::format("the mesh's {}[{}] holds a number that is not finite; correct it", array, i)});
  });
}

std::uint32_t highest_vertex(std::uint32_t point) { return point; }
std::uint32_t highest_vertex(const Line& line) { return std::max(line[0], line[1]); }
std::uint32_t highest_vertex(const Triangle& t) { return std::max({t[0], t[1], t[2]}); }

template <class Primitive>
void check_primitives(const std::vector<Primitive>& primitives,
                      const std::vector<std::uint32_t>& materials, std::size_t vertex_count,
                      const char* array) {
  check_count(primitives.size(), kMaxTriangles, array);
  check_size(materials.size(), primitives.size(), "materials", array);
  for (const std::uint32_t material : materials) {
    check_count(material + std::size_t{1}, kMaxTriangles, "materials");
  }
  for_each_range(primitives.size(), kItemsPerTask, [&](std::size_t i, std::size_t end) {
    while (i < end && highest_vertex(primitives[i]) < vertex_count) ++i;
    if (i == end) return;
    throw Error({fmt::format("the mesh's {}[{}] names vertex {} of {}; count them from 0", array, i,
                             highest_vertex(primitives[i]), vertex_count)});
  });
}

void check(const MeshData& mesh) {
  const std::size_t vertex_count = mesh.positions.size();
  check_count(vertex_count, kMaxVertices, "vertices");
  check_attribute(mesh.positions, vertex_count, "positions");
  check_attribute(mesh.normals, vertex_count, "normals");
  check_attribute(mesh.uvs, vertex_count, "uvs");
  check_attribute(mesh.second_uvs, vertex_count, "second_uvs");
  check_attribute(mesh.colors, vertex_count, "colors");
  check_attribute(mesh.alphas, vertex_count, "alphas");
  check_primitives(mesh.triangles, mesh.materials, vertex_count, "triangles");
  check_primitives(mesh.lines, mesh.line_materials, vertex_count, "lines");
  check_primitives(mesh.points, mesh.point_materials, vertex_count, "points");

  for (const double coordinate : mesh.origin) {
    if (std::abs(coordinate) <= std::numeric_limits<float>::max()) continue;
    throw Error({fmt::format("the mesh's origin holds {}; keep it within 3e38", coordinate)});
  }
  if (!std::is_sorted(mesh.parts.begin(), mesh.parts.end(), [](const auto& a, const auto& b) {
        return a.first_triangle < b.first_triangle;
      })) {
    throw Error({"the mesh's parts are out of order; list them by their first triangle"});
  }
}

void check(const PlacedMesh& piece, std::size_t index) {
  if (!piece.mesh)
    throw Error({fmt::format("the mesh's piece {} has no mesh; give it one", index)});
  bool is_affine = piece.matrix[3] == std::array<double, 4>{0, 0, 0, 1};
  for (const auto& row : piece.matrix) {
    for (const double entry : row)
      is_affine &= std::abs(entry) <= std::numeric_limits<float>::max();
  }
  if (is_affine) return;
  throw Error({fmt::format(
      "the matrix of the mesh's piece {} must be within 3e38, and end in the row 0 0 0 1", index)});
}

const PreparedMesh& contents(const Mesh& mesh) {
  static const PreparedMesh nothing(std::vector<PlacedMesh>{});
  return mesh ? *mesh.prepared() : nothing;
}

}  // namespace

Mesh uncut_mesh(MeshData data, Normals normals) {
  check(data);
  supply_normals(data, normals);
  return Mesh(std::make_shared<const PreparedMesh>(std::move(data)));
}

Mesh::Mesh(MeshData data, Normals normals) : Mesh(uncut_mesh(std::move(data), normals)) {
  prepared_->pieces[0].geometry->meshlets(Topology::kTriangles);
}

Mesh::Mesh(const std::vector<PlacedMesh>& pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i) check(pieces[i], i);
  prepared_ = std::make_shared<const PreparedMesh>(pieces);
  check_count(vertex_count(), kMaxVertices, "vertices");
  check_count(triangle_count() + line_count() + point_count(), kMaxTriangles, "triangles");
}

std::size_t Mesh::vertex_count() const { return contents(*this).counts.vertices; }
std::size_t Mesh::triangle_count() const { return contents(*this).counts.primitives[0]; }
std::size_t Mesh::line_count() const { return contents(*this).counts.primitives[1]; }
std::size_t Mesh::point_count() const { return contents(*this).counts.primitives[2]; }
std::size_t Mesh::material_count() const { return prepared_ ? prepared_->material_count : 0; }
bool Mesh::has_vertex_colors() const { return contents(*this).has_colors; }
bool Mesh::has_vertex_alpha() const { return contents(*this).translucent; }
MeshData Mesh::data() const { return contents(*this).flatten(); }
const std::vector<std::string>& Mesh::part_names() const { return contents(*this).part_names; }

std::string Mesh::part_name(std::size_t triangle) const {
  if (triangle >= triangle_count()) return {};
  return part_names()[prepared_->part_of(static_cast<std::ptrdiff_t>(triangle))];
}

}  // namespace gouraud
