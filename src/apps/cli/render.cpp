// gouraud render: scene files and models to PNG, JPEG, WebP or NumPy files.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "apps/cli/batch.h"
#include "apps/cli/camera_list.h"
#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/fingerprint.h"
#include "apps/cli/plan.h"
#include "base/json_text.h"
#include "base/strings.h"
#include "files/platform/process.h"

namespace gouraud::cli {
namespace {

constexpr int kMostMoments = 10'000;

Json describe_all(const std::vector<Diagnostic>& diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    list.push_back(
        {{"file", each.file}, {"line", each.line}, {"key", each.key}, {"message", each.message}});
  }
  return list;
}

Json describe_scale(const DepthScale& scale) {
  return {{"white", scale.white}, {"black", scale.black}};
}

void add_frame(const Frame& frame, Json& entry) {
  entry["frame"] = frame.number;
  entry["settings"] = frame.settings;
}

void add_shot(const Shot& shot, Json& entry) {
  if (!shot.drawn) return;
  entry["show"] = spelling(shot.show);
  entry["camera"] = describe_camera(shot.camera, shot.image);
  entry["time"] = shot.time;
  entry["origin"] = shot.origin ? Json(*shot.origin) : Json();
  if (shot.names) entry["names"] = *shot.names;
  if (shot.depth_scale) entry["depth_scale"] = describe_scale(*shot.depth_scale);
}

Json describe_cell(const Plan& plan, const Shot& shot) {
  const Frame frame = plan.frame(shot.frame);
  Json cell = {{"input", frame.input->path}, {"status", shot.drawn ? "written" : "failed"},
               {"x", shot.place.x},          {"y", shot.place.y},
               {"width", shot.place.width},  {"height", shot.place.height}};
  add_frame(frame, cell);
  add_shot(shot, cell);
  return cell;
}

Json describe_picture(const Plan& plan, const Picture& picture, const char* status) {
  const Frame frame = plan.frame(picture.output->first_frame);
  Json entry = {
      {"input", frame.input->path}, {"output", picture.path.string()}, {"status", status}};
  if (!plan.request().sheet) add_frame(frame, entry);
  if (!picture.written) return entry;

  entry["width"] = picture.width;
  entry["height"] = picture.height;
  for (const Shot& shot : picture.shots) {
    if (plan.request().sheet) {
      entry["cells"].push_back(describe_cell(plan, shot));
      if (shot.depth_scale) entry["depth_scales"].push_back(describe_scale(*shot.depth_scale));
    } else {
      add_shot(shot, entry);
    }
  }
  return entry;
}

std::string to_json(const Plan& plan, const BatchResult& result) {
  Json pictures = Json::array();
  for (const Picture& picture : result.pictures) {
    pictures.push_back(describe_picture(plan, picture, picture.written ? "written" : "failed"));
  }
  for (const Output& output : plan.skipped()) {
    for (const std::filesystem::path& path : output.paths) {
      pictures.push_back(describe_picture(plan, {&output, path}, "skipped"));
    }
  }
  return json_text({{"pictures", std::move(pictures)},
                    {"errors", describe_all(result.errors)},
                    {"warnings", describe_all(result.warnings)}},
                   kIndented) +
         '\n';
}

std::string summary(const Plan& plan, const BatchResult& result) {
  const std::vector<Picture>& pictures = result.pictures;
  const auto written = static_cast<std::size_t>(std::count_if(
      pictures.begin(), pictures.end(), [](const Picture& picture) { return picture.written; }));
  if (written == 1 && pictures.size() == 1 && plan.skipped().empty()) {
    return "wrote " + pictures.front().path.string();
  }
  const std::size_t skipped =
      plan.skipped().empty() ? 0 : plan.skipped().size() * plan.skipped().front().paths.size();
  return fmt::format("{} written, {} skipped, {} failed", written, skipped,
                     pictures.size() - written);
}

// Every other subcommand takes one word of --show, as a setting. Here it may be a list.
std::vector<std::string> take_shows(std::vector<std::string>& settings) {
  const std::string key = "image.show=";
  std::vector<std::string> shows;
  for (std::string& setting : settings) {
    if (!setting.starts_with(key)) continue;
    shows.clear();
    for (std::size_t at = key.size(); at <= setting.size();) {
      const std::size_t end = std::min(setting.find(',', at), setting.size());
      shows.emplace_back(trim(std::string_view(setting).substr(at, end - at)));
      std::erase_if(shows.back(), [](char c) { return c == '"' || c == '\''; });
      at = end + 1;
    }
    setting = key + shows.front();
  }
  return shows;
}

ExitStatus run_render(RenderRequest request, SharedOptions shared) {
  request.shows = take_shows(shared.settings);
  if (request.atlas) {
    request.sheet = true;
    shared.settings.insert(shared.settings.begin(), "image.background=transparent");
  }
  Plan plan(request);
  if (plan.to_stdout() && shared.json) {
    throw Error({"-o - and --json both want standard output; give -o a file"});
  }
  if (plan.to_stdout() && is_terminal(Stream::kOutput)) {
    throw Error({"-o - would write a PNG to the terminal; pipe it, or give -o a file"});
  }

  if (request.skip_existing && !plan.to_stdout()) plan.skip(find_current_outputs(plan, shared));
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
      .summary = "Draw scene files (.toml) or models (.obj, .glb, .fbx, .stl, .ply, ...)",
      .options =
          {
              {"INPUT", "", "Scene files, models, or folders of models", &own->inputs, kRequired},
              {"-o,--output", "PATH",
               "A .png, .jpg, .webp or .npy file, a folder, or - for standard output; may hold "
               "{name}, {dir}, {show} and {frame:03}",
               &own->output},
              {"--scene", "SCENE", "Draw each model with this scene's camera, lights and settings",
               &own->scene},
              {"--turntable", "N", "Draw N frames, once around the target",
               Count{&own->turntable, 1}},
              {"--cameras", "FILE", "Draw a frame for each camera in this JSON list",
               &own->cameras},
              {"--frames", "N", "Draw N times, evenly spaced through the clip",
               Count{&own->frames, 1, kMostMoments}},
              {"--sweep", "KEY=A,B,C", "Draw a frame for each value; repeat for every combination",
               &own->sweeps},
              {"--sheet", "", "Put all the frames in one labelled image", &own->sheet},
              {"--atlas", "", "A sheet for sprites: transparent, with no labels or gutters",
               &own->atlas},
              {"--columns", "N", "How many cells a row of the sheet has",
               Count{&own->columns, 1, kMaxImageSide}},
              {"--shard", "I/N", "Draw only the Ith of N equal shares, from 1", &own->shard},
              {"--skip-existing", "", "Leave out images whose files are whole and up to date",
               &own->skip_existing},
          },
      .examples = {"gouraud render model.obj",
                   "gouraud render scene.toml -o out.png -D light.key.diffuse=0.5",
                   "gouraud render assets/ --size 256x256 -o thumbnails/",
                   "gouraud render model.glb --show color,depth,normal -o '{show}.npy' --json",
                   "gouraud render model.obj --up z --turntable 36 -o 'turn/{frame:03}.png'",
                   "gouraud render hero.glb --clip Walk --frames 8 --turntable 8 --atlas --size 64",
                   "gouraud render scene.toml --sweep lighting.shading=flat,gouraud,phong --sheet"},
      .run = [own](const SharedOptions& shared) { return run_render(*own, shared); }};
}

}  // namespace gouraud::cli
