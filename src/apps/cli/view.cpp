// gouraud view: a local page with live controls.
#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/view_arguments.h"

namespace gouraud::cli {
namespace {

constexpr int kMaxPort = 65535;

ExitStatus run_view(viewer::Options options, const SharedOptions& shared) {
  options.settings =
      options.input.empty() ? shared.settings : shared.load_options(options.input).settings;
  options.program = shared.program;
  options.simd = shared.simd;
  options.threads = shared.threads;
  options.strict = shared.strict;
  options.json = shared.json;
  options.quiet = shared.quiet;

  run_viewer(options);
  return ExitStatus::kFine;
}

}  // namespace

Command view_command() {
  auto own = std::make_shared<viewer::Options>();
  return {.name = "view",
          .summary = "Open a local page with live controls",
          .options = {{"INPUT", "", "A scene file or a model (default: a lesson)", &own->input},
                      {"--port", "N", "The port on 127.0.0.1 (default: one that is free)",
                       Count{&own->port, 0, kMaxPort}},
                      {"--no-open", "", "Print the address and open no browser", &own->no_open}},
          .examples = {"gouraud view", "gouraud view scene.toml",
                       "gouraud view model.obj --up z --port 8080 --no-open"},
          .run = [own](const SharedOptions& shared) { return run_view(*own, shared); }};
}

}  // namespace gouraud::cli
