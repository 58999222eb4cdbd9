// Patterns of names, which mean the same on every system. Windows has no fnmatch.
#pragma once

#include <string_view>

namespace gouraud {

/// Whether all of `name` matches. `*` is any text, slashes included, and `?` is any one letter.
/// `[a-f0]` is one of those letters, and `[!a-f0]` is any other. A backslash makes the next
/// letter plain.
bool matches_wildcard(std::string_view pattern, std::string_view name);

}  // namespace gouraud
