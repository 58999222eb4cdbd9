// gouraud view: this process becomes gouraud-view, the program beside it that has the HTTP library.
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "cli/command.h"
#include "cli/view_arguments.h"

namespace gouraud::cli {
namespace {

constexpr int kMaxPort = 65535;

ExitStatus run_view(viewer::Options options, const SharedOptions& shared) {
  options.settings = shared.settings;
  options.program = shared.program;
  options.simd = shared.simd;
  options.threads = shared.threads;
  options.strict = shared.strict;
  options.json = shared.json;
  options.quiet = shared.quiet;

  std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("gouraud-view").string();
  std::vector<std::string> words = to_view_arguments(options);
  std::vector<char*> argv = {program.data()};
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw Error({fmt::format("cannot run the viewer: {}; build it with -DGOURAUD_BUILD_VIEWER=ON and "
                           "keep it beside gouraud",
                           std::generic_category().message(errno)),
               program});
}

}  // namespace

Command view_command() {
  auto own = std::make_shared<viewer::Options>();
  return {.name = "view",
          .summary = "Open a local page with live controls",
          .options = {{"INPUT", "", "A scene file or a mesh (default: a lesson)", &own->input},
                      {"--port", "N", "The port on 127.0.0.1 (default: any that is free)",
                       Count{&own->port, 0, kMaxPort}},
                      {"--no-open", "", "Print the address and open no browser", &own->no_open}},
          .examples = {"gouraud view", "gouraud view scene.toml",
                       "gouraud view model.obj --up z --port 8080 --no-open"},
          .run = [own](const SharedOptions& shared) { return run_view(*own, shared); }};
}

}  // namespace gouraud::cli
