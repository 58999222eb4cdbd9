// Models from files: OBJ with MTL, glTF, GLB, STL and PLY. docs/models.md gives the rules.
//
//   const Model model = load_model("chair.glb");
//   scene.objects.push_back({.mesh = model.mesh, .materials = model.materials});
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Ways to read a model's materials as its maker meant them. A bare model has all the flags set.
struct MaterialRules {
  bool ambient_follows_diffuse = false;    ///< An MTL's Ka is ignored.
  bool white_under_texture = false;        ///< An MTL's grey Kd is white if there is a map_Kd.
  bool light_untextured = false;           ///< An MTL's illum 0 is lit if there is no map_Kd.
  bool crisp_pixel_art = false;            ///< A tiny texture has the nearest filter.
  std::optional<Filter> default_filter{};  ///< For the other materials. Unset: trilinear.
  bool mirrors_and_glass =
      false;  ///< An MTL's black mirror is silver, and its black glass is clear.
};

struct ModelOptions {
  std::string encoding{};  ///< Of the OBJ and MTL text, as iconv names it. Empty: UTF-8.
  Normals normals = Normals::kFile;
  bool read_materials = true;  ///< False: no MTL or texture is opened, and there is one material.
  /// Loads a texture file that the model names, on any thread; for sharing them. Empty:
  /// `load_image`.
  std::function<Texture(const std::filesystem::path&)> load_texture{};
  /// The model may name files in or below these folders, as well as its own and "textures".
  std::vector<std::filesystem::path> asset_roots{};
  MaterialRules rules{};
};

struct Model {
  Mesh mesh{};
  /// For Object::materials. Faces with no material, or one that is not defined, have an unnamed
  /// one.
  std::vector<Material> materials{};
  Warnings warnings{};
  std::vector<std::filesystem::path> files{};  ///< Every file that was read, the model first.
  Warnings framing_warnings{};  ///< Those that matter only if the camera is fitted to the model.
};

/// Whether the name ends in .obj, .gltf, .glb, .stl or .ply, in any letter case. Opens nothing.
bool is_model_file(const std::filesystem::path& path);

/// Reads the format that the name ends in, or OBJ if that is no known format. Throws Error, with
/// the file and any line, if the model or a file that it names is broken.
Model load_model(const std::filesystem::path& path, const ModelOptions& options = {});

}  // namespace gouraud
