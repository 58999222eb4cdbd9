// A glTF or GLB file: its JSON, and the bytes that the JSON describes.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/gltf/gltf_value.h"

namespace gouraud {

class ModelAssets;

class Gltf {
 public:
  /// Reads the model and its buffers. Throws Error if the file is broken, or requires an extension
  /// that it cannot be drawn without.
  explicit Gltf(ModelAssets& assets);
  Gltf(const Gltf&) = delete;
  Gltf& operator=(const Gltf&) = delete;

  /// One of the file's own members, such as "nodes".
  GltfValue operator[](const char* key) const { return root_[key]; }

  /// Whether the extension is in "extensionsUsed" or "extensionsRequired", whichever `list` is.
  bool lists(const char* list, std::string_view extension) const;

  /// Unpacked, if the buffer view is compressed. Throws Error if it reaches past its buffer.
  std::string_view bytes_of(const GltfValue& view) const;

  /// Holds decoded bytes for as long as the file's own. Several threads may call it at once.
  std::string_view keep(std::string bytes);

  std::size_t largest_buffer() const { return largest_buffer_; }
  std::size_t bytes_held() const { return bytes_held_; }  ///< Roughly.

 private:
  void check_version_and_extensions() const;
  std::string_view read_buffer(const GltfValue& uri, ModelAssets& assets);
  void unpack_views();

  const std::string file_;
  GltfValue root_;
  std::map<std::filesystem::path, std::string> sources_;  ///< By file, or by a data URI's place.
  std::vector<std::string_view> buffers_;
  std::map<std::string, std::string_view> unpacked_;  ///< By the buffer view's place.
  std::list<std::string> kept_;
  std::mutex keeping_;
  std::size_t largest_buffer_ = 0;
  std::size_t bytes_held_ = 0;
};

inline bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

/// The bytes that a data URI holds (RFC 2397). Throws Error.
std::string decode_data_uri(const GltfValue& uri);

}  // namespace gouraud
