#include "files/model/obj/exporter_quirks.h"

#include <algorithm>
#include <cmath>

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
MtlMap color_map(const MtlNotes& notes) {
  return notes.maps[kDiffuseMap].name.empty() ? kAmbientMap : kDiffuseMap;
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

std::vector<MtlMap> maps_to_draw(const MtlNotes& notes) {
  std::vector<MtlMap> maps = {color_map(notes), kSpecularMap, kEmissiveMap};
  // Blender names the diffuse map again to say that its alpha counts, which it does already.
  if (notes.maps[kOpacityMap].name != notes.maps[maps[0]].name) maps.push_back(kOpacityMap);
  std::erase_if(maps, [&](MtlMap map) { return notes.maps[map].name.empty(); });
  return maps;
}

Material interpret_material(const MtlNotes& notes, const MtlValues& values,
                            const MtlTextures& textures, const MaterialRules& rules) {
  const auto given = [&](std::string_view keyword) { return notes.given.contains(keyword); };
  const auto has = [&](MtlMap map) { return !notes.maps[map].name.empty(); };
  const auto map_of = [&](MtlMap map) { return TextureMap{textures[map], values.mappings[map]}; };
  Material material{.name = notes.name,
                    .diffuse_texture = map_of(color_map(notes)),
                    .specular_texture = map_of(kSpecularMap),
                    .opacity_texture = map_of(kOpacityMap),
                    .emissive_texture = map_of(kEmissiveMap)};
  const bool is_textured = static_cast<bool>(material.diffuse_texture.texture);

  // A map multiplies its colour, so a colour that is absent, or a black Kd, would hide it.
  material.diffuse = given("kd") ? reflectance(values.diffuse) : kDefaultDiffuse;
  if (has(color_map(notes)) && (!given("kd") || values.diffuse == grey(0)))
    material.diffuse = grey(1);
  if (rules.white_under_texture && is_textured && is_grey(material.diffuse))
    material.diffuse = grey(1);
  material.specular = given("ks") ? reflectance(values.specular) : grey(has(kSpecularMap) ? 1 : 0);

  // "Ka 1 1 1" means all of the ambient light, on the diffuse colour.
  if (!rules.ambient_follows_diffuse && given("ka") && reflectance(values.ambient) != grey(1))
    material.ambient = reflectance(values.ambient);

  // Without its map, Ke would make the whole surface glow.
  if (textures[kEmissiveMap]) {
    material.emissive = given("ke") && values.emissive != grey(0) ? values.emissive : grey(1);
  } else if (given("ke") && !has(kEmissiveMap)) {
    material.emissive = values.emissive;
  }

  // A power of 0 would be a highlight everywhere; it is written for none.
  const int illum = given("illum") ? values.illum : 2;
  if (given("ns") && values.power > 0) material.power = values.power;
  if (illum == 0 || illum == 1 || (given("ns") && values.power <= 0)) material.specular = grey(0);
  material.lit = illum != 0 || (rules.light_untextured && !is_textured);

  // Some exporters write opacity under Tr. Nobody exports an invisible material that way.
  if (given("d") || (given("tr") && values.opacity > 0)) {
    material.opacity = std::clamp(values.opacity, 0.0, 1.0);
  }
  if (rules.mirrors_and_glass && !is_textured) stand_in_for_rays(illum, material);
  return material;
}

void reveal_if_all_invisible(std::vector<Material>& materials) {
  if (std::ranges::any_of(materials, [](const Material& material) { return material.opacity > 0; }))
    return;
  for (Material& material : materials) material.opacity = 1;
}

}  // namespace gouraud
