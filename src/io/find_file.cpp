#include "io/find_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "io/obj/statements.h"
#include "io/text_file.h"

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

/// Converters from Collada and glTF leave a URL's %20 in names.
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

/// Of several that differ only in case, the exact one, or else the first in byte order.
std::optional<fs::path> find_in_any_case(const fs::path& folder, const std::string& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const std::string wanted = lower_case(name);
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path own = entry->path().filename();
    if (lower_case(own.native()) == wanted && (!found || folder / own < *found))
      found = folder / own;
  }
  return found;
}

std::optional<fs::path> follow(std::span<const fs::path> folders,
                               std::span<const std::string> parts) {
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    std::optional<fs::path> path = folder;
    for (auto part = parts.begin(); path && part != parts.end(); ++part) {
      if (*part != ".") path = find_in_any_case(*path, *part);
    }
    if (path && fs::is_regular_file(*path, ignored)) return path;
  }
  return std::nullopt;
}

std::optional<fs::path> search(std::string_view name, std::span<const fs::path> folders) {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  std::error_code ignored;
  if (fs::is_regular_file(folders.front() / name, ignored)) return folders.front() / name;

  const std::vector<std::string> parts = split_path(name);
  for (std::size_t first = 0; first < parts.size(); ++first) {
    if (auto path = follow(folders, std::span(parts).subspan(first))) return path;
  }
  const std::array<std::string, 3> gathered = {"..", "textures", parts.back()};
  if (auto path = follow(folders, std::span(gathered).subspan(1))) return path;
  return follow(folders, gathered);
}

}  // namespace

std::optional<fs::path> find_file(std::string_view name, std::span<const fs::path> folders) {
  constexpr std::size_t kLongestPath = 4096;
  if (name.size() > kLongestPath) return std::nullopt;
  const std::string_view whole = unquoted(name);
  const std::string_view bare = unquoted(without_comment(name));
  const std::string decoded = without_escapes(bare);
  std::optional<fs::path> path = search(whole, folders);
  if (!path && bare != whole) path = search(bare, folders);
  if (!path && decoded != bare) path = search(decoded, folders);
  return path;
}

Diagnostic missing_file(std::string_view kind, std::string_view name, const std::string& named_in,
                        int line) {
  const std::string fault = fmt::format("{} {} is not found", kind, quote(unquoted(name)));
  if (!is_utf8(name)) {
    throw Error({fault + ", and its name is not UTF-8; say what it is in with --encoding, such as "
                         "cp932, gbk or cp1252",
                 named_in, line});
  }
  return {fault + "; put it beside this file, or correct the name", named_in, line};
}

}  // namespace gouraud
