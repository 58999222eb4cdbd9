// Where each object's mesh stands in the world, and how far the whole scene reaches.
#pragma once

#include <vector>

#include "gouraud/scene.h"
#include "mesh/meshlets.h"

namespace gouraud {

struct Instance {
  const PreparedMesh* mesh;
  Matrix4 to_world;
};

struct Bounds {
  Vec3 low{};
  Vec3 high{};
};

/// The scene's geometry. It is valid while the objects' meshes are.
struct World {
  explicit World(const std::vector<Object>& objects);

  /// The greatest `direction . p` over every point p of every triangle; 0 if there are none.
  double reach(const Vec3& direction) const;

  std::vector<Instance> instances;
  Bounds bounds;
};

/// translate x rotate z x rotate y x rotate x x scale, or the object's own matrix.
Instance make_instance(const Object& object);

/// `point` turned about the line through `centre` along `axis`.
Vec3 turned(const Vec3& point, const Vec3& centre, const Vec3& axis, double degrees);

}  // namespace gouraud
