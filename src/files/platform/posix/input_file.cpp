#include <fcntl.h>
#include <sys/stat.h>

#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "files/platform/posix/descriptor.h"

namespace gouraud {

void InputFile::open() {
  Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.number(), &status) != 0) {
    throw system_failure("read the file", path_, last_error());
  }
  if (S_ISDIR(status.st_mode)) throw Error({"this is a folder; name a file in it", path_.string()});
  if (S_ISCHR(status.st_mode) && ::isatty(file.number()) == 0) {
    throw Error({"this is a device; name a file", path_.string()});
  }
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
  handle_ = file.release();
}

void InputFile::close() const { ::close(static_cast<int>(handle_)); }

std::size_t InputFile::read_some(char* bytes, std::size_t count) {
  for (;;) {
    const ssize_t got = ::read(static_cast<int>(handle_), bytes, std::min(count, kMostBytesAtOnce));
    if (got >= 0) return got;
    if (errno != EINTR) throw system_failure("read the file", path_, last_error());
  }
}

FileStamp stamp_of(const std::filesystem::path& path) {
  std::error_code missing;
  const auto time = std::filesystem::last_write_time(path, missing).time_since_epoch();
  return {std::filesystem::file_size(path, missing), static_cast<std::int64_t>(time.count())};
}

std::filesystem::path native::true_path(const std::filesystem::path& absolute,
                                        std::error_code& error) {
  return std::filesystem::weakly_canonical(absolute, error);
}

}  // namespace gouraud
