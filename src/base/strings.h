// Small jobs on text.
#pragma once

#include <string>
#include <string_view>

namespace gouraud {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool is_utf8(std::string_view text);

std::string_view trim(std::string_view text);

/// Takes the first word off the front of trimmed `text`, and leaves that trimmed.
std::string_view take_word(std::string_view& text);

/// ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// A user's text in quotes: shortened, and with bytes that are not printable UTF-8 as \xNN.
std::string quote(std::string_view text);

/// A cell of CSV, as in RFC 4180. An apostrophe keeps a spreadsheet from taking it for a formula.
std::string csv_string(std::string_view text);

}  // namespace gouraud
