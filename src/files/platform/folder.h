// Paths: finding files, matching their names, and telling when two lead to one.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "gouraud/error.h"

namespace gouraud {

/// The files at any depth under `folder` whose names are `wanted`: as paths from `folder` with
/// forward slashes, sorted. Follows links, and passes over names that start with a dot.
/// Throws Error if a folder cannot be read.
std::vector<std::string> find_files(
    const std::filesystem::path& folder,
    const std::function<bool(const std::filesystem::path&)>& wanted);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// The absolute path with no links or dots. It need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// "." for a name that has no folder.
std::filesystem::path folder_of(const std::filesystem::path& file);

/// Gives a file its folder's `real_path`, and looks each folder up once. A link to the file is
/// kept.
class RealFolders {
 public:
  std::filesystem::path of(const std::filesystem::path& file);

 private:
  std::map<std::filesystem::path, std::filesystem::path> folders_;
};

/// Whether `path` is `folder` or is below it, going by their spelling alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Whether both exist and are one file or folder.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// "PATH: error: cannot ACTION: REASON".
inline Error system_failure(const char* action, const std::filesystem::path& path,
                            std::error_code reason) {
  return Error({std::string("cannot ") + action + ": " + reason.message(), path.string()});
}

/// Whether all of `name` matches, in the same way on every system. `*` is any text, slashes
/// included, and `?` is any one letter.
/// `[a-f0]` is one of those letters, and `[!a-f0]` is any other. A backslash makes the next
/// letter plain.
bool matches_wildcard(std::string_view pattern, std::string_view name);

namespace native {

/// What each system defines for `real_path`: the one spelling of an absolute path.
std::filesystem::path true_path(const std::filesystem::path& absolute, std::error_code& error);

}  // namespace native
}  // namespace gouraud
