// Tells whether a file has changed, without reading it.
#pragma once

#include <cstdint>
#include <filesystem>

namespace gouraud {

struct FileStamp {
  std::uintmax_t size = 0;
  std::int64_t time = 0;  ///< Of the last write, in the finest unit that the system has.

  bool operator==(const FileStamp&) const = default;
};

/// A file that is missing has a stamp too.
FileStamp stamp_of(const std::filesystem::path& path);

}  // namespace gouraud
