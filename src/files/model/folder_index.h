// Finds a folder's entries in any letter case, without listing a large folder again and again.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace gouraud {

/// Safe to use from several threads.
class FolderIndex {
 public:
  /// Of several entries that differ only in case, the exact one, or else the first in byte order.
  std::optional<std::filesystem::path> find(const std::filesystem::path& folder,
                                            const std::string& name);

 private:
  struct Listing {
    std::unordered_map<std::string, std::string> names{};  ///< By their lower case.
    std::chrono::steady_clock::time_point expiry{};
  };

  static Listing list(const std::filesystem::path& folder);

  std::mutex mutex_;
  std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace gouraud
