#include "golden/remade_meshes.h"

#include <map>

#include "scene/chunked_mesh.h"

namespace gouraud::golden {
namespace {

MeshData unpacked(const ChunkedMesh& mesh, int first_corner) {
  const auto each_vertex = [&](auto values) {
    if (!values.empty()) values.resize(mesh.vertex_count);
    return values;
  };
  MeshData data{.positions = each_vertex(mesh.positions),
                .normals = each_vertex(mesh.normals),
                .uvs = each_vertex(mesh.uvs),
                .colors = each_vertex(mesh.colors),
                .triangles = std::vector<Triangle>(mesh.triangle_count),
                .materials = std::vector<std::uint32_t>(mesh.triangle_count),
                .origin = mesh.origin};
  for (const Chunk& chunk : mesh.chunks) {
    for (int i = chunk.first_triangle; i < chunk.first_triangle + chunk.triangle_count; ++i) {
      const int triangle = mesh.triangle_index[i];
      data.materials[triangle] = chunk.material;
      for (int k = 0; k < 3; ++k) {
        const int in_chunk = corner_of(mesh.corners[i], (first_corner + k) % 3);
        data.triangles[triangle][k] = mesh.vertex_index[chunk.first_vertex + in_chunk];
      }
    }
  }
  return data;
}

/// Objects that shared a mesh share the new one.
void remake_meshes(Scene& scene, int first_corner, Normals normals) {
  std::map<const ChunkedMesh*, Mesh> remade;
  for (const Object& object : scene.objects) {
    Mesh& mesh = remade[object.mesh.chunked()];
    if (!mesh) mesh = Mesh(unpacked(*object.mesh.chunked(), first_corner), normals);
  }
  for (Object& object : scene.objects) object.mesh = remade.at(object.mesh.chunked());
}

}  // namespace

void use_face_normals(Scene& scene) { remake_meshes(scene, 0, Normals::kFace); }

void start_triangles_at(int corner, Scene& scene) { remake_meshes(scene, corner, Normals::kFile); }

}  // namespace gouraud::golden
