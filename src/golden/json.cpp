// Results as JSON. docs/golden-tests.md lists the main fields.
#include <algorithm>

#include "base/json_text.h"
#include "diagnose/json.h"
#include "golden/page_data.h"
#include "gouraud/report.h"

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
          {"mean_error", c.mean_error},
          {"psnr", c.psnr}};
}

Json scene_json(const SceneResult& scene, const SuiteOptions& options, const std::string& program) {
  const auto accept = [&] {
    SuiteOptions alone = options;
    alone.only = {scene.name};
    alone.filters.clear();
    alone.shard = alone.shard_count = 1;
    return accept_command(program, alone);
  };
  return {{"name", scene.name},
          {"outcome", outcome_name(scene.outcome)},
          {"summary", scene.summary()},
          {"scene", json_of(scene.scene)},
          {"reference", json_of(scene.reference)},
          {"actual", json_of(scene.actual)},
          {"diff", json_of(scene.diff)},
          {"error", json_of(scene.error)},
          {"warnings", json_of(scene.warnings)},
          {"comparison", scene.comparison ? comparison_json(*scene.comparison) : Json()},
          {"objects", json_of(scene.objects)},
          {"accept", scene.acceptable() ? Json(accept()) : Json()},
          {"seconds", scene.seconds}};
}

Json suite_json(const SuiteResult& suite, const std::string& program) {
  Json counts;
  for (int i = 0; i <= static_cast<int>(TestOutcome::kPassed); ++i) {
    counts[outcome_name(static_cast<TestOutcome>(i))] = suite.count(static_cast<TestOutcome>(i));
  }
  const bool acceptable =
      std::any_of(suite.scenes.begin(), suite.scenes.end(), std::mem_fn(&SceneResult::acceptable));
  Json json = {{"passed", !suite.failed()},
               {"summary", suite.summary()},
               {"counts", counts},
               {"seconds", suite.seconds},
               {"orphans", json_of(suite.orphans)},
               {"accept", acceptable ? Json(accept_command(program, suite.options)) : Json()}};
  Json& scenes = json["scenes"] = Json::array();
  for (const SceneResult& scene : suite.scenes) {
    scenes.push_back(scene_json(scene, suite.options, program));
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
  for (std::size_t i = 0; i < suite.scenes.size(); ++i) {
    Json& scene = json["scenes"][i];
    scene["label"] = printable(suite.scenes[i].name);
    Json& embedded = scene["pictures"] = Json::object();
    for (auto& [role, picture] : pictures[i]) {
      Json& entry = embedded[role] = json_of(picture.size);
      entry["url"] = std::move(picture.url);
      entry["opaque_url"] = std::move(picture.opaque_url);
    }
  }
  return json_text(json);
}

}  // namespace gouraud
