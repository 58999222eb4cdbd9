#include "golden/scene_tester.h"

#include <chrono>

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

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

/// The verdict stands even if its pictures cannot be left or removed.
template <typename Work>
void or_warn(SceneResult& result, Work work) {
  try {
    work();
  } catch (const Error& error) {
    result.warnings.push_back(error.diagnostic());
  }
}

std::optional<Image> load_reference(SceneResult& result) {
  std::error_code ignored;
  if (fs::status(result.reference, ignored).type() == fs::file_type::not_found) {
    result.outcome = TestOutcome::kMissing;
    return std::nullopt;
  }
  try {
    return load_image(result.reference);
  } catch (const Error& error) {
    result.outcome = TestOutcome::kBadReference;
    result.error = error.diagnostic();
    return std::nullopt;
  }
}

void write_reference(const Image& picture, SceneResult& result) {
  save_png(picture, result.reference);
  result.outcome = TestOutcome::kUpdated;
  result.error.reset();
}

}  // namespace

SceneTester::SceneTester(const SuiteOptions& options)
    : options_(options),
      render_options_{.simd = options.render.simd},
      load_options_{.settings = options.settings, .strict = true, .assets = make_asset_cache()},
      failures_(options.failures) {
  load_options_.on_file = [this](const fs::path& file) {
    fs::path real = real_path(file);
    const std::lock_guard lock(mutex_);
    if (!real.empty()) inputs_.insert(std::move(real));
  };
}

bool SceneTester::is_input(const fs::path& path) {
  const fs::path real = real_path(path);
  const std::lock_guard lock(mutex_);
  return inputs_.contains(real);
}

SceneTester::Drawing SceneTester::draw(const fs::path& scene) {
  LoadedScene loaded = load_scene(scene, load_options_);
  Image picture;
  locating_errors(loaded, [&] {
    const Warnings warnings = Renderer(loaded.scene, render_options_).render(picture);
    if (!warnings.empty()) throw Error(warnings.front());
  });
  return {std::move(loaded.scene), std::move(picture)};
}

void SceneTester::judge(const Drawing& drawing, SceneResult& result) const {
  const Image& actual = drawing.picture;
  const Tolerance& tolerance = drawing.scene.test;
  const std::optional<Image> expected = load_reference(result);
  if (expected) {
    result.comparison = compare(*expected, actual, tolerance);
    result.outcome = result.comparison->matches() ? TestOutcome::kPassed : TestOutcome::kDifferent;
  }
  if (options_.update && result.outcome == TestOutcome::kMissing) write_reference(actual, result);
  if (options_.update || !result.failed()) return;

  // Leave something to look at.
  or_warn(result, [&] { result.actual = failures_.save(result.name + kActualSuffix, actual); });
  if (!expected) return;
  or_warn(result, [&] {
    result.diff =
        failures_.save(result.name + kDiffSuffix, diff_image(*expected, actual, tolerance));
  });
  if (result.comparison->expected_size == result.comparison->actual_size) {
    result.objects =
        locate_differences(drawing.scene, *expected, actual, tolerance.max_delta, render_options_);
  }
}

void SceneTester::check(SceneResult& result) {
  attempt(result, [&] {
    or_warn(result, [&] { failures_.clear(result.name); });
    judge(draw(result.scene), result);
  });
}

void SceneTester::replace_reference(SceneResult& result) {
  attempt(result, [&] {
    if (is_input(result.reference)) {
      throw Error(
          {"a scene reads this file, so it is not replaced; keep references in a folder of "
           "their own",
           result.reference.string()});
    }
    write_reference(draw(result.scene).picture, result);
  });
}

}  // namespace gouraud::golden
