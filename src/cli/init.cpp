// gouraud init: the scene that `render MESH` uses, to edit.
#include <filesystem>
#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/json_results.h"
#include "gouraud/file.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
  std::string mesh;
  std::string output = "-";
};

ExitStatus run_init(const InitOptions& own, const SharedOptions& shared) {
  const bool to_file = own.output != "-";
  if (to_file && fs::exists(own.output)) {
    throw Error(
        {"this file exists and may hold your edits; remove it or name another", own.output});
  }

  // A scene that cannot be rendered is no start, so the mesh is loaded first.
  report_warnings(load_scene(own.mesh, shared.load_options()).warnings, shared);
  const std::string text = scene_text(own.mesh, shared.load_options(),
                                      to_file ? fs::absolute(own.output).parent_path() : "");
  if (to_file) {
    const InterruptGuard guard;
    write_file(own.output, text);
  }
  if (shared.json) {
    print_result(scene_to_json(text));
  } else if (!to_file) {
    print_result(text);
  }
  return ExitStatus::kFine;
}

}  // namespace

Command init_command() {
  auto own = std::make_shared<InitOptions>();
  return {.name = "init",
          .summary = "Print the scene that 'render MESH' uses, to edit",
          .options = {{"MESH", "", "An OBJ file", &own->mesh, kRequired},
                      {"-o,--output", "PATH", "Write a new file, with paths relative to it",
                       &own->output}},
          .examples = {"gouraud init model.obj -o scene.toml",
                       "gouraud init scan.obj --up z --texture scan.jpg > scene.toml"},
          .run = [own](const SharedOptions& shared) { return run_init(*own, shared); }};
}

}  // namespace gouraud::cli
