#include "files/model/obj/plain_numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "files/model/numbers.h"

namespace gouraud {

bool append_number(std::string& text, std::string_view word) {
  const std::size_t blank = text.size();
  text.append(1, ' ').append(word);
  std::replace(text.begin() + blank, text.end(), ',', '.');
  const std::size_t end = text.size();
  text.append(kDigitPadding, '\0');
  bool has_exponent = false;
  const bool is_plain = skip_plain_number(&text[blank + 1], has_exponent) == &text[end];
  text.resize(is_plain ? end : blank);
  if (is_plain) return true;

  // Very large, very small or very long.
  const std::optional<double> value = parse_number(word);
  if (!value || !fits_float(*value)) return false;
  text += fmt::format(" {:.16e}", std::abs(*value) < 1e-99 ? 0 : *value);
  return true;
}

}  // namespace gouraud
