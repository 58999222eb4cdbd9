// Reads an OBJ file: cuts it into pieces, validates and parses them in parallel, and lines them up.
#pragma once

#include <filesystem>
#include <string>

#include "files/model/obj/obj_piece.h"

namespace gouraud {

/// Throws Error at the first broken line, or if there are no vertices or too many.
ObjFile read_obj_file(const std::filesystem::path& path, const std::string& encoding);

}  // namespace gouraud
