#include "files/platform/folder.h"

#include <algorithm>

#include "base/strings.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using Wanted = std::function<bool(const fs::path&)>;

/// `ancestors` holds the real folders that lead here, so that a link back to one is not followed.
void walk(const fs::path& folder, const std::string& prefix, const Wanted& wanted,
          std::vector<fs::path> ancestors, std::vector<std::string>& found) {
  fs::path real = real_path(folder);
  if (std::count(ancestors.begin(), ancestors.end(), real) > 0) return;
  ancestors.push_back(std::move(real));

  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.')) continue;
    std::error_code broken_link;
    if (entry.is_directory(broken_link)) {
      walk(entry.path(), prefix + name + '/', wanted, ancestors, found);
    } else if (wanted(entry.path())) {
      found.push_back(prefix + name);
    }
  }
}

}  // namespace

std::vector<std::string> find_files(const fs::path& folder, const Wanted& wanted) {
  std::vector<std::string> found;
  try {
    walk(folder, "", wanted, {}, found);
  } catch (const fs::filesystem_error& error) {
    throw system_failure("read this folder", error.path1().empty() ? folder : error.path1(),
                         error.code());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path real_path(const fs::path& path) {
  std::error_code failed;
  const fs::path real = native::true_path(fs::absolute(path, failed), failed);
  if (failed) return path;
  return real.has_filename() ? real : real.parent_path();
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path RealFolders::of(const fs::path& file) {
  fs::path& folder = folders_[file.parent_path()];
  if (folder.empty()) folder = real_path(folder_of(file));
  return folder / file.filename();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  // Windows does not find a folder whose name ends in a slash.
  const auto bare = [](const fs::path& p) { return p.has_filename() ? p : p.parent_path(); };
  return fs::equivalent(bare(a), bare(b), absent);
}

}  // namespace gouraud
