#include "io/obj/exporter_quirks.h"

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

}  // namespace

Material interpret_material(const MtlNotes& notes, const MtlValues& values) {
  const auto given = [&](std::string_view keyword) { return notes.given.contains(keyword); };
  const auto has = [&](MtlMap map) { return !notes.maps[map].name.empty(); };
  Material material{.name = notes.name};

  // A map multiplies its colour, so a colour that is absent, or a black Kd, would hide it.
  material.diffuse = given("kd") ? reflectance(values.diffuse) : kDefaultDiffuse;
  if (has(kDiffuseMap) && (!given("kd") || values.diffuse == grey(0))) material.diffuse = grey(1);
  material.specular = given("ks") ? reflectance(values.specular) : grey(has(kSpecularMap) ? 1 : 0);

  // "Ka 1 1 1" means all of the ambient light, on the diffuse colour.
  if (given("ka") && reflectance(values.ambient) != grey(1))
    material.ambient = reflectance(values.ambient);

  // There is no emissive map, and without its own Ke would make the whole surface glow.
  if (given("ke") && !given("map_ke")) material.emissive = values.emissive;

  // A power of 0 would be a highlight everywhere; it is written for none.
  const int illum = given("illum") ? values.illum : 2;
  if (given("ns") && values.power > 0) material.power = values.power;
  if (illum == 1 || (given("ns") && values.power <= 0)) material.specular = grey(0);
  material.lit = illum != 0;

  // Some exporters write opacity under Tr. Nobody exports an invisible material that way.
  if (given("d") || (given("tr") && values.opacity > 0)) {
    material.opacity = std::clamp(values.opacity, 0.0, 1.0);
  }

  material.diffuse_texture.mapping = values.mappings[kDiffuseMap];
  material.specular_texture.mapping = values.mappings[kSpecularMap];
  material.opacity_texture.mapping = values.mappings[kOpacityMap];
  return material;
}

}  // namespace gouraud
