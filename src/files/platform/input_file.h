// Reading files, and looking at them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "gouraud/error.h"

namespace gouraud {

/// The path "-" stands for standard input. All of that is read when it is first asked for, and
/// kept, so that it can be read again as a file can.
inline bool is_standard_input(const std::filesystem::path& path) { return path == "-"; }

/// A file or pipe, read from its start to its end. It throws Error, naming the file and the
/// system's reason. Each system defines `open`, `close` and `read_some`.
class InputFile {
 public:
  /// Refuses a folder, and a device other than a terminal.
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Appends the next `count` bytes. False if the file ended before that many.
  bool append_to(std::string& bytes, std::size_t count);

  void append_rest_to(std::string& bytes);

  /// In bytes. 0 for a pipe.
  std::size_t size() const { return size_; }

 private:
  void open();
  void close() const;

  /// Reads up to `count` bytes and returns how many. 0 at the end of the file.
  std::size_t read_some(char* bytes, std::size_t count);

  std::filesystem::path path_;
  std::intptr_t handle_ = -1;
  std::size_t size_ = 0;
  std::optional<std::string_view> kept_;  ///< What is left of standard input, if this is that.
};

/// Tells whether a file has changed, without reading it.
struct FileStamp {
  std::uintmax_t size = 0;
  std::int64_t time = 0;  ///< Of the last write, in the finest unit that the system has.

  bool operator==(const FileStamp&) const = default;
};

/// A file that is missing has a stamp too.
FileStamp stamp_of(const std::filesystem::path& path);

/// Up to `most` bytes; none if `path` is not a regular file that can be read.
std::string file_start(const std::filesystem::path& path, std::size_t most = SIZE_MAX);

}  // namespace gouraud
