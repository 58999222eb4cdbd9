// The scene that a model gets when it is rendered on its own.
#include <algorithm>
#include <string_view>

#include "files/model/model_format.h"
#include "files/scene_file/document.h"

namespace gouraud {
namespace {

// The lights follow the camera, so every view and every frame of a turntable is lit alike. They
// sum to about 1.25 where they are strongest, since exporters mostly write a Kd of 0.8 or less.
// Both dark and light models stand out against the slate background.
// Some defaults are spelt out because `gouraud init` prints this scene for people to edit.
constexpr std::string_view kScene = R"(
image = { width = 800, height = 600, background = "#59626e", samples = 4 }
camera = { up = [0, 1, 0], azimuth = 30, elevation = 20, fov = 30 }
lighting = { shading = "gouraud", ambient = 0.34 }
material.plain_grey = { diffuse = 0.7, specular = 0.2, power = 24 }

[[light]]
type = "directional"
name = "key"
space = "camera"
direction = [0.5, -0.6, -0.7]
diffuse = [0.88, 0.87, 0.84]
specular = 0.5

[[light]]
type = "directional"
name = "fill"
space = "camera"
direction = [-0.9, 0.1, -0.25]
diffuse = [0.38, 0.4, 0.44]
specular = 0

[[object]]
default_material = "plain_grey"
rotate = [0, 0, 0]
normals = "file"
line_width = 2
point_size = 3
ambient_follows_diffuse = true
white_under_texture = true
light_untextured = true
mirrors_and_glass = true
crisp_pixel_art = true
default_filter = "anisotropic"
)";

/// Moved, since a copy would lose its line numbers.
toml::table take_first_model(toml::table& studio) {
  if (toml::array* objects = studio["object"].as_array()) {
    for (toml::node& object : *objects) {
      toml::table* table = object.as_table();
      if (table != nullptr && table->contains("mesh")) return std::move(*table);
    }
  }
  return {};
}

bool has_z_up(const toml::table& scene) { return scene["camera"]["up"][2].value_or(0.0) > 0; }

bool is_turned(const toml::table& object) {
  const auto is_zero = [&](int axis) { return object["rotate"][axis].value_or(0.0) == 0; };
  return object.contains("matrix") || !(is_zero(0) && is_zero(1) && is_zero(2));
}

}  // namespace

toml::table bare_mesh_scene(const std::string& mesh, ModelFormat format) {
  toml::table scene = toml::parse(kScene);
  scene["object"][0].as_table()->insert("mesh", mesh);
  // STL and 3MF files come from CAD and 3D printing, where z is up.
  if (format == ModelFormat::kStl || format == ModelFormat::k3mf)
    scene["camera"].as_table()->insert_or_assign("up", toml::array{0, 0, 1});
  return scene;
}

void put_in_studio(const toml::table& bare, toml::table& studio,
                   const std::vector<std::string>& settings) {
  toml::table object = take_first_model(studio);
  object.erase("mesh");
  for (const auto& [key, value] : *bare["object"][0].as_table()) {
    if (key != "rotate") object.insert(key, value);
  }

  // A format with z up, such as STL, is stood upright in a scene with y up.
  const auto sets_up = [](const std::string& setting) { return setting.starts_with("camera.up"); };
  if (has_z_up(bare) && !has_z_up(studio) && !is_turned(object) &&
      std::none_of(settings.begin(), settings.end(), sets_up)) {
    object.insert_or_assign("rotate", toml::array{-90, 0, 0});
  }
  studio.insert_or_assign("object", toml::array{std::move(object)});

  if (toml::table* materials = studio.insert("material", toml::table{}).first->second.as_table()) {
    for (const auto& [name, material] : *bare["material"].as_table())
      materials->insert(name, material);
  }
  if (!studio.contains("light") && !studio.contains("lighting")) {
    for (const char* key : {"light", "lighting"}) studio.insert(key, *bare.get(key));
  }
}

void light_seen_side(toml::table& scene, ModelFormat format) {
  toml::table* const object = scene["object"][0].as_table();
  if (object == nullptr) return;
  // Only a glTF's materials say which sides are seen, and the object's own keys overrule them.
  const bool materials_decide =
      format == ModelFormat::kGltf && !object->contains("material") && !object->contains("cull");
  if (!materials_decide) object->insert("two_sided", true);
}

}  // namespace gouraud
