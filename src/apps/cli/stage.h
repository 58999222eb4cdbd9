// One scene of a batch, loaded once and shared by the frames of its turntable.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "apps/cli/plan.h"
#include "gouraud/camera.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"

namespace gouraud::cli {

struct DrawnFrame {
  std::vector<RenderTarget> targets{};  ///< One for each image of the frame.
  CameraMatrices camera{};
  Warnings warnings{};
};

class Stage {
 public:
  /// Fits the scene's turntable, if the plan has one. Throws Error.
  Stage(LoadedScene loaded, const Plan& plan, RenderOptions render);

  const LoadedScene& loaded() const { return loaded_; }

  /// Safe to call from several threads. Throws Error, with file and line.
  DrawnFrame draw(std::size_t turn);

 private:
  Renderer take_renderer();
  DepthScale depth_scale_of_all_frames();

  LoadedScene loaded_;
  RenderOptions options_;
  std::vector<Camera> cameras_;
  std::vector<RenderTarget> targets_;  ///< Not yet drawn.
  std::mutex mutex_;
  std::vector<Renderer> idle_;  ///< Kept between frames for their working memory.
};

}  // namespace gouraud::cli
