// An open file.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace gouraud {

/// One read or write moves no more than this. macOS refuses 2 GB.
inline constexpr std::size_t kMostBytesAtOnce = 1 << 30;

/// Owns a file descriptor. False if the `open` that made it failed.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  /// False if it fails, which is how a network file system reports a full disk.
  bool close() { return ::close(release()) == 0; }

  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

inline std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace gouraud
