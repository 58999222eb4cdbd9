// Scenes from TOML files and from bare meshes. docs/scene-file.md describes the format.
//
//   LoadedScene loaded = load_scene("room.toml", {.settings = {"light.key.range=5"}});
//   save_png(render(loaded.scene), "room.png");
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/model.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Lets many scenes share one copy of each mesh and texture. Safe to use from several threads.
/// A file whose size or time has changed is read again. An MTL or texture that a model lacked is
/// looked for again only when another of the model's files changes.
class AssetCache;

/// Beyond what LoadedScenes are using, the cache keeps about this many bytes of recent assets.
std::shared_ptr<AssetCache> make_asset_cache(std::size_t spare_bytes = std::size_t{512} << 20);

struct LoadOptions {
  std::vector<std::string> settings{};   ///< Each "KEY=VALUE", as `-D` takes it; applied in order.
  bool strict = false;                   ///< The first warning is thrown as an Error.
  std::shared_ptr<AssetCache> assets{};  ///< Null: shared within this scene only.
  /// TOML to use in place of the file, whose path then only names it and gives its folder.
  std::optional<std::string> text{};
  /// Called on the calling thread for each file that was read or tried, also if loading fails.
  std::function<void(const std::filesystem::path&)> on_file{};
  /// For a model: a scene file whose camera, lights and settings replace those made for a bare one.
  /// The model is its only object, with the keys of its first object that has a mesh.
  std::filesystem::path scene{};
  std::filesystem::path asset_root{};  ///< Every model may also name the files under this folder.
};

struct SceneSource;

struct LoadedScene {
  Scene scene{};
  Warnings warnings{};
  std::vector<std::filesystem::path> files{};   ///< Every file that was read.
  std::shared_ptr<const SceneSource> source{};  ///< For `locate` and `scene_values`.
  std::vector<std::filesystem::path> models{};  ///< Each object's file; empty for a shape.
};

/// Reads a scene file (.toml), or makes a scene for a bare mesh (.obj). The scene is valid.
/// Throws Error, with file and line.
LoadedScene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});

/// The model that an object was loaded from; null for a shape. The object's mesh is this in the
/// pose that `pose_of` gives, which is its `clip`, `time` and `hide`.
std::shared_ptr<const Model> model_of(const LoadedScene& loaded, std::size_t object);
Pose pose_of(const LoadedScene& loaded, std::size_t object);

/// One of the renderer's errors or warnings, with the file and the line or setting of its key.
Diagnostic locate(const LoadedScene& loaded, Diagnostic diagnostic);

/// Returns what `work` does. An Error from it is thrown again as `locate` gives it.
template <class Work>
auto locating_errors(const LoadedScene& loaded, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(locate(loaded, error.diagnostic()));
  }
}

/// The scene with its settings applied, as commented TOML that gives the same pixels when saved in
/// `folder`. With no folder its paths are absolute. Opens no mesh or texture. Throws Error.
std::string scene_text(const std::filesystem::path& path, const LoadOptions& options = {},
                       const std::filesystem::path& folder = {});

/// Every value in effect, defaults and MTL files included, as JSON with the scene file's layout
/// and names. It leaves out what is fitted and the materials' texture files. A material with
/// no name is under "", and an infinite range is "Infinity".
std::string scene_values(const LoadedScene& loaded);

}  // namespace gouraud
