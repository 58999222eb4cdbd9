// Wavefront OBJ and MTL files, as exporters really write them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/scene.h"

namespace gouraud {

struct ObjOptions {
  std::string encoding{};  ///< Of the OBJ and MTL text, as iconv names it. Empty: UTF-8.
  Normals normals = Normals::kFile;
  bool read_materials = true;  ///< False: no MTL is opened and every face has material index 0.
  /// Loads a texture that an MTL names, on any thread; for sharing them. Empty: `load_image`.
  std::function<Texture(const std::filesystem::path&)> load_texture{};
};

struct Model {
  Mesh mesh{};
  /// For Object::materials. Faces with no material, or one that no MTL defines, have an unnamed
  /// one.
  std::vector<Material> materials{};
  Warnings warnings{};
  std::vector<std::filesystem::path> files{};  ///< The OBJ, MTL and texture files that were read.
};

/// Throws Error, with file and line, if the model or a file that it names is broken.
Model load_obj(const std::filesystem::path& path, const ObjOptions& options = {});

}  // namespace gouraud
