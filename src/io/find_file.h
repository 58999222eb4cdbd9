// Finds the files that a model names, which were often written on another computer.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "gouraud/error.h"

namespace gouraud {

/// Looks in each folder for `name`, with either separator and in any letter case, then for ever
/// shorter tails of it, then for its last part under "textures" and "../textures". Only regular
/// files count.
std::optional<std::filesystem::path> find_file(std::string_view name,
                                               std::span<const std::filesystem::path> folders);

/// The warning for a `kind` of file that was not found. Throws Error instead if the name is not
/// UTF-8, since the file is then probably there.
Diagnostic missing_file(std::string_view kind, std::string_view name, const std::string& named_in,
                        int line);

}  // namespace gouraud
