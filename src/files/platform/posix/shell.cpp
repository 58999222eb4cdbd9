#include "files/platform/shell.h"

namespace gouraud {
namespace {

std::string quote_unless_plain(const std::string& word, const std::string& also_plain) {
  const std::string plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@" + also_plain;
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace

std::string shell_word(const std::string& word) { return quote_unless_plain(word, "="); }

// As the first word, NAME=VALUE would be an assignment.
std::string shell_program(const std::string& program) { return quote_unless_plain(program, ""); }

}  // namespace gouraud
