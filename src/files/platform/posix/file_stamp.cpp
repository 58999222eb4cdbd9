#include "files/platform/file_stamp.h"

namespace gouraud {

FileStamp stamp_of(const std::filesystem::path& path) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(path, missing).time_since_epoch();
  return {std::filesystem::file_size(path, missing), static_cast<std::int64_t>(time.count())};
}

}  // namespace gouraud
