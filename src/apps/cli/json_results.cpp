#include "apps/cli/json_results.h"

#include "base/json_text.h"

namespace gouraud::cli {
namespace {

std::string print(const Json& value) { return json_text(value, kIndented) + "\n"; }

Json describe_all(const std::vector<Diagnostic>& diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    list.push_back(
        {{"file", each.file}, {"line", each.line}, {"key", each.key}, {"message", each.message}});
  }
  return list;
}

Json describe_camera(const CameraMatrices& camera) {
  const std::optional<Intrinsics>& k = camera.intrinsics;
  return {{"intrinsics", k ? Json{k->fx, k->fy, k->cx, k->cy} : Json()},
          {"world_to_camera", camera.world_to_camera}};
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
  entry["show"] = show_name(shot.show);
  entry["camera"] = describe_camera(shot.camera);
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

}  // namespace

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
  return print({{"pictures", std::move(pictures)},
                {"errors", describe_all(result.errors)},
                {"warnings", describe_all(result.warnings)}});
}

std::string scene_to_json(const std::string& text) { return print({{"scene", text}}); }

}  // namespace gouraud::cli
