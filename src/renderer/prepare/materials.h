// From a scene's materials to what the vertex and pixel stages need of them.
#pragma once

#include <map>

#include "renderer/prepare/prepared_scene.h"
#include "renderer/prepare/texture_binding.h"

namespace gouraud {

inline Float3 to_floats(const Vec3& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

/// Bounded so that no product in the lighting equation overflows.
Float3 bounded_color(const Color& color);

inline bool has_vertex_alpha(const Object& object, const Instance& instance) {
  return object.mesh.has_vertex_alpha() && !instance.mesh->alphas.empty();
}

/// All that decides how a list of materials is prepared, beside the list itself.
struct MaterialContext {
  Show term = Show::kColor;  ///< kColor, or the one term of the lighting equation that is shown.
  Shading shading = Shading::kGouraud;
  int provoking_corner = 0;
  int lighting = 0;
  FogRate fog = FogRate::kNone;
  bool wireframe = false;
  bool has_normals = true;
  bool has_vertex_colors = false;
  bool has_vertex_alpha = false;
  std::optional<Cull> cull{};  ///< If set, these win over the materials' own.
  std::optional<bool> two_sided{};
  int shadows = 0;          ///< How many lights cast them.
  bool depth_only = false;  ///< For a shadow map, where textures matter only to the alpha test.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer here.
  auto operator<=>(const MaterialContext&) const = default;
};

/// Fills PreparedScene::materials and PreparedScene::states. Equal states are kept once, and so is
/// a list of materials that objects share.
class MaterialTable {
 public:
  MaterialTable(PreparedScene& prepared, TextureBinder& textures)
      : prepared_(prepared), textures_(textures) {}

  /// Returns where the object's materials start. They must outlive the table.
  int add(const Object& object, const MaterialContext& context);

 private:
  void add(const Material& material, const MaterialContext& context);

  PreparedScene& prepared_;
  TextureBinder& textures_;
  std::map<PipelineState, int> states_;
  std::map<std::pair<const Material*, MaterialContext>, int> lists_;
};

}  // namespace gouraud
