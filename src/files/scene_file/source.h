// What a loaded scene remembers of where it came from.
#pragma once

#include <vector>

#include "files/scene_file/asset_cache.h"
#include "files/scene_file/description.h"
#include "files/scene_file/document.h"

namespace gouraud {

struct SceneSource {
  Document document;
  std::vector<ObjectEntry> objects{};
  std::vector<AssetHandle> assets{};  ///< Held so that the cache keeps them.
};

}  // namespace gouraud
