// write_file for bytes that are in several places.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace gouraud {

/// Writes the parts one after another, as `write_file` would write them joined.
void write_file_parts(const std::filesystem::path& path, std::span<const std::string_view> parts);

}  // namespace gouraud
