// The materials of an MTL file: what it says, and what exporters mean by that.
#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "files/model/model_assets.h"

namespace gouraud {

/// The texture maps that can be drawn.
enum MapKind : std::size_t {
  kDiffuseMap,
  kSpecularMap,
  kOpacityMap,
  kEmissiveMap,
  kAmbientMap,
  kMapKinds
};

struct MtlMap {
  NamedFile file{};  ///< With no name if there is no such map.
  TextureMapping mapping{};
};

struct MtlStatement {
  std::string keyword;  ///< In lower case.
  std::string rest;
  int line;
};

struct MtlMaterial {
  // What tinyobjloader does not report. Some of its versions cut a name at a blank.
  std::string name{};
  std::set<std::string, std::less<>> given{};  ///< The keywords of its numbers, in lower case.
  std::vector<NamedFile> other_maps{};         ///< Of the kinds that are never drawn.
  std::vector<MtlStatement> statements{};      ///< All of them, for `describe_later`.
  Warnings warnings{};                         ///< To be shown if the material is used.

  // From tinyobjloader. A number that was not given is meaningless.
  Color ambient{}, diffuse{}, specular{}, emissive{};
  double power = 0;
  double opacity = 1;  ///< d, or else 1 - Tr.
  int illum = 0;
  std::array<MtlMap, kMapKinds> maps{};

  bool has(MapKind kind) const { return !maps[kind].file.name.empty(); }
};

/// Throws Error, with file and line.
std::vector<MtlMaterial> read_mtl_file(const std::filesystem::path& path,
                                       const std::string& encoding);

/// Fills in tinyobjloader's share of `material`, from the tidy statements of that one material.
void parse_mtl(const std::string& tidy_text, MtlMaterial& material);

/// Leaves in `source` what these materials say. One that is not defined is null.
void describe_later(const std::vector<const MtlMaterial*>& used, ModelSource& source);

/// Those of the material's maps that show in the image.
std::vector<MapKind> maps_to_draw(const MtlMaterial& mtl);

/// Some exporters write transparency under d. Nobody exports a model that is wholly invisible.
void reveal_if_all_invisible(std::vector<Material>& materials);

using MtlTextures = std::array<Texture, kMapKinds>;

/// `textures` holds those of the maps to draw that could be loaded.
Material interpret_material(const MtlMaterial& mtl, const MtlTextures& textures,
                            const MaterialRules& rules);

}  // namespace gouraud
