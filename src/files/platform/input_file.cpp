#include "files/platform/input_file.h"

#include <algorithm>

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

}  // namespace gouraud
