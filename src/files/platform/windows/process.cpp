// `sibling_program` and `become_program` are not defined here: gouraud.exe holds the viewer itself.
#include "files/platform/process.h"

#include <fcntl.h>
#include <io.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "files/platform/interrupt.h"
#include "files/platform/windows/arguments.h"
#include "files/platform/windows/handle.h"
#include "gouraud/error.h"

namespace gouraud {
namespace {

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

}  // namespace gouraud
