// Puts a scene's views together, and scenes under the file to blame.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "files/platform/folder.h"
#include "tools/golden/wording.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

/// Why a file is suspected.
enum class Evidence { kError, kChanged, kUnderPixels };

/// A reference's record tells which files have changed. Without one, the pixels give a hint.
std::set<std::pair<Evidence, fs::path>> suspects(const FailedScene& scene) {
  std::set<std::pair<Evidence, fs::path>> files;
  for (const SceneResult& view : scene.views) {
    if (view.outcome == TestOutcome::kError && view.error && !view.error->file.empty()) {
      files.emplace(Evidence::kError, view.error->file);
    } else if (view.changed_files) {
      for (const fs::path& file : *view.changed_files) files.emplace(Evidence::kChanged, file);
    } else if (view.reasons.empty()) {
      for (const SurfaceDifference& surface : view.surfaces) {
        for (const fs::path& file : surface.textures) files.emplace(Evidence::kUnderPixels, file);
      }
    }
  }
  return files;
}

std::vector<FailedScene> failed_scenes(const SuiteResult& suite) {
  const auto is_worse = [](const SceneResult& a, const SceneResult& b) {
    const auto pixels = [](const SceneResult& view) {
      return view.comparison ? view.comparison->differing_pixels : 0;
    };
    return a.outcome != b.outcome ? a.outcome < b.outcome : pixels(a) > pixels(b);
  };
  std::vector<FailedScene> scenes;
  for (std::size_t first = 0; first < suite.scenes.size();) {
    const std::span<const SceneResult> views = views_of(suite, first);
    const SceneResult& worst = *std::min_element(views.begin(), views.end(), is_worse);
    if (worst.failed()) scenes.push_back({views, &worst});
    first += views.size();
  }
  return scenes;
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

std::string FailedScene::summary() const {
  if (views.size() == 1) return worst->summary();
  const auto failed = std::count_if(views.begin(), views.end(), std::mem_fn(&SceneResult::failed));
  return fmt::format("{} (view {}; {} of {} views failed)", worst->summary(),
                     worst->view.value_or(0), failed, views.size());
}

std::vector<FailureGroup> group_failures(const SuiteResult& suite) {
  struct Suspect {
    Evidence evidence = Evidence::kError;
    fs::path file{};
    std::set<std::size_t> scenes{};
  };
  const std::vector<FailedScene> scenes = failed_scenes(suite);
  std::map<std::pair<Evidence, fs::path>, Suspect> by_file;
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (const auto& [evidence, file] : suspects(scenes[i])) {
      by_file.try_emplace({evidence, real_path(file)}, Suspect{evidence, file})
          .first->second.scenes.insert(i);
    }
  }
  std::vector<Suspect> ranked;
  ranked.reserve(by_file.size());
  for (auto& [key, suspect] : by_file) ranked.push_back(std::move(suspect));
  std::stable_sort(ranked.begin(), ranked.end(), [](const Suspect& a, const Suspect& b) {
    return a.scenes.size() > b.scenes.size();
  });

  // Each scene goes under the file that the most scenes share.
  constexpr std::array kRemarks = {", which has an error", ", which has changed",
                                   " under the pixels that differ"};
  std::vector<FailureGroup> groups;
  std::vector<bool> is_taken(scenes.size());
  for (Suspect& suspect : ranked) {
    std::erase_if(suspect.scenes, [&](std::size_t i) { return is_taken[i]; });
    if (suspect.scenes.size() < 2) continue;
    groups.push_back({.file = suspect.file,
                      .relation = fmt::format("{} {}s use", suspect.scenes.size(), noun_of(suite)),
                      .remark = kRemarks.at(static_cast<int>(suspect.evidence))});
    for (const std::size_t i : suspect.scenes) {
      groups.back().scenes.push_back(scenes[i]);
      is_taken[i] = true;
    }
  }
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    if (!is_taken[i]) groups.push_back({.scenes = {scenes[i]}});
  }
  return groups;
}

}  // namespace gouraud::golden
