// JSON for the files that should not have to compile the JSON library.
#pragma once

#include <string>
#include <string_view>

namespace gouraud::teaching {

/// In quotes, with control characters escaped and bytes that are not UTF-8 replaced.
std::string json_string(std::string_view text);

}  // namespace gouraud::teaching
