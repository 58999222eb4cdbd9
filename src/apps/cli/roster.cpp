// A shell leaves `class/*/out.png` out for a student who handed in no such file, and the command
// sees only the paths that are left. This works back from those to the students' folders.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "apps/cli/paths.h"
#include "base/strings.h"
#include "files/platform/folder.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

bool is_nested(const fs::path& path) { return std::distance(path.begin(), path.end()) > 1; }

/// A zip file from macOS holds these beside the students' own files.
bool is_from_macos(const fs::path& path) {
  return path.filename().string().starts_with("._") ||
         std::ranges::count(path, fs::path("__MACOSX")) > 0;
}

/// The first name in a path, and the rest.
std::pair<fs::path, fs::path> split_first(const fs::path& path) {
  fs::path rest;
  for (auto part = std::next(path.begin()); part != path.end(); ++part) rest /= *part;
  return {*path.begin(), rest};
}

class Roster {
 public:
  explicit Roster(const Paths& others) {
    for (const fs::path& file : others) others_.push_back(real_path(file));
  }

  /// The folders in `parent` that may be students'.
  std::set<fs::path> folders_in(const fs::path& parent) const {
    std::set<fs::path> names;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(parent.empty() ? "." : parent, ignored)) {
      const fs::path name = entry.path().filename();
      if (!entry.is_directory(ignored) || name.string().starts_with('.') || is_from_macos(name))
        continue;
      const fs::path real = real_path(entry.path());
      const auto is_inside = [&](const fs::path& file) { return is_within(file, real); };
      if (std::ranges::none_of(others_, is_inside)) names.insert(name);
    }
    return names;
  }

  /// Those who are absent from `paths`, which start from `parent`. The folders in which the paths
  /// first differ are students', or groups of students'. Unset if the paths were chosen.
  std::optional<Paths> absent_under(const fs::path& parent, const Paths& paths) const {
    std::map<fs::path, Paths> groups;
    for (const fs::path& path : paths) {
      if (!is_nested(path)) return Paths();
      const auto [first, rest] = split_first(path);
      groups[first].push_back(rest);
    }
    std::optional<Paths> absent = groups.size() > 1 ? absent_beside(parent, groups) : Paths();
    for (const auto& [name, files] : groups) {
      const std::optional<Paths> more = absent_under(parent / name, files);
      if (!absent || !more) return std::nullopt;
      absent->insert(absent->end(), more->begin(), more->end());
    }
    return absent;
  }

  /// The same for the folders of `parent` alone. `present` has the files in each that is listed.
  std::optional<Paths> absent_beside(const fs::path& parent,
                                     const std::map<fs::path, Paths>& present) const {
    std::map<fs::path, int> uses;
    for (const auto& [name, files] : present) {
      if (name == ".." || name == "." || name.has_root_path()) return std::nullopt;
      for (const fs::path& file : files) ++uses[file];
    }
    const fs::path usual =
        std::ranges::max_element(uses, {}, [](auto& use) { return use.second; })->first;

    Paths absent;
    std::error_code ignored;
    for (const fs::path& name : folders_in(parent)) {
      if (present.contains(name)) continue;
      for (const auto& [file, count] : uses) {
        if (fs::exists(parent / name / file, ignored)) return std::nullopt;
      }
      absent.push_back(parent / name / usual);
    }
    return absent;
  }

  /// With one student's files, nothing shows which folder is the student's. It is taken to be the
  /// files' own or, if that has no neighbour, the one above.
  std::optional<Paths> absent_beside_one(Paths files) const {
    fs::path folder = files.front().parent_path();
    for (fs::path& file : files) file = file.filename();
    for (int level = 0; level < 2 && folder.has_filename(); ++level) {
      std::optional<Paths> absent =
          absent_beside(folder.parent_path(), {{folder.filename(), files}});
      if (!absent || !absent->empty()) return absent;
      for (fs::path& file : files) file = folder.filename() / file;
      folder = folder.parent_path();
    }
    return std::nullopt;
  }

  /// A pattern that was quoted, or that matches nothing, arrives with its `*`.
  Paths expand(const fs::path& path) const {
    fs::path parent;
    for (fs::path rest = path; is_nested(rest);) {
      const auto [first, after] = split_first(rest);
      Paths paths;
      if (first == "*") {
        for (const fs::path& name : folders_in(parent)) paths.push_back(parent / name / after);
      }
      if (!paths.empty()) return paths;
      parent /= first;
      rest = after;
    }
    return {path};
  }

 private:
  Paths others_;
};

}  // namespace

Paths whole_class(Paths listed, const Paths& others, bool is_surely_a_class) {
  if (!std::ranges::all_of(listed, is_from_macos)) std::erase_if(listed, is_from_macos);
  const Roster roster(others);
  if (listed.size() == 1 && roster.expand(listed.front()) != listed)
    return roster.expand(listed.front());

  std::set<fs::path> folders;
  std::set<fs::path> stems;
  for (const fs::path& path : listed) {
    folders.insert(path.parent_path());
    stems.insert(path.stem());
  }
  std::optional<Paths> absent;
  if (folders.size() > 1) {
    if (stems.size() == 1 || is_surely_a_class) absent = roster.absent_under("", listed);
  } else if (stems.size() == 1 && is_surely_a_class) {
    absent = roster.absent_beside_one(listed);
  }
  if (!absent || absent->empty()) return listed;
  listed.insert(listed.end(), absent->begin(), absent->end());
  std::ranges::stable_sort(
      listed, {}, [](const fs::path& path) { return fs::path(lower_case(path.string())); });
  return listed;
}

}  // namespace gouraud::cli
