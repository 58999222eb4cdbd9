#include "mesh/meshlets.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

constexpr std::size_t kMeshletsPerTask = 16;

template <class T>
void resize_padded(Buffer<T>& buffer, std::size_t size) {
  buffer.resize(size + kMaxLanes);
  std::fill_n(&buffer[size], kMaxLanes, T{});
}

/// As it is, unless its square would leave a float's range.
Float3 bounded_normal(const Float3& normal) {
  const float size = std::max({std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])});
  if (size == 0 || (size > 1e-6F && size < 1e6F)) return normal;
  const float bounded = size < 1 ? 1e-6F : 1e6F;
  return {normal[0] / size * bounded, normal[1] / size * bounded, normal[2] / size * bounded};
}

/// Numbers a meshlet's vertices in the order that they are first met, with a hash table.
class VertexNumbering {
 public:
  VertexNumbering() { numbers_.fill(kFree); }

  /// No processor can predict whether a vertex is new, so only a collision takes a branch: the
  /// vertex is put at the end of the list in any case, and a free slot leads there.
  int number(std::uint32_t vertex) {
    vertices_[count_] = vertex;
    for (std::uint32_t slot = vertex * 0x9E3779B1 >> (32 - kSlotBits);;
         slot = (slot + 1) % kSlots) {
      const int found = numbers_[slot];
      const int number = std::min(found, count_);
      if (vertices_[number] != vertex) continue;
      numbers_[slot] = static_cast<std::int16_t>(number);
      count_ += found == kFree ? 1 : 0;
      return number;
    }
  }

  std::span<const std::uint32_t> vertices() const { return std::span(vertices_).first(count_); }

 private:
  static constexpr int kSlotBits = 10;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr std::int16_t kFree = kMeshletVertices;

  std::array<std::uint32_t, kMeshletVertices> vertices_;
  std::array<std::int16_t, kSlots> numbers_;
  int count_ = 0;
};

/// Fills in a meshlet's `corners`, appends its vertices to `vertices`, and returns how many it has.
int number_vertices(const PrimitiveList& primitives, const Cluster& cluster, Meshlets& meshlets,
                    std::vector<std::uint32_t>& vertices) {
  // Two loops, so that the waits for memory overlap.
  std::array<Triangle, kMeshletPrimitives> triangles;
  for (int i = 0; i < cluster.count; ++i) {
    triangles[i] = primitives.corners[meshlets.primitive_index[cluster.first + i]];
  }
  VertexNumbering numbering;
  for (int i = 0; i < cluster.count; ++i) {
    std::int32_t word = 0;
    for (int k = 0; k < 3; ++k) word |= numbering.number(triangles[i][k]) << (kCornerBits * k);
    meshlets.corners[cluster.first + i] = word;
  }
  const std::span found = numbering.vertices();
  vertices.insert(vertices.end(), found.begin(), found.end());
  return static_cast<int>(found.size());
}

void copy_vertices(const MeshData& mesh, const Meshlet& meshlet, Meshlets& meshlets) {
  const std::int32_t* const vertices = &meshlets.vertex_index[meshlet.first_vertex];
  const auto copy = [&](const auto& values, Attribute first, const auto& components_of) {
    if (meshlets.attributes[first].empty()) return;
    for (int i = 0; i < meshlet.vertex_count; ++i) {
      int attribute = first;
      for (const float component : components_of(values[vertices[i]])) {
        meshlets.attributes[attribute++][meshlet.first_vertex + i] = component;
      }
    }
  };
  const auto same = [](const auto& value) { return value; };
  copy(mesh.positions, kPosition, same);
  copy(mesh.normals, kNormal, bounded_normal);
  copy(mesh.uvs, kUv, same);
  copy(mesh.second_uvs, kSecondUv, same);
  copy(mesh.colors, kColor, same);
  copy(mesh.alphas, kAlpha, [](float alpha) { return std::array{alpha}; });
}

void find_box(std::size_t index, Meshlets& meshlets) {
  const Meshlet& meshlet = meshlets.list[index];
  for (int axis = 0; axis < 3; ++axis) {
    const float* coordinates = &meshlets.attributes[kPosition + axis][meshlet.first_vertex];
    float low = std::numeric_limits<float>::max();
    float high = -low;
    for (int i = 0; i < meshlet.vertex_count; ++i) {
      low = std::min(low, coordinates[i]);
      high = std::max(high, coordinates[i]);
    }
    meshlets.box_low[axis][index] = low;
    meshlets.box_high[axis][index] = high;
  }
}

