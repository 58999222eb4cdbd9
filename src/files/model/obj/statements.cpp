#include "files/model/obj/statements.h"

#include <algorithm>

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

}  // namespace

int Statement::take_from(std::string_view& text) {
  // Files that were joined end to end have marks in the middle too.
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text_.clear();
  int lines = 1;
  for (;; ++lines) {
    const std::string_view before = text;
    const std::string_view line = take_line(text);
    is_unfinished = text.empty() && !before.ends_with('\n') && !before.ends_with('\r');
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

}  // namespace gouraud
