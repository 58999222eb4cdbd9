// From a scene's TOML to its description.
#pragma once

#include <string>
#include <vector>

#include "files/scene_file/asset_cache.h"
#include "files/scene_file/description.h"
#include "files/scene_file/document.h"

namespace gouraud {

/// Reads and checks all that can be checked without opening another file.
/// Throws Error, with a key and no file.
SceneDescription read_description(const Document& document);

/// Changes a material by the keys of [material."*"], then of its own table, and then of the same
/// two among the `materials` of the object with this index, and last of its `numbered_name` there.
/// The document has passed `read_description`.
MaterialEntry edit_material(const Document& document, std::size_t object, Material material,
                            const std::string& numbered_name);

/// Each one's name. Those that share a name become "NAME#1", "NAME#2" and so on.
std::vector<std::string> numbered_names(const std::vector<Material>& materials);

/// What a loaded scene remembers of where it came from.
struct SceneSource {
  Document document;
  std::vector<ObjectEntry> objects{};
  std::vector<AssetHandle> assets{};           ///< Held so that the cache keeps them.
  std::vector<std::size_t> asset_of_object{};  ///< Its model or shape, in `assets`.
};

}  // namespace gouraud
