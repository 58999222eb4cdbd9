// Whole files, read and written safely.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gouraud {

/// The bytes of a file. Throws Error, naming the file and the system's reason.
std::string read_file(const std::filesystem::path& path);

/// Creates missing folders, writes beside `path`, checks and renames, so that an earlier file
/// stays whole if anything fails. A symbolic link is followed, and a device or pipe is written to
/// as it is. Throws Error, naming the file and the system's reason.
///
/// A process that is killed meanwhile never leaves `path` half written. The new file has no name
/// until it is whole, and is then ".gouraud-*.tmp" for the moment before it replaces an earlier one
/// (throughout, on a file system without O_TMPFILE). To rule out leaving that behind, have the
/// SIGINT handler put off exiting until calls in progress have returned.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether `path` is a PNG file that `save_png` or `encode_png` did not make, going by how it
/// starts.
bool is_foreign_png(const std::filesystem::path& path);

}  // namespace gouraud
