// Notices saved files by asking after their names, so it does not matter whether an editor writes
// in place, renames a new file over the old one, or removes the old one first.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "files/platform/file_stamp.h"

namespace gouraud::viewer {

/// Safe to use from several threads.
class FileWatch {
 public:
  /// A path that is new counts as a change, since it may have been saved after it was read.
  void add(const std::filesystem::path& path);

  /// A number that grows whenever any of the files has changed, come or gone.
  int revision();

 private:
  std::mutex mutex_;
  std::map<std::filesystem::path, FileStamp> last_seen_;
  int revision_ = 0;
};

}  // namespace gouraud::viewer
