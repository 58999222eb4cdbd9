#include "apps/cli/posed_scene.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/algebra.h"
#include "base/parallel.h"
#include "gouraud/model.h"
#include "renderer/scene/ground.h"
#include "renderer/scene/view.h"

namespace gouraud::cli {
namespace {

/// That of the first object with a clip, or else the first model, or else the first object.
Vec3 model_origin(const LoadedScene& loaded) {
  const auto rank = [&](std::size_t i) {
    return loaded.models[i].empty() ? 0 : pose_of(loaded, i).clip ? 2 : 1;
  };
  if (loaded.scene.objects.empty()) return {};
  std::size_t best = 0;
  for (std::size_t i = 1; i < loaded.scene.objects.size(); ++i) {
    if (rank(i) > rank(best)) best = i;
  }
  const Object& object = loaded.scene.objects[best];
  if (!object.matrix) return object.translate;
  const Matrix4 m = divided_by_w(*object.matrix);
  return {m[0][3], m[1][3], m[2][3]};
}

/// The middle of pixel (i, j) is at (i + 0.5, j + 0.5).
std::optional<Vec2> project(const Vec3& point, const Camera& placed, const ImageSettings& image) {
  const CameraMatrices camera = camera_matrices(placed, image);
  const Eigen::Vector4d in_view = to_eigen(camera.view) * to_eigen(point).homogeneous();
  const Eigen::Vector4d clip = to_eigen(camera.projection) * in_view;
  if (!(clip.w() > 0)) return std::nullopt;
  const Eigen::Vector3d ndc = clip.hnormalized();
  const double shift = 0.5 - image.pixel_center;
  return Vec2{(1 + ndc.x()) * image.width / 2 + shift, (1 - ndc.y()) * image.height / 2 + shift};
}

std::vector<Camera> fit_turntable(int views, const Scene& scene, const World& world) {
  const Camera first = fit_camera(scene.camera, scene, world, views);
  std::vector<Camera> cameras(views);
  for (int i = 0; i < views; ++i) cameras[i] = orbit(first, 360.0 * i / views);
  return cameras;
}

std::vector<Camera> fit_listed_cameras(const CameraList& list, const Scene& scene,
                                       const World& world) {
  std::vector<Camera> cameras(list.size());
  for_each_index(cameras.size(), [&](std::size_t i) {
    try {
      const Camera asked = list.apply(i, scene.camera);
      validate(asked);
      cameras[i] = fit_camera(asked, scene, world);
      validate(cameras[i]);
    } catch (const Error& error) {
      throw Error(list.locate(i, error.diagnostic()));
    }
  });
  return cameras;
}

Names names_of_numbers(const Scene& scene, Show show) {
  if (show != Show::kPart && show != Show::kMaterial) return nullptr;
  return std::make_shared<const std::vector<std::string>>(
      show == Show::kPart ? part_names(scene) : material_names(scene));
}

}  // namespace

PosedScene::PosedScene(LoadedScene loaded, const Plan& plan, RenderOptions render)
    : loaded_(std::move(loaded)),
      plan_(plan),
      options_(std::move(render)),
      origin_(model_origin(loaded_)) {
  locating_errors(loaded_, [&] {
    pose_scene();
    fit_views();
    const std::vector<Show> own = {loaded_.scene.image.show};
    for (const Show show : plan.shows().empty() ? own : plan.shows()) {
      targets_.push_back({show, plan.to_npy() && is_buffer(show)});
      if (show == Show::kDepth && !plan.to_npy()) find_depth_scales();
      for (Moment& moment : moments_) moment.names.push_back(names_of_numbers(moment.scene, show));
    }
  });
}

// The times are spread over the longest clip.
void PosedScene::pose_scene() {
  std::vector<std::size_t> animated;
  double duration = 0;
  for (std::size_t i = 0; i < loaded_.scene.objects.size(); ++i) {
    const std::optional<ClipChoice> clip = pose_of(loaded_, i).clip;
    if (!clip) continue;
    animated.push_back(i);
    duration = std::max(duration, find_clip(*model_of(loaded_, i), *clip).duration);
  }
  const int count = plan_.request().frames;
  if (count == 0) {
    moments_ = {{animated.empty() ? 0 : pose_of(loaded_, animated.front()).time, loaded_.scene}};
    return;
  }
  if (animated.empty()) {
    throw Error({"--frames plays a clip; add --clip NAME, with a name that 'gouraud info' lists"});
  }

  moments_.assign(count, {0, loaded_.scene});
  for_each_index(moments_.size(), [&](std::size_t k) {
    Moment& moment = moments_[k];
    moment.time = static_cast<double>(k) * duration / count;
    for (const std::size_t object : animated) {
      Pose now = pose_of(loaded_, object);
      if (std::exchange(now.time, moment.time) == moment.time) continue;
      moment.scene.objects[object].mesh = pose(*model_of(loaded_, object), now);
    }
  });
}

void PosedScene::fit_views() {
  const Scene& scene = loaded_.scene;
  ground_levels_.assign(plan_.view_count(), scene.image.ground_level);
  const bool has_list = plan_.cameras().size() > 0;
  if (!has_list && plan_.request().turntable == 0 && moments_.size() == 1) return;

  std::vector<Object> objects;
  for (const Moment& moment : moments_) {
    objects.insert(objects.end(), moment.scene.objects.begin(), moment.scene.objects.end());
  }
  const World world(objects);
  cameras_ = has_list ? fit_listed_cameras(plan_.cameras(), scene, world)
                      : fit_turntable(static_cast<int>(plan_.view_count()), scene, world);

  // One ground serves all the times, or it would follow a jump.
  if (!has_ground(scene)) return;
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    ground_levels_[i] = Ground(scene.image, cameras_[i], world).level;
  }
}

