#include "mesh/meshlets.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/clustering.h"

namespace gouraud {
namespace {

template <class Function>
void for_each_index(std::size_t count, std::size_t grain, const Function& function) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) function(i);
  });
}

template <class T>
void resize_padded(Buffer<T>& buffer, std::size_t size) {
  buffer.resize(size + kMaxLanes);
  std::fill_n(&buffer[size], kMaxLanes, T{});
}

/// A 16-byte load of the last element must not leave the array.
template <class T>
std::vector<T> with_spare_element(std::vector<T> elements) {
  if (!elements.empty()) {
    elements.reserve(elements.size() + 1);
    elements.emplace_back();
  }
  return elements;
}

void normalize(Float3& normal) {
  const double x = normal[0], y = normal[1], z = normal[2];
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0) return;
  for (float& component : normal) component = static_cast<float>(component / length);
}

/// Whether the vertex normals, taken together, oppose (b - a) x (c - a).
bool normals_on_back(const MeshData& mesh, const Triangle& triangle) {
  const auto [a, b, c] = triangle;
  const auto edge = [&](std::uint32_t to, int axis) {
    return double{mesh.positions[to][axis]} - mesh.positions[triangle[0]][axis];
  };
  double agreement = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    agreement += (edge(b, j) * edge(c, k) - edge(b, k) * edge(c, j)) *
                 (mesh.normals[a][i] + mesh.normals[b][i] + mesh.normals[c][i]);
  }
  return agreement < 0;
}

/// Numbers a meshlet's vertices in the order that they are first met.
class VertexNumbering {
 public:
  VertexNumbering() { numbers_.fill(kFree); }

  int number(std::uint32_t vertex) {
    std::uint32_t slot = vertex * 0x9E3779B1 >> (32 - kSlotBits);
    while (numbers_[slot] != kFree && vertices_[slot] != vertex) slot = (slot + 1) % kSlots;
    if (numbers_[slot] == kFree) {
      vertices_[slot] = vertex;
      numbers_[slot] = static_cast<std::int16_t>(count_++);
    }
    return numbers_[slot];
  }

  int count() const { return count_; }

 private:
  static constexpr int kSlotBits = kMeshletTriangleBits + 3;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr std::int16_t kFree = -1;

  std::array<std::uint32_t, kSlots> vertices_;
  std::array<std::int16_t, kSlots> numbers_;
  int count_ = 0;
};

/// Fills in a meshlet's `corners`, and returns how many vertices it has.
int number_vertices(const MeshData& mesh, const Cluster& cluster, PreparedMesh& cut) {
  // Three loops, so that the waits for memory overlap: numbering's branches would keep them apart.
  std::array<Triangle, kMeshletTriangles> triangles;
  std::int32_t* const words = &cut.corners[cluster.first];
  for (int i = 0; i < cluster.count; ++i) {
    triangles[i] = mesh.triangles[cut.triangle_index[cluster.first + i]];
  }
  for (int i = 0; i < cluster.count; ++i) {
    words[i] = normals_on_back(mesh, triangles[i]) << kNormalsOnBackBit;
  }
  VertexNumbering numbering;
  for (int i = 0; i < cluster.count; ++i) {
    for (int k = 0; k < 3; ++k) words[i] |= numbering.number(triangles[i][k]) << (kCornerBits * k);
  }
  return numbering.count();
}

/// Copies a meshlet's vertices side by side, and bounds them.
void copy_vertices(const MeshData& mesh, std::size_t index, PreparedMesh& cut) {
  const Meshlet& meshlet = cut.meshlets[index];
  std::int32_t* vertices = &cut.vertex_index[meshlet.first_vertex];
  for (int i = meshlet.first_triangle; i < meshlet.first_triangle + meshlet.triangle_count; ++i) {
    const Triangle& triangle = mesh.triangles[cut.triangle_index[i]];
    for (int k = 0; k < 3; ++k) vertices[corner_of(cut.corners[i], k)] = triangle[k];
  }
  for (int axis = 0; axis < 3; ++axis) {
    float low = std::numeric_limits<float>::max();
    float high = -low;
    for (int i = 0; i < meshlet.vertex_count; ++i) {
      const float coordinate = mesh.positions[vertices[i]][axis];
      cut.meshlet_positions[axis][meshlet.first_vertex + i] = coordinate;
      low = std::min(low, coordinate);
      high = std::max(high, coordinate);
    }
    cut.box_low[axis][index] = low;
    cut.box_high[axis][index] = high;
  }
}

}  // namespace

PreparedMesh::PreparedMesh(MeshData mesh)
    : origin(mesh.origin),
      vertex_count(static_cast<int>(mesh.positions.size())),
      triangle_count(static_cast<int>(mesh.triangles.size())) {
  constexpr std::size_t kMeshletsPerTask = 8;
  for_each_index(mesh.normals.size(), 8192, [&](std::size_t i) { normalize(mesh.normals[i]); });

  Clustering clustering = cluster_triangles(mesh, kMeshletTriangles);
  triangle_index = std::move(clustering.order);
  resize_padded(corners, triangle_count);
  meshlets.resize(clustering.clusters.size());
  for_each_index(meshlets.size(), kMeshletsPerTask, [&](std::size_t i) {
    const Cluster& cluster = clustering.clusters[i];
    const auto material = mesh.materials.empty()
                              ? 0
                              : static_cast<int>(mesh.materials[triangle_index[cluster.first]]);
    meshlets[i] = {cluster.first, cluster.count, 0, number_vertices(mesh, cluster, *this),
                   material};
  });

  int copies = 0;
  for (Meshlet& meshlet : meshlets) {
    meshlet.first_vertex = copies;
    copies += meshlet.vertex_count;
    material_count = std::max(material_count, meshlet.material + 1);
  }
  resize_padded(vertex_index, copies);
  for (int axis = 0; axis < 3; ++axis) {
    resize_padded(meshlet_positions[axis], copies);
    resize_padded(box_low[axis], meshlets.size());
    resize_padded(box_high[axis], meshlets.size());
  }
  for_each_index(meshlets.size(), kMeshletsPerTask,
                 [&](std::size_t i) { copy_vertices(mesh, i, *this); });

  mesh.triangles = std::vector<Triangle>();
  positions = with_spare_element(std::move(mesh.positions));
  normals = with_spare_element(std::move(mesh.normals));
  uvs = with_spare_element(std::move(mesh.uvs));
  colors = with_spare_element(std::move(mesh.colors));
  rest = std::move(mesh);
}

}  // namespace gouraud
