// The stage in front of tinyobjloader. It hands over only lines that tinyobjloader reads right,
// and notes what that would lose: line numbers, smoothing groups and names.
#pragma once

#include <string>

#include "io/obj/obj_piece.h"

namespace gouraud {

struct ScreenedObj {
  std::string geometry;  ///< v, vt, vn and f lines.
  std::string colors;    ///< The vertex colours, as v lines of their own.
};

/// Fills in the screening's share of `piece`. Throws Error, with the line in `text` and no file.
ScreenedObj screen_obj(const std::string& text, ObjPiece& piece);

}  // namespace gouraud
