// JUnit XML, as Jenkins, GitLab and GitHub's test reporters read it. It follows junit-10.xsd.
#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "gouraud/report.h"
#include "tools/golden/digest.h"
#include "tools/golden/wording.h"

namespace gouraud {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_totals(pugi::xml_node node, const SuiteResult& suite, std::size_t orphans) {
  const std::size_t errors =
      suite.count(TestOutcome::kError) + suite.count(TestOutcome::kBadReference);
  const std::size_t failed = std::ranges::count_if(suite.scenes, &SceneResult::failed);
  set(node, "tests", std::to_string(suite.scenes.size() + orphans));
  set(node, "failures", std::to_string(failed - errors + (suite.orphans_fail() ? orphans : 0)));
  set(node, "errors", std::to_string(errors));
  set(node, "time", fmt::format("{:.3f}", suite.seconds));
}

void add_case(pugi::xml_node suite, const SceneResult& scene) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", scene.label());
  set(node, "classname", suite.attribute("name").value());
  set(node, "time", fmt::format("{:.3f}", scene.seconds));
  if (!scene.failed()) return;

  pugi::xml_node failure = node.append_child(scene.error ? "error" : "failure");
  set(failure, "type", outcome_name(scene.outcome));
  set(failure, "message", scene.summary());
  failure.text() = scene.text().c_str();

  // Jenkins and GitLab show an image that is named so.
  if (const auto& image = scene.diff.empty() ? scene.actual : scene.diff; !image.empty()) {
    node.append_child("system-out").text() =
        fmt::format("[[ATTACHMENT|{}]]", printable(image.string())).c_str();
  }
}

void add_orphan(pugi::xml_node suite, const golden::Orphan& orphan, const SuiteResult& result) {
  const bool fails = result.orphans_fail();
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", orphan.references.front().string());
  set(node, "classname", suite.attribute("name").value());
  pugi::xml_node verdict = node.append_child(fails ? "failure" : "skipped");
  if (fails) set(verdict, "type", "orphan");
  set(verdict, "message", golden::orphan_text(orphan, result));
}

}  // namespace

std::string to_junit(const SuiteResult& suite) {
  pugi::xml_document document;
  document.append_child(pugi::node_comment).set_value(golden::kBlankSeal);
  pugi::xml_node root = document.append_child("testsuites");
  const std::vector<golden::Orphan> orphans = golden::group_orphans(suite.orphans, suite);
  set_totals(root, suite, orphans.size());
  pugi::xml_node node = root.append_child("testsuite");
  set(node, "name", suite.options.scenes.string());
  set_totals(node, suite, orphans.size());
  set(node, "skipped", std::to_string(suite.orphans_fail() ? 0 : orphans.size()));
  for (const SceneResult& scene : suite.scenes) add_case(node, scene);
  for (const golden::Orphan& orphan : orphans) add_orphan(node, orphan, suite);
  std::string notes;
  for (const Diagnostic& note : suite.unchecked) notes += printable(note.text("note")) + '\n';
  if (!notes.empty()) node.append_child("system-out").text() = notes.c_str();

  std::ostringstream xml;
  document.save(xml, "  ");
  return golden::seal(xml.str());
}

}  // namespace gouraud
