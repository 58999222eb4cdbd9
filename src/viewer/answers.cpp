#include "viewer/answers.h"

#include "base/json_text.h"
#include "gouraud/render.h"
#include "gouraud/teaching.h"

namespace gouraud::viewer {
namespace {

Json placed_camera_values(Json values, const Camera& placed) {
  values["position"] = placed.position.value();
  values["target"] = placed.target.value();
  if (placed.height) values["height"] = *placed.height;
  return values;
}

// Gives the renderer's errors their file and line.
template <class Answer>
std::string with_scene(LiveScene& live, const Request& request, Answer answer) {
  const LoadedScene loaded = live.load(request.settings);
  return locating_errors(loaded, [&] { return answer(loaded); });
}

}  // namespace

std::string answer_status(LiveScene& live) {
  Json out;
  out["name"] = live.path().filename().string();
  out["lesson"] = live.is_lesson();
  out["revision"] = live.revision();
  out["max_side"] = kMaxSide;
  out["max_segments"] = kMaxSegments;
  out["max_lights"] = kMaxLights;
  return json_text(out);
}

std::string answer_values(LiveScene& live, const Request& request) {
  return scene_values(live.load(request.settings));
}

std::string answer_frame(LiveScene& live, const Request& request) {
  return with_scene(live, request, [&](const LoadedScene& loaded) {
    Renderer renderer(loaded.scene, {.simd = live.options().simd});
    Image image;
    const Warnings drawing_warnings = renderer.render(image);
    if (live.options().strict && !drawing_warnings.empty()) throw Error(drawing_warnings.front());

    const Json values = Json::parse(scene_values(loaded));
    Json out = {{"values", values},
                {"camera", placed_camera_values(values["camera"], renderer.camera())}};

    Json& warnings = out["warnings"] = Json::array();
    for (const Warnings* list : {&loaded.warnings, &drawing_warnings}) {
      for (const Diagnostic& each : *list) warnings.push_back(locate(loaded, each).text("warning"));
    }
    std::size_t triangles = 0;
    for (const Object& object : loaded.scene.objects) triangles += object.mesh.triangle_count();
    out["triangles"] = triangles;
    out["command"] = live.command(request.settings);

    const std::vector<std::uint8_t> png = encode_png(image);
    return (json_text(out) + '\n').append(reinterpret_cast<const char*>(png.data()), png.size());
  });
}

std::string answer_explain(LiveScene& live, const Request& request) {
  return with_scene(live, request, [&](const LoadedScene& loaded) {
    const PixelWorking working = Explainer(loaded.scene).pixel(request.x, request.y);
    Json out = Json::parse(pixel_json(loaded.scene, working));
    out["text"] = pixel_text(loaded.scene, working);
    return json_text(out);
  });
}

std::string answer_scene(LiveScene& live, const Request& request) {
  return live.text(request.settings);
}

}  // namespace gouraud::viewer
