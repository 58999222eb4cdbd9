#include "prepare/materials.h"

#include <algorithm>

#include "texture/texture_levels.h"

namespace gouraud {
namespace {

bool shows_lighting(Show show) {
  return show != Show::kNormal && show != Show::kUv && show != Show::kDepth &&
         show != Show::kObject;
}

/// One term is shown by making the material black to the others.
Reflectance make_reflectance(const Material& material, bool vertex_colors, Show show) {
  const auto term = [&](Show which, const Color& color, bool from_vertex) -> Reflectance::Term {
    if (show != Show::kColor && show != which) return {};
    return {bounded_color(color), from_vertex && vertex_colors};
  };
  const VertexColorTargets& targets = material.vertex_color;
  Reflectance reflectance = {
      .emissive = term(Show::kEmissive, material.emissive, targets.emissive),
      .ambient = term(Show::kAmbient, material.ambient.value_or(material.diffuse),
                      targets.ambient || (!material.ambient && targets.diffuse)),
      .diffuse = term(Show::kDiffuse, material.diffuse, targets.diffuse),
      .specular = term(Show::kSpecular, material.specular, targets.specular),
      .power = static_cast<float>(material.power),
      .lit = material.lit};
  reflectance.shiny = material.lit && reflectance.specular != Reflectance::Term{};
  return reflectance;
}

Sampler make_sampler(const TextureMap& map, Filter filter) {
  if (!map.texture) return {};
  const auto& [wrap, scale, offset, wrap_v] = map.mapping;
  const Mipmaps* mipmaps = &map.texture.levels()->mipmaps;
  return {mipmaps,
          filter,
          wrap,
          {static_cast<float>(scale[0]), static_cast<float>(scale[1])},
          {static_cast<float>(offset[0]), static_cast<float>(offset[1])},
          {static_cast<float>(mipmaps->width), static_cast<float>(mipmaps->height)},
          static_cast<float>(mipmaps->last_level)};
}

AlphaMode alpha_mode(const Material& material) {
  const Texture& diffuse = material.diffuse_texture.texture;
  const bool any_alpha = material.opacity < 1 || material.opacity_texture.texture ||
                         (diffuse && diffuse.translucent());
  if (!any_alpha) return AlphaMode::kOpaque;
  return material.alpha == AlphaMode::kAuto ? AlphaMode::kBlend : material.alpha;
}

Surface make_surface(const Material& material, const Reflectance& reflectance, bool vertex_colors,
                     const Scene& scene) {
  Surface surface;
  surface.alpha = alpha_mode(material);
  surface.wireframe = scene.image.wireframe;
  if (surface.alpha != AlphaMode::kOpaque) {
    surface.opacity = static_cast<float>(material.opacity);
    surface.diffuse_map = make_sampler(material.diffuse_texture, material.filter);
    surface.opacity_map = make_sampler(material.opacity_texture, material.filter);
  }
  if (!shows_lighting(scene.image.show)) {
    surface.show = scene.image.show;
    surface.vertex_colors = surface.show == Show::kObject;
    return surface;
  }

  surface.diffuse_map = make_sampler(material.diffuse_texture, material.filter);
  if (reflectance.shiny) {
    surface.specular_map = make_sampler(material.specular_texture, material.filter);
    surface.maps_aim_alike = surface.specular_map.aims_like(surface.diffuse_map);
  }
  surface.fogged = scene.fog && scene.image.show == Show::kColor;
  if (scene.lighting.shading == Shading::kFlat) {
    surface.flat_corner = scene.lighting.model == LightingModel::kOpenGl ? 2 : 0;
  } else if (scene.lighting.shading == Shading::kPhong) {
    surface.lit_per_pixel = true;
    surface.reflectance = reflectance;
    surface.vertex_colors = vertex_colors;
  }
  return surface;
}

}  // namespace

Float3 bounded_color(const Color& color) {
  Float3 bounded = to_floats(color);
  for (float& channel : bounded) channel = std::clamp(channel, -1e12F, 1e12F);
  return bounded;
}

void MaterialTable::add(const Material& material, const PreparedMesh& mesh, const Scene& scene) {
  const bool vertex_colors = !mesh.colors.empty();
  const Reflectance reflectance = make_reflectance(material, vertex_colors, scene.image.show);
  const Surface surface = make_surface(material, reflectance, vertex_colors, scene);
  const auto [entry, is_new] = surfaces_.try_emplace(surface, frame_.surfaces.size());
  if (is_new) frame_.surfaces.push_back(surface);
  frame_.materials.push_back({reflectance, entry->second});
}

}  // namespace gouraud
