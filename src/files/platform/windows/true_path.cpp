// Windows finds a file in any letter case and by its short name, and GCC's std::filesystem knows
// nothing of its links and junctions. So each part of a path is looked up.
#include "files/platform/folder.h"
#include "files/platform/windows/handle.h"

namespace gouraud::native {
namespace {

/// Where a link or a junction leads, or the link itself if it leads nowhere.
std::filesystem::path target_of(const std::filesystem::path& link) {
  constexpr DWORD kLongestPath = 32768;
  const Handle file = open_to_inspect(link);
  std::wstring name(kLongestPath, L'\0');
  name.resize(file ? GetFinalPathNameByHandleW(file.get(), name.data(), kLongestPath, 0) : 0);
  if (name.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + name.substr(8);
  return name.starts_with(LR"(\\?\)") ? name.substr(4) : link.native();
}

}  // namespace

std::filesystem::path true_path(const std::filesystem::path& absolute, std::error_code&) {
  const std::filesystem::path normal = absolute.lexically_normal();
  std::wstring root = normal.root_path().native();
  std::filesystem::path real = CharUpperW(root.data());
  for (const std::filesystem::path& part : normal.relative_path()) {
    if (part.empty()) continue;
    real /= part;
    if (part.native().find_first_of(L"*?") != std::wstring::npos) continue;
    WIN32_FIND_DATAW found{};
    const HANDLE search = FindFirstFileW(real.c_str(), &found);
    if (search == INVALID_HANDLE_VALUE) continue;
    FindClose(search);
    real.replace_filename(found.cFileName);
    if ((found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) real = target_of(real);
  }
  return real;
}

}  // namespace gouraud::native
