// A look at how a file starts, to tell whose it is.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace gouraud {

/// Up to `size` bytes; none if `path` is not a regular file that can be read.
inline std::string file_start(const std::filesystem::path& path, std::size_t size) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return {};
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(size)).gcount());
  return bytes;
}

}  // namespace gouraud
