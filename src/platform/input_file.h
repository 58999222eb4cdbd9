// A file or pipe, read from its start to its end.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "platform/descriptor.h"

namespace gouraud {

/// Everything here throws Error, naming the file and the system's reason.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  /// Appends the next `count` bytes. False if the file ended before that many.
  bool append_to(std::string& bytes, std::size_t count);

  void append_rest_to(std::string& bytes);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::size_t size_ = 0;  ///< 0 for a pipe.
};

}  // namespace gouraud
