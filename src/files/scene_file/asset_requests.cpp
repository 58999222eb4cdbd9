#include "files/scene_file/asset_requests.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "base/parallel.h"
#include "files/model/nearest.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

std::string advice_for_missing(const fs::path& path, const std::string& written) {
  if (std::any_of(written.begin(), written.end(), [](unsigned char c) { return c < ' '; })) {
    return "between double quotes \\ starts an escape, so write paths with /";
  }
  std::vector<std::string> neighbours;
  std::error_code failed;
  for (fs::directory_iterator entry(folder_of(path), failed); entry != fs::directory_iterator();
       entry.increment(failed)) {
    const fs::path& other = entry->path();
    if (extension_of(other) == extension_of(path)) neighbours.push_back(other.filename().string());
  }
  std::sort(neighbours.begin(), neighbours.end());
  const std::optional<std::string> nearest = nearest_name(path.filename().string(), neighbours);
  return nearest ? fmt::format("did you mean '{}'?", *nearest) : "check its name and folder";
}

}  // namespace

// Few frames show a texture at more than four times their own size.
AssetRequests::AssetRequests(const Document& document, const Scene& scene, AssetCache& cache,
                             std::vector<fs::path>& files)
    : document_(document),
      largest_side_(
          4 * std::clamp(std::max(scene.image.width, scene.image.height), 1, kMaxImageSide / 4)),
      handedness_(scene.camera.handedness),
      cache_(cache),
      files_(files) {}

fs::path AssetRequests::existing_file(const std::string& written, const std::string& key) {
  fs::path path = files_.emplace_back(document_.resolve(written));
  std::error_code ignored;
  if (!is_standard_input(path) && fs::status(path, ignored).type() == fs::file_type::not_found) {
    throw Error({.message = fmt::format("there is no file {}; {}", path.string(),
                                        advice_for_missing(path, written)),
                 .key = key});
  }
  return path;
}

std::size_t AssetRequests::ask_for_mesh(const ObjectEntry& entry, std::size_t index) {
  const int normals = static_cast<int>(entry.normals);
  ModelOptions options = {.encoding = entry.encoding,
                          .normals = entry.normals,
                          .read_materials = !entry.material,
                          .asset_roots = document_.model_roots(),
                          .rules = entry.rules,
                          .handedness = handedness_};
  if (entry.asset_root) options.asset_roots.push_back(document_.resolve(*entry.asset_root));
  const std::string name = entry.shape ? fmt::format("shape {} {} {}", normals,
                                                     static_cast<int>(*entry.shape), entry.segments)
                                       : "mesh " + options_key(options) + *entry.mesh;
  const auto [ticket, is_new] = tickets_.try_emplace(name, requests_.size());
  if (!is_new) return ticket->second;

  const std::string key = fmt::format("object.{}.{}", index, entry.shape ? "segments" : "mesh");
  if (entry.shape) {
    requests_.push_back({key, [this, &entry] {
                           return cache_.shape(*entry.shape, entry.segments, entry.normals);
                         }});
  } else {
    std::error_code ignored;
    if (entry.asset_root && !fs::is_directory(options.asset_roots.back(), ignored)) {
      throw Error({.message = fmt::format("there is no folder {}; check its name",
                                          options.asset_roots.back().string()),
                   .key = fmt::format("object.{}.asset_root", index)});
    }
    const fs::path path = existing_file(*entry.mesh, key);
    requests_.push_back(
        {key, [this, path, options] { return cache_.model(path, options, largest_side_); }});
  }
  return ticket->second;
}

std::size_t AssetRequests::ask_for_pose(std::size_t model, const Pose& pose, std::size_t index) {
  if (!pose.clip && pose.hide.empty()) return model;
  const auto [ticket, is_new] =
      tickets_.try_emplace(fmt::format("pose {} {}", model, pose_key(pose)), requests_.size());
  if (is_new) {
    requests_.push_back({fmt::format("object.{}.", index), [this, asset = assets_[model], pose] {
                           return cache_.posed(asset, pose);
                         }});
  }
  return ticket->second;
}

std::size_t AssetRequests::ask_for_texture(const std::string& written, const std::string& key) {
  const auto [ticket, is_new] = tickets_.try_emplace("texture " + written, requests_.size());
  if (is_new) {
    const fs::path path = existing_file(written, key);
    requests_.push_back({key, [this, path] { return cache_.texture(path, largest_side_); }});
  }
  return ticket->second;
}

void AssetRequests::load() {
  const std::size_t first = assets_.size();
  assets_.resize(requests_.size());
  std::vector<std::exception_ptr> failures(requests_.size());
  for_each_index(requests_.size() - first, [&](std::size_t added) {
    const std::size_t i = first + added;
    try {
      assets_[i] = requests_[i].load();
    } catch (...) {
      failures[i] = std::current_exception();
    }
  });

  for (std::size_t i = first; i < requests_.size(); ++i) {
    if (!assets_[i]) continue;
    const std::vector<fs::path>& read = assets_[i]->model.files;
    files_.insert(files_.end(), read.begin(), read.end());
  }
  for (std::size_t i = first; i < requests_.size(); ++i) {
    try {
      if (failures[i]) std::rethrow_exception(failures[i]);
    } catch (const Error& error) {
      Diagnostic diagnostic = error.diagnostic();
      const std::string& key = requests_[i].key;
      diagnostic.key = key.ends_with('.') ? key + diagnostic.key : key;
      if (!diagnostic.file.empty()) files_.emplace_back(diagnostic.file);
      throw Error(diagnostic);
    }
  }
}

}  // namespace gouraud
