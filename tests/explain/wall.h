// A scene whose numbers can be worked out on paper.
#pragma once

#include <string>
#include <vector>

#include "gouraud/scene_file.h"

namespace gouraud {

/// A wall of two triangles from (0, 0) to (8, 8), a pixel to a unit, seen from 10 away. Its lower
/// left corner is vertex 0, at pixel 2,10. The lamp is at (3, 0, 4), so there L = (0.6, 0, 0.8) and
/// d = 5.
inline constexpr char kWall[] = R"(
image = {width = 12, height = 12, pixel_center = 0}
camera = {position = [4, 4, 10], target = [4, 4, 0], projection = "orthographic", height = 12}
lighting = {ambient = 0.2, local_viewer = false}
light = [{type = "point", name = "lamp", position = [3, 0, 4], attenuation = [1, 0.1, 0.02]}]
material.paint = {diffuse = [1, 0.5, 0.25], specular = 0.5, power = 2}

[[object]]
name = "wall"
shape = "plane"
material = "paint"
segments = 1
scale = 4
rotate = [90, 0, 0]
translate = [4, 4, 0]
)";

/// Paths in the settings start from scenes/assets.
inline Scene wall(const std::vector<std::string>& settings = {}) {
  return load_scene(GOURAUD_SOURCE_DIR "/scenes/assets/wall.toml",
                    {.settings = settings, .text = kWall})
      .scene;
}

}  // namespace gouraud
