#include "files/scene_file/asset_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <set>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "files/model/model_readers.h"
#include "files/platform/checksum.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "renderer/scene/textures.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerEntry = 4096;
constexpr std::size_t kBytesPerVertex = 48;
constexpr std::size_t kBytesPerTriangle = 16;

// One name for every way to reach a file's folder. A link to the file itself is not followed,
// because a model's other files are looked for beside the link.
std::string identity(const fs::path& path) {
  std::error_code failed;
  const fs::path folder = fs::canonical(folder_of(path), failed);
  return (failed ? path : folder / path.filename()).string();
}

std::size_t bytes_of(const Mesh& mesh) {
  return mesh.vertex_count() * kBytesPerVertex + mesh.triangle_count() * kBytesPerTriangle;
}

std::vector<Texture> textures_of(const std::vector<Material>& materials) {
  std::set<const TextureLevels*> seen;
  std::vector<Texture> textures;
  for (const Material& material : materials) {
    for_each_texture(material, [&](const std::string& /*key*/, const TextureMap& map) {
      if (map.texture && seen.insert(map.texture.levels()).second) textures.push_back(map.texture);
    });
  }
  return textures;
}

}  // namespace

std::string options_key(const ModelOptions& options) {
  const auto& [ambient, white, lit, crisp, filter, glass] = options.rules;
  std::string key = fmt::format(
      "{} {} {:d}{:d}{:d}{:d}{:d}{} {}", static_cast<int>(options.normals), options.read_materials,
      ambient, white, lit, crisp, glass, filter ? static_cast<int>(*filter) : -1, options.encoding);
  key += options.handedness == Handedness::kLeft ? " left" : " right";
  for (const fs::path& root : options.asset_roots) key += '\0' + root.string();
  return key + '\0';
}

std::string pose_key(const Pose& pose) {
  const auto counted = [](const std::string& text) {
    return fmt::format("{}:{}", text.size(), text);
  };
  std::string key;
  if (pose.clip) {
    const std::string* const name = std::get_if<std::string>(&*pose.clip);
    key = name != nullptr ? counted(*name) : std::to_string(std::get<std::size_t>(*pose.clip));
  }
  key += fmt::format(" at {} without ", pose.time);
  for (const std::string& pattern : pose.hide) key += counted(pattern);
  return key;
}

struct AssetCache::Entry {
  std::string key;
  Once once;
  Asset asset;
  std::vector<std::pair<fs::path, FileStamp>> stamps;
  /// A model keeps the entries of its textures, so that other models can still find them. A pose
  /// keeps its model's, whose address is in its key.
  std::vector<AssetHandle> kept;
  /// A frame may add levels to these, so they are weighed at each `trim`.
  std::vector<Texture> textures;
  std::exception_ptr failure;
  std::atomic<std::size_t> bytes{0};  ///< Set last, for `trim`, which does not wait on `once`.

  void depend_on(const fs::path& file) { stamps.emplace_back(file, stamp_of(file)); }

  bool is_current() const {
    return std::all_of(stamps.begin(), stamps.end(),
                       [](const auto& seen) { return stamp_of(seen.first) == seen.second; });
  }
};

std::shared_ptr<AssetCache> make_asset_cache(std::size_t spare_bytes) {
  return std::make_shared<AssetCache>(spare_bytes, spare_bytes);
}

AssetHandle AssetCache::model(const fs::path& path, ModelOptions options, int largest_side) {
  // A root that is the model's own folder allows nothing more, and so needs no entry of its own.
  for (fs::path& root : options.asset_roots) root = fs::path(identity(root / "")).parent_path();
  std::erase(options.asset_roots, fs::path(identity(path)).parent_path());

  return get("model " + options_key(options) + identity(path), [&](Entry& entry) {
    std::mutex mutex;
    options.load_texture = [&](const fs::path& file) {
      const AssetHandle loaded = texture(file, largest_side);
      const std::lock_guard lock(mutex);
      return entry.kept.emplace_back(loaded)->texture;
    };
    entry.depend_on(path);  // Before reading, so that a change meanwhile is noticed.
    Model& model = entry.asset.model =
        load_model(path, options, {folders_, decoder_, largest_side});
    for (const fs::path& file : model.files) {
      if (file != path) entry.depend_on(file);
    }
    entry.textures = textures_of(model.materials);
    entry.asset.bytes =
        bytes_of(model.mesh) + model.materials.size() * sizeof(Material) + model.rig->storage_bytes;
  });
}

