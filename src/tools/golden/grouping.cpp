// Puts a scene's views together, and scenes under the file to blame.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "files/platform/folder.h"
#include "tools/golden/scene_list.h"
#include "tools/golden/wording.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

enum class Evidence { kError, kChanged, kResaved, kUnderPixels };

/// All that is known of why a scene fails. Scenes with the same cause are one finding.
struct Cause {
  Evidence evidence = Evidence::kError;
  std::map<fs::path, fs::path> files{};  ///< As they are spelt, by their real paths.
  std::set<std::string> reasons{};

  void add(const fs::path& file) { files.emplace(real_path(file), file.lexically_normal()); }

  auto key() const {
    std::vector<fs::path> real;
    real.reserve(files.size());
    for (const auto& file : files) real.push_back(file.first);
    return std::tuple(evidence, real, reasons);
  }
};

/// A texture's fault is told at the line that names it, as "texture PATH: ..." if it is there.
Cause cause_of_error(const Diagnostic& error) {
  constexpr std::string_view kStart = "texture ";
  const std::string& message = error.message;
  Cause cause;
  for (auto end = message.find(": "); message.starts_with(kStart) && end != std::string::npos;
       end = message.find(": ", end + 1)) {
    const fs::path texture = message.substr(kStart.size(), end - kStart.size());
    std::error_code absent;
    if (!fs::is_regular_file(texture, absent)) continue;
    cause.add(texture);
    return cause;
  }
  if (message.starts_with("texture '") || error.file.empty()) {
    cause.reasons = {message};
  } else {
    cause.add(error.file);
  }
  return cause;
}

/// A reference's record tells which files have changed. Without one, the pixels give a hint.
std::optional<Cause> find_cause(const FailedScene& scene) {
  const SceneResult& worst = *scene.worst;
  if (worst.outcome == TestOutcome::kError && worst.error) return cause_of_error(*worst.error);
  if (!worst.moved_from.empty()) return {};
  Cause cause{worst.changed_files ? Evidence::kChanged : Evidence::kUnderPixels};
  bool is_resaved = true;
  for (const SceneResult& view : scene.views) {
    if (!view.failed()) continue;
    if (view.outcome != TestOutcome::kDifferent) return {};
    is_resaved &= view.is_resaved;
    cause.reasons.insert(view.reasons.begin(), view.reasons.end());
    if (view.changed_files) {
      for (const fs::path& file : *view.changed_files) cause.add(file);
      continue;
    }
    for (const SurfaceDifference& surface : view.surfaces) {
      if (surface.textures.empty() || !view.reasons.empty()) return {};
      for (const fs::path& file : surface.textures) cause.add(file);
    }
  }
  if (is_resaved) return Cause{Evidence::kResaved};
  return cause.files.empty() ? std::nullopt : std::optional(cause);
}

FailureGroup group_for(const Cause& cause, std::vector<FailedScene> scenes, const char* noun) {
  const std::string count = counted(std::ssize(scenes), noun);
  FailureGroup group{std::move(scenes), count + " use "};
  for (const auto& file : cause.files) group.files.push_back(file.second);
  switch (cause.evidence) {
    case Evidence::kError:
      if (group.files.empty()) group.relation = count + " have the same error";
      group.remark = group.files.empty() ? "" : ", which has an error";
      break;
    case Evidence::kChanged:
      group.remark = group.files.size() == 1 ? ", which has changed" : ", which have changed";
      break;
    case Evidence::kResaved:
      group.relation =
          fmt::format("{} {} in some pixels, but {}", count,
                      group.scenes.size() == 1 ? "differs" : "differ", kNothingChanged);
      break;
    case Evidence::kUnderPixels: group.remark = " under the pixels that differ";
  }
  return group;
}

}  // namespace

