// Numbers in the text of a model.
#pragma once

#include <optional>
#include <string_view>

namespace gouraud {

/// The whole of `word` as a number, which may be nan or infinite. It may have a plus sign, and a
/// decimal comma for its point.
std::optional<double> parse_number(std::string_view word);

/// Whether `value` is finite, and stays so as a float.
inline bool fits_float(double value) { return value > -3.37e38 && value < 3.37e38; }

}  // namespace gouraud
