#include "viewer/file_watch.h"

namespace gouraud::viewer {

namespace fs = std::filesystem;

void FileWatch::add(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  last_seen_.try_emplace(path);
}

int FileWatch::revision() {
  const std::lock_guard lock(mutex_);
  for (auto& [path, last_seen] : last_seen_) {
    std::error_code missing;
    const SizeAndTime now{fs::file_size(path, missing), fs::last_write_time(path, missing)};
    if (std::exchange(last_seen, now) != now) ++revision_;
  }
  return revision_;
}

}  // namespace gouraud::viewer
