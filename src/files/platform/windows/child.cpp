// A program runs in a job, which every process that it starts joins. Windows kills a job's
// processes when its last handle closes, however this process dies.
#include "files/platform/child.h"

#include <fmt/core.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "files/platform/windows/handle.h"

namespace gouraud::native {

constexpr DWORD kPipeBytes = 1 << 20;

static void require(bool has_worked) {
  if (!has_worked) throw std::system_error(last_error());
}

static std::array<HANDLE, 2> open_pipe() {
  std::array<HANDLE, 2> ends{};
  require(CreatePipe(&ends[0], &ends[1], nullptr, kPipeBytes));
  return ends;
}

struct Pipe {
  std::array<HANDLE, 2> ends = open_pipe();
  Handle reader{ends[0]};
  Handle writer{ends[1]};
};

namespace {

/// The inverse of CommandLineToArgvW: backslashes are doubled only where a quote follows them.
std::wstring command_line(const std::vector<std::string>& words) {
  std::string line;
  for (std::string word : words) {
    if (line.empty()) std::ranges::replace(word, '/', '\\');
    const bool is_plain = !word.empty() && word.find_first_of(" \t\n\"") == word.npos;
    if (!is_plain) line += '"';
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    if (!is_plain) line.append(backslashes, '\\') += '"';
    line += ' ';
  }
  line.pop_back();
  return std::filesystem::path(line).native();
}

bool read_pipe(const Pipe& pipe, std::string& text) {
  DWORD size = 0;
  if (!PeekNamedPipe(pipe.reader.get(), nullptr, 0, nullptr, &size, nullptr) || size == 0) {
    return false;
  }
  const std::size_t start = text.size();
  text.resize(start + size);
  require(ReadFile(pipe.reader.get(), text.data() + start, size, &size, nullptr));
  text.resize(start + size);
  return true;
}

}  // namespace

struct Child::State {
  Pipe output;
  Pipe errors;
  Handle job{CreateJobObjectW(nullptr, nullptr)};
  std::unique_ptr<Handle> process;
};

Child::Child(const std::vector<std::string>& words) : state_(std::make_unique<State>()) {
  // The second flag keeps a crash from waiting in a dialog box.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  require(SetInformationJobObject(state_->job.get(), JobObjectExtendedLimitInformation, &limits,
                                  sizeof limits));

  const Handle nothing(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                   nullptr, OPEN_EXISTING, 0, nullptr));
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = nothing.get();
  start.hStdOutput = state_->output.writer.get();
  start.hStdError = state_->errors.writer.get();
  for (HANDLE stream : {start.hStdInput, start.hStdOutput, start.hStdError}) {
    require(SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  }

  // It starts suspended, so that it can start nothing before it is in the job.
  PROCESS_INFORMATION made{};
  require(CreateProcessW(nullptr, command_line(words).data(), nullptr, nullptr, TRUE,
                         CREATE_SUSPENDED | CREATE_NO_WINDOW, nullptr, nullptr, &start, &made));
  const Handle thread(made.hThread);
  state_->process = std::make_unique<Handle>(made.hProcess);
  if (!AssignProcessToJobObject(state_->job.get(), made.hProcess)) {
    const std::error_code error = last_error();
    TerminateProcess(made.hProcess, 1);
    throw std::system_error(error);
  }
  ResumeThread(thread.get());
}

Child::~Child() {
  TerminateJobObject(state_->job.get(), 1);
  WaitForSingleObject(state_->process->get(), INFINITE);
}

bool Child::read(ProgramRun& run) {
  const bool has_output = read_pipe(state_->output, run.output);
  if (read_pipe(state_->errors, run.errors) || has_output) return true;
  WaitForSingleObject(state_->process->get(), 1);
  return false;
}

bool Child::has_ended(ProgramRun& run) {
  if (WaitForSingleObject(state_->process->get(), 0) != WAIT_OBJECT_0) return false;
  DWORD status = 0;
  require(GetExitCodeProcess(state_->process->get(), &status));
  TerminateJobObject(state_->job.get(), 1);
  // The code of an exception that nothing caught, such as an access violation, starts with C.
  if (status >> 28 == 0xC) {
    run.ending = ProgramRun::Ending::kCrashed;
    run.crash = fmt::format("exception 0x{:X}", status);
  } else {
    run.status = static_cast<int>(status);
  }
  return true;
}

}  // namespace gouraud::native
