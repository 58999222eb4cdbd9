// Results as JSON, for programs and for the report page. docs/golden-tests.md lists the main
// fields.
#include <fmt/core.h>

#include <set>
#include <utility>

#include "base/json_text.h"
#include "gouraud/report.h"
#include "tools/diagnose/json.h"
#include "tools/golden/model_pair.h"
#include "tools/golden/page.h"
#include "tools/golden/wording.h"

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
          {"changes", scene.changes},
          {"reasons", scene.reasons},
          {"moved_from", text_or_null(scene.moved_from)},
          {"changed_files", scene.changed_files ? json_of(*scene.changed_files) : Json()},
          {"accept", scene.acceptable() ? text_or_null(accept) : Json()},
          {"seconds", scene.seconds}};
}

Json groups_json(const SuiteResult& suite, const std::string& program) {
  Json groups = Json::array();
  for (const golden::FailureGroup& group : golden::group_failures(suite)) {
    Json names = Json::array();
    for (const golden::FailedScene& scene : group.scenes) names.push_back(scene.worst->name);
    const bool is_shared = group.is_shared();
    groups.push_back(
        {{"file", group.files.empty() ? Json() : json_of(group.files.front())},
         {"shared", is_shared},
         {"summary", is_shared ? group.heading(printable) : group.scenes.front().summary()},
         {"scenes", names},
         {"accept", text_or_null(golden::accept_some(program, suite, group.scenes))}});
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
               {"pruned", json_of(suite.pruned)},
               {"unchecked", json_of(suite.unchecked)},
               {"accept", text_or_null(golden::accept_all(program, suite))},
               {"groups", groups_json(suite, program)}};
  Json& scenes = json["scenes"] = Json::array();
  while (scenes.size() < suite.scenes.size()) {
    const std::span<const SceneResult> views = golden::views_of(suite, scenes.size());
    const std::string accept = golden::accept_some(program, suite, {{golden::FailedScene{views}}});
    for (const SceneResult& view : views) scenes.push_back(scene_json(view, accept));
  }
  return json;
}

/// The heading of the page.
std::string verdict_of(const SuiteResult& suite) {
  const char* const noun = golden::noun_of(suite);
  std::size_t failed = 0;
  for (const auto& group : golden::group_failures(suite)) failed += group.scenes.size();
  std::string verdict;
  if (failed > 0)
    verdict =
        fmt::format("{} of {} failed", failed, golden::counted(golden::scene_count(suite), noun));
  if (suite.orphans_fail()) {
    verdict += fmt::format("{}{} {} no {}", failed > 0 ? ", and " : "",
                           golden::counted(std::ssize(suite.orphans), "reference"),
                           suite.orphans.size() == 1 ? "has" : "have", noun);
  }
  return verdict.empty() ? fmt::format("No {} failed", noun) : verdict;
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

std::string to_html(const SuiteResult& suite, const std::string& program) {
  Json data = suite_json(suite, program);
  data["title"] = "gouraud test";
  data["verdict"] = verdict_of(suite);
  data["kinds"] = {
      {"error", "Error"},         {"bad_reference", "Unreadable reference"},
      {"different", "Different"}, {"missing", "No reference"},
      {"moved", "Moved"},         {"orphan", fmt::format("No {}", golden::noun_of(suite))},
      {"unchecked", "Note"},      {"updated", "Updated"},
      {"passed", "Passed"}};
  data["command"] = golden::test_command(program, suite.options);

  // The worst views come first, with those of a group after the scenes that stand alone. Then come
  // the other views, and then the scenes that passed.
  std::set<const SceneResult*> alone;
  for (const golden::FailureGroup& group : golden::group_failures(suite)) {
    if (!group.is_shared()) alone.insert(group.scenes.front().worst);
  }
  std::vector<golden::Exhibit> exhibits;
  const SceneResult* worst = nullptr;
  for (const SceneResult& scene : suite.scenes) {
    if (scene.view.value_or(0) == 0)
      worst = golden::worst_of(golden::views_of(suite, exhibits.size()));
    Json& view = data["scenes"][exhibits.size()];
    view["label"] = printable(scene.name);
    view["only"] = golden::option_text("--only", scene.name);
    view["digest"] = fmt::format("{:016x}", scene.digest);
    const bool is_alike = !scene.failed() || scene.outcome == TestOutcome::kMoved;
    exhibits.push_back({.expected = scene.outcome == TestOutcome::kDifferent ? scene.reference : "",
                        .actual = scene.actual,
                        .refitted = scene.refitted,
                        .thumbnail = is_alike && &scene == worst ? scene.reference : "",
                        .comparison = scene.comparison,
                        .rank = is_alike                 ? 2
                                : alone.contains(&scene) ? -1
                                                         : int{&scene != worst}});
  }
  const auto add_row = [&](const std::string& label, const char* outcome,
                           const std::string& summary, const std::string& reference) {
    data["scenes"].push_back({{"name", fmt::format("{}/{}/", label, outcome)},
                              {"label", printable(label)},
                              {"outcome", outcome},
                              {"reference", printable(reference)},
                              {"summary", summary}});
  };
  for (const golden::Orphan& orphan : golden::group_orphans(suite.orphans, suite)) {
    add_row(orphan.name, "orphan",
            golden::orphan_text(orphan, suite) + "; bring that back, or add --update --prune",
            orphan.paths());
  }
  for (const Diagnostic& note : suite.unchecked) add_row(note.file, "unchecked", note.message, "");
  return golden::report_page(std::move(data), exhibits);
}

std::string golden::to_json(const ModelPair& pair) {
  const SceneResult& worst = pair.suite.scenes[pair.worst_view()];
  Json json = comparison_json(worst.comparison.value_or(Comparison()));
  json["match"] = !pair.suite.failed();
  json["summary"] = FailedScene{pair.suite.scenes, &worst}.summary();
  json["view"] = worst.view ? Json(*worst.view) : Json();
  json["changes"] = worst.changes;
  json["reasons"] = worst.reasons;
  json["surfaces"] = json_of(worst.surfaces);
  return json_text(json, kIndented) + '\n';
}

std::string golden::to_html(const ModelPair& pair) {
  const SceneResult& worst = pair.suite.scenes[pair.worst_view()];
  Json data = {{"title", "gouraud compare"},
               {"verdict", worst.failed() ? "The models differ" : "The models are alike"},
               {"passed", !worst.failed()},
               {"summary", printable(worst.reference.string() + " and " + worst.scene.string())},
               {"kinds", {{"different", "Different"}, {"passed", "Alike"}}},
               {"groups", Json::array()}};
  std::vector<Exhibit> exhibits;
  for (const SceneResult& view : pair.suite.scenes) {
    data["scenes"].push_back(scene_json(view, ""));
    data["scenes"].back()["label"] = printable(view.name);
    exhibits.push_back(
        {.comparison = view.comparison,
         .rank = int{&view != &worst},
         .images = {&pair.expected[exhibits.size()], &pair.actual[exhibits.size()]}});
  }
  return report_page(std::move(data), exhibits);
}

}  // namespace gouraud
