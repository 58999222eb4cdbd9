// The scene that a mesh gets when it is rendered on its own.
#pragma once

#include <toml++/toml.h>

#include <string>

namespace gouraud {

toml::table bare_mesh_scene(const std::string& mesh);

}  // namespace gouraud
