// One scene of a batch, loaded once and shared by the frames of all its views and times.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/plan.h"
#include "gouraud/camera.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"

namespace gouraud::cli {

using Names = std::shared_ptr<const std::vector<std::string>>;

struct DrawnFrame {
  std::vector<RenderTarget> targets{};  ///< One for each image of the frame.
  std::vector<Names> names{};           ///< Of each target's numbers, if it has parts or materials.
  Camera camera{};
  double time = 0;
  /// Where the first model's origin is, in pixels from the top left corner. Unset behind the eye.
  std::optional<Vec2> origin{};
  Warnings warnings{};
};

class PosedScene {
 public:
  /// Poses the scene for each time, and fits the cameras to all the poses. Throws Error.
  PosedScene(LoadedScene loaded, const Plan& plan, RenderOptions render);

  const LoadedScene& loaded() const { return loaded_; }

  /// Safe to call from several threads. It is fastest if the frames of one time come together.
  /// Throws Error, with file and line.
  DrawnFrame draw(const Frame& frame);

 private:
  /// The scene at one time.
  struct Moment {
    double time = 0;
    Scene scene{};
    std::vector<Names> names{};  ///< As DrawnFrame's.
  };

  /// It can take another camera, but no other pose or ground.
  struct IdleRenderer {
    std::size_t moment;
    std::optional<double> ground_level;
    Renderer renderer;
  };

  void pose_scene();
  void fit_views();
  void find_depth_scales();
  Renderer take_renderer(std::size_t moment, std::size_t view);
  void keep_renderer(std::size_t moment, std::size_t view, Renderer renderer);

  LoadedScene loaded_;
  const Plan& plan_;
  RenderOptions options_;
  Vec3 origin_;
  std::vector<Moment> moments_;
  std::vector<Camera> cameras_;  ///< One for each view, or none for the scene's own.
  std::vector<std::optional<double>> ground_levels_;  ///< One for each view.
  std::vector<DepthScale> depth_scales_;  ///< One for each view, if an image shows depth.
  std::vector<RenderTarget> targets_;     ///< Not yet drawn.
  std::mutex mutex_;
  std::vector<IdleRenderer> idle_;
};

}  // namespace gouraud::cli
