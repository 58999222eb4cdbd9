#include "io/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/text_file.h"

namespace gouraud {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

/// The size of the blank that `text` starts with, or 0. Control characters pad the ends of some
/// files, and text pasted from a web page has no-break spaces.
std::size_t blank_size(std::string_view text) {
  if (text[0] == ' ' || is_control(text[0])) return 1;
  return text.starts_with("\xC2\xA0") ? 2 : 0;
}

std::string_view take_line(std::string_view& text) {
  const auto end =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  std::string_view line = text.substr(0, end - text.begin());
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

/// A backslash also ends a Windows folder in a comment, and is half of some Shift-JIS characters.
bool is_continued(std::string_view line) {
  if (!line.ends_with('\\') || trim(line).starts_with('#')) return false;
  if (line.size() == 1 || is_blank(line[line.size() - 2]))
    return line.find("# ") == std::string_view::npos;
  return is_digit(line[line.size() - 2]) && line.find('#') == std::string_view::npos;
}

/// The # in "1.#INF", which is how Windows prints infinity, starts no comment.
std::string_view before_comment(std::string_view text) {
  std::size_t at = text.find('#');
  while (at != std::string_view::npos && at > 0 && (text[at - 1] == '.' || text[at - 1] == ',')) {
    at = text.find('#', at + 1);
  }
  return text.substr(0, at);
}

}  // namespace

int Statement::take_from(std::string_view& text) {
  // Files that were joined end to end have marks in the middle too.
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text_.clear();
  int lines = 1;
  for (;; ++lines) {
    const std::string_view line = take_line(text);
    text_ += line;
    if (!is_continued(line)) break;
    text_.back() = ' ';
  }

  rest = trim(text_);
  keyword = rest.starts_with('#') ? "" : lower_case(take_word(rest));
  words.clear();
  if (keyword.empty()) return lines;
  for (std::string_view left = trim(before_comment(rest)); !left.empty();) {
    words.push_back(take_word(left));
  }
  return lines;
}

std::string Statement::quoted() const { return quote(trim(text_)); }

std::string_view trim(std::string_view text) {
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
  std::size_t size = 0;
  while (size < text.size() && blank_size(text.substr(size)) == 0) ++size;
  const std::string_view word = text.substr(0, size);
  text = trim(text.substr(size));
  return word;
}

std::string_view without_comment(std::string_view name) {
  return trim(name.substr(0, std::min(name.find(" # "), name.find("\t# "))));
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

bool append_number(std::string& text, std::string_view word) {
  const std::size_t blank = text.size();
  text.append(1, ' ').append(word);
  std::replace(text.begin() + blank, text.end(), ',', '.');
  const char* const start = &text[blank + 1];
  const char* const end = text.data() + text.size();
  if (skip_plain_number(start) == end) return true;

  // Very large, very small or very long.
  double value = 0;
  const std::from_chars_result read = std::from_chars(start + (*start == '+'), end, value);
  const bool fits = read.ec == std::errc() && read.ptr == end &&
                    std::abs(value) < 0.99 * std::numeric_limits<float>::max();
  text.resize(blank);
  if (fits) text += fmt::format(" {:.16e}", std::abs(value) < 1e-99 ? 0 : value);
  return fits;
}

}  // namespace gouraud