AssetHandle AssetCache::posed(const AssetHandle& model, const Pose& wanted) {
  const void* const address = model.get();
  return get(fmt::format("pose {} {}", address, pose_key(wanted)), [&](Entry& entry) {
    const Mesh& mesh = entry.asset.model.mesh = pose(model->model, wanted);
    if (!model->model.framing_warnings.empty() && !framing_warning(mesh.data()).empty())
      entry.asset.model.framing_warnings = model->model.framing_warnings;
    entry.kept.push_back(model);
    entry.asset.bytes = bytes_of(mesh) + model->bytes;
    entry.textures = textures_of(model->model.materials);
  });
}

AssetHandle AssetCache::shape(Shape shape, int segments, Normals normals) {
  const std::string key =
      fmt::format("shape {} {} {}", static_cast<int>(shape), segments, static_cast<int>(normals));
  return get(key, [&](Entry& entry) {
    entry.asset.model.mesh = Mesh(make_shape(shape, segments), normals);
    entry.asset.bytes = bytes_of(entry.asset.model.mesh);
  });
}

AssetHandle AssetCache::texture(const fs::path& path, int largest_side) {
  return get("texture " + identity(path), [&](Entry& entry) {
    entry.depend_on(path);
    entry.asset.texture = decoder_.load(path, largest_side);
    entry.textures = {entry.asset.texture};
  });
}

AssetHandle AssetCache::get(const std::string& key, const std::function<void(Entry&)>& load) {
  decoder_.repeats.note(checksum_of(key));
  for (;;) {
    const std::shared_ptr<Entry> entry = find_or_add(key);

    // Threads that arrive during the load join in its parallel work. They and the loader are
    // isolated meanwhile, so none can pick up another task that waits for this same entry.
    bool loaded_here = false;
    entry->once.run([&] {
      loaded_here = true;
      try {
        load(*entry);
      } catch (...) {
        entry->failure = std::current_exception();
      }
      entry->bytes = entry->asset.bytes + kBytesPerEntry;
    });

    if (!entry->failure && (loaded_here || entry->is_current())) return {entry, &entry->asset};
    forget(*entry);
    if (entry->failure) std::rethrow_exception(entry->failure);
  }
}

std::shared_ptr<AssetCache::Entry> AssetCache::find_or_add(const std::string& key) {
  const std::lock_guard lock(mutex_);
  if (const auto found = index_.find(key); found != index_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
  } else {
    entries_.push_front(std::make_shared<Entry>());
    entries_.front()->key = key;
    index_.emplace(key, entries_.begin());
  }
  return entries_.front();
}

void AssetCache::forget(const Entry& entry) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(entry.key);
  if (found == index_.end() || found->second->get() != &entry) return;
  entries_.erase(found->second);
  index_.erase(found);
}

void AssetCache::trim() {
  // They are freed after the lock is released. A model that goes leaves its textures spare.
  while (!take_excess().empty()) {
  }
}

AssetCache::Entries AssetCache::take_excess() {
  const std::size_t most = decoder_.repeats.any() ? spare_bytes_ : trial_bytes_;
  Entries dropped;
  const std::lock_guard lock(mutex_);
  std::size_t spare = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (entry->use_count() > 1) continue;
    spare += (*entry)->bytes;
    for (const Texture& texture : (*entry)->textures) spare += texture.bytes();
    if (spare <= most) continue;
    index_.erase((*entry)->key);
    dropped.splice(dropped.end(), entries_, entry);
  }
  return dropped;
}

}  // namespace gouraud
