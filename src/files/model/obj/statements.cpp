#include "files/model/obj/statements.h"

#include <fmt/core.h>

#include <algorithm>

#include "files/model/numbers.h"
#include "files/model/text_file.h"

namespace gouraud {
namespace {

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

/// Such as -12.5. It is too short to overflow a float, so it need not be parsed to be checked.
bool is_plain_decimal(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  const auto point = std::find_if_not(word.begin(), word.end(), [](char c) { return is_digit(c); });
  if (word.empty() || word.size() >= 30 || word == ".") return false;
  return point == word.end() ||
         (*point == '.' && std::all_of(point + 1, word.end(), [](char c) { return is_digit(c); }));
}

}  // namespace

int Statement::take_from(std::string_view& text) {
  // Files that were joined end to end have marks in the middle too.
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string_view start = text;
  int lines = 1;
  joined_.clear();
  std::string_view last = text;  // From the start of the statement's last line.
  for (; is_continued(text_ = take_line(text)); last = text, ++lines)
    joined_.append(text_).back() = ' ';
  if (lines > 1) text_ = joined_.append(text_);
  as_written = start.substr(0, start.size() - text.size());
  is_unfinished = text.empty() && !last.ends_with('\n') && !last.ends_with('\r');

  rest = trim(text_);
  const std::string_view first = rest.starts_with('#') ? "" : take_word(rest);
  if (!std::ranges::equal(first, keyword, [](char a, char b) { return a == b; }))
    keyword = lower_case(first);  // Most statements have the keyword of the one before.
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
  if (is_plain_decimal(word)) {
    (text += ' ') += word;
    return true;
  }
  const std::optional<double> value = parse_number(word);
  if (!value || !fits_float(*value)) return false;

  // tinyobjloader overflows on hundreds of digits, and on the exponent of "0e999".
  constexpr std::size_t kLongest = 100;
  text += ' ';
  if (word.size() > kLongest || (*value == 0 && word.find_first_of("eE") != word.npos)) {
    text += fmt::format("{}", *value);
  } else {
    for (const char c : word) text += c == ',' ? '.' : c;
  }
  return true;
}

}  // namespace gouraud
