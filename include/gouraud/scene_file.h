// Scenes from TOML files and from bare meshes.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Lets many scenes share one copy of each mesh and texture. Safe to use from several threads.
class AssetCache;

std::shared_ptr<AssetCache> make_asset_cache();

struct LoadOptions {
  std::vector<std::string> settings{};   ///< Each "KEY=VALUE", as `-D` takes it; applied in order.
  bool strict = false;                   ///< The first warning is thrown as an Error.
  std::shared_ptr<AssetCache> assets{};  ///< Null: shared within this scene only.
};

struct LoadedScene {
  Scene scene{};
  Warnings warnings{};
  std::vector<std::filesystem::path> files{};  ///< Every file that was read.
};

/// Reads a scene file (.toml), or makes a scene for a bare mesh (.obj). The scene is valid.
/// Throws Error, with file and line.
LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace gouraud
