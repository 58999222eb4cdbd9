// This process becomes gouraud-view, the program beside it that has the HTTP library.
#include <fmt/core.h>

#include <system_error>

#include "apps/cli/view_arguments.h"
#include "files/platform/process.h"

namespace gouraud::cli {

void run_viewer(const viewer::Options& options) {
  const std::filesystem::path program = sibling_program("gouraud-view");
  try {
    become_program(program, to_view_arguments(options));
  } catch (const std::system_error& error) {
    throw Error({fmt::format("cannot run the viewer: {}; build it with -DGOURAUD_BUILD_VIEWER=ON "
                             "and keep it beside gouraud",
                             error.code().message()),
                 program.string()});
  }
}

}  // namespace gouraud::cli
