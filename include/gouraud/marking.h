// Marks a class: many images against one reference. docs/diagnosis.md describes the results.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/report.h"

namespace gouraud {

/// Compares two images of a scene. If they differ and have one size, it also locates the
/// differences and diagnoses them. Throws as `compare` and `diagnose` do.
Findings examine(const Scene& scene, const Image& expected, const Image& actual,
                 const Tolerance& tolerance, const RenderOptions& options = {});

enum class Verdict { kPassed, kDifferent, kMissing, kUnreadable };

/// "passed", "different", "missing" or "unreadable".
std::string verdict_name(Verdict verdict);

struct Submission {
  std::string name{};  ///< The part of its path that the other submissions do not share.
  std::filesystem::path file{};
  Verdict verdict = Verdict::kMissing;
  std::optional<Findings> findings{};  ///< For kPassed and kDifferent.
  std::optional<Diagnostic> error{};   ///< For kUnreadable.

  /// What happened, in one line, with the cause first.
  std::string summary() const;
};

struct MarkingOptions {
  std::filesystem::path reference{};
  std::vector<std::filesystem::path> submissions{};
  Tolerance tolerance{};
  std::optional<Scene> scene{};  ///< With it, each image that differs is diagnosed.
  RenderOptions render{};
};

/// A mistake, and who made it. Of mistakes that give one image, the commonest is counted.
struct SharedMistake {
  std::string description{};
  std::vector<std::size_t> submissions{};  ///< Indices into Marks::submissions.
};

struct Marks {
  std::filesystem::path reference{};
  Tolerance tolerance{};
  std::vector<Submission> submissions{};  ///< In the order given.
  Warnings warnings{};  ///< Signs that the scene or the reference is the wrong one.

  std::size_t count(Verdict verdict) const;

  /// The most common first.
  std::vector<SharedMistake> mistakes() const;

  /// The counts, in one line.
  std::string summary() const;

  /// A line for each submission, the most common mistakes, and the counts.
  std::string text() const;
};

/// A submission's own trouble goes into its result. Throws Error if the reference cannot be read,
/// or the scene or the options are not valid.
Marks mark(const MarkingOptions& options);

std::string to_json(const Marks& marks);

/// A row for each submission. No cell can be taken for a formula. If it is not all ASCII, it
/// starts with a byte order mark, by which Excel knows UTF-8.
std::string to_csv(const Marks& marks);

/// The same kind of page as a suite's, with each submission's diagnosis. With one submission,
/// it is a page to hand to that student.
std::string to_html(const Marks& marks);

}  // namespace gouraud
