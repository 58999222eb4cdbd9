// The classic mistakes of a new renderer, each as a way to make it on purpose.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud::golden {

/// A mistake is made in the scene before it is drawn, or in the picture afterwards. Variants of
/// one mistake share an id.
struct Mistake {
  std::string id{};
  std::string description{};
  std::function<void(Scene&)> in_scene{};
  std::function<void(Image&)> in_picture{};
  bool turns_picture = false;  ///< It moves pixels and changes none.
  bool one_row_up = false;     ///< What `in_scene` draws belongs a row higher.
};

/// The mistakes that need no new render. Each treats rows alike, and columns too.
std::vector<Mistake> picture_mistakes(const Rgba& background);

/// Those that could change how this scene is drawn, but for missing lights.
std::vector<Mistake> scene_mistakes(const Scene& scene);

Mistake missing_light(const Scene& scene, std::size_t index);

/// No classic mistake, but one that can pass for some: all but the background is scaled by `gain`.
Mistake scaled_brightness(double gain, const Rgba& background);

/// Leaves only what this light adds to the picture.
void isolate_light(Scene& scene, std::size_t index);

}  // namespace gouraud::golden
