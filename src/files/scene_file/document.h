// A scene as TOML, with its settings applied, which knows where each of its keys came from.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "files/model/model_format.h"
#include "files/scene_file/settings.h"
#include "gouraud/scene_file.h"

namespace gouraud {

/// The scene that a mesh gets when it is rendered on its own.
toml::table bare_mesh_scene(const std::string& mesh, ModelFormat format);

/// Makes the model of `bare`, a bare model's scene, the only object of `studio`, which is a scene
/// that serves for any model. It keeps the other keys of the first object there that has a mesh.
/// `settings` are those that will follow.
void put_in_studio(const toml::table& bare, toml::table& studio,
                   const std::vector<std::string>& settings);

/// Makes a bare model two-sided, unless its materials or its object say otherwise. The settings
/// have been applied.
void light_seen_side(toml::table& scene, ModelFormat format);

class Document {
 public:
  /// Parses the file or `options.text`, or makes a bare mesh's scene. Throws Error.
  Document(std::filesystem::path path, const LoadOptions& options);

  const toml::table& table() const { return table_; }

  /// The file that a path written in the scene means.
  std::filesystem::path resolve(const std::string& written) const;

  /// The folders under which the scene's models may name files. A scene that merely serves for a
  /// model does not name it, and so allows it nothing more.
  std::vector<std::filesystem::path> model_roots() const;

  /// Adds the file and line, or the setting, that gave the diagnostic's key its value.
  Diagnostic locate(Diagnostic diagnostic) const;

 private:
  void use_studio(const LoadOptions& options, ModelFormat format);
  void apply(const std::string& setting);
  const std::string* setting_behind(const KeyPath& key) const;

  std::filesystem::path path_;
  std::filesystem::path asset_root_;
  bool is_bare_mesh_ = false;
  std::filesystem::path model_;  ///< Set if `path_` is a LoadOptions::scene that serves for it.
  toml::table table_;
  std::vector<std::string> settings_;
  std::map<KeyPath, std::size_t> last_setting_of_;  ///< Indices in `settings_`.
};

}  // namespace gouraud
