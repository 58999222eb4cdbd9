#include "apps/viewer/file_watch.h"

#include <utility>

namespace gouraud::viewer {

namespace fs = std::filesystem;

void FileWatch::add(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  last_seen_.try_emplace(path);
}

int FileWatch::revision() {
  const std::lock_guard lock(mutex_);
  for (auto& [path, last_seen] : last_seen_) {
    const FileStamp now = stamp_of(path);
    if (std::exchange(last_seen, now) != now) ++revision_;
  }
  return revision_;
}

}  // namespace gouraud::viewer
