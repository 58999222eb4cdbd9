// The boundary at which meshes from files and from programs are checked.
#include "gouraud/mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gouraud/error.h"
#include "gouraud/limits.h"
#include "mesh/meshlets.h"
#include "mesh/normals.h"

namespace gouraud {
namespace {

void check_count(std::size_t count, std::size_t limit, const char* what) {
  if (count <= limit) return;
  throw Error({fmt::format("the mesh has {} {}; the limit is {}", count, what, limit)});
}

void check_size(std::size_t size, std::size_t expected, const char* array, const char* each) {
  if (size == 0 || size == expected) return;
  throw Error({fmt::format("the mesh has {} {} for {} {}; give one for each, or none", size, array,
                           expected, each)});
}

template <std::size_t N>
void check_attribute(const std::vector<std::array<float, N>>& values, std::size_t vertex_count,
                     const char* array) {
  check_size(values.size(), vertex_count, array, "vertices");
  const auto bad = std::find_if(values.begin(), values.end(), [](const auto& value) {
    return !std::all_of(value.begin(), value.end(), [](float x) { return std::isfinite(x); });
  });
  if (bad == values.end()) return;
  throw Error({fmt::format("the mesh's {}[{}] holds a number that is not finite; correct it", array,
                           bad - values.begin())});
}

void check(const MeshData& mesh) {
  const std::size_t vertex_count = mesh.positions.size();
  check_count(mesh.triangles.size(), kMaxTriangles, "triangles");
  check_count(vertex_count, kMaxVertices, "vertices");
  check_attribute(mesh.positions, vertex_count, "positions");
  check_attribute(mesh.normals, vertex_count, "normals");
  check_attribute(mesh.uvs, vertex_count, "uvs");
  check_attribute(mesh.colors, vertex_count, "colors");
  check_size(mesh.materials.size(), mesh.triangles.size(), "materials", "triangles");

  for (const double coordinate : mesh.origin) {
    if (std::abs(coordinate) <= std::numeric_limits<float>::max()) continue;
    throw Error({fmt::format("the mesh's origin holds {}; keep it within 3e38", coordinate)});
  }
  for (const std::uint32_t material : mesh.materials) {
    check_count(material + std::size_t{1}, kMaxTriangles, "materials");
  }
  for (const Triangle& triangle : mesh.triangles) {
    const std::uint32_t highest = std::max({triangle[0], triangle[1], triangle[2]});
    if (highest < vertex_count) continue;
    throw Error({fmt::format("the mesh's triangles[{}] names vertex {} of {}; count them from 0",
                             &triangle - mesh.triangles.data(), highest, vertex_count)});
  }
}

}  // namespace

Mesh::Mesh(MeshData data, Normals normals) {
  check(data);
  supply_normals(data, normals);
  prepared_ = std::make_shared<const PreparedMesh>(std::move(data));
}

std::size_t Mesh::vertex_count() const { return prepared_ ? prepared_->vertex_count : 0; }
std::size_t Mesh::triangle_count() const { return prepared_ ? prepared_->triangle_count : 0; }
std::size_t Mesh::material_count() const { return prepared_ ? prepared_->material_count : 0; }
std::size_t Mesh::line_count() const { return prepared_ ? prepared_->rest.lines.size() : 0; }
std::size_t Mesh::point_count() const { return prepared_ ? prepared_->rest.points.size() : 0; }
bool Mesh::has_vertex_colors() const { return prepared_ && !prepared_->colors.empty(); }
bool Mesh::has_vertex_alpha() const { return prepared_ && !prepared_->rest.alphas.empty(); }

std::string Mesh::part_name(std::size_t triangle) const {
  if (triangle >= triangle_count()) return {};
  const std::vector<MeshPart>& parts = prepared_->rest.parts;
  const auto next = std::partition_point(parts.begin(), parts.end(), [&](const MeshPart& part) {
    return part.first_triangle <= triangle;
  });
  return next == parts.begin() ? "" : std::prev(next)->name;
}

MeshData Mesh::data() const {
  if (!prepared_) return {};
  const PreparedMesh& mesh = *prepared_;
  const auto each_vertex = [&](auto values) {
    if (!values.empty()) values.resize(mesh.vertex_count);
    return values;
  };
  MeshData data = mesh.rest;
  data.positions = each_vertex(mesh.positions);
  data.normals = each_vertex(mesh.normals);
  data.uvs = each_vertex(mesh.uvs);
  data.colors = each_vertex(mesh.colors);
  data.triangles.resize(mesh.triangle_count);
  for (const Meshlet& meshlet : mesh.meshlets) {
    for (int i = meshlet.first_triangle; i < meshlet.first_triangle + meshlet.triangle_count; ++i) {
      for (int k = 0; k < 3; ++k) {
        data.triangles[mesh.triangle_index[i]][k] =
            mesh.vertex_index[meshlet.first_vertex + corner_of(mesh.corners[i], k)];
      }
    }
  }
  return data;
}

}  // namespace gouraud
