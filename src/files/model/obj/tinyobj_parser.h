// tinyobjloader, compiled for this library alone. It parses text that has been validated.
#pragma once

#include <string>
#include <vector>

#include "files/model/obj/mtl_validation.h"
#include "files/model/obj/obj_piece.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Fills in tinyobjloader's share of `piece`, from its v, vt and vn lines.
void parse_obj(std::string text, ObjPiece& piece);

/// A material's numbers as they were written. Those that were not are meaningless.
struct MtlValues {
  Color ambient, diffuse, specular, emissive;
  double power;
  double opacity;  ///< d, or else 1 - Tr.
  int illum;
  std::array<TextureMapping, kMtlMapCount> mappings;
};

/// One for each newmtl line, which `text` must start with.
std::vector<MtlValues> parse_mtl(std::string text);

}  // namespace gouraud
