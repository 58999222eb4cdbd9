// gouraud-view, the program behind `gouraud view`: check the scene, listen, and open the browser.
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <cstdlib>
#include <optional>

#include "cli/console.h"
#include "cli/view_arguments.h"
#include "viewer/server.h"

namespace gouraud::cli {
namespace {

// A fault at a line of a file can be mended while the page is open. Any other ends the command.
void check_scene(viewer::LiveScene& live) {
  instruction_set({.simd = live.options().simd});
  try {
    report_warnings(live.load({}).warnings, {.quiet = live.options().quiet});
  } catch (const Error& error) {
    if (error.diagnostic().line == 0) throw;
    print_error(error.diagnostic());
  }
}

void announce(const std::string& address, const viewer::Options& options) {
  print_result((options.json ? fmt::format(R"({{"address": "{}"}})", address) : address) + "\n");
  if (!options.quiet) print_note("The viewer is at that address until you press Ctrl-C");
  if (options.no_open) return;

  // As a shell's background job, the browser outlives Ctrl-C. The address is this program's own.
  const std::string open = fmt::format("xdg-open {} >/dev/null 2>&1 &", address);
  if (std::system(open.c_str()) != 0) print_note("Cannot start a browser; open it yourself");
}

void run(const viewer::Options& options) {
  std::optional<tbb::global_control> limit;
  if (options.threads > 0) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, options.threads);
  }
  viewer::LiveScene live(options);
  check_scene(live);
  viewer::serve(live, [&](const std::string& address) { announce(address, options); });
}

}  // namespace
}  // namespace gouraud::cli

int main(int argc, char** argv) {
  using namespace gouraud::cli;
  try {
    run(from_view_arguments({argv + 1, argv + argc}));
    return static_cast<int>(ExitStatus::kFine);
  } catch (const std::exception& exception) {
    print_error(describe(exception));
    return static_cast<int>(ExitStatus::kError);
  }
}
