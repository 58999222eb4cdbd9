// What a scene file says, before any mesh or texture is loaded.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/scene.h"

namespace gouraud {

/// An [[object]] table.
struct ObjectEntry {
  Object object{};  ///< With no mesh or materials yet.
  std::optional<std::string> mesh{};
  std::optional<Shape> shape{};
  int segments = 32;
  std::string encoding{};
  Normals normals = Normals::kFile;
  std::optional<std::string> material{};
  std::optional<std::string> default_material{};
};

struct TextureKey {
  const char* name;
  TextureMap Material::*map;
};

inline constexpr std::array<TextureKey, 3> kTextureKeys = {
    {{"diffuse_texture", &Material::diffuse_texture},
     {"specular_texture", &Material::specular_texture},
     {"opacity_texture", &Material::opacity_texture}}};

/// A [material.NAME] table.
struct MaterialEntry {
  Material material{};
  /// In the order of kTextureKeys. An empty path takes an MTL's texture away.
  std::array<std::optional<std::string>, kTextureKeys.size()> textures{};
};

/// The name of the material table whose keys change every material.
inline constexpr const char* kEveryMaterial = "*";

struct SceneDescription {
  Scene scene{};  ///< With no objects yet.
  std::vector<ObjectEntry> objects{};
  std::map<std::string, MaterialEntry> materials{};
  Warnings warnings{};
};

}  // namespace gouraud
