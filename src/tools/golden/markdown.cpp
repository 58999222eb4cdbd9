// A summary for a pull request, in GitHub's Markdown. Users' text stands only inside code spans.
#include <fmt/core.h>

#include "gouraud/report.h"
#include "tools/golden/digest.h"
#include "tools/golden/wording.h"

namespace gouraud {
namespace {

using golden::FailedScene;
using golden::FailureGroup;

/// GitHub takes 65,536 characters in a comment.
constexpr std::size_t kLongestList = 50'000;
constexpr std::size_t kLongestSpan = 1000;

/// A run of backticks that is longer than any in `text`.
std::string fence_for(const std::string& text, std::size_t shortest) {
  std::string fence(shortest, '`');
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence;
}

std::string code(const std::string& text) {
  const std::string line = printable(text.substr(0, kLongestSpan));
  const std::string fence = fence_for(line, 1);
  const char* pad = fence.size() > 1 || line.empty() ? " " : "";
  return fence + pad + line + pad + fence;
}

std::string describe(const FailedScene& scene) {
  std::string text = fmt::format("- **{}**: {}", code(scene.worst->name), code(scene.summary()));
  if (!scene.worst->surfaces.empty()) text += ", on " + code(scene.worst->surfaces.front().text());
  return text + '\n';
}

std::string describe(const FailureGroup& group) {
  if (!group.is_shared()) return describe(group.scenes.front());
  constexpr std::size_t kListed = 100;
  std::string text =
      fmt::format("- **{}**\n  <details><summary>Which</summary>\n\n", group.heading(code));
  for (std::size_t i = 0; i < std::min(group.scenes.size(), kListed); ++i) {
    text += "  " + describe(group.scenes[i]);
  }
  if (group.scenes.size() > kListed) {
    text += fmt::format("  - and {} more\n", group.scenes.size() - kListed);
  }
  return text + "  </details>\n";
}

}  // namespace

std::string to_markdown(const SuiteResult& suite, const std::string& program) {
  std::vector<std::string> findings;
  for (const FailureGroup& group : golden::group_failures(suite)) {
    findings.push_back(describe(group));
    const std::string accept = golden::accept_resaved(program, suite, group);
    if (accept.empty() || accept.size() > kLongestList / 4) continue;
    findings.back() += fmt::format("\n  Accept these alone with:\n\n  {0}sh\n  {1}\n  {0}\n",
                                   fence_for(accept, 3), printable(accept));
  }
  for (const golden::Orphan& orphan : golden::group_orphans(suite.orphans, suite)) {
    findings.push_back(
        fmt::format("- **{}**: {}\n", code(orphan.paths()), golden::orphan_text(orphan, suite)));
  }
  for (const Diagnostic& note : suite.unchecked)
    findings.push_back(fmt::format("- {}: {}\n", code(note.file), note.message));

  std::string text =
      fmt::format("<!--{}-->\n## Golden-image tests {}\n\n{}\n\n", golden::kBlankSeal,
                  suite.failed() ? "failed" : "passed", suite.summary());
  std::size_t listed = 0;
  while (listed < findings.size() && text.size() + findings[listed].size() < kLongestList) {
    text += findings[listed++];
  }
  if (listed < findings.size()) {
    text += fmt::format("- and {} more, which the report lists\n", findings.size() - listed);
  }

  const std::string accept = golden::accept_all(program, suite);
  if (!accept.empty()) {
    text += fmt::format("\nIf the new images are right, accept them with:\n\n{0}sh\n{1}\n{0}\n",
                        fence_for(accept, 3), printable(accept));
  }
  return golden::seal(text);
}

}  // namespace gouraud
