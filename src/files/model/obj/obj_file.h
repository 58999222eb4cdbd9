// An OBJ model is read in three steps: its text, then its mesh, and then its materials.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "files/model/model_assets.h"
#include "files/model/obj/obj_piece.h"

namespace gouraud {

/// A material or library that a line names.
struct NameUse {
  std::string name;
  int line;
};

/// A segment of an l statement, or a vertex of a p statement, which is then both its ends.
struct Stroke {
  std::array<int, 2> ends;
  bool is_point;
  int line;
  std::uint32_t material;
};

/// An o or a g statement.
struct Heading {
  std::string name;
  bool is_object;
  int line;
  std::size_t first_triangle;
};

/// Lines and indices count from 1 at the start of the file, in the pieces' runs and corners too.
struct ObjFile {
  std::string path{};
  std::vector<ObjPiece> pieces{};
  Counts counts{};
  std::size_t triangles = 0;
  std::vector<Stroke> strokes{};
  std::vector<MeshPart> parts{};
  std::vector<Heading> headings{};
  std::vector<Float3> painted{};  ///< From ZBrush's #MRGB lines, for the vertices in order.
  bool names_material = false;    ///< It has a usemtl line.
  std::vector<NameUse> libraries{};
  std::vector<NameUse> materials{};  ///< Those in use, in order. "" is no material.
};

/// Throws Error at the first broken line or index, or if there are no vertices or too many.
ObjFile read_obj_file(const std::filesystem::path& path, const std::string& encoding,
                      WarningLog& warnings);

/// The triangles are in the file's order, and vertex i is its v line i + 1. A position that is used
/// with several texture coordinates or normals has further vertices after those. The pieces are
/// used up.
MeshData assemble_mesh(ObjFile& file, Normals normals);

/// A material for each of `file.materials`. Throws Error if a file is there but broken.
std::vector<Material> load_obj_materials(const ObjFile& file, ModelAssets& assets);

}  // namespace gouraud
