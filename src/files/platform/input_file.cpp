#include "files/platform/input_file.h"

#include <isa-l/crc64.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "files/platform/checksum.h"
#include "gouraud/file.h"

namespace gouraud {

static const std::string& standard_input() {
  static const std::string kept = [] {
    std::string bytes;
    char block[1 << 16];
    while (const std::size_t size = std::fread(block, 1, sizeof block, stdin))
      bytes.append(block, size);
    return bytes;
  }();
  return kept;
}

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
  if (is_standard_input(path_)) {
    size_ = kept_.emplace(standard_input()).size();
  } else {
    open();
  }
}

InputFile::~InputFile() {
  if (!kept_) close();
}

bool InputFile::append_to(std::string& bytes, std::size_t count) {
  if (kept_) {
    const std::string_view taken = kept_->substr(0, count);
    bytes += taken;
    kept_->remove_prefix(taken.size());
    return taken.size() == count;
  }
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

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t before) {
  return call_isal(crc64_ecma_refl, before, reinterpret_cast<const unsigned char*>(bytes.data()),
                   bytes.size());
}

std::string file_start(const std::filesystem::path& path, std::size_t most) {
  if (is_standard_input(path)) return standard_input().substr(0, most);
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
