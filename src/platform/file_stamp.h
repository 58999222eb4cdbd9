// Tells whether a file has changed, without reading it.
#pragma once

#include <cstdint>
#include <filesystem>

namespace gouraud {

struct FileStamp {
  std::uintmax_t size = 0;
  std::filesystem::file_time_type time{};

  bool operator==(const FileStamp&) const = default;
};

/// A file that is missing has a stamp too.
inline FileStamp stamp_of(const std::filesystem::path& path) {
  std::error_code missing;
  return {std::filesystem::file_size(path, missing),
          std::filesystem::last_write_time(path, missing)};
}

}  // namespace gouraud
