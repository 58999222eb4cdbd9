#include "scene_file/bare_mesh.h"

#include <string_view>

namespace gouraud {
namespace {

// The lights follow the camera, so every view and every frame of a turntable is lit alike. They
// sum to about 1 where they are strongest, so a white material keeps its shape without clipping.
// Some defaults are spelt out because `gouraud init` prints this scene for people to edit.
constexpr std::string_view kScene = R"(
image = { width = 800, height = 600, background = 0, samples = 4 }
camera = { up = [0, 1, 0], azimuth = 30, elevation = 20, fov = 30 }
lighting = { shading = "gouraud", ambient = 0.25 }
material.plain_grey = { diffuse = 0.8, specular = 0.15, power = 24 }

[[light]]
type = "directional"
name = "key"
space = "camera"
direction = [0.55, -0.65, -0.7]
diffuse = [0.76, 0.74, 0.7]
specular = 0.5

[[light]]
type = "directional"
name = "fill"
space = "camera"
direction = [-0.85, 0.05, -0.4]
diffuse = [0.27, 0.29, 0.33]
specular = 0

[[object]]
default_material = "plain_grey"
rotate = [0, 0, 0]
two_sided = true
normals = "file"
)";

}  // namespace

toml::table bare_mesh_scene(const std::string& mesh) {
  toml::table scene = toml::parse(kScene);
  scene["object"][0].as_table()->insert("mesh", mesh);
  return scene;
}

}  // namespace gouraud
