// `sibling_program` and `become_program` are not defined here: gouraud.exe holds the viewer itself.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "files/platform/folder.h"
#include "files/platform/process.h"
#include "files/platform/windows/handle.h"
#include "gouraud/error.h"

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

/// GCC's std::filesystem takes any path that starts with \\ for a folder on the current drive. So
/// \\?\C:\ loses its prefix, and a network path is refused.
std::wstring with_plain_drive(std::wstring word) {
  const std::size_t start = word.starts_with(L"--") ? word.find(L'=') + 1 : 0;
  std::wstring head = word.substr(start, 7);
  std::ranges::replace(head, L'/', L'\\');
  if (head.starts_with(LR"(\\?\)") && head.find(LR"(:\)") == 5) return word.erase(start, 4);
  if (!head.starts_with(LR"(\\)")) return word;
  throw Error({R"(a path cannot start with \\; give the share a letter with net use, and use that)",
               narrow(word.substr(start))});
}

/// The command line, as a shell on another system would have handed it over: as UTF-8, with the
/// program's name first. A word with * or ? becomes the paths that it matches, in sorted order, or
/// stays as it is if there are none. Throws Error for a network path.
std::vector<std::string> expanded_arguments() {
  int count = 0;
  const std::unique_ptr<LPWSTR[], decltype(&LocalFree)> words(
      CommandLineToArgvW(GetCommandLineW(), &count), LocalFree);
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i) {
    const std::wstring word = i > 0 ? with_plain_drive(words[i]) : words[i];
    // PowerShell drops the user's quotes, so they cannot protect a pattern of tests or parts.
    const bool is_pattern = i > 0 && has_wildcard(word) && arguments.back() != "--filter" &&
                            arguments.back() != "--hide";
    const std::vector<fs::path> paths = is_pattern ? expand(word) : std::vector<fs::path>();
    if (paths.empty()) arguments.push_back(narrow(word));
    for (const fs::path& path : paths) arguments.push_back(narrow(path.native()));
  }
  return arguments;
}

HANDLE handle_of(Stream stream) {
  return GetStdHandle(stream == Stream::kOutput ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/// The console outlives the process, and so must get its code page back.
void restore_code_page() {
  static const UINT page = GetConsoleOutputCP();
  SetConsoleOutputCP(page);
}

/// Windows calls this on a thread of its own. If the console is closing, the process ends as soon
/// as this returns, so it waits here for the last InterruptGuard to end it.
BOOL WINAPI on_console_event(DWORD) {
  restore_code_page();
  on_interrupt(SIGINT);
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

std::vector<std::string> prepare_process(int, char**) {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (const Stream stream : {Stream::kOutput, Stream::kError}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode)) {
      SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
  restore_code_page();  // The first call notes it.
  std::atexit(restore_code_page);
  SetConsoleOutputCP(CP_UTF8);
  SetConsoleCtrlHandler(on_console_event, TRUE);
  return expanded_arguments();
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0;
}

void open_in_browser(const std::string& address) {
  const std::wstring wide(address.begin(), address.end());  // An address is ASCII.
  CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
  SHELLEXECUTEINFOW request{};
  request.cbSize = sizeof request;
  request.fMask = SEE_MASK_FLAG_NO_UI | SEE_MASK_NOASYNC;
  request.lpFile = wide.c_str();
  request.nShow = SW_SHOWNORMAL;
  if (!ShellExecuteExW(&request))
    throw Error({"cannot start a browser: " + last_error().message()});
}

// oneTBB's count already respects the processors that the process is bound to.
int usable_threads(int cores) { return std::max(cores, 1); }

// Windows' heap gives large blocks back as soon as they are freed.
void release_freed_memory() {}

}  // namespace gouraud
