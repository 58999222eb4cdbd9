// A scene's reference is named after its path from the suite's folder. A run may be given only a
// part of the suite, by any spelling, so the suite's folder has to be found: it is the one, of
// those that hold the part, whose scenes the references are named after.
#include <fmt/core.h>

#include <algorithm>

#include "files/platform/folder.h"
#include "tools/golden/reference.h"
#include "tools/golden/scene_list.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  fs::path folder;
  fs::path inside;  ///< From there to the folder that was given.
  std::size_t references = 0;
};

/// The folder itself, and those above it: both as it is spelt and where its links lead.
std::vector<Candidate> folders_around(const fs::path& given) {
  std::vector<Candidate> found = {{given, ""}};
  for (fs::path folder :
       {fs::absolute(given / "").lexically_normal().parent_path(), real_path(given)}) {
    if (!is_same_file(folder, given)) continue;  // A ".." came after a link.
    for (fs::path inside; folder.has_relative_path();) {
      inside = folder.filename() / inside;
      folder = folder.parent_path();
      const auto is_it = [&](const Candidate& other) { return is_same_file(other.folder, folder); };
      if (std::any_of(found.begin(), found.end(), is_it)) continue;
      const fs::path nearby = folder.lexically_relative(fs::current_path());
      found.push_back(
          {given.is_relative() && is_same_file(nearby, folder) ? nearby : folder, inside});
    }
  }
  return found;
}

void count_references(std::vector<Candidate>& candidates, const SuiteOptions& options) {
  for (const std::string& label : list_references(options.references)) {
    const std::string file = file_of(without_view(label), options);
    std::vector<Candidate*> claims;
    for (Candidate& candidate : candidates) {
      std::error_code absent;
      if (fs::is_regular_file(candidate.folder / file, absent)) claims.push_back(&candidate);
    }
    const std::optional<fs::path> owner =
        claims.size() > 1 ? recorded_scene(reference_path(label, options)) : std::nullopt;
    for (Candidate* claim : claims) {
      if (!owner || is_same_file(*owner, claim->folder / file)) ++claim->references;
    }
  }
}

Candidate choose_folder(const fs::path& given, bool is_of_file, const SuiteOptions& options) {
  const SuiteOptions defaults;
  std::vector<Candidate> candidates = folders_around(given);
  const fs::path references =
      fs::absolute(options.references / "").lexically_normal().parent_path();
  const fs::path beside = references.parent_path() / defaults.scenes;
  const bool is_usual = references.filename() == defaults.references ||
                        real_path(references) == real_path(defaults.references);
  for (const Candidate& candidate : candidates) {
    if (is_usual && is_same_file(candidate.folder, beside)) return candidate;
  }

  count_references(candidates, options);
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.references > b.references; });
  const Candidate& best = candidates.front();
  if (best.references == 0) {  // A new suite.
    for (const Candidate& candidate : candidates) {
      if (is_of_file && real_path(candidate.folder).filename() == defaults.scenes) return candidate;
    }
  } else if (candidates.size() > 1 && candidates[1].references == best.references) {
    throw Error({fmt::format("these references could be those of '{}' or of '{}'; give another "
                             "--references, or remove them and update the whole suite",
                             best.folder.string(), candidates[1].folder.string()),
                 options.references.string()});
  }
  return best;
}

std::string as_wildcard(const std::string& text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace

SuiteOptions from_suite_folder(SuiteOptions options) {
  const fs::path given = options.scenes;
  std::error_code unknown;
  if (fs::status(given, unknown).type() == fs::file_type::not_found) {
    throw Error(
        {"there is no such folder or file; give the path of your scenes, or start a suite with "
         "`gouraud init model.obj -o scenes/`",
         given.string()});
  }
  const bool is_file = fs::is_regular_file(given, unknown);
  if (is_file && !is_tested(given, options)) {
    throw Error({options.models ? "this is neither a folder nor a model; name one of those"
                                : "this is neither a folder nor a scene (*.toml); name one of "
                                  "those, or add --models to test a model",
                 given.string()});
  }
  const Candidate suite = choose_folder(is_file ? folder_of(given) : given, is_file, options);
  options.scenes = suite.folder;

  const std::string prefix = suite.inside.generic_string();  // Empty, or it ends in a slash.
  if (is_file) options.only.push_back(name_of(given.filename().string(), options));
  if (!prefix.empty() && options.only.empty() && options.filters.empty()) options.filters = {"*"};
  for (std::string& filter : options.filters) filter.insert(0, as_wildcard(prefix));
  for (std::string& name : options.only) name.insert(0, prefix);
  return options;
}

}  // namespace gouraud::golden
