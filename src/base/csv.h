// Text in CSV, as in RFC 4180.
#pragma once

#include <string>
#include <string_view>

namespace gouraud {

/// An apostrophe keeps a spreadsheet from taking a name for a formula.
inline std::string csv_string(std::string_view text) {
  if (text.empty()) return {};
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace gouraud
