#include "gouraud/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "files/platform/folder.h"
#include "files/platform/write_file.h"
#include "tools/golden/scene_list.h"
#include "tools/golden/scene_tester.h"
#include "tools/golden/wording.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using golden::SceneTester;

/// The results of one scene.
using Views = std::vector<SceneResult>;

/// Calls `work` on each scene, and `done` in order. Throws Error once that returns false.
void for_each_scene(std::vector<Views>& scenes, const std::function<std::size_t(Views&)>& work,
                    const std::function<bool()>& done) {
  const auto finish = [&](Views*) {
    if (!done()) throw Error({"the run was stopped before its end"});
  };
  run_within_memory<Views*>({.count = scenes.size(),
                             .file = [&](std::size_t i) { return scenes[i].front().scene; },
                             .start = [&](std::size_t i) { return &scenes[i]; },
                             .work = [&](Views* views) { return work(*views); },
                             .finish = finish});
}

void update_references(SceneTester& tester, std::vector<Views>& scenes, const SuiteOptions& options,
                       const std::function<bool()>& goes_on) {
  std::uint64_t digest = 0;
  std::set<fs::path> folders;
  for (const Views& views : scenes) {
    for (const SceneResult& view : views) digest += view.digest;
    folders.insert(views.front().reference.parent_path());
  }
  if (options.reviewed && *options.reviewed != digest) {
    throw Error(
        {"the scenes or their references are no longer those that were reviewed, so nothing was "
         "written; run the test again and look at the new results"});
  }
  std::for_each(folders.begin(), folders.end(), remove_abandoned_files);
  for_each_scene(
      scenes, [&](Views& views) { return tester.replace_references(views); }, goes_on);
}

void test_scenes(SceneTester& tester, SuiteResult& suite, const SuiteProgress& progress) {
  std::vector<Views> scenes;
  for (SceneResult& scene : std::exchange(suite.scenes, {})) scenes.push_back({std::move(scene)});

  std::size_t done = 0;
  const auto advance = [&](std::size_t step) {
    return !progress || progress(done += step, scenes.size());
  };
  for_each_scene(
      scenes, [&](Views& views) { return tester.check(views); }, [&] { return advance(1); });
  if (suite.options.update) {
    update_references(tester, scenes, suite.options, [&] { return advance(0); });
  }
  for (Views& views : scenes)
    std::move(views.begin(), views.end(), std::back_inserter(suite.scenes));
}

/// A suite of scenes and a suite of models may share a folder of references.
bool is_of_other_kind(const fs::path& reference, const SuiteOptions& options) {
  const std::optional<fs::path> scene = golden::recorded_scene(reference);
  return scene && !golden::is_tested(*scene, options);
}

std::vector<fs::path> find_orphans(const SuiteResult& suite, const std::vector<std::string>& names,
                                   SceneTester& tester) {
  // Only of a scene that was loaded is it known which views it has.
  std::set<std::string> labels;
  std::set<std::string> not_loaded(names.begin(), names.end());
  for (const SceneResult& scene : suite.scenes) {
    labels.insert(scene.label());
    const bool is_loaded = scene.view || scene.outcome != TestOutcome::kError;
    if (is_loaded) not_loaded.erase(scene.name);
    if (scene.moved_from.empty()) continue;
    if (!is_loaded) not_loaded.insert(scene.moved_from);
    labels.insert(scene.moved_from + scene.label().substr(scene.name.size()));
  }
  std::vector<fs::path> orphans;
  for (const std::string& label : golden::list_references(suite.options.references)) {
    const fs::path path = golden::reference_path(label, suite.options);
    const bool has_scene = labels.contains(label) || not_loaded.contains(label) ||
                           not_loaded.contains(golden::without_view(label));
    if (!has_scene && !tester.is_input(path) && !tester.failures().holds(path) &&
        !is_of_other_kind(path, suite.options)) {
      orphans.push_back(path);
    }
  }
  return orphans;
}

/// Another suite may share the folder of references, so one whose own scene is elsewhere stays.
void prune(SuiteResult& suite) {
  const SuiteOptions& options = suite.options;
  std::erase_if(suite.orphans, [&](const fs::path& path) {
    const fs::path scene =
        options.scenes / golden::file_of(golden::scene_name(path, options), options);
    const std::optional<fs::path> owner = golden::recorded_scene(path);
    if ((owner && !is_same_file(*owner, scene)) || !golden::is_own_reference(path)) return false;
    std::error_code error;
    fs::remove(path, error);
    if (error) throw system_failure("delete the reference", path, error);
    golden::remove_empty_folders(path, options.references);
    suite.pruned.push_back(path);
    return true;
  });
}

