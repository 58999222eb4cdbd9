// A scene turned into a PreparedScene, and kept so as the camera moves.
#pragma once

#include <map>
#include <optional>

#include "base/parallel.h"
#include "gouraud/render.h"
#include "gouraud/scene.h"
#include "renderer/prepare/prepared_scene.h"
#include "renderer/prepare/texture_binding.h"
#include "renderer/scene/numbering.h"

namespace gouraud {

class Preparation {
 public:
  /// Throws Error if the scene is not valid.
  explicit Preparation(const Scene& scene);

  /// Throws Error, and changes nothing, if the camera is not valid.
  void set_camera(const Camera& camera);

  /// Makes ready to draw this. The mean of two surfaces' values would describe neither, so a buffer
  /// has one sample in each pixel.
  void set_show(Show show);

  /// Loads the mipmap levels that a frame found missing. Throws Error if that fails.
  void load_levels(const std::map<const Mipmaps*, int>& finest_wanted);
  void load_all_levels();

  /// Its camera is placed.
  const Scene& scene() const { return scene_; }
  const World& world() const { return world_; }
  const View& view() const { return *view_; }
  const PreparedScene& prepared() const { return prepared_; }

  DepthScale depth_scale() const;
  const Numbering& numbering() const;  ///< It is made when it is first asked for, by any thread.

 private:
  void make_draws();
  void add_draws(const Scene& source, const std::vector<Instance>& instances, Show term);
  void add_markers();
  void add_ground();
  void follow_camera();
  int lighting_of(const Object& object);

  Scene scene_;
  World world_;
  std::optional<View> view_;
  Show term_ = Show::kColor;
  TextureBinder textures_;
  std::map<std::vector<std::string>, int> light_lists_;  ///< To their place in `lightings`.
  PreparedScene prepared_{};

  mutable Once numbered_;
  mutable std::optional<Numbering> numbering_;

  std::optional<Object> normal_markers_;
  Scene markers_;
  Scene ground_;
  bool shows_ground_ = false;
  std::array<std::size_t, 2> materials_and_states_{};  ///< How many come before the markers'.
};

}  // namespace gouraud
