// Meshes and textures, each loaded once however many scenes and threads ask for it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "files/model/folder_index.h"
#include "files/model/texture_decoder.h"
#include "gouraud/model.h"
#include "gouraud/scene_file.h"

namespace gouraud {

/// A model, a texture, or a shape or pose, which is a model with only a mesh.
struct Asset {
  Model model{};
  Texture texture{};
  std::size_t bytes = 0;  ///< Roughly, without its textures.
};

/// While one of these is held, its asset stays in the cache.
using AssetHandle = std::shared_ptr<const Asset>;

/// All that decides what `load_model` makes of a file, as text.
std::string options_key(const ModelOptions& options);
std::string pose_key(const Pose& pose);

/// Each call throws what the loading threw. A failure is not remembered.
class AssetCache {
 public:
  /// It keeps only `trial_bytes` until some asset or image has been asked for twice.
  AssetCache(std::size_t spare_bytes, std::size_t trial_bytes)
      : spare_bytes_(spare_bytes), trial_bytes_(trial_bytes) {}

  /// `largest_side` is TextureSource's. It changes no pixel, so the first caller's serves for all.
  AssetHandle model(const std::filesystem::path& path, ModelOptions options, int largest_side);
  AssetHandle posed(const AssetHandle& model, const Pose& wanted);
  AssetHandle shape(Shape shape, int segments, Normals normals);
  AssetHandle texture(const std::filesystem::path& path, int largest_side);

  /// Drops the least recently used assets that no handle holds, down to the spare bytes.
  void trim();

 private:
  struct Entry;
  using Entries = std::list<std::shared_ptr<Entry>>;

  AssetHandle get(const std::string& key, const std::function<void(Entry&)>& load);
  std::shared_ptr<Entry> find_or_add(const std::string& key);
  void forget(const Entry& entry);

  Entries take_excess();

  const std::size_t spare_bytes_;
  const std::size_t trial_bytes_;
  FolderIndex folders_;
  TextureDecoder decoder_;
  std::mutex mutex_;  ///< Guards the two below. It is never held while loading.
  Entries entries_;   ///< The most recently used first.
  std::unordered_map<std::string, Entries::iterator> index_;
};

}  // namespace gouraud
