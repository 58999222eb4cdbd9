// The meshes and textures of one scene, loaded all at once.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "files/scene_file/asset_cache.h"
#include "files/scene_file/description.h"
#include "files/scene_file/document.h"

namespace gouraud {

/// Asking returns a ticket, the same one for the same request. `key` is where the scene asks.
class AssetRequests {
 public:
  /// Every file that is read or tried is added to `files`.
  AssetRequests(const Document& document, const Scene& scene, AssetCache& cache,
                std::vector<std::filesystem::path>& files);

  std::size_t ask_for_mesh(const ObjectEntry& entry, std::size_t index);
  /// `model` is the ticket of a model that has been loaded, and serves for its pose at rest.
  std::size_t ask_for_pose(std::size_t model, const Pose& pose, std::size_t index);
  std::size_t ask_for_texture(const std::string& written, const std::string& key);

  /// The file that a path in the scene means. Throws Error for `key` if there is none.
  std::filesystem::path existing_file(const std::string& written, const std::string& key);

  /// Loads in parallel what has been asked for. Throws the failure of the earliest request, so
  /// that the message does not depend on timing.
  void load();

  const Asset& operator[](std::size_t ticket) const { return *assets_[ticket]; }
  const std::vector<AssetHandle>& assets() const { return assets_; }

 private:
  struct Request {
    std::string key;  ///< If it ends in a dot, a failure adds its own key.
    std::function<AssetHandle()> load;
  };

  const Document& document_;
  int largest_side_;  ///< Of the mipmap levels that textures keep.
  Handedness handedness_;
  AssetCache& cache_;
  std::vector<std::filesystem::path>& files_;
  std::map<std::string, std::size_t> tickets_;
  std::vector<Request> requests_;
  std::vector<AssetHandle> assets_;
};

}  // namespace gouraud
