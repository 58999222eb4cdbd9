#include "platform/windows/arguments.h"

#include <windows.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "gouraud/error.h"
#include "platform/wildcard.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

bool has_wildcard(const std::wstring& word) { return word.find_first_of(L"*?") != word.npos; }

/// A lone surrogate, which no UTF-8 can hold, becomes U+FFFD.
std::string narrow(const std::wstring& word) {
  std::string text(3 * word.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, word.data(), static_cast<int>(word.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

std::string folded(std::wstring name) {
  CharLowerW(name.data());
  return narrow(name);
}

/// Only * and ? are special on Windows, and letter case does not count.
void add_matches(const fs::path& folder, const fs::path& pattern, std::vector<fs::path>& found) {
  std::string escaped;
  for (const char letter : folded(pattern.native())) {
    escaped += letter == '[' ? "\\[" : std::string(1, letter);
  }
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    const bool is_hidden = name.native().starts_with(L'.') && !escaped.starts_with('.');
    if (!is_hidden && matches_wildcard(escaped, folded(name.native()))) {
      found.push_back(folder / name);
    }
  }
}

std::vector<fs::path> expand(const fs::path& pattern) {
  std::vector<fs::path> paths = {pattern.root_path()};
  for (const fs::path& part : pattern.relative_path()) {
    std::vector<fs::path> longer;
    for (const fs::path& path : paths) {
      if (has_wildcard(part.native())) {
        add_matches(path, part, longer);
      } else if (std::error_code ignored; fs::exists(path / part, ignored)) {
        longer.push_back(path / part);
      }
    }
    paths = std::move(longer);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

/// GCC's std::filesystem takes \\server\share for a folder on the current drive.
void refuse_network_path(const std::string& word) {
  const std::string path = word.substr(word.starts_with("--") ? word.find('=') + 1 : 0);
  if (!path.starts_with(R"(\\)") && !path.starts_with("//")) return;
  throw Error(
      {R"(a path cannot start with \\; give the share a letter with net use, and use that)", path});
}

}  // namespace

std::vector<std::string> expanded_arguments() {
  int count = 0;
  const std::unique_ptr<LPWSTR[], decltype(&LocalFree)> words(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i) {
    if (i > 0) refuse_network_path(narrow(words[i]));
    // PowerShell drops the user's quotes, so they cannot protect a pattern of test names.
    const bool is_pattern = i > 0 && has_wildcard(words[i]) && arguments.back() != "--filter";
    const std::vector<fs::path> paths = is_pattern ? expand(words[i]) : std::vector<fs::path>();
    if (paths.empty()) arguments.push_back(narrow(words[i]));
    for (const fs::path& path : paths) arguments.push_back(narrow(path.native()));
  }
  return arguments;
}

}  // namespace gouraud
