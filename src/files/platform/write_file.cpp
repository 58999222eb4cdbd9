#include "files/platform/write_file.h"

#include <fmt/core.h>

#include <random>

#include "files/platform/folder.h"
#include "files/platform/process.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

void check(std::error_code error, const fs::path& path) {
  if (error) throw system_failure("write the file", path, error);
}

/// Where symbolic links lead, even if nothing is there yet. A stream's own link is not followed.
fs::path follow_links(const fs::path& start) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path path = start;
  for (int links = 0; fs::is_symlink(path, ignored) && !native::is_stream(path); ++links) {
    if (links == kMostLinks)
      check(make_error_code(std::errc::too_many_symbolic_link_levels), start);
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

}  // namespace

void write_file(const fs::path& path, std::string_view bytes, Durability durability) {
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) {
    check(make_error_code(std::errc::is_a_directory), path);
  }
  const fs::path target = follow_links(path);
  if (native::is_stream(target)) return check(native::append_to_stream(path, bytes), path);

  const fs::path folder = folder_of(target);
  fs::create_directories(folder, error);
  if (error) throw system_failure("create the file's folder", path, error);

  std::random_device random;
  const fs::path temporary = folder / fmt::format(".gouraud-{}-{:08x}.tmp", random(), random());
  const InterruptGuard guard;
  check(native::replace_file(target, temporary, bytes, durability), path);
}

void remove_abandoned_files(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
       entry.increment(error)) {
    if (matches_wildcard(".gouraud-[0-9]*-[0-9a-f]*", entry->path().filename().string())) {
      native::remove_unless_locked(entry->path());
    }
  }
}

}  // namespace gouraud
