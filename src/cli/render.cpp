// gouraud render: scene files and bare meshes to PNG.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/batch.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/json_results.h"
#include "cli/plan.h"
#include "platform/process.h"

namespace gouraud::cli {
namespace {

std::string summary(const Plan& plan, const BatchResult& result) {
  const std::vector<Picture>& pictures = result.pictures;
  const auto written = static_cast<std::size_t>(std::count_if(
      pictures.begin(), pictures.end(), [](const Picture& picture) { return picture.written; }));
  if (written == 1 && pictures.size() == 1 && plan.skipped().empty()) {
    return "wrote " + pictures.front().output.path.string();
  }
  return fmt::format("{} written, {} skipped, {} failed", written, plan.skipped().size(),
                     pictures.size() - written);
}

ExitStatus run_render(const RenderRequest& request, const SharedOptions& shared) {
  const Plan plan(request);
  if (plan.to_stdout() && shared.json) {
    throw Error({"-o - and --json both want standard output; give -o a file"});
  }
  if (plan.to_stdout() && is_terminal(Stream::kOutput)) {
    throw Error({"-o - would write a PNG to the terminal; pipe it, or give -o a file"});
  }

  const BatchResult result = run_batch(plan, shared);
  if (shared.json) print_result(to_json(plan, result));
  const bool error_says_it_all = result.pictures.size() == 1 && !result.errors.empty();
  if (!shared.quiet && !plan.to_stdout() && !error_says_it_all && is_terminal(Stream::kError)) {
    print_note(summary(plan, result));
  }
  return result.errors.empty() ? ExitStatus::kFine : ExitStatus::kError;
}

}  // namespace

Command render_command() {
  auto own = std::make_shared<RenderRequest>();
  return {
      .name = "render",
      .summary = "Draw scene files (.toml) or bare meshes (.obj) to PNG",
      .options =
          {
              {"INPUT", "", "Scene files or meshes", &own->inputs, kRequired},
              {"-o,--output", "PATH",
               "A file, a folder or - for standard output; may hold {name} and {frame:03}",
               &own->output},
              {"--turntable", "N", "Draw N frames, once around the target",
               Count{&own->turntable, 1}},
              {"--sweep", "KEY=A,B,C", "Draw a frame for each value; repeat for every combination",
               &own->sweeps},
              {"--sheet", "", "Put all the frames in one labelled picture", &own->sheet},
              {"--shard", "I/N", "Draw only the Ith of N equal shares, from 1", &own->shard},
              {"--skip-existing", "", "Leave out pictures whose files exist", &own->skip_existing},
          },
      .examples = {"gouraud render model.obj",
                   "gouraud render scene.toml -o out.png -D light.key.diffuse=0.5",
                   "gouraud render models/*.obj --size 256x256 -o thumbnails/",
                   "gouraud render model.obj --up z --turntable 36 -o 'turn/{frame:03}.png'",
                   "gouraud render scene.toml --sweep lighting.shading=flat,gouraud,phong --sheet"},
      .run = [own](const SharedOptions& shared) { return run_render(*own, shared); }};
}

}  // namespace gouraud::cli
