// A scene with no reference, and a reference with no scene, may be one that was moved or renamed.
// The scene is then tested against that reference, so that no harm can hide in a move.
#include <algorithm>
#include <map>

#include "gouraud/report.h"
#include "tools/golden/scene_list.h"
#include "tools/golden/scene_tester.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

/// One end of a move.
struct MoveEnd {
  std::string name;
  fs::path file;         ///< Of the scene if it is new, and of its first reference if it is gone.
  std::uint64_t digest;  ///< Of the scene's own file.
  Bounds bounds{};       ///< If it is gone.

  std::string last_name() const { return fs::path(name).filename().string(); }
};

std::vector<MoveEnd> find_gone(const SuiteOptions& options) {
  std::vector<MoveEnd> gone;
  for (const std::string& label : list_references(options.references)) {
    const std::string name = without_view(label);
    const fs::path reference = reference_path(label, options);
    std::error_code absent;
    if ((!gone.empty() && gone.back().name == name) ||
        fs::exists(options.scenes / file_of(name, options), absent) || recorded_scene(reference)) {
      continue;
    }
    std::optional<Record> record = read_record(reference);
    if (!record || !is_tested(record->scene, options)) continue;
    const std::string file = printable(fs::path(record->scene).filename().string());
    gone.push_back({name, reference, record->files[file], record->bounds});
  }
  return gone;
}

class MoveFinder {
 public:
  MoveFinder(std::vector<MoveEnd> gone, std::vector<MoveEnd> arrived)
      : gone_(std::move(gone)), arrived_(std::move(arrived)) {}

  /// Pairs those with equal keys, in the order of their names.
  void pair_by(const std::function<std::string(const MoveEnd&)>& key) {
    std::multimap<std::string, std::string> names;
    for (const MoveEnd& end : gone_) names.emplace(key(end), end.name);
    for (const MoveEnd& end : arrived_) {
      const auto [first, last] = names.equal_range(key(end));
      if (first == last) continue;
      add(first->second, end.name);
      names.erase(first);
    }
    drop_paired();
  }

  /// A renamed model often names other files too, so only its inventory is the same.
  void pair_by_inventory(SceneTester& tester) {
    for (const MoveEnd& end : arrived_) {
      if (taken_.size() == gone_.size()) break;
      try {
        const LoadedScene loaded = tester.load(end.file);
        const Bounds bounds = World(loaded.scene.objects).bounds;
        std::optional<inventory::Inventories> now;
        for (const MoveEnd& old : gone_) {
          if (taken_.contains(old.name) || describe_change(old.bounds, bounds)) continue;
          const inventory::Inventories then = recorded_inventories(load_reference(old.file));
          if (!now) now = tester.auditor().inventories(loaded, end.file);
          if (then.empty() || now->empty() ||
              !differences(then.begin()->second, now->begin()->second).empty()) {
            continue;
          }
          add(old.name, end.name);
          break;
        }
      } catch (const Error&) {
        continue;  // Its test tells of that.
      }
    }
    drop_paired();
  }

  std::map<std::string, std::string> origins;  ///< The old names, by the new.

 private:
  void add(const std::string& from, const std::string& to) {
    origins[to] = from;
    taken_.insert(from);
  }

  void drop_paired() {
    std::erase_if(gone_, [&](const MoveEnd& end) { return taken_.contains(end.name); });
    std::erase_if(arrived_, [&](const MoveEnd& end) { return origins.contains(end.name); });
    taken_.clear();
  }

  std::vector<MoveEnd> gone_;
  std::vector<MoveEnd> arrived_;
  std::set<std::string> taken_;
};

}  // namespace

void find_moves(std::vector<SceneResult>& scenes, const SuiteOptions& options,
                SceneTester& tester) {
  const auto is_new = [&](const SceneResult& scene) {
    return lacks_reference(scene.name, options);
  };
  if (std::ranges::none_of(scenes, is_new)) return;
  std::vector<MoveEnd> gone = find_gone(options);
  if (gone.empty()) return;

  // Every part of a suite must come to the same pairs as the whole.
  std::vector<MoveEnd> arrived;
  for (const SceneResult& scene :
       list_scenes(
           {.scenes = options.scenes, .references = options.references, .models = options.models})
           .selected) {
    if (!is_new(scene)) continue;
    try {
      arrived.push_back({scene.name, scene.scene, tester.auditor().digest_of_file(scene.scene)});
    } catch (const Error&) {
      continue;  // Its test tells of that.
    }
  }
  MoveFinder finder(std::move(gone), std::move(arrived));
  finder.pair_by([](const MoveEnd& end) { return std::to_string(end.digest) + end.last_name(); });
  finder.pair_by([](const MoveEnd& end) { return std::to_string(end.digest); });
  finder.pair_by(&MoveEnd::last_name);
  if (options.models) finder.pair_by_inventory(tester);
  for (SceneResult& scene : scenes) scene.moved_from = finder.origins[scene.name];
}

}  // namespace gouraud::golden
