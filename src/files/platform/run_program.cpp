// Holds another program to its limits.
#include <system_error>

#include "files/platform/child.h"
#include "gouraud/error.h"

namespace gouraud {

ProgramRun run_program(const std::vector<std::string>& words, const ProgramLimits& limits) {
  const auto start = std::chrono::steady_clock::now();
  ProgramRun run;
  try {
    native::Child child(words);
    // The end of its output is not the end of a program: it may close the pipes, or hand them on.
    for (bool has_ended = false;;) {
      has_ended = has_ended || child.has_ended(run);
      const bool has_printed = child.read(run);
      if (run.output.size() + run.errors.size() > limits.bytes) {
        run.ending = ProgramRun::Ending::kPrintedTooMuch;
        return run;
      }
      if (has_ended && !has_printed) return run;
      const bool is_late = std::chrono::steady_clock::now() - start > limits.time;
      if (!has_ended && (is_late || is_interrupted())) {
        run.ending = ProgramRun::Ending::kOutOfTime;
        return run;
      }
    }
  } catch (const std::system_error& error) {
    throw Error({"cannot run " + words.at(0) + ": " + error.code().message()});
  }
}

}  // namespace gouraud
