#include "tools/golden/scene_tester.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "files/platform/folder.h"
#include "tools/golden/digest.h"
#include "tools/golden/pixels.h"
#include "tools/golden/pose_settings.h"
#include "tools/golden/scene_list.h"
#include "tools/golden/wording.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

/// Adds the time that `work` takes to the result, and makes whatever it throws the result's error.
template <typename Work>
void attempt(SceneResult& result, Work work) {
  const auto start = std::chrono::steady_clock::now();
  try {
    work();
  } catch (const Error& error) {
    result.outcome = TestOutcome::kError;
    result.error = error.diagnostic();
  } catch (const std::bad_alloc&) {
    result.outcome = TestOutcome::kError;
    result.error = {"there is not enough memory; use fewer threads", result.scene.string()};
  }
  result.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The verdict stands even if its images cannot be left or removed.
template <typename Work>
void or_warn(SceneResult& result, Work work) {
  try {
    work();
  } catch (const Error& error) {
    result.warnings.push_back(error.diagnostic());
  }
}

std::optional<Reference> find_reference(SceneResult& result) {
  std::error_code ignored;
  if (fs::status(result.reference, ignored).type() == fs::file_type::not_found) {
    result.outcome = TestOutcome::kMissing;
    return std::nullopt;
  }
  try {
    return load_reference(result.reference);
  } catch (const Error& error) {
    result.outcome = TestOutcome::kBadReference;
    result.error = error.diagnostic();
    return std::nullopt;
  }
}

/// Renames a reference, and removes the folders under `root` that this leaves empty.
void move_reference(const fs::path& from, const fs::path& to, const fs::path& root) {
  std::error_code error;
  fs::create_directories(folder_of(to), error);
  fs::rename(from, to, error);
  if (error) throw system_failure("move the reference", from, error);
  remove_empty_folders(from, root);
}

}  // namespace

/// A loaded scene, with a freshly fitted camera for each of its views.
class SceneTester::Subject {
 public:
  Subject(const fs::path& scene, const SceneTester& tester)
      : loaded(tester.load(scene)),
        cameras(locating_errors(loaded, [&] { return fit_cameras(loaded.scene); })),
        bounds(World(loaded.scene.objects).bounds),
        renderer(locating_errors(loaded, [&] {
          return Renderer(loaded.scene, {.simd = tester.options_.render.simd});
        })) {}

  /// A warning is thrown as an Error, unless the scene may have left the camera's view or another
  /// view of the turntable has none: a flat model is empty when it is seen edge-on.
  Image draw(const Camera& camera, bool may_be_empty = false) {
    return locating_errors(loaded, [&] {
      Image image;
      const Warnings warnings = draw_into(image, camera);
      if (warnings.empty() || may_be_empty) return image;
      if (!has_clean_view_) {
        Image other;
        has_clean_view_ = std::any_of(cameras.begin(), cameras.end(), [&](const Camera& view) {
          return cameras.size() > 1 && draw_into(other, view).empty();
        });
      }
      if (!*has_clean_view_) throw Error(warnings.front());
      renderer.set_camera(camera);
      return image;
    });
  }

  const LoadedScene loaded;
  const std::vector<Camera> cameras;
  const Bounds bounds;
  Renderer renderer;
  std::map<std::string, std::uint64_t> digests;  ///< Of its files.
  Reference first{};                             ///< Of its first view, without the image.
  std::optional<Audit> audit;                    ///< Against that.

 private:
  Warnings draw_into(Image& image, const Camera& camera) {
    renderer.set_camera(camera);
    return renderer.render(image);
  }

  std::optional<bool> has_clean_view_;
};

/// What was drawn for one view.
struct SceneTester::Verdict {
  std::optional<Reference> reference{};
  Image actual{};
  std::optional<Image> refitted{};
  Record record{};            ///< What an update would store beside the image.
  bool lacks_camera = false;  ///< The scene's is fitted, and the reference does not record it.
  bool fails_audit = false;   ///< Its model is not the recorded one, or may not be.
  bool keeps_image = false;   ///< An update would leave the reference's pixels as they are.

  const Image& image_to_store() const {
    return refitted ? *refitted : keeps_image && reference ? reference->image : actual;
  }
};

