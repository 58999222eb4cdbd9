#include "renderer/prepare/materials.h"

#include <algorithm>

namespace gouraud {
namespace {

/// One term is shown by making the material black to the others.
Reflectance make_reflectance(const Material& material, const MaterialContext& context) {
  const auto term = [&](Show which, const Color& color, bool from_vertex) -> Reflectance::Term {
    if (context.term != Show::kColor && context.term != which) return {};
    return {bounded_color(color), from_vertex && context.has_vertex_colors};
  };
  const VertexColorTargets& targets = material.vertex_color;
  Reflectance reflectance = {.emissive = term(Show::kEmissive, material.emissive, targets.emissive),
                             .ambient = term(Show::kAmbient, *material.ambient, targets.ambient),
                             .diffuse = term(Show::kDiffuse, material.diffuse, targets.diffuse),
                             .specular = term(Show::kSpecular, material.specular, targets.specular),
                             .power = static_cast<float>(material.power),
                             .lit = material.lit && context.has_normals};
  reflectance.shiny = reflectance.lit && reflectance.specular != Reflectance::Term{};
  return reflectance;
}

/// The wireframe's line lies over an alpha test's holes too, so then the surface is blended.
Pass choose_pass(const Material& material, bool wireframe) {
  if (material.blend != Blend::kOver || material.alpha == AlphaMode::kBlend) {
    return Pass::kTranslucent;
  }
  if (material.alpha == AlphaMode::kOpaque) return Pass::kOpaque;
  return wireframe ? Pass::kTranslucent : Pass::kAlphaTested;
}

PipelineState make_state(const Material& material, const DrawMaterial& at_vertices,
                         const MaterialContext& context) {
  const Reflectance& reflectance = at_vertices.reflectance;
  const bool flat = context.shading == Shading::kFlat;
  const bool colors_vary =
      reflectance.lit || reflectance.diffuse.from_vertex || at_vertices.takes_vertex_alpha;
  PipelineState state = {.pass = choose_pass(material, context.wireframe),
                         .provoking_corner = flat ? context.provoking_corner : -1,
                         .uniform_colors = flat || !colors_vary,
                         .lit_per_pixel = context.shading == Shading::kPhong,
                         .receives_shadows = reflectance.lit && context.shadows > 0,
                         .shiny = reflectance.shiny,
                         .fog = material.fog ? context.fog : FogRate::kNone,
                         .has_alpha = material.alpha != AlphaMode::kOpaque,
                         .alpha_test = material.alpha == AlphaMode::kCutout,
                         .blend = material.blend,
                         .wireframe = context.wireframe};
  if (state.alpha_test) state.alpha_ref = static_cast<float>(material.alpha_ref);

  Varyings& varyings = state.varyings;
  if (!state.lit_per_pixel || state.has_alpha) varyings.declare(varyings.colors);
  if (at_vertices.mapped_emissive != Reflectance::Term{}) varyings.declare(varyings.emissive);
  if (state.fog == FogRate::kPerPixel) varyings.declare(varyings.position);
  if (state.lit_per_pixel || state.receives_shadows) {
    varyings.declare(varyings.normal);
    varyings.declare(varyings.position);
  }
  if (state.lit_per_pixel) {
    state.reflectance = reflectance;
    state.lighting = context.lighting;
    if (context.has_vertex_colors) varyings.declare(varyings.vertex_color);
  } else if (state.receives_shadows) {
    varyings.declare(varyings.dark_colors);
    if (context.shadows == 1) varyings.one_light_colors[0] = varyings.colors;
    for (int k = 0; k < context.shadows; ++k) varyings.declare(varyings.one_light_colors[k]);
  }
  return state;
}

}  // namespace

Float3 bounded_color(const Color& color) {
  Float3 bounded = to_floats(color);
  for (float& channel : bounded) channel = std::clamp(channel, -1e12F, 1e12F);
  return bounded;
}

void MaterialTable::add(const Material& material, const MaterialContext& context) {
  const bool has_alpha = material.alpha != AlphaMode::kOpaque;
  DrawMaterial at_vertices = {
      .reflectance = make_reflectance(material, context),
      .mapped_emissive = {},
      .opacity = has_alpha ? static_cast<float>(material.opacity) : 1,
      .takes_vertex_alpha = has_alpha && material.vertex_color.opacity && context.has_vertex_alpha,
      .cull = context.cull.value_or(material.cull),
      .two_sided = context.two_sided.value_or(material.two_sided),
      .lighting = context.lighting,
      .state = 0};
  if (material.emissive_texture.texture && at_vertices.reflectance.lit) {
    std::swap(at_vertices.mapped_emissive, at_vertices.reflectance.emissive);
  }

  PipelineState state = make_state(material, at_vertices, context);
  prepared_.translucent_may_hide |=
      state.pass == Pass::kTranslucent && state.blend == Blend::kOver &&
      (material.opacity > 0.999 || state.alpha_test || state.wireframe);
  if (!context.depth_only || state.pass == Pass::kAlphaTested)
    textures_.bind(material, context.term, state);
  const auto [entry, is_new] = states_.try_emplace(state, prepared_.states.size());
  if (is_new) prepared_.states.push_back(std::move(state));
  at_vertices.state = entry->second;
  prepared_.materials.push_back(at_vertices);
}

int MaterialTable::add(const Object& object, const MaterialContext& context) {
  const std::vector<Material>& materials = object.materials;
  const Material* const list = materials.empty() ? nullptr : materials.data();
  const auto [entry, is_new] = lists_.try_emplace({list, context}, prepared_.materials.size());
  if (is_new) {
    for (const Material& material : materials) add(resolve(material, object.mesh), context);
    if (materials.empty()) add(resolve(Material{}, object.mesh), context);
  }
  return entry->second;
}

}  // namespace gouraud
