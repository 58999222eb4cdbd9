#include "tools/golden/scene_tester.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/camera.h"
#include "gouraud/file.h"
#include "gouraud/report.h"
#include "tools/golden/digest.h"
#include "tools/golden/pixels.h"
#include "tools/golden/pose_settings.h"
#include "tools/golden/reference.h"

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

std::string path_from(const fs::path& folder, const fs::path& file) {
  return RealFolders().of(file).lexically_proximate(real_path(folder)).generic_string();
}

/// How the record of a scene's reference names a file that the scene reads.
std::string recorded_name(const fs::path& file, const SceneResult& result) {
  return printable(path_from(folder_of(result.scene), file));
}

}  // namespace

/// A loaded scene, with a freshly fitted camera for each of its views.
class SceneTester::Subject {
 public:
  Subject(const fs::path& scene, const SceneTester& tester)
      : loaded(load_scene(scene, narrow_poses(scene, tester.load_options_))),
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

 private:
  static std::vector<Camera> fit_cameras(const Scene& scene) {
    return scene.test_turntable > 0 ? turntable(scene, scene.test_turntable)
                                    : std::vector{placed_camera(scene)};
  }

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

std::uint64_t SceneTester::digest_of_file(const fs::path& file) {
  const fs::path real = real_path(file);
  std::unique_lock lock(mutex_);
  if (const auto known = digests_.find(real); known != digests_.end()) return known->second;
  lock.unlock();
  std::error_code absent;
  const std::uint64_t digest =
      fs::is_regular_file(file, absent) ? digest_of_contents(read_file(file)) : 0;
  lock.lock();
  return digests_[real] = digest;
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
  for (const fs::path& file : subject.loaded.files) {
    record.files[recorded_name(file, result)] = digest_of_file(file);
  }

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
    const bool passes = verdict.keeps_image && !verdict.lacks_camera;
    result.outcome = passes ? TestOutcome::kPassed : TestOutcome::kDifferent;
    record.replaced = passes ? earlier.replaced : verdict.reference->digest;
  }

  // All that a reviewer is told follows from the old reference and the new one.
  result.digest = digest_of(result.label(), digest_of_reference(verdict.image_to_store(), record));
  return verdict;
}

void SceneTester::explain_failure(Subject& subject, const Verdict& verdict, SceneResult& result) {
  const auto leave = [&](fs::path& path, const char* suffix, const Image& image) {
    or_warn(result, [&] { path = failures_.save(result.label() + suffix, image); });
  };
  leave(result.actual, kActualSuffix, verdict.actual);
  if (verdict.refitted) leave(result.refitted, kRefittedSuffix, *verdict.refitted);
  if (!verdict.reference) return;

  const LoadedScene& loaded = subject.loaded;
  const auto& [expected, record, revision, digest] = *verdict.reference;
  leave(result.diff, kDiffSuffix, diff_image(expected, verdict.actual, loaded.scene.test));
  if (result.comparison->expected_size == result.comparison->actual_size) {
    Located located = locate_with(subject.renderer, loaded.scene, loaded.models, expected,
                                  verdict.actual, loaded.scene.test.max_delta);
    result.objects = std::move(located.objects);
    result.surfaces = std::move(located.surfaces);
  }

  if (verdict.keeps_image) {
    result.reasons.emplace_back(
        "its reference has no record of the fitted camera, which would hide a change of scale or "
        "place; an update adds the record and keeps the pixels");
  } else if (revision && *revision != kPixelRevision) {
    result.reasons.push_back(fmt::format(
        "its reference is from {} pixel revision ({}, and this is {})",
        *revision < kPixelRevision ? "an earlier" : "a later", *revision, kPixelRevision));
  }
  if (!record) return;
  if (const auto change = describe_change(record->bounds, subject.bounds)) {
    result.reasons.push_back(*change);
  }
  if (verdict.refitted) result.reasons.emplace_back("it no longer fits the reference's camera");
  result.changed_files.emplace();
  for (const fs::path& file : loaded.files) {
    const auto then = record->files.find(recorded_name(file, result));
    // 0.2.0 counted the carriage returns too.
    const auto is_same = [&](std::uint64_t old) {
      return old == digest_of_file(file) || old == digest_of(file_start(file));
    };
    if (then != record->files.end() && is_same(then->second)) continue;
    result.changed_files->push_back(file.lexically_normal());
  }
}

void SceneTester::store(const Verdict& verdict, SceneResult& result) {
  Record record = verdict.record;
  record.scene = path_from(real_path(result.reference).parent_path(), result.scene);
  if (verdict.keeps_image) {
    add_record(record, result.reference, result.scene);
    result.reasons = {"only its record is new"};
  } else {
    if (const auto copy = prepare_to_replace(result.reference, result.scene)) {
      result.warnings.push_back(
          {fmt::format("another program wrote this reference, so a copy is kept as {}; delete that "
                       "if you do not need it",
                       copy->filename().string()),
           result.reference.string()});
    }
    save_reference(verdict.image_to_store(), record, result.reference);
  }
  result.outcome = TestOutcome::kUpdated;
  result.error.reset();
}

std::size_t SceneTester::check(std::vector<SceneResult>& results) {
  SceneResult whole = std::move(results.front());
  whole.reference = options_.references / (whole.name + ".png");
  if (!options_.reviewed) or_warn(whole, [&] { failures_.clear(whole.name); });
  std::optional<Subject> subject;
  attempt(whole, [&] { subject.emplace(whole.scene, *this); });
  results = {whole};
  if (!subject) return 0;

  const Scene& scene = subject->loaded.scene;
  results.resize(subject->cameras.size(), {whole.name, whole.scene});
  for (int view = 0; view < std::ssize(results); ++view) {
    SceneResult& result = results[view];
    if (scene.test_turntable > 0) result.view = view;
    result.reference = options_.references / (result.label() + ".png");
    attempt(result, [&] {
      const Verdict verdict = judge(*subject, result);
      if (!options_.update && result.failed()) explain_failure(*subject, verdict, result);
      if (options_.update && !options_.reviewed && result.outcome == TestOutcome::kMissing) {
        store(verdict, result);
      }
    });
  }
  return bytes_taken(scene);
}

std::size_t SceneTester::replace_references(std::vector<SceneResult>& results) {
  if (options_.reviewed) or_warn(results.front(), [&] { failures_.clear(results.front().name); });
  std::optional<Subject> subject;
  for (SceneResult& result : results) {
    if (!result.acceptable()) continue;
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
      store(verdict, result);
    });
  }
  return subject ? bytes_taken(subject->loaded.scene) : 0;
}

}  // namespace gouraud::golden
