// Settings, "KEY=VALUE", which change a scene's TOML before it is read.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

namespace gouraud {

/// toml::parse, with the one limit that it lacks. Throws toml::parse_error.
toml::table parse_toml(std::string_view text);

/// The parts of a dotted key, unquoted: {"material", "Paint 1", "power"}.
using KeyPath = std::vector<std::string>;

/// Throws Error if the key is malformed.
KeyPath split_key(std::string_view key);

/// The child of a table by name or of an array by index. Null if there is none.
const toml::node* child_of(const toml::node& parent, const std::string& part);

/// Changes `scene` and returns the keys that were set, with lights and objects by index.
/// Throws Error, with no file.
std::vector<KeyPath> apply_setting(std::string_view setting, toml::table& scene);

/// Whether a setting made this node, which then has no line in any file.
inline bool is_from_setting(const toml::node& node) { return node.source().begin.line == 0; }

}  // namespace gouraud
