// What exporters mean by what they write in an MTL file.
#include <algorithm>
#include <cmath>

#include "files/model/obj/mtl_file.h"

namespace gouraud {
namespace {

/// The format's own default for Kd.
constexpr Color kDefaultDiffuse = grey(0.8);

/// "Kd 255 128 0" is in bytes. "Kd 10 10 10", as lamps have it, is merely bright.
Color reflectance(const Color& color) {
  constexpr double kBrightestLamp = 32;
  const double highest = std::max({color[0], color[1], color[2]});
  const bool whole =
      std::all_of(color.begin(), color.end(), [](double c) { return c == std::floor(c); });
  if (!whole || highest <= kBrightestLamp || highest > 255) return color;
  return {color[0] / 255, color[1] / 255, color[2] / 255};
}

bool is_grey(const Color& color) {
  constexpr double kRounding = 0.01;
  const auto [low, high] = std::ranges::minmax(color);
  return high - low < kRounding && high <= 1;
}

/// Some exporters put a material's only image under map_Ka.
MapKind color_map(const MtlMaterial& mtl) {
  return mtl.has(kDiffuseMap) ? kDiffuseMap : kAmbientMap;
}

/// A ray tracer's mirror (illum 5) or glass (6 and 7) gets all its colour from its surroundings.
void stand_in_for_rays(int illum, Material& material) {
  constexpr double kNearlyBlack = 0.05;
  if (illum < 5 || illum > 7 || material.opacity < 1 ||
      std::ranges::max(material.diffuse) > kNearlyBlack)
    return;
  for (int c = 0; c < 3; ++c) material.diffuse[c] = illum == 5 ? 0.6 * material.specular[c] : 0.8;
  if (illum != 5) material.opacity = 0.3;
}

}  // namespace

std::vector<MapKind> maps_to_draw(const MtlMaterial& mtl) {
  std::vector<MapKind> maps = {color_map(mtl), kSpecularMap, kEmissiveMap};
  // Blender names the diffuse map again to say that its alpha counts, which it does already.
  if (mtl.maps[kOpacityMap].file.name != mtl.maps[maps[0]].file.name) maps.push_back(kOpacityMap);
  std::erase_if(maps, [&](MapKind map) { return !mtl.has(map); });
  return maps;
}

void reveal_if_all_invisible(std::vector<Material>& materials) {
  if (std::ranges::any_of(materials, [](const Material& material) { return material.opacity > 0; }))
    return;
  for (Material& material : materials) material.opacity = 1;
}

Material interpret_material(const MtlMaterial& mtl, const MtlTextures& textures,
                            const MaterialRules& rules) {
  const auto given = [&](std::string_view keyword) { return mtl.given.contains(keyword); };
  const auto map_of = [&](MapKind map) { return TextureMap{textures[map], mtl.maps[map].mapping}; };
  Material material{.name = mtl.name,
                    .diffuse_texture = map_of(color_map(mtl)),
                    .specular_texture = map_of(kSpecularMap),
                    .opacity_texture = map_of(kOpacityMap),
                    .emissive_texture = map_of(kEmissiveMap)};
  const bool is_textured = static_cast<bool>(material.diffuse_texture.texture);

  // A map multiplies its colour, so a colour that is absent, or a black Kd, would hide it.
  material.diffuse = given("kd") ? reflectance(mtl.diffuse) : kDefaultDiffuse;
  if (mtl.has(color_map(mtl)) && (!given("kd") || mtl.diffuse == grey(0)))
    material.diffuse = grey(1);
  if (rules.white_under_texture && is_textured && is_grey(material.diffuse))
    material.diffuse = grey(1);
  material.specular = given("ks") ? reflectance(mtl.specular) : grey(mtl.has(kSpecularMap) ? 1 : 0);

  // "Ka 1 1 1" means all of the ambient light, on the diffuse colour.
  if (!rules.ambient_follows_diffuse && given("ka") && reflectance(mtl.ambient) != grey(1))
    material.ambient = reflectance(mtl.ambient);

  // Without its map, Ke would make the whole surface glow.
  if (textures[kEmissiveMap]) {
    material.emissive = given("ke") && mtl.emissive != grey(0) ? mtl.emissive : grey(1);
  } else if (given("ke") && !mtl.has(kEmissiveMap)) {
    material.emissive = mtl.emissive;
  }

  // A power of 0 would be a highlight everywhere; it is written for none.
  const int illum = given("illum") ? mtl.illum : 2;
  if (given("ns") && mtl.power > 0) material.power = mtl.power;
  if (illum == 0 || illum == 1 || (given("ns") && mtl.power <= 0)) material.specular = grey(0);
  // So wide a highlight is a grey film. trimesh writes one, with Ns 1, on every texture.
  if (rules.white_under_texture && is_textured && material.power <= 1) material.specular = grey(0);
  material.lit = illum != 0 || (rules.light_untextured && !is_textured);

  // Some exporters write opacity under Tr. Nobody exports an invisible material that way.
  if (given("d") || (given("tr") && mtl.opacity > 0)) {
    material.opacity = std::clamp(mtl.opacity, 0.0, 1.0);
  }
  if (rules.mirrors_and_glass && !is_textured) stand_in_for_rays(illum, material);
  return material;
}

}  // namespace gouraud
