#include "viewer/answers.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gouraud/render.h"
#include "gouraud/teaching.h"

namespace gouraud::viewer {
namespace {

using Json = nlohmann::ordered_json;

// A name in a model need not be UTF-8.
std::string print(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// `scene_values` leaves out the material with no name, which the key `material.""` changes.
void add_unnamed_material(const Scene& scene, Json& materials) {
  for (const Object& object : scene.objects) {
    const auto found = std::find_if(object.materials.begin(), object.materials.end(),
                                    [](const Material& material) { return material.name.empty(); });
    if (found == object.materials.end()) continue;
    Json& values = materials[""];
    values["diffuse"] = found->diffuse;
    values["ambient"] = found->ambient.value_or(found->diffuse);
    values["specular"] = found->specular;
    values["emissive"] = found->emissive;
    values["power"] = found->power;
    values["opacity"] = found->opacity;
    values["lit"] = found->lit;
    return;
  }
}

Json values_of(const LoadedScene& loaded) {
  Json values = Json::parse(scene_values(loaded));
  add_unnamed_material(loaded.scene, values["material"]);
  return values;
}

// Gives the renderer's errors their file and line.
template <class Answer>
std::string with_scene(LiveScene& live, const Request& request, Answer answer) {
  const LoadedScene loaded = live.load(request.settings);
  try {
    return answer(loaded);
  } catch (const Error& error) {
    throw Error(locate(loaded, error.diagnostic()));
  }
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
  return print(out);
}

std::string answer_values(LiveScene& live, const Request& request) {
  return print(values_of(live.load(request.settings)));
}

std::string answer_frame(LiveScene& live, const Request& request) {
  return with_scene(live, request, [&](const LoadedScene& loaded) {
    Renderer renderer(loaded.scene, {.simd = live.options().simd});
    Image image;
    const Warnings drawing_warnings = renderer.render(image);
    if (live.options().strict && !drawing_warnings.empty()) throw Error(drawing_warnings.front());

    Json out;
    out["values"] = values_of(loaded);
    Json& camera = out["camera"] = out["values"]["camera"];
    camera["position"] = renderer.camera().position.value();
    camera["target"] = renderer.camera().target.value();
    if (const auto height = renderer.camera().height) camera["height"] = *height;

    Json& warnings = out["warnings"] = Json::array();
    for (const Warnings* list : {&loaded.warnings, &drawing_warnings}) {
      for (const Diagnostic& each : *list) warnings.push_back(locate(loaded, each).text("warning"));
    }
    std::size_t triangles = 0;
    for (const Object& object : loaded.scene.objects) triangles += object.mesh.triangle_count();
    out["triangles"] = triangles;
    out["command"] = live.command(request.settings);

    const std::vector<std::uint8_t> png = encode_png(image);
    return (print(out) + '\n').append(reinterpret_cast<const char*>(png.data()), png.size());
  });
}

std::string answer_explain(LiveScene& live, const Request& request) {
  return with_scene(live, request, [&](const LoadedScene& loaded) {
    const PixelWorking working = Explainer(loaded.scene).pixel(request.x, request.y);
    Json out = Json::parse(pixel_json(loaded.scene, working));
    out["text"] = pixel_text(loaded.scene, working);
    return print(out);
  });
}

std::string answer_scene(LiveScene& live, const Request& request) {
  return live.text(request.settings);
}

}  // namespace gouraud::viewer
