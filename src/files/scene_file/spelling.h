// Keys and values as a scene file spells them. It is keys.h as data, for the rest of the program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

struct SceneKey {
  enum Kind {
    kValue,       ///< Numbers, a flag, or words.
    kText,        ///< Such as a name.
    kPath,        ///< Of a file or a folder.
    kTable,       ///< [image]
    kList,        ///< [[light]]
    kNamedTables  ///< [material.NAME]
  };

  std::string_view name{};
  Kind kind = kTable;
  std::vector<SceneKey> keys{};           ///< Those of its tables, in the order that they print.
  std::vector<std::string_view> words{};  ///< If it is a choice, in its enumeration's order.
  std::string_view note{};                ///< The comment in a printed scene.

  /// Null if its tables have no such key.
  const SceneKey* find(std::string_view key) const;
};

/// The whole file, as one table.
const SceneKey& scene_keys();

/// How the file's tables reach one material of an object.
struct MaterialKey {
  std::string name;
  std::string numbered_name;  ///< For the object's own table: "NAME#2" for the second of a name.
  bool has_own_table;         ///< Whether the object has a table that changes it.
  bool has_stage_list;        ///< Whether [material.NAME] lists stages.
};

struct LoadedScene;

/// One for each of the object's materials. The scene came from `load_scene`.
std::vector<MaterialKey> material_keys(const LoadedScene& loaded, std::size_t object);

/// As in "flat, gouraud or phong", with `quote` around each word.
std::string one_of(const std::vector<std::string_view>& words, std::string_view quote = "");

std::string spelling(LightingModel model);
std::string spelling(Shading shading);
std::string spelling(Highlight highlight);
std::string spelling(LightType type);
std::string spelling(Show show);
std::string spelling(Blend blend);
std::string spelling(StageOp op);

}  // namespace gouraud
