#include "tools/golden/model_pair.h"

#include "gouraud/report.h"
#include "tools/golden/pixels.h"
#include "tools/golden/reference.h"
#include "tools/golden/wording.h"
#include "tools/inventory/facts.h"

namespace gouraud::golden {
namespace {

std::vector<Camera> shared_cameras(const Scene& before, const Scene& after) {
  std::vector<Camera> cameras = fit_cameras(before);
  if (std::ranges::equal(cameras, fit_cameras(after), still_fits)) return cameras;
  Scene both = before;
  both.objects.insert(both.objects.end(), after.objects.begin(), after.objects.end());
  return fit_cameras(both);
}

}  // namespace

std::size_t ModelPair::worst_view() const { return worst_of(suite.scenes) - suite.scenes.data(); }

ModelPair compare_models(const LoadedScene& before, const LoadedScene& after,
                         const RenderOptions& options) {
  SceneResult common{after.models.at(0).filename().string(), after.models.at(0),
                     before.models.at(0)};
  inventory::TexelChecksums checksums;
  for (ModelChange& change : differences(inventory::take(*model_of(before, 0), checksums),
                                         inventory::take(*model_of(after, 0), checksums))) {
    common.changes.push_back(std::move(change.text));
  }
  if (const auto change =
          describe_change(World(before.scene.objects).bounds, World(after.scene.objects).bounds)) {
    common.reasons.push_back(*change);
  }
  if (common.changes.empty()) common.reasons.emplace_back(kNothingChanged);

  const std::vector<Camera> cameras =
      locating_errors(before, [&] { return shared_cameras(before.scene, after.scene); });
  Renderer old_renderer(before.scene, options);
  Renderer new_renderer(after.scene, options);
  ModelPair pair{{.options = {.models = true}}};
  for (const Camera& camera : cameras) {
    SceneResult& view = pair.suite.scenes.emplace_back(common);
    if (cameras.size() > 1) view.view = static_cast<int>(pair.actual.size());
    old_renderer.set_camera(camera);
    new_renderer.set_camera(camera);
    Image& expected = pair.expected.emplace_back();
    Image& actual = pair.actual.emplace_back();
    old_renderer.render(expected);
    new_renderer.render(actual);

    const Tolerance& tolerance = before.scene.test;
    view.comparison = compare(expected, actual, tolerance);
    const bool is_alike = view.comparison->matches() && (view.view > 0 || view.changes.empty());
    view.outcome = is_alike ? TestOutcome::kPassed : TestOutcome::kDifferent;
    if (view.comparison->matches()) continue;
    view.surfaces =
        locate_with(new_renderer, after.scene, after.models, expected, actual, tolerance.max_delta)
            .surfaces;
  }
  return pair;
}

std::string to_text(const ModelPair& pair) {
  const FailedScene scene{pair.suite.scenes, worst_of(pair.suite.scenes)};
  std::string text = scene.summary() + changes_text(*scene.worst, SIZE_MAX);
  if (const std::optional<Comparison>& comparison = scene.worst->comparison)
    text += after_first_line(comparison->text());
  return text + list_text("surfaces", scene.worst->surfaces) + '\n';
}

}  // namespace gouraud::golden