SceneTester::SceneTester(const SuiteOptions& options)
    : options_(options),
      load_options_{.settings = options.settings,
                    .strict = true,
                    .assets = make_asset_cache(kSpareAssetBytes)},
      failures_(options.failures) {
  load_options_.scene = options.model_scene;
  if (options.models) load_options_.asset_root = options.scenes;
  if (options.turntable > 0) {
    load_options_.settings.push_back(fmt::format("test.turntable={}", options.turntable));
  }
  load_options_.on_file = [this](const fs::path& file) {
    fs::path real = real_path(file);
    const std::lock_guard lock(mutex_);
    inputs_.insert(std::move(real));
  };
}

bool SceneTester::is_input(const fs::path& path) {
  const fs::path real = real_path(path);
  const std::lock_guard lock(mutex_);
  return inputs_.contains(real);
}

LoadedScene SceneTester::load(const fs::path& scene) const {
  return load_scene(scene, narrow_poses(scene, load_options_));
}

fs::path SceneTester::reference_of(SceneResult result) const {
  fs::path own = reference_path(result.label(), options_);
  if (result.moved_from.empty()) return own;
  result.name = result.moved_from;
  fs::path old = reference_path(result.label(), options_);
  std::error_code absent;
  return fs::exists(old, absent) ? old : own;
}

std::size_t SceneTester::bytes_taken(const Scene& scene) {
  constexpr std::size_t kImages = 3;  // The expected one, the actual one and their diff.
  return scales_.asset_bytes(scene) + kImages * SceneScales::frame_bytes(scene);
}

SceneTester::Verdict SceneTester::judge(Subject& subject, SceneResult& result) {
  const Scene& scene = subject.loaded.scene;
  const Camera& fresh = subject.cameras.at(result.view.value_or(0));
  Verdict verdict{.reference = find_reference(result),
                  .record = {.bounds = subject.bounds,
                             .camera = fitted_part(scene, fresh, scene.test_turntable)}};
  Record& record = verdict.record;
  if (subject.digests.empty()) subject.digests = auditor_.digests(subject.loaded, result.scene);
  record.files = subject.digests;

  // Draw from the reference's camera, if the scene still asks for that view.
  const Record earlier =
      verdict.reference ? verdict.reference->record.value_or(Record()) : Record();
  if (!earlier.camera || !record.camera || earlier.camera->request != record.camera->request) {
    verdict.actual = subject.draw(fresh);
    verdict.lacks_camera = record.camera.has_value();
  } else if (const Camera then = with_fit(fresh, *earlier.camera); still_fits(then, fresh)) {
    verdict.actual = subject.draw(then);
    record.camera = earlier.camera;
  } else {
    verdict.refitted = subject.draw(fresh);
    verdict.actual = subject.draw(then, true);
  }

  // What has appeared outside the view changes no pixel, and must fail all the same. Nor does a
  // change of scale, under a camera that is fitted afresh.
  if (verdict.reference) {
    result.comparison = compare(verdict.reference->image, verdict.actual, scene.test);
    verdict.keeps_image = result.comparison->matches() && !verdict.refitted;
    judge_record(subject, *verdict.reference, verdict, result);
    const bool agrees = verdict.keeps_image && !verdict.lacks_camera && !verdict.fails_audit;
    result.outcome = !agrees                     ? TestOutcome::kDifferent
                     : result.moved_from.empty() ? TestOutcome::kPassed
                                                 : TestOutcome::kMoved;
    record.replaced = result.failed() ? verdict.reference->digest : earlier.replaced;
  }

  // All that a reviewer is told follows from the old reference and the new one.
  result.digest = digest_of(result.label(), digest_of_reference(verdict.image_to_store(), record));
  return verdict;
}

