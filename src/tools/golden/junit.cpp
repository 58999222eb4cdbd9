// JUnit XML, as Jenkins, GitLab and GitHub's test reporters read it.
#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "gouraud/report.h"
#include "tools/golden/digest.h"

namespace gouraud {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_totals(pugi::xml_node node, const SuiteResult& suite) {
  const auto sum = [&](TestOutcome a, TestOutcome b, std::size_t more = 0) {
    return std::to_string(suite.count(a) + suite.count(b) + more);
  };
  const std::size_t failed_orphans = suite.orphans_fail() ? suite.orphans.size() : 0;
  set(node, "tests", std::to_string(suite.scenes.size() + suite.orphans.size()));
  set(node, "skipped", std::to_string(suite.orphans.size() - failed_orphans));
  set(node, "failures", sum(TestOutcome::kDifferent, TestOutcome::kMissing, failed_orphans));
  set(node, "errors", sum(TestOutcome::kError, TestOutcome::kBadReference));
  set(node, "time", fmt::format("{:.3f}", suite.seconds));
}

void add_case(pugi::xml_node suite, const SceneResult& scene) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", scene.label());
  set(node, "classname", suite.attribute("name").value());
  set(node, "file", scene.scene.string());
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

void add_orphan(pugi::xml_node suite, const std::filesystem::path& reference, bool fails) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "name", reference.string());
  set(node, "classname", suite.attribute("name").value());
  pugi::xml_node verdict = node.append_child(fails ? "failure" : "skipped");
  if (fails) set(verdict, "type", "orphan");
  set(verdict, "message", "this reference has no scene");
}

}  // namespace

std::string to_junit(const SuiteResult& suite) {
  pugi::xml_document document;
  document.append_child(pugi::node_comment).set_value(golden::kBlankSeal);
  pugi::xml_node root = document.append_child("testsuites");
  set_totals(root, suite);
  pugi::xml_node node = root.append_child("testsuite");
  set(node, "name", suite.options.scenes.string());
  set_totals(node, suite);
  for (const SceneResult& scene : suite.scenes) add_case(node, scene);
  for (const auto& orphan : suite.orphans) add_orphan(node, orphan, suite.orphans_fail());

  std::ostringstream xml;
  document.save(xml, "  ");
  return golden::seal(xml.str());
}

}  // namespace gouraud
