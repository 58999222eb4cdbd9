// From image files to textures, with a bound on the memory that the decodes in progress take.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <filesystem>
#include <mutex>
#include <string>

#include "gouraud/texture.h"

namespace gouraud {

/// Safe to use from several threads. Each call throws Error, or UnreadImage, naming the file.
///
/// A texture leaves out the levels that have a side over `largest_side` until a frame needs them.
/// It keeps the file's bytes to make them from, so it does not matter if the file changes.
class TextureDecoder {
 public:
  Texture load(const std::filesystem::path& path, int largest_side);
  Texture decode(std::string bytes, const std::string& name, int largest_side);

 private:
  /// An amount that threads share. One that asks for more than the whole waits to have it alone.
  struct Budget {
    std::size_t left;
    const std::size_t whole = left;
    std::mutex mutex{};
    std::condition_variable returned{};
  };
  class Share;

  // A thread takes its share of these in this order, so none can wait for another in a circle.
  Budget file_bytes_{std::size_t{64} << 20};
  Budget pixels_{std::size_t{2} * 4096 * 4096};
};

}  // namespace gouraud
