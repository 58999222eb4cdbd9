// Compares each submission with the reference.
#include "gouraud/marking.h"

#include <algorithm>

#include "base/parallel.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// Each path without the folders at its start and the names at its end that all of them share.
std::vector<std::string> distinct_parts(const std::vector<fs::path>& paths) {
  std::vector<std::vector<fs::path>> parts;
  parts.reserve(paths.size());
  for (const fs::path& path : paths) parts.emplace_back(path.begin(), path.end());
  const auto all = [&](const auto& same) {
    return parts.size() > 1 &&
           std::ranges::all_of(parts, [&](const auto& own) { return own.size() > 1 && same(own); });
  };
  while (all([&](const auto& own) { return own.front() == parts[0].front(); })) {
    for (auto& own : parts) own.erase(own.begin());
  }
  while (all([&](const auto& own) { return own.back() == parts[0].back(); })) {
    for (auto& own : parts) own.pop_back();
  }

  std::vector<std::string> names;
  for (const auto& own : parts) {
    fs::path joined;
    for (const fs::path& part : own) joined /= part;
    names.push_back(joined.generic_string());
  }
  return names;
}

void mark_one(const MarkingOptions& options, const Image& reference, Submission& submission) {
  std::error_code ignored;
  const fs::file_status status = fs::status(submission.file, ignored);
  if (status.type() == fs::file_type::not_found) return;

  Image image;
  submission.verdict = Verdict::kUnreadable;
  try {
    // A pipe that nobody writes to would hold up the whole class.
    if (fs::is_other(status) && options.submissions.size() > 1) {
      throw Error({"this is not a regular file", submission.file.string()});
    }
    image = load_image(submission.file);
  } catch (const Error& error) {
    submission.error = error.diagnostic();
    return;
  }

  submission.findings =
      options.scene ? examine(*options.scene, reference, image, options.tolerance, options.render)
                    : Findings{compare(reference, image, options.tolerance)};
  const bool passed = submission.findings->comparison.matches();
  submission.verdict = passed ? Verdict::kPassed : Verdict::kDifferent;
}

/// Whether two images are of one scene, though other renderers may have drawn them.
bool are_alike(const Image& a, const Image& b) {
  constexpr int kPlainLevels = 8;
  return compare(a, b, {kPlainLevels, a.width * a.height / 100}).matches();
}

bool is_image_of(Scene scene, const Image& image, const RenderOptions& options) {
  scene.image.width = image.width;
  scene.image.height = image.height;
  return are_alike(render(scene, options), image);
}

/// Students' mistakes differ, so if many in a class have one image, that is likely the right one.
bool many_agree_against(const Marks& marks, const Image& reference) {
  std::vector<const Submission*> wrong;
  for (const Submission& submission : marks.submissions) {
    if (submission.verdict == Verdict::kDifferent) wrong.push_back(&submission);
  }
  if (wrong.size() < 5 || marks.count(Verdict::kPassed) > 0) return false;
  std::ranges::sort(wrong, {},
                    [](const Submission* s) { return s->findings->comparison.mean_error; });
  const Image middle = load_image(wrong[wrong.size() / 2]->file);
  const std::size_t agreeing = std::ranges::count_if(
      wrong, [&](const Submission* s) { return are_alike(middle, load_image(s->file)); });
  return 3 * agreeing > wrong.size() && agreeing >= 4 && !are_alike(middle, reference);
}

}  // namespace

Findings examine(const Scene& scene, const Image& expected, const Image& actual,
                 const Tolerance& tolerance, const RenderOptions& options) {
  Findings findings{compare(expected, actual, tolerance)};
  const Comparison& comparison = findings.comparison;
  if (comparison.matches() || comparison.expected_size != comparison.actual_size) return findings;
  findings.objects = locate_differences(scene, expected, actual, tolerance.max_delta, options);
  findings.diagnosis = diagnose(scene, expected, actual, options);
  return findings;
}

Marks mark(const MarkingOptions& options) {
  const Image reference = load_image(options.reference);
  const std::vector<std::string> names = distinct_parts(options.submissions);
  Marks marks{options.reference, options.tolerance};
  for (std::size_t i = 0; i < names.size(); ++i) {
    marks.submissions.push_back({names[i], options.submissions[i]});
  }
  Threads(options.render.threads).run([&] {
    for_each_index(names.size(),
                   [&](std::size_t i) { mark_one(options, reference, marks.submissions[i]); });
  });

  if (options.scene && !is_image_of(*options.scene, reference, options.render)) {
    marks.warnings.push_back(
        {"this reference is not the scene's image, so the marks and the "
         "causes may be wrong; check the scene and the reference",
         options.reference.string()});
  } else if (many_agree_against(marks, reference)) {
    marks.warnings.push_back(
        {"no submission matches this reference, and many match each other; "
         "check that it is for the scene that the students drew",
         options.reference.string()});
  }
  return marks;
}

std::size_t Marks::count(Verdict verdict) const {
  return std::ranges::count(submissions, verdict, &Submission::verdict);
}

}  // namespace gouraud
