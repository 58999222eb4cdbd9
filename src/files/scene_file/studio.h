// A scene file that serves for any model: LoadOptions::scene.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

namespace gouraud {

/// Makes the model of `bare`, a bare model's scene, the only object of `studio`. It keeps the other
/// keys of the first object there that has a mesh. `settings` are those that will follow.
void put_in_studio(const toml::table& bare, toml::table& studio,
                   const std::vector<std::string>& settings);

}  // namespace gouraud