// A grey level means the same depth at every time, and throughout a turntable.
void PosedScene::find_depth_scales() {
  constexpr std::size_t kMostViews = 720;  // Depths hardly change within half a degree.
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const std::size_t views = plan_.view_count();
  const bool shares_one = plan_.cameras().size() == 0;
  depth_scales_.assign(views, {kFar, -kFar});
  for (std::size_t moment = 0; moment < moments_.size(); ++moment) {
    Renderer renderer = take_renderer(moment, 0);
    for (std::size_t i = 0; i < views; i += shares_one ? views / kMostViews + 1 : 1) {
      if (!cameras_.empty()) renderer.set_camera(cameras_[i]);
      const DepthScale one = renderer.depth_scale();
      DepthScale& all = depth_scales_[shares_one ? 0 : i];
      all = {std::min(all.white, one.white), std::max(all.black, one.black)};
    }
    keep_renderer(moment, 0, std::move(renderer));
  }
  if (shares_one) std::ranges::fill(depth_scales_, DepthScale(depth_scales_.front()));
}

// One that does not suit makes way, so there are never more of them than threads.
Renderer PosedScene::take_renderer(std::size_t moment, std::size_t view) {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find_if(idle_, [&](const IdleRenderer& idle) {
    return idle.moment == moment && idle.ground_level == ground_levels_[view];
  });
  if (found != idle_.end()) {
    Renderer renderer = std::move(found->renderer);
    idle_.erase(found);
    return renderer;
  }
  if (!idle_.empty()) idle_.erase(idle_.begin());
  lock.unlock();

  Scene scene = moments_[moment].scene;
  scene.image.ground_level = ground_levels_[view];
  if (!cameras_.empty()) scene.camera = cameras_.front();  // This saves it a fit.
  return Renderer(scene, options_);
}

void PosedScene::keep_renderer(std::size_t moment, std::size_t view, Renderer renderer) {
  const std::lock_guard lock(mutex_);
  idle_.push_back({moment, ground_levels_[view], std::move(renderer)});
}

DrawnFrame PosedScene::draw(const Frame& frame) {
  const Moment& moment = moments_[frame.moment];
  DrawnFrame drawn{.targets = targets_, .names = moment.names, .time = moment.time};
  for (RenderTarget& target : drawn.targets) {
    if (target.show == Show::kDepth && !target.exact)
      target.depth_scale = depth_scales_[frame.view];
  }
  locating_errors(loaded_, [&] {
    Renderer renderer = take_renderer(frame.moment, frame.view);
    if (!cameras_.empty()) renderer.set_camera(cameras_[frame.view]);
    for (const Diagnostic& warning : renderer.render(drawn.targets)) {
      drawn.warnings.push_back(plan_.cameras().size() > 0 && warning.key.starts_with("camera")
                                   ? plan_.cameras().locate(frame.view, warning)
                                   : locate(loaded_, warning));
    }
    drawn.camera = renderer.camera();
    drawn.origin = project(origin_, drawn.camera, loaded_.scene.image);
    if (cameras_.size() > 1) keep_renderer(frame.moment, frame.view, std::move(renderer));
  });
  return drawn;
}

}  // namespace gouraud::cli
