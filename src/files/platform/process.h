// This process, its terminal, and the programs that it starts. The library only finds and runs
// other programs. The rest is for the command and the viewer, since it changes the whole process.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace gouraud {

/// Called first in `main`. Returns the arguments as UTF-8, with the program's name first.
/// Afterwards the standard streams carry bytes unchanged, a terminal shows UTF-8 and obeys escape
/// codes, Ctrl-C goes to `on_interrupt`, and a closed pipe or a file too large is a failed write.
/// Throws Error for an argument that this system cannot take.
std::vector<std::string> prepare_process(int argc, char** argv);

enum class Stream { kOutput, kError };

bool is_terminal(Stream stream);

/// The path of the program called `name` in the folder of the one that is running.
std::filesystem::path sibling_program(const std::string& name);

/// Runs `program` in place of this one, which ends with its exit status. Throws std::system_error
/// if it cannot be started.
[[noreturn]] void become_program(const std::filesystem::path& program,
                                 const std::vector<std::string>& arguments);

struct ProgramLimits {
  std::chrono::duration<double> time;  ///< By the clock on the wall.
  std::size_t bytes = 0;               ///< Of standard output and standard error together.
};

struct ProgramRun {
  enum class Ending { kExited, kCrashed, kOutOfTime, kPrintedTooMuch };
  Ending ending = Ending::kExited;
  int status = 0;      ///< The exit status, if it exited.
  std::string crash;   ///< The system's words, such as "Segmentation fault", if it crashed.
  std::string output;  ///< Standard output, unchanged. It may pass the limit by a few blocks.
  std::string errors;  ///< Standard error.
};

/// Runs the program `words[0]`, which is looked for on the PATH unless it names a folder, with the
/// other words as its arguments and an empty standard input. It is killed when it passes a limit,
/// when `is_interrupted`, or when this process dies. However it ends, every process that it started
/// is killed too; outside Linux and Windows, only those that stayed in its process group. Any
/// number of threads may call this at once. Throws Error if the program cannot be started.
ProgramRun run_program(const std::vector<std::string>& words, const ProgramLimits& limits);

/// Shows a page in the user's browser, which outlives this process. Throws Error if the system has
/// no way to do so.
void open_in_browser(const std::string& address);

// Ctrl-C ends the command at once, unless a file is being replaced: then as soon as that is whole.
// Neither of these has any effect in a program that does not call `prepare_process`.

/// While any of these exists, on any thread, a request to end is held back. The last one to go
/// ends the process. `write_file` makes its own.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// Whether a request to end is being held back.
bool is_interrupted();

/// The handler of each signal that asks the process to end: SIGINT, SIGTERM and their like.
void on_interrupt(int signal);

/// How many threads to run on a machine that shows `cores`. It is fewer under a container's CPU
/// quota, or under a memory limit that their stacks would fill. At least 1.
int usable_threads(int cores);

/// Gives the system the memory that the process has freed, where the allocator keeps it otherwise.
void release_freed_memory();

/// The cores that Linux's control groups allow, or infinity. POSIX only. `root` is the folder that
/// holds proc and sys.
double cpu_quota(const std::filesystem::path& root);

}  // namespace gouraud
