// What the WebAssembly module exports. src/apps/web/site/engine.js is the other end.
//
// It gives the answers of viewer/answers.h, and three more:
//
//   open     {"input": PATH, "settings": [...]} chooses the scene, as `gouraud view`'s arguments do
//   files    the files that the scene reads
//   mark     {"reference": PATH, "image": PATH}: see web/marking.h
#include <optional>

#include "apps/viewer/answers.h"
#include "apps/web/marking.h"
#include "base/json_text.h"

namespace gouraud::web {
namespace {

struct Module {
  std::optional<viewer::LiveScene> live{std::in_place, viewer::Options{}};
  viewer::Answer last;
};

Module& the_module() {
  static Module module;
  return module;
}

std::string open(std::optional<viewer::LiveScene>& live, const Json& request) {
  const viewer::Options options{.input = request.value("input", ""),
                                .settings = request.value("settings", viewer::Settings{}),
                                .relative_paths = true};
  live.emplace(options);
  return "{}";
}

std::string files(viewer::LiveScene& live) {
  Json paths = Json::array();
  for (const std::filesystem::path& file : live.load({}).files) {
    paths.push_back(std::filesystem::absolute(file).lexically_normal().string());
  }
  return json_text(paths);
}

viewer::Answer answer(std::optional<viewer::LiveScene>& live, std::string_view question,
                      std::string_view body) {
  using viewer::answer_or_refusal;
  if (question == "open") return answer_or_refusal([&] { return open(live, Json::parse(body)); });
  if (question == "files") return answer_or_refusal([&] { return files(live.value()); });
  if (question != "mark") return viewer::answer(live.value(), question, body);
  return answer_or_refusal([&] {
    const Json request = Json::parse(body);
    return mark(live.value().load({}).scene, request.value("reference", ""),
                request.value("image", ""));
  });
}

}  // namespace

extern "C" {

/// Returns whether the answer is a refusal. Its bytes last until the next question.
bool gouraud_ask(const char* question, const char* body) {
  Module& module = the_module();
  module.last = {};
  module.last = answer(module.live, question, body);
  return module.last.is_refusal;
}

const char* gouraud_answer() { return the_module().last.body.data(); }

std::size_t gouraud_answer_size() { return the_module().last.body.size(); }
}

}  // namespace gouraud::web
