// A text file, in pieces that can be parsed apart from one another.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "files/platform/input_file.h"
#include "gouraud/error.h"

namespace gouraud {

/// Everything here throws Error.
class TextFile {
 public:
  /// The text is converted to UTF-8 if a byte order mark or else `encoding` says what it is in.
  /// Otherwise it stays the bytes that it is.
  TextFile(const std::filesystem::path& path, const std::string& encoding);

  /// Whole statements, about 64 KB of them. Empty at the end. Valid until the next call.
  std::string_view next_piece();

 private:
  InputFile file_;
  bool has_more_ = true;
  std::string buffer_;
  std::size_t taken_ = 0;  ///< How much of the buffer has been handed out.
};

/// Takes a line off the front of `text`, with its LF, CR LF or CR. Returns it without that, and
/// without blanks at its end.
std::string_view take_line(std::string_view& text);

Error unknown_encoding(const std::string& name);

}  // namespace gouraud
