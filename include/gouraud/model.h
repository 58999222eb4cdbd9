// Models from files. docs/models.md lists the formats and gives the rules.
//
//   const Model model = load_model("chair.glb");
//   scene.objects.push_back({.mesh = model.mesh, .materials = model.materials});
//   scene.objects[0].mesh = pose(model, {.clip = "Fold", .time = 0.5, .hide = {"Cushion*"}});
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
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
  bool mirrors_and_glass = false;          ///< An MTL's black mirror is silver, black glass clear.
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
  /// The scene's. A .x file keeps its own numbers in a left-handed one, and otherwise has z
  /// negated.
  Handedness handedness = Handedness::kRight;
};

/// A glTF's node, an OBJ's object or group, or an STL's solid. Two may have one name.
struct Part {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< An earlier one of Model::parts.
};

struct ClipKeys;
struct ModelSource;
struct Rig;

/// One of a model's animations.
struct Clip {
  std::string name{};   ///< "clip_N" if the file gives none, where N is its index.
  double duration = 0;  ///< The time of its last key, in seconds.
  std::shared_ptr<const ClipKeys> keys{};  ///< For `pose`.

  /// What is broken in it, if anything. Its keys are not read until this or `pose` is called.
  std::optional<Diagnostic> fault() const;
};

struct Model {
  Mesh mesh{};  ///< The whole model, at rest.
  /// For Object::materials. Faces with no material, or one that is not defined, have an unnamed
  /// one.
  std::vector<Material> materials{};
  Warnings warnings{};
  std::vector<std::filesystem::path> files{};  ///< Every file that was read, the model first.
  Warnings framing_warnings{};  ///< Those that matter only if the camera is fitted to the model.
  std::vector<Part> parts{};
  std::vector<Clip> clips{};
  std::shared_ptr<const Rig> rig{};  ///< Its shared meshes, skins and morph targets, for `pose`.
  std::shared_ptr<const ModelSource> source{};  ///< What is not drawn, for `take_inventory`.
};

/// A clip's name, or its index from 0.
using ClipChoice = std::variant<std::string, std::size_t>;

struct Pose {
  std::optional<ClipChoice> clip{};  ///< Unset: at rest.
  double time = 0;  ///< In seconds. Before the clip's first key and after its last, the pose holds.
  /// Parts to leave out, with every part under them. In these patterns * stands for any text and ?
  /// for one character. One that is a part's whole name matches only that name.
  std::vector<std::string> hide{};
};

/// Whether the name ends as a model's does, such as in .obj, in any letter case. Opens nothing.
bool is_model_file(const std::filesystem::path& path);

/// Reads the format that the name ends in, or else that the first bytes tell, or else OBJ. Throws
/// Error, with the file and any line, if the model or a file that it names is broken.
Model load_model(const std::filesystem::path& path, const ModelOptions& options = {});

/// The first clip of that name, or the one at that index. Throws Error, which lists the clips.
const Clip& find_clip(const Model& model, const ClipChoice& choice);

/// The model's mesh in a pose, for Object::mesh. It goes with the same materials, and shares its
/// rigid parts with the other poses. Any number of threads may pose one model. Throws Error if the
/// clip is broken, or if it or a pattern matches nothing.
Mesh pose(const Model& model, const Pose& pose);

}  // namespace gouraud
