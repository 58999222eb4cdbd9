#include "cli/json_results.h"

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

Json describe_output(const Plan& plan, const Output& output, const char* status) {
  const Frame frame = plan.frame(output.first_frame);
  Json picture = {{"input", plan.request().inputs[frame.input]},
                  {"output", output.path.string()},
                  {"status", status}};
  if (!plan.request().sheet) {
    picture["frame"] = frame.number;
    picture["settings"] = frame.settings;
  }
  return picture;
}

}  // namespace

std::string to_json(const Plan& plan, const BatchResult& result) {
  Json pictures = Json::array();
  for (const Picture& picture : result.pictures) {
    Json entry = describe_output(plan, picture.output, picture.written ? "written" : "failed");
    if (picture.written) {
      entry["width"] = picture.width;
      entry["height"] = picture.height;
    }
    for (const DepthScale& scale : picture.depth_scales) {
      const Json depths = {{"white", scale.white}, {"black", scale.black}};
      if (plan.request().sheet) {
        entry["depth_scales"].push_back(depths);
      } else {
        entry["depth_scale"] = depths;
      }
    }
    pictures.push_back(std::move(entry));
  }
  for (const Output& output : plan.skipped()) {
    pictures.push_back(describe_output(plan, output, "skipped"));
  }
  return print({{"pictures", std::move(pictures)},
                {"errors", describe_all(result.errors)},
                {"warnings", describe_all(result.warnings)}});
}

std::string to_json(const Timings& timings) {
  return print({{"width", timings.width},
                {"height", timings.height},
                {"triangles", timings.triangles},
                {"frames", timings.frames},
                {"threads", timings.threads},
                {"instruction_set", timings.instruction_set},
                {"load_ms", timings.load_ms},
                {"frame_ms", timings.frame_ms},
                {"fastest_ms", timings.fastest_ms},
                {"slowest_ms", timings.slowest_ms},
                {"encode_ms", timings.encode_ms}});
}

std::string scene_to_json(const std::string& text) { return print({{"scene", text}}); }

}  // namespace gouraud::cli
