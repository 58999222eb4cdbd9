// Text as one word of a POSIX shell command.
#pragma once

#include <string>

namespace gouraud {

/// Quotes `word` unless it is plain. A command's first word is not plain with "=" in it.
inline std::string shell_word(const std::string& word, const std::string& also_plain = "=") {
  const std::string plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@" + also_plain;
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace gouraud
