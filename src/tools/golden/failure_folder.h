// The images that failing scenes leave behind.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::golden {

inline constexpr const char* kActualSuffix = ".actual.png";
inline constexpr const char* kDiffSuffix = ".diff.png";
inline constexpr const char* kRefittedSuffix = ".refitted.png";

/// Each image is labelled inside with its own name, and only a file so labelled is ever replaced
/// or removed. As there is no list of them to keep, several processes can share a folder.
class FailureFolder {
 public:
  /// Notes what earlier runs have left. Throws Error if the folder cannot be read.
  explicit FailureFolder(std::filesystem::path folder);

  /// Returns the image's path. Throws Error if it cannot be written, or another file is there.
  std::filesystem::path save(const std::string& file, const Image& image) const;

  /// Removes what earlier runs left of the scene. Throws Error if it cannot be removed.
  void clear(const std::string& scene) const;

  /// The same for all scenes but these, which are sorted.
  void clear_all_but(const std::vector<std::string>& scenes) const;

  /// Whether this is one of the images.
  bool holds(const std::filesystem::path& path) const;

 private:
  bool is_labelled(const std::string& file) const;

  std::filesystem::path folder_;
  std::map<std::string, std::vector<std::string>> earlier_;  ///< Files, by their scene's name.
};

}  // namespace gouraud::golden
