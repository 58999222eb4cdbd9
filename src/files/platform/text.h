// Text whose rules belong to the system: other encodings than UTF-8, and the words of a shell.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gouraud {

struct ConvertedText {
  std::string text;  ///< Up to the first fault.
  bool complete = false;
};

/// `encoding` is a name as iconv spells it, in any letter case: "cp932", "gbk", "utf-16le".
/// "UTF-16" and "UTF-32" start with a byte order mark, which is dropped. Nothing is returned if the
/// system does not know the name.
std::optional<ConvertedText> to_utf8(std::string_view bytes, const std::string& encoding);

/// `word` as one argument in this system's shell. It is quoted unless it is plain.
std::string shell_word(const std::string& word);

/// The same for the first word of a command, which names the program.
std::string shell_program(const std::string& program);

}  // namespace gouraud
