// A subcommand is data: its options, bound to its own variables, and a function to run.
// Only arguments.cpp sees the option parser, which is slow to compile.
//
//   Command bench_command() {
//     auto own = std::make_shared<BenchOptions>();
//     return {.name = "bench",
//             .summary = "Time loading, drawing and encoding",
//             .options = {{"INPUT", "", "A scene file or a mesh", &own->input, kRequired},
//                         {"--frames", "N", "How many to draw", Count{&own->frames, 1, 1000}}},
//             .run = [own](const SharedOptions& shared) { return bench(*own, shared); }};
//   }
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"

namespace gouraud::cli {

/// As diff's. A thrown Error is printed and ends the command with kError.
enum class ExitStatus { kFine = 0, kDifferent = 1, kError = 2 };

inline constexpr const char* kExitStatusHelp =
    "0 if all is well, 1 if images differ or a reference is missing, and 2 for any error.";

/// A whole number within bounds.
struct Count {
  int* value;
  int min = 0;
  int max = std::numeric_limits<int>::max();
};

inline constexpr bool kRequired = true;

struct Option {
  std::string names;       ///< "-o,--output", or "INPUT" for a positional argument.
  std::string value_name;  ///< "PATH". Empty for flags and positional arguments.
  std::string help;
  /// A bool is a flag. A vector takes one value each time it is given, or all positional ones.
  /// What is not given keeps the value that it had.
  std::variant<bool*, Count, std::string*, std::vector<std::string>*> target;
  bool required = false;
};

/// What every subcommand takes.
struct SharedOptions {
  std::vector<std::string> settings{};  ///< Each -D, and what --size and its like stand for.
  bool strict = false;
  int threads = 0;  ///< 0: every core. `run` is called inside an arena of this many.
  std::string simd{};
  bool json = false;
  bool quiet = false;
  std::string program = "gouraud";  ///< As it was typed, for the commands that it suggests.

  LoadOptions load_options() const { return {.settings = settings, .strict = strict}; }
  RenderOptions render_options() const { return {.simd = simd}; }
};

struct Command {
  std::string name{};
  std::string summary{};
  std::vector<Option> options{};
  std::vector<std::string> examples{};  ///< Whole command lines, for --help and the manual page.
  std::function<ExitStatus(const SharedOptions&)> run{};
};

/// Every subcommand, in the order that --help lists them.
std::vector<Command> all_commands();

}  // namespace gouraud::cli
