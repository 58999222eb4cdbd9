// A subcommand is data: its options, bound to its own variables, and a function to run.
// Only arguments.cpp sees the option parser.
//
//   Command bench_command() {
//     auto own = std::make_shared<BenchOptions>();
//     return {.name = "bench",
//             .summary = "Time loading, drawing and encoding",
//             .options = {{"INPUT", "", "A scene file or a model", &own->input, kRequired},
//                         {"--frames", "N", "How many to draw", Count{&own->frames, 1, 1000}}},
//             .run = [own](const SharedOptions& shared) { return bench(*own, shared); }};
//   }
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "tools/golden/pose_settings.h"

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
  /// The same for one scene, in which --clip and --hide go to the models that they suit.
  LoadOptions load_options(const std::string& scene) const {
    return narrow_poses(scene, load_options());
  }
  RenderOptions render_options() const { return {.simd = simd}; }
};

struct Command {
  std::string name{};
  std::string summary{};
  std::vector<Option> options{};
  std::vector<std::string> examples{};  ///< Whole command lines, for --help and the manual page.
  std::function<ExitStatus(const SharedOptions&)> run{};
  /// If set, the words after "--" are added to it as they are, for another program.
  std::vector<std::string>* passed_on = nullptr;
};

// Each is defined in the file of its name.
Command render_command();
Command init_command();
Command info_command();
Command compare_command();
Command grade_command();
Command test_command();
Command explain_command();
Command export_command();
Command view_command();
Command bench_command();

/// Fills in `shared` and the chosen command's own options, and returns that command. Returns null
/// if it has already answered, as it does for --help. Throws Error if the words make no sense.
const Command* parse_arguments(const std::vector<std::string>& words,
                               const std::vector<Command>& commands, SharedOptions& shared);

/// A whole decimal number from `min` to `max`. Throws Error, naming `option`.
int parse_count(std::string_view text, std::string_view option, int min, int max);

/// One of `count` machines' share of a list. Items are dealt in turn, so that neighbours, which
/// tend to cost the same, are spread evenly.
struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;

  bool has(std::size_t item) const { return static_cast<int>(item % count) == index - 1; }
};

/// "I/N", as --shard takes it. Empty text is the whole list. Throws Error.
Shard parse_shard(std::string_view text);

}  // namespace gouraud::cli
