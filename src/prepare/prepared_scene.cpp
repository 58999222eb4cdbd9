#include "prepare/prepared_scene.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/algebra.h"
#include "prepare/lights.h"
#include "prepare/markers.h"
#include "prepare/materials.h"
#include "scene/fitting.h"

namespace gouraud {
namespace {

const Scene& validated(const Scene& scene) {
  validate(scene);
  return scene;
}

/// A plane is inside the view volume, so each is moved out by a few roundings' worth.
DepthLimits depth_limits(const View& view) {
  constexpr double kSlack = 4e-7;
  return {static_cast<float>(view.nearest + kSlack * std::abs(view.nearest)),
          static_cast<float>(view.farthest - kSlack * std::abs(view.farthest))};
}

Eye make_eye(const Camera& camera, const View& view) {
  const double to_target = (to_eigen(*camera.target) - to_eigen(view.eye)).norm();
  return {view.rays_meet_at_eye, view.eye, 1e-3 * to_target};
}

}  // namespace

PreparedScene::PreparedScene(const Scene& scene) : scene_(validated(scene)), world_(scene.objects) {
  const ImageSettings& image = scene.image;
  frame_.width = image.width;
  frame_.height = image.height;
  // The mean of two depths or two object colours would name neither.
  frame_.samples = image.show == Show::kObject || image.show == Show::kDepth ? 1 : image.samples;
  frame_.has_alpha = image.background_alpha.has_value();
  frame_.background = to_floats(image.background);
  for (float& channel : frame_.background) channel = std::clamp(channel, 0.F, 1.F);
  frame_.background_alpha = static_cast<float>(image.background_alpha.value_or(1));
  frame_.affine = scene.lighting.interpolation == Interpolation::kAffine;

  add_draws(scene.objects, scene);
  if (image.normal_markers) normal_markers_ = normal_markers(world_);
  set_camera(scene.camera);
}

void PreparedScene::add_draws(const std::vector<Object>& objects, const Scene& settings) {
  MaterialTable table(frame_);
  for (const Object& object : objects) {
    const std::size_t index = frame_.draws.size();
    const Draw* last = index > 0 ? &frame_.draws.back() : nullptr;
    const Rgba id = object_color(index);
    frame_.draws.push_back({
        .instance =
            index < world_.instances.size() ? world_.instances[index] : make_instance(object),
        .placement = {},
        .cull = object.cull,
        .two_sided = object.two_sided,
        .first_triangle = last ? last->first_triangle + last->mesh().triangle_count : 0,
        .first_material = static_cast<int>(frame_.materials.size()),
        .one_material = object.materials.size() <= 1,
        .id_color = to_floats({id[0] / 255., id[1] / 255., id[2] / 255.}),
    });
    const PreparedMesh& mesh = *object.mesh.prepared();
    for (const Material& material : object.materials) table.add(material, mesh, settings);
    if (object.materials.empty()) table.add({}, mesh, settings);
  }
}

/// Markers follow the scene's own draws, and replace those of the last camera.
void PreparedScene::add_markers() {
  if (!markers_.empty()) {
    frame_.materials.resize(frame_.draws[scene_.objects.size()].first_material);
    frame_.draws.resize(scene_.objects.size());
    frame_.surfaces.pop_back();  // They all share one.
  }
  markers_.clear();
  if (scene_.image.light_markers) markers_ = light_markers(scene_.lights, scene_.image, *view_);
  if (normal_markers_) markers_.push_back(*normal_markers_);
  add_draws(markers_, Scene{});
}

void PreparedScene::set_camera(const Camera& camera) {
  validate(camera);
  const Camera placed = fit_camera(camera, scene_.image, world_);
  const View& view = view_.emplace(View(placed, scene_.image, world_.bounds));
  scene_.camera = placed;

  frame_.limits = depth_limits(view);
  frame_.eye = make_eye(placed, view);
  frame_.lighting = make_lighting(scene_, view);
  if (scene_.fog) frame_.fog = make_fog(*scene_.fog, scene_.lighting.shading, view);
  if (scene_.image.show == Show::kDepth) {
    const auto [white, black] = depth_scale();
    frame_.depth_grey_slope = static_cast<float>(-view.forward * view.unit / (black - white));
    frame_.depth_grey_offset = static_cast<float>(black / (black - white));
  }

  add_markers();
  tbb::parallel_for(tbb::blocked_range(frame_.draws.begin(), frame_.draws.end(), 128),
                    [&](const auto& draws) {
                      for (Draw& draw : draws) draw.placement = place(draw.instance, view);
                    });
}

DepthScale PreparedScene::depth_scale() const {
  const Camera& camera = scene_.camera;
  auto [nearest, farthest] = depth_range(world_, *view_);
  if (!camera.projection_matrix) {
    nearest = std::max(nearest, camera.near.value_or(0));
    farthest = std::min(farthest, camera.far.value_or(farthest));
  }
  // Black lies a quarter of the scene's depth beyond it, so the far end shows against black.
  const double extent = std::max(farthest - nearest, 1e-3 * view_->unit);
  return {nearest, nearest + 1.25 * extent};
}

DepthScale depth_scale(const Scene& scene) { return PreparedScene(scene).depth_scale(); }

Rgba object_color(std::size_t index) {
  // An odd factor permutes the 24-bit numbers, so only the 2^24th object is black or a repeat.
  const std::size_t color = (index + 1) * 0x4F9DE7;
  return {static_cast<std::uint8_t>(color), static_cast<std::uint8_t>(color >> 8),
          static_cast<std::uint8_t>(color >> 16), 255};
}

}  // namespace gouraud
