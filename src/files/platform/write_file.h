// Writing files. A file is replaced by writing a new one beside it and renaming that.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

#include "gouraud/file.h"

namespace gouraud {

/// Removes the temporary files that killed runs have left in `folder`. It never fails.
void remove_abandoned_files(const std::filesystem::path& folder);

/// What each system defines for that and for `write_file`.
namespace native {

/// Whether `path` is a device, a pipe or a name for one of the process's open files, as /dev/fd/1
/// is. Such a file is written to and never replaced.
bool is_stream(const std::filesystem::path& path);

std::error_code append_to_stream(const std::filesystem::path& path, std::string_view bytes);

/// Makes the new file `temporary`, in the folder of `target`, and renames it to `target` in one
/// step. The new file takes the permissions of an earlier one, and on POSIX its owner. A read-only
/// target is an error. `temporary` is locked while it exists, and does not exist afterwards.
std::error_code replace_file(const std::filesystem::path& target,
                             const std::filesystem::path& temporary, std::string_view bytes,
                             Durability durability);

/// Removes `temporary` unless some process's `replace_file` has it locked.
void remove_unless_locked(const std::filesystem::path& temporary);

}  // namespace native
}  // namespace gouraud
