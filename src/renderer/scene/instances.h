// Where each object's mesh stands in the world, and how far the whole scene reaches.
#pragma once

#include <vector>

#include "gouraud/scene.h"
#include "renderer/mesh/meshlets.h"

namespace gouraud {

/// The triangles, the lines or the points of one piece of an object.
struct Instance {
  int object;
  const MeshData* mesh;
  const Meshlets* meshlets;
  Matrix4 to_world;
  int first_vertex = 0;  ///< Where its numbers start in the object's whole mesh.
  int first_primitive = 0;
};

struct Bounds {
  Vec3 low{};
  Vec3 high{};
};

/// The scene's geometry. It is valid while the objects' meshes are.
struct World {
  explicit World(const std::vector<Object>& objects);

  /// The greatest `direction . p` over every point p that is drawn; 0 if there are none. A triangle
  /// with no area does not count.
  double reach(const Vec3& direction) const;

  std::vector<Instance> instances;
  Bounds bounds;
};

/// What each object draws, in order. Its transform is translate x rotate z x rotate y x rotate x x
/// scale, or its own matrix.
std::vector<Instance> make_instances(const std::vector<Object>& objects);

/// The same transform with a last row of [0, 0, 0, 1], if its own is [0, 0, 0, w], as that of a
/// planar shadow is. Any other matrix is left as it is.
Matrix4 divided_by_w(Matrix4 matrix);

/// `point` turned about the line through `centre` along `axis`.
Vec3 turned(const Vec3& point, const Vec3& centre, const Vec3& axis, double degrees);

}  // namespace gouraud
