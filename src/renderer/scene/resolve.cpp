// The defaults that depend on other keys, each chosen here and nowhere else.
#include "gouraud/scene.h"

namespace gouraud {
namespace {

bool has_alpha(const Material& material, const Mesh& mesh) {
  const Texture& diffuse = material.diffuse_texture.texture;
  return material.opacity < 1 || material.opacity_texture.texture ||
         (diffuse && (diffuse.translucent() || material.color_key)) ||
         (material.vertex_color.opacity && mesh.has_vertex_alpha());
}

Primitives usual_primitives(const Mesh& mesh) {
  if (mesh.triangle_count() > 0) return {.faces = true};
  return {.lines = mesh.line_count() > 0, .points = mesh.point_count() > 0 || !mesh.line_count()};
}

}  // namespace

Lighting resolve(Lighting lighting) {
  const bool luna = lighting.model == LightingModel::kLuna;
  lighting.local_viewer =
      luna || lighting.local_viewer.value_or(lighting.model != LightingModel::kOpenGl);
  if (!lighting.highlight) lighting.highlight = luna ? Highlight::kReflection : Highlight::kHalf;
  return lighting;
}

Light resolve(Light light) {
  if (!light.specular) light.specular = light.diffuse;
  return light;
}

TextureMapping resolve(TextureMapping mapping) {
  if (!mapping.wrap_v) mapping.wrap_v = mapping.wrap;
  return mapping;
}

Material resolve(Material material, const Mesh& mesh) {
  if (!material.ambient) {
    material.ambient = material.diffuse;
    material.vertex_color.ambient |= material.vertex_color.diffuse;
  }
  if (!has_alpha(material, mesh)) material.alpha = AlphaMode::kOpaque;
  if (material.alpha == AlphaMode::kAuto) material.alpha = AlphaMode::kBlend;
  return material;
}

Object resolve(Object object, const Lighting& lighting) {
  if (!object.shading) object.shading = lighting.shading;
  if (!object.draw) object.draw = usual_primitives(object.mesh);
  return object;
}

}  // namespace gouraud
