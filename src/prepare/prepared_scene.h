// A scene turned into a Frame, and kept so as the camera moves.
#pragma once

#include <optional>

#include "gouraud/render.h"
#include "prepare/frame.h"

namespace gouraud {

class PreparedScene {
 public:
  /// Throws Error if the scene is not valid.
  explicit PreparedScene(const Scene& scene);

  /// Throws Error, and changes nothing, if the camera is not valid.
  void set_camera(const Camera& camera);

  /// Its camera is placed.
  const Scene& scene() const { return scene_; }
  const World& world() const { return world_; }
  const View& view() const { return *view_; }
  const Frame& frame() const { return frame_; }

  DepthScale depth_scale() const;

 private:
  void add_draws(const std::vector<Object>& objects, const Scene& settings);
  void add_markers();

  Scene scene_;
  World world_;
  std::optional<View> view_;
  Frame frame_{};
  std::optional<Object> normal_markers_;
  std::vector<Object> markers_;
};

}  // namespace gouraud