/// While a scene's files are the recorded ones, no inventory is taken.
void SceneTester::judge_record(Subject& subject, const Reference& reference, Verdict& verdict,
                               SceneResult& result) {
  const std::optional<Record>& record = reference.record;
  const bool is_first = result.view.value_or(0) == 0;
  const bool has_same_files = record && record->files == verdict.record.files;
  if (is_first) subject.first = {.record = record, .inventories = reference.inventories};
  if (record) {
    result.changed_files = has_same_files
                               ? std::vector<fs::path>()
                               : auditor_.changed_files(*record, subject.loaded, result.scene,
                                                        !result.moved_from.empty());
  }
  if (is_first && options_.models && !has_same_files) {
    const Audit& found = audit(subject, result);
    verdict.fails_audit = found.cannot_tell || !found.changes.empty();
  }

  // An old digest would put the blame for a later failure on the wrong file.
  const auto is_other = [&](const fs::path& file) {
    return file != result.scene.lexically_normal();
  };
  result.has_old_record =
      result.changed_files &&
      (options_.models ? !has_same_files || (is_first && reference.inventories.empty())
                       : std::ranges::any_of(*result.changed_files, is_other));
  if (result.has_old_record) {
    const std::optional<fs::path> owner = recorded_scene(result.reference);
    result.has_old_record = !owner || is_same_file(*owner, result.scene);
  }
}

const Audit& SceneTester::audit(Subject& subject, const SceneResult& result) {
  if (subject.audit) return *subject.audit;
  const std::optional<Record>& record = subject.first.record;
  if (!record) return subject.audit.emplace(Audit{.cannot_tell = true});
  const bool is_moved = !result.moved_from.empty();
  std::vector<fs::path> changed =
      auditor_.changed_files(*record, subject.loaded, result.scene, is_moved);

  // An image may stand in for another with no change to any file that is read: after a move, or
  // when the other's file is no longer read.
  const bool has_lost_file = changed.empty() && record->files != subject.digests;
  if ((is_moved || has_lost_file) && !subject.first.inventories.empty())
    changed = subject.loaded.files;
  return subject.audit.emplace(
      auditor_.audit(subject.first, subject.loaded, result.scene, options_.models, changed));
}

/// Words what the record and the inventories tell of a difference.
void SceneTester::explain_record(Subject& subject, const Verdict& verdict, SceneResult& result) {
  if (!verdict.reference) return;
  const auto& [expected, record, revision, digest, inventories] = *verdict.reference;
  std::vector<std::string>& reasons = result.reasons;
  const Audit& found = audit(subject, result);
  result.changes = found.changes;
  if (verdict.keeps_image && verdict.lacks_camera) {
    reasons.emplace_back(
        "its reference has no record of the fitted camera, which would hide a change of scale or "
        "place; an update adds the record and keeps the pixels");
  } else if (options_.models && found.cannot_tell) {
    reasons.push_back(
        fmt::format("{}its reference has no inventory, so the test cannot tell whether a part, "
                    "material or clip has changed",
                    record ? "its files have changed and " : ""));
  }
  if (!verdict.keeps_image && revision && *revision != kPixelRevision) {
    reasons.push_back(fmt::format("its reference is from {} pixel revision ({}, and this is {})",
                                  *revision < kPixelRevision ? "an earlier" : "a later", *revision,
                                  kPixelRevision));
  }
  if (!record || !result.changed_files) return;
  if (const auto change = describe_change(record->bounds, subject.bounds))
    reasons.push_back(*change);
  if (verdict.refitted) reasons.emplace_back("it no longer fits the reference's camera");

  std::vector<fs::path> blamed = *result.changed_files;
  std::erase_if(blamed, [&](const fs::path& file) {
    return std::ranges::any_of(found.harmless,
                               [&](auto& other) { return is_same_file(file, other); });
  });
  if (!blamed.empty()) {
    result.changed_files = blamed;
  } else if (!result.changed_files->empty() && result.changes.empty()) {
    // Rounding moves few pixels, or moves them little. More than that must be looked at.
    constexpr double kLargestMeanError = 2;
    result.is_resaved = reasons.empty() && result.comparison &&
                        result.comparison->expected_size == result.comparison->actual_size &&
                        result.comparison->mean_error <= kLargestMeanError;
    reasons.emplace_back(kNothingChanged);
  }
}

