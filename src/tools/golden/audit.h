// What has become of a scene's files and models since its reference was written.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "gouraud/scene_file.h"
#include "tools/golden/reference.h"
#include "tools/inventory/facts.h"

namespace gouraud::golden {

/// What the inventories tell of the models whose files have changed.
struct Audit {
  std::vector<std::string> changes{};
  bool cannot_tell = false;  ///< One of them has no inventory in the reference.
  /// The changed files that make no difference to any part, material or clip.
  std::vector<std::filesystem::path> harmless{};
};

/// Reads each file once for all the scenes of a run. Safe to use from several threads.
class Auditor {
 public:
  std::uint64_t digest_of_file(const std::filesystem::path& file);

  /// For Record::files.
  std::map<std::string, std::uint64_t> digests(const LoadedScene& loaded,
                                               const std::filesystem::path& scene);

  /// Those that are not as the record has them. Line ends do not count. After a move a file is
  /// known by its contents alone.
  std::vector<std::filesystem::path> changed_files(const Record& record, const LoadedScene& loaded,
                                                   const std::filesystem::path& scene,
                                                   bool is_moved);

  /// Of each of the scene's models.
  inventory::Inventories inventories(const LoadedScene& loaded, const std::filesystem::path& scene);

  /// Compares the models that read one of the `changed` files with a reference's inventories. If
  /// the scene `is_bare`, its one model may have had another name.
  Audit audit(const Reference& reference, const LoadedScene& loaded,
              const std::filesystem::path& scene, bool is_bare,
              const std::vector<std::filesystem::path>& changed);

 private:
  inventory::TexelChecksums checksums_;
  std::mutex mutex_;
  std::map<std::filesystem::path, std::uint64_t> digests_;
};

}  // namespace gouraud::golden
