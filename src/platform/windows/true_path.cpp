// Windows finds a file in any letter case and by its short name, so each part is looked up.
#include <windows.h>

#include "platform/folder.h"

namespace gouraud::native {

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
  }
  return real;
}

}  // namespace gouraud::native
