#include "base/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <locale>

namespace gouraud {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

/// The size of the blank that `text` starts with, or 0. Control characters pad the ends of some
/// files, and text pasted from a web page has no-break spaces.
std::size_t blank_size(std::string_view text) {
  if (text[0] == ' ' || is_control(text[0])) return 1;
  return text.starts_with("\xC2\xA0") ? 2 : 0;
}

/// Nearly every byte of a large text file is, so this is asked first.
bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

}  // namespace

bool is_utf8(std::string_view text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* const bytes = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  const auto& decoder = std::use_facet<Decoder>(std::locale::classic());
  return decoder.length(state, bytes, bytes + text.size(), text.size()) == std::ssize(text);
}

std::string_view trim(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back())))
    return text;
  while (!text.empty() && blank_size(text) > 0) text.remove_prefix(blank_size(text));
  while (!text.empty()) {
    const std::size_t size =
        text.ends_with("\xC2\xA0") ? 2 : blank_size(text.substr(text.size() - 1));
    if (size == 0) break;
    text.remove_suffix(size);
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  std::size_t size =
      std::find_if_not(text.begin(), text.end(), [](char c) { return is_visible_ascii(c); }) -
      text.begin();
  while (size < text.size() && text[size] != ' ' && blank_size(text.substr(size)) == 0) ++size;
  const std::string_view word = text.substr(0, size);
  text = trim(text.substr(size));
  return word;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::size_t size = std::min(text.size(), kLongest);
  while (size < text.size() && size > kLongest - 3 && (text[size] & 0xC0) == 0x80) --size;
  const std::string_view shown = text.substr(0, size);
  const bool readable = is_utf8(shown);

  std::string quoted = "\"";
  for (const char c : shown) {
    if (c == '\t') {
      quoted += ' ';
    } else if (is_control(c) || (!readable && (c & 0x80) != 0)) {
      quoted += fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + (size < text.size() ? "...\"" : "\"");
}

std::string csv_string(std::string_view text) {
  if (text.empty()) return {};
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace gouraud
