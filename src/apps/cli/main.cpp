// The gouraud command: read the arguments, run one subcommand on the threads asked for, and exit.
#include <cstdlib>
#include <exception>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "base/parallel.h"
#include "files/platform/process.h"

namespace gouraud::cli {
namespace {

ExitStatus run_on_threads(const Command& command, const SharedOptions& shared) {
  const int count = shared.threads > 0 ? shared.threads : usable_threads(thread_count());
  ExitStatus status = ExitStatus::kFine;
  Threads(count, Threads::Scope::kProgram).run([&] { status = command.run(shared); });
  return status;
}

ExitStatus run(int argc, char** argv) {
  try {
    const std::vector<std::string> words = prepare_process(argc, argv);
    const std::vector<Command> commands = {
        render_command(),  init_command(),  info_command(),   compare_command(), test_command(),
        explain_command(), grade_command(), export_command(), view_command(),    bench_command()};
    SharedOptions shared;
    if (!words.empty()) shared.program = words.front();
    const Command* command = parse_arguments(words, commands, shared);
    const ExitStatus status =
        command != nullptr ? run_on_threads(*command, shared) : ExitStatus::kFine;
    print_result("");  // Reports any earlier write that failed.
    return status;
  } catch (const ReaderGone&) {
    return ExitStatus::kError;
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
  return static_cast<int>(gouraud::cli::run(argc, argv));
}
