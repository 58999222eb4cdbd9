#include "renderer/mesh/meshlets.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/vectors.h"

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

/// Numbers a meshlet's vertices in the order that they are first met, fills in its `corners`, and
/// appends the vertices to `vertices`. Returns how many there are.
int number_vertices(std::span<const Triangle> triangles, const Cluster& cluster, Meshlets& meshlets,
                    std::vector<std::uint32_t>& vertices) {
  // A hash table of numbers. No processor can predict whether a vertex is new, so only a collision
  // takes a branch: the vertex is put at the end of `met` in any case, and a free slot leads there.
  constexpr int kSlotBits = 10;
  constexpr std::uint16_t kFree = 0xFFFF;
  std::array<std::uint16_t, 1 << kSlotBits> slots;
  slots.fill(kFree);
  std::array<std::uint32_t, kMeshletVertices> met;
  std::uint32_t count = 0;
  const auto number_of = [&](std::uint32_t vertex) {
    met[count] = vertex;
    std::uint32_t slot = vertex * 0x9E3779B1 >> (32 - kSlotBits);
    const auto number_in_slot = [&] { return std::min<std::uint32_t>(slots[slot], count); };
    while (met[number_in_slot()] != vertex) [[unlikely]] slot = (slot + 1) % slots.size();
    const std::uint32_t number = number_in_slot();
    count += slots[slot] == kFree ? 1 : 0;
    slots[slot] = static_cast<std::uint16_t>(number);
    return static_cast<std::int32_t>(number);
  };

  constexpr int kFetchAhead = 48;
  const std::int32_t* const order = meshlets.primitive_index.data();
  for (int i = cluster.first, end = i + cluster.count; i < end; ++i) {
    __builtin_prefetch(&triangles[order[std::min(i + kFetchAhead, meshlets.primitive_count)]]);
    const auto [a, b, c] = triangles[order[i]];
    std::int32_t word = number_of(a);
    word |= number_of(b) << kCornerBits;
    word |= number_of(c) << 2 * kCornerBits;
    meshlets.corners[i] = word;
  }
  vertices.insert(vertices.end(), met.begin(), met.begin() + count);
  return static_cast<int>(count);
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

/// A meshlet's vertices are scattered through the mesh, so they are asked for early.
void prefetch_vertices(const MeshData& mesh, const Meshlet& meshlet, const Meshlets& meshlets) {
  for (int i = 0; i < meshlet.vertex_count; ++i) {
    const std::int32_t vertex = meshlets.vertex_index[meshlet.first_vertex + i];
    __builtin_prefetch(&mesh.positions[vertex]);
    if (!mesh.normals.empty()) __builtin_prefetch(&mesh.normals[vertex]);
  }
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
/// Returns whether a badly wound one only just is.
bool study_faces(std::size_t index, Meshlets& meshlets) {
  Meshlet& meshlet = meshlets.list[index];
  std::array<Vector3d, kMeshletVertices> positions;
  std::array<Vector3d, kMeshletVertices> normals;
  for (int i = 0; i < meshlet.vertex_count; ++i) {
    positions[i] = widen(meshlets.vector(kPosition, meshlet.first_vertex + i));
    normals[i] = widen(meshlets.vector(kNormal, meshlet.first_vertex + i));
  }

  std::array<Vector3d, kMeshletPrimitives> faces;
  int count = 0;
  bool in_doubt = false;
  Vector3d axis = Vector3d::Zero();
  for (int i = 0; i < meshlet.primitive_count; ++i) {
    std::int32_t& word = meshlets.corners[meshlet.first_primitive + i];
    const auto [a, b, c] = std::array{corner_of(word, 0), corner_of(word, 1), corner_of(word, 2)};
    const Vector3d to_b = positions[b] - positions[a];
    const Vector3d to_c = positions[c] - positions[a];
    const Vector3d face = to_b.cross(to_c);
    if (const Vector3d normal = normals[a] + normals[b] + normals[c]; face.dot(normal) < 0) {
      word |= kNormalsOnBack;
      in_doubt |= lies_sideways(normal, face);
    }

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
  return in_doubt;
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
        vertices.reserve((end - i) * kMeshletPrimitives);
        for (const std::span materials = primitives.materials; i < end; ++i) {
          const Cluster& cluster = clustering.clusters[i];
          list[i] = {.first_primitive = cluster.first,
                     .primitive_count = cluster.count,
                     .vertex_count = number_vertices(primitives.corners, cluster, *this, vertices),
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

  std::atomic<bool> in_doubt = false;
  for_each_range(list.size(), kMeshletsPerTask, [&](std::size_t i, std::size_t end) {
    std::ranges::copy(vertices_by_task[i / kMeshletsPerTask], &vertex_index[list[i].first_vertex]);
    for (; i < end; ++i) {
      copy_vertices(mesh, list[i], *this);
      if (i + 1 < end) prefetch_vertices(mesh, list[i + 1], *this);
      find_box(i, *this);
      if (topology == Topology::kTriangles && study_faces(i, *this)) in_doubt = true;
    }
  });
  if (in_doubt) {
    const std::vector<bool> turned = find_turned_patches(mesh);
    for (int i = 0; i < primitive_count; ++i) {
      if (turned[primitive_index[i]]) corners[i] &= ~kNormalsOnBack;
    }
  }
  has_normals = topology == Topology::kTriangles ||
                std::all_of(vertex_index.begin(), vertex_index.begin() + copies, [&](int vertex) {
                  return !mesh.normals.empty() && is_set(mesh.normals[vertex]);
                });
}

}  // namespace gouraud
