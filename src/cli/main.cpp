// The gouraud command: read the arguments, run one subcommand on the threads asked for, and exit.
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cstdlib>
#include <exception>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"

namespace gouraud::cli {
namespace {

// An arena sets how many threads share the work; the control lets them outnumber the cores.
ExitStatus run_on_threads(const Command& command, const SharedOptions& shared) {
  if (shared.threads == 0) return command.run(shared);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, shared.threads);
  return tbb::task_arena(shared.threads).execute([&] { return command.run(shared); });
}

ExitStatus run(int argc, const char* const* argv) {
  try {
    const std::vector<Command> commands = all_commands();
    SharedOptions shared;
    if (argc > 0) shared.program = argv[0];
    const Command* command = parse_arguments(argc, argv, commands, shared);
    const ExitStatus status =
        command != nullptr ? run_on_threads(*command, shared) : ExitStatus::kFine;
    print_result("");  // Reports any earlier write that failed.
    return status;
  } catch (const std::exception& exception) {
    print_error(describe(exception));
    return ExitStatus::kError;
  }
}

// oneTBB's workers start one another, so a failure to start one is thrown where nothing catches it.
[[noreturn]] void exit_on_uncaught_exception() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& exception) {
    print_error(describe(exception));
    std::_Exit(static_cast<int>(ExitStatus::kError));
  }
  std::abort();
}

}  // namespace
}  // namespace gouraud::cli

int main(int argc, char** argv) {
  std::set_terminate(gouraud::cli::exit_on_uncaught_exception);
  gouraud::cli::install_signal_handlers();
  return static_cast<int>(gouraud::cli::run(argc, argv));
}
