// gouraud info: what a model holds.
#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "files/model/model_format.h"
#include "files/platform/folder.h"
#include "gouraud/inventory.h"

namespace gouraud::cli {
namespace {

ExitStatus run_info(const std::string& input, const SharedOptions& shared) {
  const Error no_model({"this is a scene; give one of its models", input});
  if (extension_of(input) == ".toml") throw Error(no_model);

  const LoadedScene loaded = load_scene(input, shared.load_options(input));
  const std::shared_ptr<const Model> model = model_of(loaded, 0);
  if (!model || !model_format(input)) throw Error(no_model);
  report_warnings(model->warnings, shared);

  const Inventory inventory = take_inventory(*model);
  print_result(shared.json ? to_json(inventory) : to_text(inventory));
  return ExitStatus::kFine;
}

}  // namespace

Command info_command() {
  auto input = std::make_shared<std::string>();
  return {
      .name = "info",
      .summary = "List a model's parts, materials, textures and clips",
      .options = {{"MODEL", "", "A model in any format that render reads", input.get(), kRequired}},
      .examples = {"gouraud info model.glb", "gouraud info model.glb --json"},
      .run = [input](const SharedOptions& shared) { return run_info(*input, shared); }};
}

}  // namespace gouraud::cli
