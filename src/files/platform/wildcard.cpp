// Patterns of names. Windows has no fnmatch.
#include <optional>
#include <utility>

#include "files/platform/folder.h"

namespace gouraud {
namespace {

/// Takes one UTF-8 letter off the front of `text`. Such letters sort as their code points do.
std::string_view take_letter(std::string_view& text) {
  std::size_t size = 1;
  while (size < text.size() && (text[size] & 0xc0) == 0x80) ++size;
  return std::exchange(text, text.substr(size)).substr(0, size);
}

bool is_in_set(std::string_view set, std::string_view letter) {
  while (!set.empty()) {
    const std::string_view first = take_letter(set);
    const bool is_range = set.size() > 1 && set[0] == '-';
    if (is_range) set.remove_prefix(1);
    const std::string_view last = is_range ? take_letter(set) : first;
    if (first <= letter && letter <= last) return true;
  }
  return false;
}

/// Takes one item other than `*` off the front of `pattern`, and tells whether `letter` matches it.
bool take_item(std::string_view& pattern, std::string_view letter) {
  const std::string_view item = take_letter(pattern);
  if (item == "\\" && !pattern.empty()) return take_letter(pattern) == letter;
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  const std::size_t first = negated ? 1 : 0;
  const std::size_t end = item == "[" ? pattern.find(']', first + 1) : std::string_view::npos;
  if (end == std::string_view::npos) return item == "?" || item == letter;
  const std::string_view set = pattern.substr(first, end - first);
  pattern.remove_prefix(end + 1);
  return is_in_set(set, letter) != negated;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  // On a mismatch the last star takes one more letter. No earlier star ever needs to.
  std::optional<std::string_view> after_star;
  std::string_view not_taken;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      after_star = pattern = pattern.substr(1);
      not_taken = name;
    } else if (pattern.empty() || !take_item(pattern, take_letter(name))) {
      if (!after_star) return false;
      take_letter(not_taken);
      pattern = *after_star;
      name = not_taken;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace gouraud
