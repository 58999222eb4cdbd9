#include "diagnose/remade_meshes.h"

#include <algorithm>
#include <map>

namespace gouraud::golden {
namespace {

MeshData rotated(MeshData data, int first_corner) {
  for (Triangle& t : data.triangles) std::rotate(t.begin(), t.begin() + first_corner, t.end());
  return data;
}

/// Objects that shared a mesh share the new one.
void remake_meshes(Scene& scene, int first_corner, Normals normals) {
  std::map<const PreparedMesh*, Mesh> remade;
  for (const Object& object : scene.objects) {
    Mesh& mesh = remade[object.mesh.prepared()];
    if (!mesh) mesh = Mesh(rotated(object.mesh.data(), first_corner), normals);
  }
  for (Object& object : scene.objects) object.mesh = remade.at(object.mesh.prepared());
}

}  // namespace

void use_face_normals(Scene& scene) { remake_meshes(scene, 0, Normals::kFace); }

void start_triangles_at(int corner, Scene& scene) { remake_meshes(scene, corner, Normals::kFile); }

}  // namespace gouraud::golden
