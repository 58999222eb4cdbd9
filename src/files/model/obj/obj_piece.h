// A stretch of an OBJ file. Pieces are read in parallel, so each counts its lines and vertices from
// its own start, and leaves aside the statements whose effect reaches into the pieces after it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gouraud/mesh.h"
#include "renderer/mesh/normals.h"

namespace gouraud {

/// The places in a corner's "v/vt/vn".
enum Slot : std::size_t { kPosition, kUv, kNormal };
inline constexpr std::array<Slot, 3> kSlots = {kPosition, kUv, kNormal};

/// An index for each slot, and 0 where there is none.
using ObjCorner = std::array<int, 3>;

/// How many v, vt and vn lines.
using Counts = std::array<std::uint32_t, 3>;

/// Faces on consecutive lines, with the same number of corners.
struct FaceRun {
  int line;
  Counts before;  ///< What negative indices count back from.
  std::uint32_t faces;
  std::uint32_t corners;  ///< Of each face.
  std::uint32_t material = 0;
  Smoothing smoothing = kUpToCrease;

  std::size_t triangles() const { return std::size_t{faces} * (corners - 2); }
};

/// A statement that is not a vertex or a face, or one that needs a warning.
struct Aside {
  int line;
  std::uint32_t positions_before;
  std::string_view text;     ///< In the piece's text.
  std::string_view warning;  ///< If this is empty, the statement is still to be read.
};

struct VertexColor {
  std::uint32_t vertex;
  std::array<float, 4> levels;  ///< Red, green, blue, and alpha or else -1.
};

struct ObjPiece {
  // From tinyobjloader.
  std::vector<Vec3> positions{};
  std::vector<Float2> uvs{};
  std::vector<Float3> normals{};
  std::vector<ObjCorner> corners{};  ///< Of every face, in order.

  // What it does not report.
  int lines = 0;
  Counts counts{};
  std::vector<FaceRun> runs{};
  std::vector<VertexColor> colors{};
  std::vector<Aside> asides{};
  bool is_unfinished = false;  ///< The last statement has no line end.

  // From the pieces before.
  Counts counts_before{};
  std::size_t triangles_before = 0;
};

/// Throws Error, with the line in `text` and no file.
ObjPiece read_obj_piece(std::string_view text);

/// Fills in tinyobjloader's share of `piece`, from tidy v, vt, vn and f statements.
void parse_obj(std::string tidy_text, ObjPiece& piece);

}  // namespace gouraud