std::span<const SceneResult> views_of(const SuiteResult& suite, std::size_t index) {
  const auto first =
      suite.scenes.begin() + std::ptrdiff_t(index - suite.scenes[index].view.value_or(0));
  return {first, std::find_if(first, suite.scenes.end(),
                              [&](const SceneResult& view) { return view.name != first->name; })};
}

std::int64_t scene_count(const SuiteResult& suite) {
  return std::count_if(suite.scenes.begin(), suite.scenes.end(),
                       [](const SceneResult& scene) { return scene.view.value_or(0) == 0; });
}

const SceneResult* worst_of(std::span<const SceneResult> views) {
  return &*std::ranges::min_element(views, {}, [](const SceneResult& view) {
    return std::pair(view.outcome, view.comparison ? -view.comparison->differing_pixels : 0);
  });
}

std::string FailedScene::summary() const {
  const bool agrees = worst->comparison && worst->comparison->matches();
  if (views.size() == 1 || agrees) return worst->summary();
  const auto failed = std::count_if(views.begin(), views.end(), std::mem_fn(&SceneResult::failed));
  return fmt::format("{} (view {}; {} of {} views failed)", worst->summary(),
                     worst->view.value_or(0), failed, views.size());
}

std::string FailureGroup::heading(
    const std::function<std::string(const std::string&)>& quoted) const {
  constexpr std::size_t kListed = 4;
  std::string text = relation;
  for (std::size_t i = 0; i < std::min(files.size(), kListed); ++i)
    text += (i == 0 ? "" : i + 1 == files.size() ? " and " : ", ") + quoted(files[i].string());
  if (files.size() > kListed) text += fmt::format(" and {} more", files.size() - kListed);
  return text + remark;
}

std::vector<FailureGroup> group_failures(const SuiteResult& suite) {
  std::vector<std::pair<Cause, std::vector<FailedScene>>> findings;
  std::map<decltype(Cause().key()), std::size_t> places;
  for (std::size_t first = 0; first < suite.scenes.size();) {
    const std::span<const SceneResult> views = views_of(suite, first);
    const FailedScene scene{views, worst_of(views)};
    first += views.size();
    if (!scene.worst->failed()) continue;
    const std::optional<Cause> cause = find_cause(scene);
    const std::size_t place =
        cause ? places.try_emplace(cause->key(), findings.size()).first->second : findings.size();
    if (place == findings.size()) findings.push_back({cause.value_or(Cause()), {}});
    findings[place].second.push_back(scene);
  }

  std::vector<FailureGroup> groups;
  for (auto& [cause, scenes] : findings) {
    const bool is_shared = scenes.size() > 1 || cause.evidence == Evidence::kResaved;
    groups.push_back(is_shared ? group_for(cause, std::move(scenes), noun_of(suite))
                               : FailureGroup{std::move(scenes)});
  }
  std::ranges::stable_sort(groups, std::greater(), [](const FailureGroup& group) {
    return group.is_shared() ? group.scenes.size() : 0;
  });
  return groups;
}

std::string Orphan::paths() const {
  std::string first = references.front().string();
  if (references.size() == 1) return first;
  return fmt::format("{} and {}", first, counted(std::ssize(references) - 1, "more view"));
}

std::vector<Orphan> group_orphans(const std::vector<fs::path>& references,
                                  const SuiteResult& suite) {
  std::vector<Orphan> orphans;
  for (const fs::path& path : references) {
    const std::string name = scene_name(path, suite.options);
    if (orphans.empty() || orphans.back().name != name) orphans.push_back({name, {}});
    orphans.back().references.push_back(path);
  }
  return orphans;
}

std::string orphan_text(const Orphan& orphan, const SuiteResult& suite) {
  const char* const these =
      orphan.references.size() == 1 ? "this reference has" : "these references have";
  if (std::ranges::binary_search(suite.scenes, orphan.name, {}, &SceneResult::name))
    return fmt::format("{} no view in this run of its {}", these, noun_of(suite));
  return fmt::format("{} no {}", these, noun_of(suite));
}

}  // namespace gouraud::golden
