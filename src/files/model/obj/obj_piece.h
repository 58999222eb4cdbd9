// What a stretch of an OBJ file says. Pieces are parsed in parallel, so each counts its lines and
// vertices from its own start and leaves its indices as they were written.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "files/model/warning_log.h"
#include "gouraud/mesh.h"
#include "renderer/mesh/normals.h"

namespace gouraud {

/// The places in a corner's "v/vt/vn".
enum Slot : std::size_t { kPosition, kUv, kNormal };

/// How many v, vt and vn lines.
using Counts = std::array<std::uint32_t, 3>;

/// A material or library that a line names.
struct NameUse {
  std::string name;
  int line;
};

/// Faces on consecutive lines, with the same number of corners.
struct FaceRun {
  static constexpr std::uint32_t kInherited = UINT32_MAX;  ///< From the piece before.

  int line;
  std::uint32_t faces;
  std::uint32_t corners;  ///< Of each face.
  Counts before;          ///< What negative indices count back from.
  std::uint32_t material;
  Smoothing smoothing;
};

/// A segment of an l statement, or a vertex of a p statement, which is then both its ends.
struct Stroke {
  std::array<int, 2> ends;
  bool is_point;
  int line;
  std::uint32_t positions_before;
  std::uint32_t material;  ///< As FaceRun's.
};

/// From a v line: red, green, blue, and alpha or else -1.
using Levels = std::array<float, 4>;
inline constexpr Levels kNoLevels = {0, 0, 0, -1};

struct VertexColor {
  std::uint32_t vertex;
  Levels levels;
};

/// One slot of every corner. Most large files need neither the vt nor the vn column stored.
struct IndexColumn {
  std::vector<int> indices{};     ///< 0 where it is absent; empty if it always is.
  bool same_as_position = false;  ///< `indices` is then empty too.
};

struct ObjPiece {
  // From validation.
  int lines = 0;
  Counts counts{};
  std::size_t corners = 0;
  std::size_t triangles = 0;
  std::vector<FaceRun> runs{};
  std::vector<NameUse> libraries{};
  std::vector<NameUse> materials{};           ///< What FaceRun::material indexes.
  Smoothing smoothing = FaceRun::kInherited;  ///< In force at the end.
  std::array<IndexColumn, 3> columns{};
  std::vector<Stroke> strokes{};
  std::vector<MeshPart> parts{};
  std::vector<VertexColor> colors{};
  std::vector<Float3> painted{};  ///< From ZBrush's #MRGB lines, for the file's vertices in order.
  bool is_unfinished = false;     ///< Its last statement has no line end.
  WarningLog warnings{};

  // From tinyobjloader.
  std::vector<Vec3> positions{};
  std::vector<Float2> uvs{};
  std::vector<Float3> normals{};

  // From the pieces before.
  int lines_before = 0;
  Counts counts_before{};
  std::size_t triangles_before = 0;
};

/// A whole file. Its runs inherit nothing, and their materials index `materials`.
struct ObjFile {
  std::string path{};
  std::vector<ObjPiece> pieces{};
  Counts counts{};
  std::size_t triangles = 0;
  std::size_t strokes = 0;
  bool names_material = false;  ///< It has a usemtl line.
  std::vector<NameUse> libraries{};
  std::vector<NameUse> materials{};  ///< Those in use, in order. "" is no material.
};

}  // namespace gouraud
