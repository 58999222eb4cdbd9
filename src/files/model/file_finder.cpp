#include "files/model/file_finder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"
#include "files/model/obj/statements.h"
#include "files/platform/folder.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

std::string_view unquoted(std::string_view name) {
  const bool quoted =
      name.size() > 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

std::vector<std::string> split_path(std::string_view name) {
  // Converting from Shift-JIS turns a backslash into the yen sign that shares its code.
  constexpr std::string_view kYen = "\xC2\xA5";
  std::vector<std::string> parts(1);
  for (const char c : name) {
    parts.back() += c;
    const std::size_t separator = c == '/' || c == '\\' ? 1 : parts.back().ends_with(kYen) ? 2 : 0;
    parts.back().resize(parts.back().size() - separator);
    if (separator > 0 && !parts.back().empty()) parts.emplace_back();
  }
  return parts;
}

/// On any system: "/art", "\\server", "~/art", "C:art" or "file://".
bool is_absolute(std::string_view name, std::string_view first_part) {
  return name.find_first_of("/\\") == 0 || first_part == "~" ||
         first_part.find(':') != std::string_view::npos;
}

/// With links followed. Empty if there is no such file or folder.
fs::path existing_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path given = path.empty() ? "." : path;
  return fs::exists(given, ignored) ? real_path(given) : fs::path();
}

bool is_name(const std::string& part) { return part != "." && part != ".."; }
bool is_textures(const fs::path& name) { return lower_case(name.string()) == "textures"; }

}  // namespace

std::string without_escapes(std::string_view name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    unsigned char byte = 0;
    const char* const digits = name.data() + i + 1;
    const bool escaped = name[i] == '%' && i + 2 < name.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escaped ? static_cast<char>(byte) : name[i];
    if (escaped) i += 2;
  }
  return plain;
}

FileFinder::FileFinder(const fs::path& model, std::span<const fs::path> roots, FolderIndex& index)
    : model_folder_(model.parent_path()),
      roots_{existing_path(model_folder_), existing_path(model).parent_path()},
      given_roots_(roots),
      index_(index) {
  for (const fs::path& root : roots) roots_.push_back(existing_path(root));
}

/// A link counts as the file that it leads to, since an archive can hold links too.
bool FileFinder::is_allowed(const fs::path& file, bool by_relative_name) const {
  const fs::path folder = existing_path(file).parent_path();
  const auto holds_file = [&](const fs::path& root) {
    return !root.empty() && is_within(folder, root);
  };
  if (std::ranges::any_of(roots_, holds_file)) return true;
  const fs::path way = folder.lexically_relative(roots_.front());
  return by_relative_name &&
         (is_textures(folder.filename()) || std::any_of(way.begin(), way.end(), is_textures));
}

std::optional<fs::path> FileFinder::follow(const fs::path& folder, Parts parts) const {
  std::optional<fs::path> path = folder;
  for (auto part = parts.begin(); path && part != parts.end(); ++part) {
    // On Windows a drive's name would replace the folder.
    if (fs::path(*part).has_root_path()) return {};
    if (*part != ".") path = index_.find(*path, *part);
  }
  return path;
}

FoundFile FileFinder::search(std::string_view name, std::span<const fs::path> folders) const {
  const std::vector<std::string> names = split_path(name);
  const Parts parts = names;
  const bool absolute = is_absolute(name, parts.front());
  FoundFile found{.leads_outside = absolute || std::ranges::count(parts, "..") > 0};
  const auto accept = [&](const std::optional<fs::path>& path, bool by_relative_name) {
    std::error_code ignored;
    if (!path || !fs::is_regular_file(*path, ignored)) return false;
    if (is_allowed(*path, by_relative_name)) {
      found.path = *path;
    } else {
      found.leads_outside = true;
    }
    return !found.path.empty();
  };
  const auto look_in = [&](std::span<const fs::path> starts, Parts tail) {
    return std::ranges::any_of(
        starts, [&](const fs::path& start) { return accept(follow(start, tail), true); });
  };

  // Only to ask about a name like \\server\a.png would make Windows connect to that server.
  const bool is_remote = name.find_first_not_of("/\\") > 1;
  if (!is_remote && accept(folders.front() / name, !absolute)) return found;
  if (!absolute && look_in(folders, parts)) return found;

  // If the named folder is there, the file is really missing, and another of its name is not it.
  const Parts parents = parts.first(parts.size() - 1);
  const bool names_folder = !absolute && std::ranges::any_of(parents, is_name);
  if (names_folder && follow(folders.front(), parents)) return found;

  for (std::size_t first = absolute ? 0 : 1; first < parts.size(); ++first) {
    const Parts tail = parts.subspan(first);
    // "../maps/a.png" still names its folder without the dots.
    found.is_guess = !absolute && std::ranges::any_of(parts.first(first), is_name);
    if (tail.front() != ".." && look_in(folders, tail)) return found;
    if (is_textures(tail.front()) && look_in(std::array{model_folder_ / ".."}, tail)) return found;
  }
  found.is_guess = names_folder && !is_textures(parents.back());
  const std::array<std::string, 3> gathered = {"..", "textures", parts.back()};
  if (look_in(folders, Parts(gathered).subspan(1)) || look_in(folders, gathered)) return found;
  for (std::size_t first = 0; absolute && first < parts.size(); ++first) {
    if (look_in(given_roots_, parts.subspan(first))) break;
  }
  return found;
}

FoundFile FileFinder::find(std::string_view name, const fs::path& folder) const {
  constexpr std::size_t kLongestPath = 4096;
  if (name.size() > kLongestPath) return {};
  std::vector<fs::path> folders = {folder};
  if (folder != model_folder_) folders.push_back(model_folder_);

  // Converters from Collada and glTF leave a URL's escapes in names.
  const std::string_view bare = unquoted(without_comment(name));
  std::vector<std::string> spellings = {std::string(unquoted(name)), std::string(bare),
                                        without_escapes(bare)};
  spellings.erase(std::unique(spellings.begin(), spellings.end()), spellings.end());
  FoundFile best;
  for (const std::string& spelling : spellings) {
    if (spelling.empty() || spelling.find('\0') != std::string::npos) continue;
    FoundFile found;
    try {
      found = search(spelling, folders);
    } catch (const fs::filesystem_error&) {
      continue;  // On Windows, a name that is not UTF-8 cannot be a path.
    }
    if (!found.path.empty() && !found.is_guess) return found;
    found.leads_outside |= best.leads_outside;
    if (best.path.empty()) best = found;
  }
  return best;
}

}  // namespace gouraud
