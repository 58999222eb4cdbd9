// The stage in front of tinyobjloader for MTL files. It writes each statement that we use in its
// standard form, and notes what tinyobjloader does not report: which were given, and where.
#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "files/model/obj/obj_piece.h"
#include "gouraud/error.h"

namespace gouraud {

/// The texture maps that are drawn.
enum MtlMap : std::size_t {
  kDiffuseMap,
  kSpecularMap,
  kOpacityMap,
  kEmissiveMap,
  kAmbientMap,
  kMtlMapCount
};

struct MtlNotes {
  std::string name;
  int line;
  std::set<std::string, std::less<>> given{};  ///< Keywords, in lower case.
  std::array<NameUse, kMtlMapCount> maps{};    ///< File names; empty if there is none.
  Warnings warnings{};                         ///< To be shown if the material is used.
};

struct ValidatedMtl {
  std::string text;
  std::vector<MtlNotes> materials;
};

/// Throws Error, with file and line.
ValidatedMtl validate_mtl(const std::filesystem::path& path, const std::string& encoding);

}  // namespace gouraud
