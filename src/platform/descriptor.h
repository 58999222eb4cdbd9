// An open file, and the system's word for what went wrong with it.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "gouraud/error.h"

namespace gouraud {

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
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

/// "PATH: error: cannot ACTION: REASON".
inline Error system_failure(const char* action, const std::filesystem::path& path,
                            int code = errno) {
  return Error({std::string("cannot ") + action + ": " + std::generic_category().message(code),
                path.string()});
}

}  // namespace gouraud
