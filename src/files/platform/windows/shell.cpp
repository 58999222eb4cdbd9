// Words as PowerShell reads them.
#include <string_view>

#include "files/platform/text.h"

namespace gouraud {

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./\\:=";
  // PowerShell cuts a word such as -Dimage.width in two at the dot.
  const bool is_cut = word.starts_with('-') && word.find_first_of(".:") != std::string::npos;
  if (!word.empty() && !is_cut && word.find_first_not_of(kPlain) == std::string::npos) return word;

  // A quote within quotes is doubled. The curly single quotes count as quotes too.
  std::string text = "'";
  for (const char byte : word) {
    text += byte;
    for (const std::string_view quote : {"'", "\u2018", "\u2019", "\u201A", "\u201B"}) {
      if (text.ends_with(quote)) text += quote;
    }
  }
  return text + "'";
}

// A quoted first word is only a string, unless the call operator comes before it.
std::string shell_program(const std::string& program) {
  const std::string word = shell_word(program);
  return word == program ? word : "& " + word;
}

}  // namespace gouraud
