// The pictures that failing scenes leave behind.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::golden {

inline constexpr const char* kActualSuffix = ".actual.png";
inline constexpr const char* kDiffSuffix = ".diff.png";

/// Each picture is labelled inside with its own name, and only a file so labelled is ever replaced
/// or removed. As there is no list of them to keep, several processes can share a folder.
class FailureFolder {
 public:
  explicit FailureFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Returns the picture's path. Throws Error if it cannot be written, or another file is there.
  std::filesystem::path save(const std::string& file, const Image& picture) const;

  /// Removes the scene's pictures. Throws Error if they cannot be removed.
  void clear(const std::string& scene) const;

  /// Removes the pictures of all scenes but these, which are sorted. Throws as `clear` does.
  void clear_all_but(const std::vector<std::string>& scenes) const;

  /// Whether this is one of the pictures.
  bool holds(const std::filesystem::path& path) const;

 private:
  bool is_labelled(const std::string& file) const;

  std::filesystem::path folder_;
};

}  // namespace gouraud::golden
