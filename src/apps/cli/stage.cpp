#include "apps/cli/stage.h"

#include <algorithm>
#include <utility>

#include "gouraud/scene.h"

namespace gouraud::cli {

Stage::Stage(LoadedScene loaded, const Plan& plan, RenderOptions render)
    : loaded_(std::move(loaded)), options_(std::move(render)) {
  locating_errors(loaded_, [&] {
    if (const int turns = plan.request().turntable) cameras_ = turntable(loaded_.scene, turns);
    const std::vector<Show> own = {loaded_.scene.image.show};
    for (const Show show : plan.shows().empty() ? own : plan.shows()) {
      RenderTarget& target =
          targets_.emplace_back(RenderTarget{show, plan.to_npy() && is_buffer(show)});
      if (show == Show::kDepth && !target.exact) target.depth_scale = depth_scale_of_all_frames();
    }
  });
}

// One scale, so that a grey level means the same depth throughout a turntable.
DepthScale Stage::depth_scale_of_all_frames() {
  constexpr std::size_t kMostViews = 720;  // Depths hardly change within half a degree.
  Renderer& renderer = idle_.emplace_back(take_renderer());
  if (!cameras_.empty()) renderer.set_camera(cameras_.front());
  DepthScale all = renderer.depth_scale();
  for (std::size_t i = 1; i < cameras_.size(); i += cameras_.size() / kMostViews + 1) {
    renderer.set_camera(cameras_[i]);
    const DepthScale one = renderer.depth_scale();
    all = {std::min(all.white, one.white), std::max(all.black, one.black)};
  }
  return all;
}

Renderer Stage::take_renderer() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return Renderer(loaded_.scene, options_);
  }
  Renderer renderer = std::move(idle_.back());
  idle_.pop_back();
  return renderer;
}

DrawnFrame Stage::draw(std::size_t turn) {
  DrawnFrame frame{targets_};
  locating_errors(loaded_, [&] {
    Renderer renderer = take_renderer();
    if (!cameras_.empty()) renderer.set_camera(cameras_[turn]);
    for (const Diagnostic& warning : renderer.render(frame.targets)) {
      frame.warnings.push_back(locate(loaded_, warning));
    }
    frame.camera = camera_matrices(renderer.camera(), loaded_.scene.image);
    if (cameras_.size() > 1) {
      const std::lock_guard lock(mutex_);
      idle_.push_back(std::move(renderer));
    }
  });
  return frame;
}

}  // namespace gouraud::cli
