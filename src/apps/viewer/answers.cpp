#include "apps/viewer/answers.h"

#include <fmt/core.h>

#include <cstring>

#include "apps/viewer/request.h"
#include "base/json_text.h"
#include "files/model/pose.h"
#include "files/scene_file/spelling.h"
#include "gouraud/camera.h"
#include "gouraud/render.h"
#include "gouraud/teaching.h"

namespace gouraud::viewer {
namespace {

// The words of each choice, by its key, as in "material.stage.op".
void add_words(const SceneKey& table, const std::string& prefix, Json& words) {
  for (const SceneKey& key : table.keys) {
    const std::string path = prefix + std::string(key.name);
    if (!key.words.empty()) words[path] = key.words;
    add_words(key, path + ".", words);
  }
}

std::string status(LiveScene& live) {
  Json words;
  add_words(scene_keys(), "", words);
  return json_text({{"name", live.path().filename().string()},
                    {"input", live.identity()},
                    {"lesson", live.is_lesson()},
                    {"revision", live.revision()},
                    {"words", words},
                    {"max_segments", kMaxSegments},
                    {"max_lights", kMaxLights}});
}

// Each object also lists its materials, under "uses". One with no shading of its own has "scene".
Json values(const LoadedScene& loaded) {
  Json out = Json::parse(scene_values(loaded));
  for (std::size_t i = 0; i < loaded.scene.objects.size(); ++i) {
    Json& object = out["object"][i];
    if (!loaded.scene.objects[i].shading) object["shading"] = "scene";
    Json& uses = object["uses"] = Json::array();
    for (const MaterialKey& key : material_keys(loaded, i)) {
      uses.push_back({{"name", key.name},
                      {"numbered_name", key.numbered_name},
                      {"has_own_table", key.has_own_table},
                      {"has_stage_list", key.has_stage_list}});
    }
  }
  return out;
}

// Null if there is nothing to pose. A part `is_hidden` only if its own name matches.
Json model_facts(const LoadedScene& loaded, std::size_t object) {
  const std::shared_ptr<const Model> model = model_of(loaded, object);
  if (!model || (model->clips.empty() && model->parts.size() < 2)) return nullptr;
  Json out = {{"clips", Json::array()}, {"parts", Json::array()}};
  for (const Clip& clip : model->clips)
    out["clips"].push_back({{"name", clip.name}, {"duration", clip.duration}});

  Model flat;
  for (const Part& part : model->parts) flat.parts.push_back({part.name});
  const std::vector<bool> is_hidden = find_hidden(flat, pose_of(loaded, object).hide);
  for (std::size_t i = 0; i < model->parts.size(); ++i) {
    const Part& part = model->parts[i];
    out["parts"].push_back({{"name", part.name}, {"is_hidden", is_hidden[i]}});
    if (part.parent) out["parts"].back()["parent"] = *part.parent;
  }
  return out;
}

// No setting changes a model's clips and parts, so a frame does not repeat them.
std::string values_with_models(const LoadedScene& loaded) {
  Json out = values(loaded);
  Json& models = out["models"] = Json::array();
  for (std::size_t i = 0; i < loaded.scene.objects.size(); ++i)
    models.push_back(model_facts(loaded, i));
  return json_text(out);
}

Json camera_facts(const Camera& placed, const ImageSettings& image) {
  const CameraMatrices matrices = camera_matrices(placed, image);
  Json out = {{"position", placed.position.value()},
              {"target", placed.target.value()},
              {"up", placed.up},
              {"world_to_view", matrices.view},
              {"view_to_clip", matrices.projection}};
  if (placed.projection == Projection::kOrthographic && placed.height) {
    out["height"] = *placed.height;
  }
  return out;
}

Json mesh_facts(const Scene& scene) {
  Json out = Json::array();
  for (const Object& object : scene.objects) {
    out.push_back({{"triangles", object.mesh.triangle_count()},
                   {"has_colors", object.mesh.has_vertex_colors()}});
  }
  return out;
}

// The page keeps the scene file of each frame, and so can still save it once the viewer has
// stopped.
Json scene_file_facts(const LiveScene& live, const Settings& settings) {
  try {
    return {{"text", live.text(settings)}};
  } catch (const std::exception& error) {
    return {{"error", error.what()}};
  }
}

std::string frame(LiveScene& live, const LoadedScene& loaded, const Request& request) {
  Renderer renderer(loaded.scene, {.simd = live.options().simd});
  Image image;
  const Warnings drawing_warnings = renderer.render(image);
  if (live.options().strict && !drawing_warnings.empty()) throw Error(drawing_warnings.front());

  Json warnings = Json::array();
  for (const Warnings* list : {&loaded.warnings, &drawing_warnings}) {
    for (const Diagnostic& each : *list) warnings.push_back(locate(loaded, each).text("warning"));
  }
  Json facts = {{"values", values(loaded)},
                {"camera", camera_facts(renderer.camera(), loaded.scene.image)},
                {"meshes", mesh_facts(loaded.scene)},
                {"warnings", warnings},
                {"command", live.command(request.settings)}};
  if (!request.raw) facts["scene"] = scene_file_facts(live, request.settings);
  std::string out = json_text(facts) + '\n';
  if (request.raw) {
    append_rgba(image, out);
  } else {
    const std::vector<std::uint8_t> png = encode_png(image);
    out.append(reinterpret_cast<const char*>(png.data()), png.size());
  }
  return out;
}

std::string explain(const Scene& scene, const Request& request) {
  const PixelWorking working = Explainer(scene).pixel(request.x, request.y);
  Json out = Json::parse(pixel_json(scene, working));
  out["text"] = pixel_text(scene, working);
  return json_text(out);
}

Answer refusal(const Diagnostic& diagnostic) {
  return {true, json_text({{"text", diagnostic.text("error")}, {"message", diagnostic.message}})};
}

}  // namespace

void append_rgba(const Image& image, std::string& bytes) {
  const std::size_t count = image.pixels.size() / image.channels;
  if (image.channels == 4) {
    bytes.append(reinterpret_cast<const char*>(image.pixels.data()), 4 * count);
    return;
  }
  // A row at a time, since the WebAssembly library's `resize` fills a string byte by byte.
  bytes.reserve(bytes.size() + 4 * count);
  const auto width = static_cast<std::size_t>(image.width);
  std::string row(4 * width, '\xFF');
  char* const to = row.data();
  for (std::size_t first = 0; first < count; first += width) {
    const std::uint8_t* const from = &image.pixels[3 * first];
    for (std::size_t x = 0; x < width; ++x) std::memcpy(to + 4 * x, from + 3 * x, 3);
    bytes += row;
  }
}

Answer answer_or_refusal(const std::function<std::string()>& work) {
  try {
    return {.body = work()};
  } catch (const Error& error) {
    return refusal(error.diagnostic());
  } catch (const std::bad_alloc&) {
    return refusal({"there is not enough memory; use a smaller model or image"});
  } catch (const std::exception& error) {
    return refusal({error.what()});
  }
}

Answer answer(LiveScene& live, std::string_view question, std::string_view body) {
  return answer_or_refusal([&] {
    if (question == "status") return status(live);
    const Request request = read_request(body);
    const LoadedScene loaded = live.load(request.settings);
    return locating_errors(loaded, [&] {
      if (question == "values") return values_with_models(loaded);
      if (question == "frame") return frame(live, loaded, request);
      if (question == "explain") return explain(loaded.scene, request);
      throw Error({fmt::format("the viewer has no answer to '{}'", question)});
    });
  });
}

}  // namespace gouraud::viewer
