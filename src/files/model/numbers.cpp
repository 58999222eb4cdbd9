#include "files/model/numbers.h"

#include <fast_float/fast_float.h>

namespace gouraud {

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* const end = word.data() + word.size();
  for (const char point : {'.', ','}) {
    double value = 0;
    const auto [stop, error] = fast_float::from_chars_advanced(
        word.data(), end, value,
        fast_float::parse_options(fast_float::chars_format::general, point));
    // Out of range, the value is infinite or 0.
    if (error != std::errc::invalid_argument && stop == end) return value;
  }
  return {};
}

}  // namespace gouraud
