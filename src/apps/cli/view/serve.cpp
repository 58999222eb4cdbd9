// The viewer itself: check the scene, listen, and open the browser.
#include <fmt/core.h>

#include "apps/cli/console.h"
#include "apps/cli/view_arguments.h"
#include "apps/viewer/server/server.h"
#include "base/parallel.h"
#include "files/platform/process.h"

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

void announce(const viewer::Addresses& addresses, const viewer::Options& options) {
  const std::string& page = addresses.page;
  print_result((options.json ? fmt::format(R"({{"address": "{}"}})", page) : page) + "\n");
  if (!options.quiet) print_note("The viewer is at that address until you press Ctrl-C");
  if (options.no_open) return;
  try {
    open_in_browser(addresses.one_use);
  } catch (const Error& error) {
    print_note(error.diagnostic().text("warning"));
  }
}

}  // namespace

void run_viewer(const viewer::Options& options) {
  const int count = options.threads > 0 ? options.threads : usable_threads(thread_count());
  const Threads threads(count, Threads::Scope::kProgram);
  viewer::LiveScene live(options);
  check_scene(live);
  viewer::serve(live, [&](const viewer::Addresses& addresses) { announce(addresses, options); });
}

}  // namespace gouraud::cli
