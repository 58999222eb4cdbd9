// Whole files, read and written safely.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gouraud {

/// The bytes of a file. Throws Error, naming the file and the system's reason.
std::string read_file(const std::filesystem::path& path);

enum class Durability {
  kCached,  ///< The system puts the file on its disk in its own time.
  kOnDisk,  ///< Slower. After a power cut the file is either the earlier one or the new one.
};

/// Creates missing folders, writes beside `path`, checks and renames, so that an earlier file
/// stays whole if anything fails. The new file keeps the earlier one's permissions, and its owner
/// and group where the system allows that. A symbolic link is followed, and a device or pipe is
/// written to as it is. Throws Error, naming the file and the system's reason.
///
/// A process that is killed meanwhile never leaves `path` half written. It may leave a file called
/// ".gouraud-*.tmp" beside it.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                Durability durability = Durability::kCached);

}  // namespace gouraud
