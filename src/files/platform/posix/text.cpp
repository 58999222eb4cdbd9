#include <iconv.h>

#include <cstdint>
#include <memory>
#include <type_traits>

#include "files/platform/text.h"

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

std::optional<ConvertedText> to_utf8(std::string_view bytes, const std::string& encoding) {
  const iconv_t opened = iconv_open("UTF-8", encoding.c_str());  // NOLINT(misc-misplaced-const)
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                    iconv_close);
  std::string text(3 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  // Some encodings, such as cp1258, hold a letter back in case an accent follows.
  iconv(converter.get(), nullptr, nullptr, &out, &out_left);
  text.resize(text.size() - out_left);
  return ConvertedText{std::move(text), in_left == 0};
}

}  // namespace gouraud
