// What a scene file says, before any mesh or texture is loaded.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/model.h"
#include "gouraud/scene.h"

namespace gouraud {

/// A [[material.NAME.stage]] table.
struct StageEntry {
  TextureStage stage{};
  std::optional<std::string> texture{};
};

/// A [material.NAME] table.
struct MaterialEntry {
  Material material{};  ///< With its stages, but with none of the textures below.
  /// The paths as they are written, by the keys that `for_each_texture` gives. An empty path takes
  /// a model's texture away.
  std::map<std::string, std::string> textures{};
};

using MaterialEntries = std::map<std::string, MaterialEntry>;

/// An [[object]] table.
struct ObjectEntry {
  Object object{};  ///< With no mesh or materials yet.
  std::optional<std::string> mesh{};
  std::optional<Shape> shape{};
  int segments = 32;
  std::string encoding{};
  std::optional<std::string> asset_root{};  ///< A folder, as it is written.
  Normals normals = Normals::kFile;
  Pose pose{};
  std::optional<std::string> material{};
  std::optional<std::string> default_material{};
  MaterialRules rules{};
  MaterialEntries materials{};  ///< [object.materials.NAME]: changes for this object alone.
};

/// The [test] table.
struct TestEntry {
  Tolerance tolerance{};
  int turntable = 0;
};

/// The name of the material table whose keys change every material.
inline constexpr const char* kEveryMaterial = "*";

struct SceneDescription {
  Scene scene{};  ///< With no objects yet.
  std::vector<ObjectEntry> objects{};
  MaterialEntries materials{};
  Warnings warnings{};
};

}  // namespace gouraud
