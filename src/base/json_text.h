// JSON that keeps its keys in the order given, and its text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace gouraud {

/// An object is a vector: adding a key to it ends every reference into it.
using Json = nlohmann::ordered_json;

inline constexpr int kIndented = 2;

/// On one line unless an indent is given. The names of files and materials need not be UTF-8, so a
/// stray byte becomes U+FFFD.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gouraud
