// gouraud init: the scene that `render MODEL` uses, to edit.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <memory>
#include <set>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "base/json_text.h"
#include "files/model/model_format.h"
#include "files/platform/input_file.h"
#include "gouraud/camera.h"
#include "gouraud/file.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

struct InitOptions {
  std::string model;
  std::string output = "-";
};

/// Comments with what it takes to place a light or to change a material.
std::string describe_model(const Scene& scene) {
  const Camera camera = placed_camera(scene);
  std::string text =
      fmt::format("\n# To place lights by: the camera stands at [{:.6g}] and looks at [{:.6g}].\n",
                  fmt::join(camera.position.value(), ", "), fmt::join(camera.target.value(), ", "));
  std::set<std::string> names;
  for (const Object& object : scene.objects) {
    for (const Material& material : object.materials) {
      if (!material.name.empty()) names.insert(material.name);
    }
  }
  if (!names.empty())
    text += "# The materials in use, which a [material.\"NAME\"] table changes:\n";
  for (const std::string& name : names) text += "#   " + printable(name) + "\n";
  return text;
}

/// Empty for standard output.
fs::path new_file(const InitOptions& own) {
  if (own.output == "-") return {};
  std::error_code ignored;
  fs::path path = own.output;
  if (!path.has_filename() || fs::is_directory(path, ignored)) {
    path /= fs::path(own.model).filename().replace_extension(".toml");
  }
  check_output(path, ".toml");
  if (fs::exists(path, ignored)) {
    throw Error(
        {"this file exists and may hold your edits; remove it or name another", path.string()});
  }
  return path;
}

ExitStatus run_init(const InitOptions& own, const SharedOptions& shared) {
  if (is_standard_input(own.model) && model_format(own.model)) {
    throw Error({"a scene names its model's file, and standard input has none; save it first"});
  }
  const fs::path path = new_file(own);
  const bool to_file = !path.empty();

  const LoadOptions options = shared.load_options(own.model);
  const LoadedScene loaded = load_scene(own.model, options);
  report_warnings(loaded.warnings, shared);
  const std::string text =
      scene_text(own.model, options, to_file ? fs::absolute(path).parent_path() : "") +
      locating_errors(loaded, [&] { return describe_model(loaded.scene); });
  if (to_file) write_file(path, text);
  if (shared.json) {
    print_result(json_text({{"scene", text}}, kIndented) + '\n');
  } else if (!to_file) {
    print_result(text);
  }
  return ExitStatus::kFine;
}

}  // namespace

Command init_command() {
  auto own = std::make_shared<InitOptions>();
  return {
      .name = "init",
      .summary = "Print the scene that 'render MODEL' uses, to edit",
      .options = {{"MODEL", "", "A model in any format that render reads", &own->model, kRequired},
                  {"-o,--output", "PATH",
                   "A new file, or its folder; paths are then relative to it", &own->output}},
      .examples = {"gouraud init model.obj -o scene.toml",
                   "gouraud init scan.obj --up z --texture scan.jpg > scene.toml"},
      .run = [own](const SharedOptions& shared) { return run_init(*own, shared); }};
}

}  // namespace gouraud::cli
