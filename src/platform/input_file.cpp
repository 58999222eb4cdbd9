#include "platform/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "gouraud/file.h"

namespace gouraud {

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (!file_ || ::fstat(file_.number(), &status) != 0) throw system_failure("read the file", path_);
  if (S_ISDIR(status.st_mode)) throw Error({"this is a folder; name a file in it", path_.string()});
  if (S_ISCHR(status.st_mode) && ::isatty(file_.number()) == 0) {
    throw Error({"this is a device; name a file", path_.string()});
  }
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

bool InputFile::append_to(std::string& bytes, std::size_t count) {
  std::size_t filled = bytes.size();
  bytes.resize(filled + count);
  while (filled < bytes.size()) {
    const ssize_t got = ::read(file_.number(), &bytes[filled], bytes.size() - filled);
    if (got > 0) {
      filled += got;
    } else if (got == 0) {
      bytes.resize(filled);
      return false;
    } else if (errno != EINTR) {
      throw system_failure("read the file", path_);
    }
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
