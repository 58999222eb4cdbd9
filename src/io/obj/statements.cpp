#include "io/obj/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace gouraud {
namespace {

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

std::string_view without_comment(std::string_view name) {
  return trim(name.substr(0, std::min(name.find(" # "), name.find("\t# "))));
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
