// The one list of a material's textures.
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "gouraud/scene.h"

namespace gouraud {

/// A texture that a material has a field for.
struct NamedTexture {
  const char* key;  ///< As the scene file and JSON call it.
  TextureMap Material::*map;
};

inline constexpr std::array<NamedTexture, 4> kNamedTextures = {
    {{"diffuse_texture", &Material::diffuse_texture},
     {"specular_texture", &Material::specular_texture},
     {"opacity_texture", &Material::opacity_texture},
     {"emissive_texture", &Material::emissive_texture}}};

/// The key of a stage within its material's table.
inline std::string stage_key(std::size_t index) { return "stage." + std::to_string(index); }

/// Calls `use(key, map)` for each named texture and then for each stage's, also where the map holds
/// no texture. A stage's key is like "stage.0.texture". The material may be const or not.
template <class AnyMaterial, class Use>
void for_each_texture(AnyMaterial& material, Use use) {
  for (const NamedTexture& named : kNamedTextures) use(std::string(named.key), material.*named.map);
  for (std::size_t i = 0; i < material.stages.size(); ++i) {
    use(stage_key(i) + ".texture", material.stages[i].texture);
  }
}

}  // namespace gouraud
