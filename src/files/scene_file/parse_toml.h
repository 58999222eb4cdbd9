// toml::parse, with the one limit that it lacks.
#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace gouraud {

/// Throws toml::parse_error.
toml::table parse_toml(std::string_view text);

}  // namespace gouraud