std::vector<Diagnostic> list_unchecked(const SuiteResult& suite) {
  const SuiteOptions& options = suite.options;
  std::vector<Diagnostic> unchecked;
  if (!options.models || options.orphans_only) return unchecked;

  // A file that fails one model is no news for the others.
  std::set<std::string> failed;
  std::set<fs::path> said;
  for (const SceneResult& view : suite.scenes) {
    if (!view.failed() && view.changes.empty()) continue;
    failed.insert(view.name);
    for (const fs::path& file : view.changed_files.value_or(std::vector<fs::path>()))
      said.insert(real_path(file));
  }
  std::int64_t without_inventory = 0;
  for (const SceneResult& view : suite.scenes) {
    if (view.view > 0 || view.outcome != TestOutcome::kPassed || failed.contains(view.name))
      continue;
    const std::vector<fs::path> files = view.changed_files.value_or(std::vector<fs::path>());
    without_inventory += files.empty() && view.has_old_record ? 1 : 0;
    for (const fs::path& file : files) {
      if (!said.insert(real_path(file)).second) continue;
      unchecked.push_back(
          {"this file has changed in a way that no inventory or image shows", file.string()});
    }
  }
  if (without_inventory > 0) {
    unchecked.push_back(
        {fmt::format(
             "the references of {} have no inventory yet; --update adds it and keeps their pixels",
             golden::counted(without_inventory, "model")),
         options.references.string()});
  }
  if (!options.only.empty() || options.shard > 1) return unchecked;
  for (const std::string& file : golden::list_unread_models(options)) {
    unchecked.push_back(
        {"this format is not read here, so the model is not tested; export it as GLB",
         (options.scenes / file).string()});
  }
  return unchecked;
}

void check_options(const SuiteOptions& options) {
  instruction_set(options.render);  // An unknown one is one error, not one for each scene.
  if (!options.model_scene.empty() && !options.models) {
    throw Error({"--scene serves for models; add --models"});
  }
  if (options.reviewed && !options.update)
    throw Error({"--reviewed guards an update; add --update"});
  if (options.prune && !options.update) throw Error({"--prune is part of an update; add --update"});
  if (options.prune && (!options.only.empty() || !options.filters.empty() ||
                        options.shard_count > 1 || options.orphans_only)) {
    throw Error(
        {"--prune needs a run of the whole suite, since a scene may have moved to any part "
         "of it; give its folder, and no --only, --filter, --shard or --orphans"});
  }
  if (options.orphans_only && !options.only.empty()) {
    throw Error({"--orphans looks at a whole suite; give its folder, and no --only"});
  }
}

}  // namespace

std::string SceneResult::label() const {
  return view ? fmt::format("{}@{:03}", name, *view) : name;
}

std::size_t SuiteResult::count(TestOutcome outcome) const {
  return std::count_if(scenes.begin(), scenes.end(),
                       [&](const SceneResult& scene) { return scene.outcome == outcome; });
}

bool SuiteResult::orphans_fail() const {
  const bool is_whole = options.filters.empty() && options.shard_count == 1;
  return !orphans.empty() && (is_whole || options.orphans_only);
}

bool SuiteResult::failed() const {
  return orphans_fail() ||
         std::any_of(scenes.begin(), scenes.end(), std::mem_fn(&SceneResult::failed));
}

std::uint64_t SuiteResult::digest() const {
  std::uint64_t sum = 0;
  for (const SceneResult& scene : scenes) sum += scene.digest;
  return sum;
}

SuiteResult run_suite(const SuiteOptions& options, const SuiteProgress& progress) {
  const auto start = std::chrono::steady_clock::now();
  SuiteResult suite{golden::from_suite_folder(options)};
  check_options(suite.options);
  golden::SceneList list = golden::list_scenes(suite.options);
  suite.scenes = std::move(list.selected);

  SceneTester tester(suite.options);
  const bool knows_all_names = suite.options.only.empty();
  if (knows_all_names && !options.reviewed) tester.failures().clear_all_but(list.all);
  Threads(options.render.threads).run([&] {
    golden::find_moves(suite.scenes, suite.options, tester);
    test_scenes(tester, suite, progress);
  });
  if (knows_all_names) suite.orphans = find_orphans(suite, list.all, tester);
  if (options.prune) prune(suite);
  suite.unchecked = list_unchecked(suite);

  suite.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return suite;
}

}  // namespace gouraud
