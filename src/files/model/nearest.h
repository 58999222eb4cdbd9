// Suggestions for a misspelt name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gouraud {

/// The fewest insertions, deletions, substitutions and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The name in `known` that `name` is most like, if it is like enough to be a slip for it.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& known);

/// "did you mean 'width'?", or else the first few of `known` to choose from.
std::string suggest(std::string_view name, const std::vector<std::string>& known);

}  // namespace gouraud