/// Flags the triangles that have no area or are badly wound, and finds the cone of the others.
void study_faces(std::size_t index, Meshlets& meshlets) {
  Meshlet& meshlet = meshlets.list[index];
  std::array<Vector3d, kMeshletPrimitives> faces;
  int count = 0;
  Vector3d axis = Vector3d::Zero();
  for (int i = 0; i < meshlet.primitive_count; ++i) {
    std::int32_t& word = meshlets.corners[meshlet.first_primitive + i];
    const auto at = [&](Attribute attribute, int k) {
      return widen(meshlets.vector(attribute, meshlet.first_vertex + corner_of(word, k)));
    };
    const Vector3d to_b = at(kPosition, 1) - at(kPosition, 0);
    const Vector3d to_c = at(kPosition, 2) - at(kPosition, 0);
    const Vector3d face = to_b.cross(to_c);
    if (face.dot(at(kNormal, 0) + at(kNormal, 1) + at(kNormal, 2)) < 0) word |= kNormalsOnBack;

    const double area = face.norm();
    if (area > 0x1p-26 * (to_b.squaredNorm() + to_c.squaredNorm())) {
      axis += faces[count++] = face * (1 / area);
    } else {
      word |= kNoArea;
      meshlet.has_no_area = true;
    }
  }

  axis.normalize();
  double cosine = count > 0 ? 1 : 0;
  for (int i = 0; i < count; ++i) cosine = std::min(cosine, axis.dot(faces[i]));
  for (int k = 0; k < 3; ++k) meshlets.cone_axis[k][index] = static_cast<float>(axis[k]);
  meshlets.cone_sine[index] = cosine > 0 ? static_cast<float>(std::sqrt(1 - cosine * cosine)) : 2;
}

}  // namespace

Meshlets::Meshlets(const MeshData& mesh, const PrimitiveList& primitives, Topology kind)
    : topology(kind), primitive_count(static_cast<int>(primitives.corners.size())) {
  Clustering clustering = cluster_triangles(primitives, kMeshletPrimitives);
  primitive_index = std::move(clustering.order);
  resize_padded(corners, primitive_count);
  list.resize(clustering.clusters.size());
  const auto vertices_by_task =
      map_ranges(list.size(), kMeshletsPerTask, [&](std::size_t i, std::size_t end) {
        std::vector<std::uint32_t> vertices;
        for (const std::span materials = primitives.materials; i < end; ++i) {
          const Cluster& cluster = clustering.clusters[i];
          list[i] = {.first_primitive = cluster.first,
                     .primitive_count = cluster.count,
                     .vertex_count = number_vertices(primitives, cluster, *this, vertices),
                     .material = materials.empty()
                                     ? 0
                                     : static_cast<int>(materials[primitive_index[cluster.first]])};
        }
        return vertices;
      });

  int copies = 0;
  for (Meshlet& meshlet : list) {
    meshlet.first_vertex = copies;
    copies += meshlet.vertex_count;
  }
  resize_padded(vertex_index, copies);
  const auto make_room = [&](const auto& values, int first, int end) {
    for (int i = first; i < end && !values.empty(); ++i) resize_padded(attributes[i], copies);
  };
  make_room(mesh.positions, kPosition, kNormal);
  const auto is_set = [](const Float3& normal) { return normal != Float3{}; };
  if (topology == Topology::kTriangles || std::ranges::any_of(mesh.normals, is_set))
    make_room(mesh.normals, kNormal, kUv);
  make_room(mesh.uvs, kUv, kSecondUv);
  make_room(mesh.second_uvs, kSecondUv, kColor);
  make_room(mesh.colors, kColor, kAlpha);
  make_room(mesh.alphas, kAlpha, kAttributes);
  for (auto* components : {&box_low, &box_high, &cone_axis}) {
    for (Buffer<float>& component : *components) resize_padded(component, list.size());
  }
  resize_padded(cone_sine, list.size());

  for_each_range(list.size(), kMeshletsPerTask, [&](std::size_t i, std::size_t end) {
    std::ranges::copy(vertices_by_task[i / kMeshletsPerTask], &vertex_index[list[i].first_vertex]);
    for (; i < end; ++i) {
      copy_vertices(mesh, list[i], *this);
      find_box(i, *this);
      if (topology == Topology::kTriangles) study_faces(i, *this);
    }
  });
  has_normals = topology == Topology::kTriangles ||
                std::all_of(vertex_index.begin(), vertex_index.begin() + copies, [&](int vertex) {
                  return !mesh.normals.empty() && is_set(mesh.normals[vertex]);
                });
}

}  // namespace gouraud
