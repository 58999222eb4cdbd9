#include "cli/stage.h"

#include <utility>

#include "gouraud/camera.h"

namespace gouraud::cli {

Stage::Stage(const std::filesystem::path& input, const LoadOptions& load, RenderOptions render,
             int turns)
    : loaded_(load_scene(input, load)), options_(std::move(render)) {
  locating_errors(loaded_, [&] {
    if (turns > 0) cameras_ = turntable(loaded_.scene, turns);
  });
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
  DrawnFrame frame;
  locating_errors(loaded_, [&] {
    Renderer renderer = take_renderer();
    if (!cameras_.empty()) renderer.set_camera(cameras_[turn]);
    for (const Diagnostic& warning : renderer.render(frame.image)) {
      frame.warnings.push_back(locate(loaded_, warning));
    }
    if (loaded_.scene.image.show == Show::kDepth) {
      Scene turned = loaded_.scene;
      if (!cameras_.empty()) turned.camera = cameras_[turn];
      frame.depth = depth_scale(turned);
    }
    if (cameras_.size() > 1) {
      const std::lock_guard lock(mutex_);
      idle_.push_back(std::move(renderer));
    }
  });
  return frame;
}

}  // namespace gouraud::cli
