#include "files/platform/write_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "files/platform/posix/descriptor.h"

namespace gouraud::native {
namespace {

namespace fs = std::filesystem;

// The functions here that return bool leave the reason for false in errno.

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        ::write(file.number(), bytes.data(), std::min(bytes.size(), kMostBytesAtOnce));
    if (written <= 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

bool flush_to_disk(const Descriptor& file) {
#ifdef F_FULLFSYNC  // On macOS, fsync leaves the bytes in the drive's own cache.
  if (::fcntl(file.number(), F_FULLFSYNC) == 0) return true;
#endif
  return ::fsync(file.number()) == 0 || errno == EINVAL;  // Some file systems cannot.
}

/// Only root may give a file away. Others can still keep its group, if they belong to that.
bool take_owner(const Descriptor& file, const struct stat& earlier) {
  return ::fchown(file.number(), earlier.st_uid, earlier.st_gid) == 0 ||
         ::fchown(file.number(), static_cast<uid_t>(-1), earlier.st_gid) == 0;
}

/// One file that is being written to take the place of `target`.
struct Replacement {
  const fs::path& target;
  const fs::path& temporary;
  std::string_view bytes;
  Durability durability;

  bool fill(const Descriptor& file) const {
    ::flock(file.number(), LOCK_EX);
    if (struct stat earlier{}; ::stat(target.c_str(), &earlier) == 0) {
      if (::access(target.c_str(), W_OK) != 0) return false;
      take_owner(file, earlier);
      ::fchmod(file.number(), earlier.st_mode & 0777);
    }
    return write_all(file, bytes) && (durability == Durability::kCached || flush_to_disk(file));
  }

  bool rename(Descriptor& file) const {
    const Descriptor keeps_lock(::fcntl(file.number(), F_DUPFD_CLOEXEC, 0));
    return file.close() && std::rename(temporary.c_str(), target.c_str()) == 0;
  }

  /// A file without a name vanishes if the process dies. Only Linux has such files.
  bool write_unnamed() const {
#if defined(__linux__) && defined(O_TMPFILE)
    Descriptor file(
        ::open(temporary.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    const std::string self = "/proc/self/fd/" + std::to_string(file.number());
    const auto name_it = [&](const fs::path& name) {
      return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    return file && fill(file) && (name_it(target) || (name_it(temporary) && rename(file)));
#else
    return false;
#endif
  }

  bool write_named() const {
    ::unlink(temporary.c_str());
    Descriptor file(::open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    return file && fill(file) && rename(file);
  }
};

}  // namespace

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored)) ||
         fs::equivalent(path.parent_path(), "/dev/fd", ignored);
}

std::error_code append_to_stream(const fs::path& path, std::string_view bytes) {
  Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  return stream && write_all(stream, bytes) && stream.close() ? std::error_code() : last_error();
}

std::error_code replace_file(const fs::path& target, const fs::path& temporary,
                             std::string_view bytes, Durability durability) {
  const Replacement replacement{target, temporary, bytes, durability};
  if (!replacement.write_unnamed() && !replacement.write_named()) {
    const std::error_code error = last_error();
    ::unlink(temporary.c_str());
    return error;
  }
  if (durability == Durability::kOnDisk) {  // The new name is part of the folder.
    flush_to_disk(Descriptor(::open(temporary.parent_path().c_str(), O_RDONLY | O_CLOEXEC)));
  }
  return {};
}

void remove_unless_locked(const fs::path& temporary) {
  const Descriptor file(::open(temporary.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (file && ::flock(file.number(), LOCK_SH | LOCK_NB) == 0) ::unlink(temporary.c_str());
}

}  // namespace gouraud::native
