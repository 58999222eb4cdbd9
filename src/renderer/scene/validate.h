// The parts of `validate`, for a loader that checks what it can before it reads any mesh.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "gouraud/scene.h"

namespace gouraud {

/// One part of a scene key, in quotes if it is not a plain word: `"Paint 1"`.
std::string key_part(std::string_view name);

/// What to write instead of a colour that was given in bytes, 0 to 255.
std::string advice_for_bytes(const Color& color);

/// `key` is the material's own: "material.brass".
void validate(const Material& material, const std::string& key);

/// What the object with this index has of its own: all but its mesh, materials and lights.
void validate_settings(const Object& object, std::size_t index);

using LightNames = std::set<std::string_view>;

/// The names that these lights have. They are valid while the lights are.
LightNames names_of(const std::vector<Light>& lights);

/// Each light that the object names must be one of `known`.
void validate_light_names(const Object& object, std::size_t index, const LightNames& known);

/// Throws Error for `key` if a scene of this many triangles is past the limit.
void validate_triangle_count(std::size_t triangles, const std::string& key);

}  // namespace gouraud
