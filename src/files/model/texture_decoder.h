// From image files to textures. An image is known by its bytes, so it is decoded and held once
// however many files hold it. The memory that the decodes in progress take is bounded.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "gouraud/scene.h"
#include "gouraud/texture.h"

namespace gouraud {

/// Tells whether anything has been asked for twice. Safe to use from several threads.
class Repeats {
 public:
  void note(std::uint64_t checksum);
  bool any() const;

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::uint64_t> seen_;
  bool any_ = false;
};

/// Safe to use from several threads. Each call throws Error, or UnreadImage, naming the file.
///
/// A texture leaves out the levels that have a side over `largest_side` until a frame needs them.
/// It keeps the file's bytes to make them from, so it does not matter if the file changes.
/// The decoder itself holds no image: each is freed with the last of its textures.
class TextureDecoder {
 public:
  Texture load(const std::filesystem::path& path, int largest_side);
  Texture decode(std::string bytes, const std::string& name, int largest_side);

  /// `texture` with its image changed, or none if there is none. Calls with the same `recipe` must
  /// make the same change, and share one result. `change` is kept, and may run on any thread.
  Texture derive(const Texture& texture, std::string recipe,
                 const std::function<void(Image&)>& change);

  Repeats repeats;  ///< Among the images that were loaded or decoded.

 private:
  /// An amount that threads share. One that asks for more than the whole waits to have it alone.
  struct Budget {
    std::size_t left;
    const std::size_t whole = left;
    std::mutex mutex{};
    std::condition_variable returned{};
  };
  class Share;
  struct Entry;

  /// The entry for these bytes and this original, which is new if no texture holds one.
  std::shared_ptr<Entry> find_or_add(std::string bytes, const Texture& original = {});

  // A thread takes its share of these in this order, so none can wait for another in a circle.
  Budget file_bytes_{std::size_t{64} << 20};
  Budget pixels_{std::size_t{2} * 4096 * 4096};

  std::mutex mutex_;  ///< Guards the two below. It is never held while decoding.
  std::unordered_multimap<std::size_t, std::weak_ptr<Entry>> entries_;  ///< By a hash.
  std::size_t live_at_last_sweep_ = 0;
};

}  // namespace gouraud
