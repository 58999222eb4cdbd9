#include "scene_file/asset_cache.h"

#include <fmt/core.h>
#include <tbb/collaborative_call_once.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>
#include <vector>

#include "platform/file_stamp.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerEntry = 4096;
constexpr std::size_t kBytesPerVertex = 48;
constexpr std::size_t kBytesPerTriangle = 16;
constexpr std::size_t kBytesPerTexel = 6;  // Four, and a third more for the mipmaps.

// One name for every way to reach a file's folder. A link to the file itself is not followed,
// because a model's other files are looked for beside the link.
std::string identity(const fs::path& path) {
  std::error_code failed;
  const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", failed);
  return (failed ? path : folder / path.filename()).string();
}

std::size_t bytes_of(const Mesh& mesh) {
  return mesh.vertex_count() * kBytesPerVertex + mesh.triangle_count() * kBytesPerTriangle;
}

}  // namespace

struct AssetCache::Entry {
  std::string key;
  tbb::collaborative_once_flag once;
  Asset asset;
  std::vector<std::pair<fs::path, FileStamp>> stamps;
  std::exception_ptr failure;
  std::atomic<std::size_t> bytes{0};  ///< Set last, for `trim`, which does not wait on `once`.

  void depend_on(const fs::path& file) { stamps.emplace_back(file, stamp_of(file)); }

  bool is_current() const {
    return std::all_of(stamps.begin(), stamps.end(),
                       [](const auto& seen) { return stamp_of(seen.first) == seen.second; });
  }
};

std::shared_ptr<AssetCache> make_asset_cache(std::size_t spare_bytes) {
  return std::make_shared<AssetCache>(spare_bytes);
}

AssetHandle AssetCache::model(const fs::path& path, ObjOptions options) {
  const std::string key = fmt::format("model {} {} {}:{}", static_cast<int>(options.normals),
                                      options.read_materials, options.encoding, identity(path));
  return get(key, [&](Entry& entry) {
    std::atomic<std::size_t> texture_bytes{0};
    options.load_texture = [&](const fs::path& file) {
      const AssetHandle loaded = texture(file);
      texture_bytes += loaded->bytes;
      return loaded->texture;
    };
    entry.depend_on(path);  // Before reading, so that a change meanwhile is noticed.
    Model& model = entry.asset.model = load_obj(path, options);
    for (const fs::path& file : model.files) {
      if (file != path) entry.depend_on(file);
    }
    entry.asset.bytes = bytes_of(model.mesh) + texture_bytes;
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

AssetHandle AssetCache::texture(const fs::path& path) {
  return get("texture " + identity(path), [&](Entry& entry) {
    entry.depend_on(path);
    const Image image = load_image(path);
    entry.asset.texture = Texture(image);
    entry.asset.bytes = kBytesPerTexel * image.width * image.height;
  });
}

AssetHandle AssetCache::get(const std::string& key, const std::function<void(Entry&)>& load) {
  for (;;) {
    const std::shared_ptr<Entry> entry = find_or_add(key);

    // Threads that arrive during the load join in its parallel work. They and the loader are
    // isolated meanwhile, so none can pick up another task that waits for this same entry.
    bool loaded_here = false;
    tbb::collaborative_call_once(entry->once, [&] {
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
  Entries dropped;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  std::size_t spare = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (entry->use_count() > 1) continue;
    spare += (*entry)->bytes;
    if (spare <= spare_bytes_) continue;
    index_.erase((*entry)->key);
    dropped.splice(dropped.end(), entries_, entry);
  }
}

}  // namespace gouraud
