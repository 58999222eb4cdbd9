#include "files/platform/input_file.h"

#include <algorithm>
#include <fstream>

#include "gouraud/file.h"

namespace gouraud {

bool InputFile::append_to(std::string& bytes, std::size_t count) {
  std::size_t filled = bytes.size();
  bytes.resize(filled + count);
  while (filled < bytes.size()) {
    const std::size_t got = read_some(&bytes[filled], bytes.size() - filled);
    if (got == 0) {
      bytes.resize(filled);
      return false;
    }
    filled += got;
  }
  return true;
}

void InputFile::append_rest_to(std::string& bytes) {
  // Asking for a byte more than the file has finds its end in one step.
  constexpr std::size_t kPipeStep = 65536;
  std::size_t count = size_ + 1;
  while (append_to(bytes, count)) count = std::max(bytes.size(), kPipeStep);
}

std::string read_file(const std::filesystem::path& path) {
  std::string bytes;
  InputFile(path).append_rest_to(bytes);
  return bytes;
}

std::string file_start(const std::filesystem::path& path, std::size_t most) {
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
