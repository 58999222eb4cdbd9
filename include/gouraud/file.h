// Whole files, read and written safely.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gouraud {

/// The bytes of a file. Throws Error, naming the file and the system's reason.
std::string read_file(const std::filesystem::path& path);

/// Creates missing folders, writes beside `path`, checks and renames, so that an earlier file
/// stays whole if anything fails. Throws Error, naming the file and the system's reason.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gouraud
