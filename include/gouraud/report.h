// Comparisons and suites written out for programs and for people. All the text is valid UTF-8.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/compare.h"
#include "gouraud/diagnose.h"
#include "gouraud/suite.h"

namespace gouraud {

/// All that is known about a pair of images.
struct Findings {
  Comparison comparison{};
  std::vector<ObjectDifference> objects{};
  std::optional<Diagnosis> diagnosis{};

  /// A few lines.
  std::string text() const;
};

std::string to_json(const Findings& findings);

// In each of these, `program` starts the commands that accept new references. Those commands write
// nothing unless the scenes and the references are still as this run found them.

std::string to_json(const SuiteResult& suite, const std::string& program = "gouraud");

/// What `gouraud test` prints. Scenes that fail because of one file stand together, here and in the
/// Markdown and the HTML.
std::string to_text(const SuiteResult& suite, const std::string& program = "gouraud");

/// JUnit XML, with a test case for each view of a scene and for each scene that is gone.
std::string to_junit(const SuiteResult& suite);

/// A summary for a pull request, short enough for a comment on GitHub.
std::string to_markdown(const SuiteResult& suite, const std::string& program = "gouraud");

/// One page that needs no other file. It takes in the images that the run left on disk, failures
/// first, up to 48 MB of them. Each later failure has the part round its worst pixel.
std::string to_html(const SuiteResult& suite, const std::string& program = "gouraud");

/// Each of the three reports above, and the CSV and the page of marking.h, holds a checksum of
/// itself. This throws Error if `path` is a file that holds anything else, or that has been edited.
void check_report_path(const std::filesystem::path& path);

/// `text` as one line of valid UTF-8: a control character becomes \xNN, a stray byte U+FFFD.
std::string printable(const std::string& text);

}  // namespace gouraud
