#include "gouraud/suite.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "golden/scene_list.h"
#include "golden/scene_tester.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using golden::SceneTester;

/// Isolation keeps a thread that waits inside one scene from starting another, so there are never
/// more scenes in memory than threads.
template <typename Work>
void for_each_scene(std::vector<SceneResult>& scenes, Work work) {
  tbb::parallel_for(
      std::size_t{0}, scenes.size(),
      [&](std::size_t i) { tbb::this_task_arena::isolate([&] { work(scenes[i]); }); },
      tbb::simple_partitioner());
}

void test_scenes(SceneTester& tester, SuiteResult& suite, const SuiteProgress& progress) {
  std::mutex mutex;
  std::size_t done = 0;
  std::atomic<bool> stopped = false;
  const auto advance = [&](std::size_t step) {
    const std::lock_guard lock(mutex);
    done += step;
    if (progress && !progress(done, suite.scenes.size())) stopped = true;
  };

  for_each_scene(suite.scenes, [&](SceneResult& scene) {
    if (stopped) return;
    tester.check(scene);
    advance(1);
  });
  if (suite.options.update) {
    for_each_scene(suite.scenes, [&](SceneResult& scene) {
      if (stopped || !scene.acceptable()) return;
      tester.replace_reference(scene);
      advance(0);
    });
  }
  if (stopped) throw Error({"the run was stopped before its end"});
}

std::vector<fs::path> find_orphans(const fs::path& references,
                                   const std::vector<std::string>& scenes, SceneTester& tester) {
  std::vector<fs::path> orphans;
  std::error_code absent;
  if (!fs::is_directory(references, absent)) return orphans;
  for (const std::string& file : golden::find_files(references, ".png")) {
    const std::string name = file.substr(0, file.rfind('.'));
    const fs::path path = references / file;
    if (!std::binary_search(scenes.begin(), scenes.end(), name) && !tester.is_input(path) &&
        !tester.failures().holds(path)) {
      orphans.push_back(path);
    }
  }
  return orphans;
}

}  // namespace

std::size_t SuiteResult::count(TestOutcome outcome) const {
  return std::count_if(scenes.begin(), scenes.end(),
                       [&](const SceneResult& scene) { return scene.outcome == outcome; });
}

bool SuiteResult::failed() const {
  return std::any_of(scenes.begin(), scenes.end(), std::mem_fn(&SceneResult::failed));
}

SuiteResult run_suite(const SuiteOptions& options, const SuiteProgress& progress) {
  const auto start = std::chrono::steady_clock::now();
  instruction_set(options.render);  // An unknown one is one error, not one for each scene.
  golden::SceneList list = golden::list_scenes(options);
  SuiteResult suite{options, std::move(list.selected)};

  SceneTester tester(options);
  if (options.only.empty()) tester.failures().clear_all_but(list.all);
  const auto test = [&] { test_scenes(tester, suite, progress); };
  if (options.render.threads > 0) {
    tbb::task_arena(options.render.threads).execute(test);
  } else {
    test();
  }
  if (options.only.empty()) suite.orphans = find_orphans(options.references, list.all, tester);

  suite.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return suite;
}

}  // namespace gouraud
