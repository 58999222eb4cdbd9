// From a scene's materials to what the vertex and pixel stages need of them.
#pragma once

#include <map>

#include "gouraud/scene.h"
#include "prepare/frame.h"

namespace gouraud {

inline Float3 to_floats(const Vec3& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

/// Bounded so that no product in the lighting equation overflows.
Float3 bounded_color(const Color& color);

/// Fills Frame::materials and Frame::surfaces. Equal surfaces are kept once.
class MaterialTable {
 public:
  explicit MaterialTable(Frame& frame) : frame_(frame) {}

  /// Appends a material as `scene` shades and shows it on this mesh.
  void add(const Material& material, const PreparedMesh& mesh, const Scene& scene);

 private:
  Frame& frame_;
  std::map<Surface, int> surfaces_;
};

}  // namespace gouraud
