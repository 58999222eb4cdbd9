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

/// All that is known about a pair of pictures.
struct Findings {
  Comparison comparison{};
  std::vector<ObjectDifference> objects{};
  std::optional<Diagnosis> diagnosis{};

  /// A few lines.
  std::string text() const;
};

std::string to_json(const Findings& findings);

/// `program` starts the commands that accept new references.
std::string to_json(const SuiteResult& suite, const std::string& program = "gouraud");

/// JUnit XML, with a test case for each scene.
std::string to_junit(const SuiteResult& suite);

/// One page that needs no other file. It takes in the pictures that the run left on disk, failures
/// first, up to 48 MB of them.
std::string to_html(const SuiteResult& suite, const std::string& program = "gouraud");

/// Throws Error if `path` is a file that holds anything but the result of `to_junit` or `to_html`.
void check_report_path(const std::filesystem::path& path);

/// `text` as one line of valid UTF-8: a control character becomes \xNN, a stray byte U+FFFD.
std::string printable(const std::string& text);

}  // namespace gouraud
