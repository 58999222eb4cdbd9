// The stage in front of tinyobjloader. It hands over the coordinates, in lines that tinyobjloader
// reads right. It keeps the indices that it has checked, and what tinyobjloader would lose: line
// numbers, colours, smoothing groups and names.
#pragma once

#include <string>

#include "files/model/obj/obj_piece.h"

namespace gouraud {

/// Fills in validation's share of `piece`, and returns the v, vt and vn lines. Throws Error, with
/// the line in `text` and no file. Adds padding to `text`.
std::string validate_obj(std::string& text, ObjPiece& piece);

}  // namespace gouraud
