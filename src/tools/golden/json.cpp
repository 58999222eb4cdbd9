// Results as JSON. docs/golden-tests.md lists the main fields.
#include <fmt/core.h>

#include <algorithm>

#include "base/json_text.h"
#include "gouraud/report.h"
#include "tools/diagnose/json.h"
#include "tools/golden/grouping.h"
#include "tools/golden/page_data.h"

namespace gouraud {
namespace {

Json json_of(const std::filesystem::path& path) {
  return path.empty() ? Json() : Json(path.string());
}

Json json_of(const ImageSize& size) { return {{"width", size.width}, {"height", size.height}}; }

Json json_of(const PixelBounds& b) {
  return {{"left", b.left}, {"top", b.top}, {"right", b.right}, {"bottom", b.bottom}};
}

Json json_of(const PixelDifference& p) {
  return {
      {"x", p.x}, {"y", p.y}, {"expected", p.expected}, {"actual", p.actual}, {"delta", p.delta}};
}

Json json_of(const DeepPixelDifference& p) {
  return {{"expected", p.expected}, {"actual", p.actual}};
}

Json json_of(const SurfaceDifference& s) {
  Json textures = Json::array();
  for (const std::filesystem::path& texture : s.textures) textures.push_back(texture.string());
  return {{"object", s.object},     {"model", json_of(s.model)}, {"part", s.part},
          {"material", s.material}, {"textures", textures},      {"pixels", s.pixels},
          {"summary", s.text()}};
}

Json json_of(const Diagnostic& d) {
  return {{"message", d.message}, {"file", d.file}, {"line", d.line}, {"key", d.key}};
}

Json json_of(const ObjectDifference& o) {
  return {{"object", o.object ? Json(*o.object) : Json()},
          {"name", o.name},
          {"pixels", o.pixels()},
          {"inside_faces", o.inside_faces},
          {"on_triangle_edges", o.on_triangle_edges},
          {"on_outline", o.on_outline},
          {"brightening", o.brightening},
          {"summary", o.text()}};
}

template <typename Value>
Json json_of(const std::optional<Value>& value) {
  return value ? json_of(*value) : Json();
}

template <typename Value>
Json json_of(const std::vector<Value>& values) {
  Json array = Json::array();
  for (const Value& value : values) array.push_back(json_of(value));
  return array;
}

/// An infinite PSNR comes out as null.
Json comparison_json(const Comparison& c) {
  return {{"match", c.matches()},
          {"summary", c.summary()},
          {"expected_size", json_of(c.expected_size)},
          {"actual_size", json_of(c.actual_size)},
          {"max_delta", c.tolerance.max_delta},
          {"max_pixels", c.tolerance.max_pixels},
          {"differing_pixels", c.differing_pixels},
          {"bounds", json_of(c.bounds)},
          {"worst", json_of(c.worst)},
          {"worst_in_16_bits", json_of(c.worst_in_16_bits)},
          {"mean_error", c.mean_error},
          {"psnr", c.psnr}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json scene_json(const SceneResult& scene, const std::string& accept) {
  return {{"name", scene.name},
          {"view", scene.view ? Json(*scene.view) : Json()},
          {"outcome", outcome_name(scene.outcome)},
          {"summary", scene.summary()},
          {"scene", json_of(scene.scene)},
          {"reference", json_of(scene.reference)},
          {"actual", json_of(scene.actual)},
          {"diff", json_of(scene.diff)},
          {"refitted", json_of(scene.refitted)},
          {"error", json_of(scene.error)},
          {"warnings", json_of(scene.warnings)},
          {"comparison", scene.comparison ? comparison_json(*scene.comparison) : Json()},
          {"objects", json_of(scene.objects)},
          {"surfaces", json_of(scene.surfaces)},
          {"reasons", scene.reasons},
          {"changed_files", scene.changed_files ? json_of(*scene.changed_files) : Json()},
          {"accept", scene.acceptable() ? Json(accept) : Json()},
          {"seconds", scene.seconds}};
}

Json groups_json(const SuiteResult& suite) {
  Json groups = Json::array();
  for (const golden::FailureGroup& group : golden::group_failures(suite)) {
    Json names = Json::array();
    for (const golden::FailedScene& scene : group.scenes) names.push_back(scene.worst->name);
    const std::string summary =
        group.file.empty() ? group.scenes.front().summary()
                           : group.relation + ' ' + printable(group.file.string()) + group.remark;
    groups.push_back({{"file", json_of(group.file)}, {"summary", summary}, {"scenes", names}});
  }
  return groups;
}

Json suite_json(const SuiteResult& suite, const std::string& program) {
  Json counts;
  for (int i = 0; i <= static_cast<int>(TestOutcome::kPassed); ++i) {
    counts[outcome_name(static_cast<TestOutcome>(i))] = suite.count(static_cast<TestOutcome>(i));
  }
  Json json = {{"passed", !suite.failed()},
               {"summary", suite.summary()},
               {"counts", counts},
               {"seconds", suite.seconds},
               {"orphans", json_of(suite.orphans)},
               {"accept", text_or_null(golden::accept_all(program, suite))},
               {"groups", groups_json(suite)}};
  Json& scenes = json["scenes"] = Json::array();
  while (scenes.size() < suite.scenes.size()) {
    const std::span<const SceneResult> views = golden::views_of(suite, scenes.size());
    const std::string accept = golden::accept_one(program, suite, views);
    for (const SceneResult& view : views) scenes.push_back(scene_json(view, accept));
  }
  return json;
}

}  // namespace

std::string to_json(const Findings& findings) {
  Json json = comparison_json(findings.comparison);
  json["objects"] = json_of(findings.objects);
  json["diagnosis"] = findings.diagnosis ? diagnosis::json_of(*findings.diagnosis) : Json();
  return json_text(json, kIndented) + '\n';
}

std::string to_json(const SuiteResult& suite, const std::string& program) {
  return json_text(suite_json(suite, program), kIndented) + '\n';
}

std::string golden::page_data(const SuiteResult& suite, const std::string& program,
                              std::vector<ScenePictures> pictures) {
  Json json = suite_json(suite, program);
  json["noun"] = noun_of(suite);
  json["orphans_fail"] = suite.orphans_fail();
  json["command"] = test_command(program, suite.options);
  for (std::size_t i = 0; i < suite.scenes.size(); ++i) {
    Json& scene = json["scenes"][i];
    scene["label"] = printable(suite.scenes[i].name);
    scene["only"] = option_text("--only", suite.scenes[i].name);
    scene["digest"] = fmt::format("{:016x}", suite.scenes[i].digest);
    Json& embedded = scene["pictures"] = Json::object();
    for (auto& [role, picture] : pictures[i]) {
      Json& entry = embedded[role] = json_of(picture.size);
      entry["crop"] = json_of(picture.crop);
      entry["url"] = std::move(picture.url);
      entry["opaque_url"] = std::move(picture.opaque_url);
    }
  }
  return json_text(json);
}

}  // namespace gouraud