void SceneTester::explain_failure(Subject& subject, const Verdict& verdict, SceneResult& result) {
  const auto leave = [&](fs::path& path, const char* suffix, const Image& image) {
    or_warn(result, [&] { path = failures_.save(result.label() + suffix, image); });
  };
  leave(result.actual, kActualSuffix, verdict.actual);
  if (verdict.refitted) leave(result.refitted, kRefittedSuffix, *verdict.refitted);
  if (!verdict.reference) return;

  const LoadedScene& loaded = subject.loaded;
  const Image& expected = verdict.reference->image;
  leave(result.diff, kDiffSuffix, diff_image(expected, verdict.actual, loaded.scene.test));
  if (result.comparison->expected_size == result.comparison->actual_size) {
    Located located = locate_with(subject.renderer, loaded.scene, loaded.models, expected,
                                  verdict.actual, loaded.scene.test.max_delta);
    result.objects = std::move(located.objects);
    result.surfaces = std::move(located.surfaces);
  }
}

void SceneTester::store(const Subject& subject, const Verdict& verdict, SceneResult& result) {
  const inventory::Inventories inventories =
      result.view.value_or(0) == 0 ? auditor_.inventories(subject.loaded, result.scene)
                                   : inventory::Inventories();
  if (const fs::path own = reference_path(result.label(), options_); own != result.reference) {
    move_reference(result.reference, own, options_.references);
    result.reference = own;
  }
  Record record = verdict.record;
  record.scene = path_from(real_path(result.reference).parent_path(), result.scene);
  result.reasons.clear();
  if (verdict.keeps_image) {
    add_record(record, inventories, result.reference, result.scene);
    if (result.moved_from.empty()) result.reasons = {"only its record is new"};
  } else {
    if (const auto copy = prepare_to_replace(result.reference, result.scene)) {
      result.warnings.push_back(
          {fmt::format("another program wrote this reference, so a copy is kept as {}; delete that "
                       "if you do not need it",
                       copy->filename().string()),
           result.reference.string()});
    }
    save_reference(verdict.image_to_store(), record, inventories, result.reference);
  }
  result.outcome = TestOutcome::kUpdated;
  result.error.reset();
}

std::size_t SceneTester::check(std::vector<SceneResult>& results) {
  SceneResult whole = std::move(results.front());
  whole.reference = reference_path(whole.name, options_);
  if (!options_.reviewed) or_warn(whole, [&] { failures_.clear(whole.name); });
  std::optional<Subject> subject;
  attempt(whole, [&] { subject.emplace(whole.scene, *this); });
  results = {whole};
  if (!subject) return 0;

  const Scene& scene = subject->loaded.scene;
  results.resize(subject->cameras.size(),
                 {.name = whole.name, .scene = whole.scene, .moved_from = whole.moved_from});
  for (int view = 0; view < std::ssize(results); ++view) {
    SceneResult& result = results[view];
    if (scene.test_turntable > 0) result.view = view;
    result.reference = reference_of(result);
    attempt(result, [&] {
      const Verdict verdict = judge(*subject, result);
      if (result.outcome == TestOutcome::kDifferent) explain_record(*subject, verdict, result);
      if (!options_.update && result.failed() && result.outcome != TestOutcome::kMoved)
        explain_failure(*subject, verdict, result);
      if (options_.update && !options_.reviewed && result.outcome == TestOutcome::kMissing) {
        store(*subject, verdict, result);
      }
    });
  }
  return bytes_taken(scene);
}

std::size_t SceneTester::replace_references(std::vector<SceneResult>& results) {
  if (options_.reviewed) or_warn(results.front(), [&] { failures_.clear(results.front().name); });
  std::optional<Subject> subject;
  for (SceneResult& result : results) {
    if (!result.acceptable() && (result.failed() || !result.has_old_record)) continue;
    attempt(result, [&] {
      if (is_input(result.reference)) {
        throw Error(
            {"a scene reads this file, so it is not replaced; keep references in a folder of "
             "their own",
             result.reference.string()});
      }
      if (!subject) subject.emplace(result.scene, *this);
      const Error changed({"it changed during the run; run the test again", result.scene.string()});
      if (result.view.value_or(0) >= std::ssize(subject->cameras)) throw Error(changed);
      const std::uint64_t checked = result.digest;
      const Verdict verdict = judge(*subject, result);
      if (result.digest != checked) throw Error(changed);
      store(*subject, verdict, result);
    });
  }
  return subject ? bytes_taken(subject->loaded.scene) : 0;
}

}  // namespace gouraud::golden
