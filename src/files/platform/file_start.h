// A look at how a file starts, to tell whose it is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace gouraud {

/// Up to `most` bytes; none if `path` is not a regular file that can be read.
inline std::string file_start(const std::filesystem::path& path, std::size_t most = SIZE_MAX) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return {};
  const std::size_t size = std::min<std::uintmax_t>(most, std::filesystem::file_size(path, absent));
  if (absent) return {};
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
  return bytes;
}

}  // namespace gouraud
