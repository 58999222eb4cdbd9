// A file is replaced by writing a new one beside it and renaming that, which is atomic.
#include "platform/write_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <random>
#include <vector>

#include "gouraud/file.h"
#include "platform/descriptor.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using Parts = std::span<const std::string_view>;

void check(bool succeeded, const fs::path& path) {
  if (!succeeded) throw system_failure("write the file", path);
}

void write_all(const Descriptor& file, Parts parts, const fs::path& path) {
  std::vector<iovec> left;
  for (const std::string_view part : parts) {
    if (!part.empty()) left.push_back({const_cast<char*>(part.data()), part.size()});
  }
  for (auto next = left.begin(); next != left.end();) {
    const auto count = std::min<std::ptrdiff_t>(left.end() - next, IOV_MAX);
    const ssize_t result = ::writev(file.number(), &*next, static_cast<int>(count));
    check(result > 0 || errno == EINTR, path);
    std::size_t written = std::max<ssize_t>(result, 0);
    for (; next != left.end() && written >= next->iov_len; ++next) written -= next->iov_len;
    if (written > 0)
      *next = {static_cast<char*>(next->iov_base) + written, next->iov_len - written};
  }
}

/// Where symbolic links lead, even if nothing is there yet. Empty if they lead to one of the
/// process's open files, as /dev/stdout does: replacing that would cut off whoever opened it.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored); ++links) {
    if (links == kMostLinks) throw system_failure("write the file", path, ELOOP);
    if (fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) return {};
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// One file that is being written to take the place of `target`.
class Replacement {
 public:
  Replacement(fs::path target, const fs::path& shown)
      : target_(std::move(target)),
        shown_(shown),
        folder_(target_.has_parent_path() ? target_.parent_path() : "."),
        temporary_(folder_ /
                   fmt::format(".gouraud-{}-{:08x}.tmp", ::getpid(), std::random_device()())) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error) throw system_failure("create the file's folder", shown_, error.value());
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { ::unlink(temporary_.c_str()); }

  /// A file without a name vanishes if the process dies. False if the system has no such files.
  bool write_unnamed([[maybe_unused]] Parts parts) {
#ifdef O_TMPFILE
    Descriptor file(::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    if (!file) return false;
    const bool replaces = fill(file, parts);
    const std::string self = fmt::format("/proc/self/fd/{}", file.number());
    const auto name_it = [&](const fs::path& name) {
      return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (!replaces && name_it(target_)) return true;
    if (!name_it(temporary_)) return false;
    finish(file);
    return true;
#else
    return false;
#endif
  }

  void write_named(Parts parts) {
    Descriptor file(::open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    check(static_cast<bool>(file), shown_);
    fill(file, parts);
    finish(file);
  }

 private:
  /// Returns whether there is an earlier file, whose permissions the new one then takes.
  bool fill(const Descriptor& file, Parts parts) const {
    struct stat earlier {};
    const bool replaces = ::stat(target_.c_str(), &earlier) == 0;
    if (replaces) {
      check(::access(target_.c_str(), W_OK) == 0, shown_);
      ::fchmod(file.number(), earlier.st_mode & 0777);
    }
    write_all(file, parts, shown_);
    return replaces;
  }

  void finish(Descriptor& file) const {
    check(file.close() && std::rename(temporary_.c_str(), target_.c_str()) == 0, shown_);
  }

  fs::path target_;
  const fs::path& shown_;
  fs::path folder_;
  fs::path temporary_;
};

}  // namespace

void write_file_parts(const fs::path& path, Parts parts) {
  if (!path.has_filename()) throw system_failure("write the file", path, EISDIR);
  const fs::path target = follow_links(path);

  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (target.empty() || (fs::exists(status) && !fs::is_regular_file(status))) {
    Descriptor device(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    check(static_cast<bool>(device), path);
    write_all(device, parts, path);
    return check(device.close(), path);
  }

  Replacement replacement(target, path);
  if (!replacement.write_unnamed(parts)) replacement.write_named(parts);
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_parts(path, {&bytes, 1});
}

}  // namespace gouraud
