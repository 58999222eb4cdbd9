// Numbers in the form that tinyobjloader reads right. It reports no fault in any other.
#pragma once

#include <string>
#include <string_view>

#include "base/strings.h"
#include "files/model/obj/digits.h"

namespace gouraud {

/// The end of the number that starts at `p`, or null unless tinyobjloader reads it right and it
/// fits a float. Something that is not part of a number must follow it, and then kDigitPadding.
/// Sets `has_exponent` if it has one.
inline const char* skip_plain_number(const char* p, bool& has_exponent) {
  constexpr int kMostWholeDigits = 18;
  p += *p == '-' || *p == '+';
  const char* const start = p;
  while (is_digit(*p)) ++p;
  if (p - start > kMostWholeDigits || (p == start && (*p != '.' || !is_digit(p[1]))))
    return nullptr;
  if (*p == '.') p = skip_digits(p + 1);
  if (*p != 'e' && *p != 'E') return p;

  has_exponent = true;
  const bool negative = *++p == '-';
  p += negative || *p == '+';
  const char* const digits = p;
  int exponent = 0;
  for (; is_digit(*p) && p - digits < 3; ++p) exponent = 10 * exponent + (*p - '0');
  return p > digits && exponent <= (negative ? 99 : 38 - kMostWholeDigits) ? p : nullptr;
}

/// Appends a blank and `word` in a form that tinyobjloader reads right; a decimal comma is a point.
/// False, with nothing appended, if it is not a finite number that fits a float.
bool append_number(std::string& text, std::string_view word);

}  // namespace gouraud
