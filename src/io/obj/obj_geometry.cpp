#include "io/obj/obj_geometry.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "mesh/corners.h"
#include "mesh/triangulate.h"
#include "mesh/vector_math.h"

namespace gouraud {

using namespace mesh_math;

namespace {

void for_each_piece(const ObjFile& file, const std::function<void(const ObjPiece&)>& work) {
  for_each_index(file.pieces.size(), [&](std::size_t i) { work(file.pieces[i]); });
}

const Vec3& position_at(const ObjFile& file, std::uint32_t vertex) {
  const auto piece =
      std::partition_point(file.pieces.begin(), file.pieces.end(), [&](const ObjPiece& p) {
        return p.counts_before[kPosition] + p.counts[kPosition] <= vertex;
      });
  return piece->positions[vertex - piece->counts_before[kPosition]];
}

/// Zero, unless the model is so far out for its size that floats would lose its detail.
Vec3 choose_origin(const ObjFile& file) {
  // Some corners of each piece tell where the faces are. Unused vertices have no say.
  constexpr std::size_t kSamples = 4096;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Vec3 low = {kInfinity, kInfinity, kInfinity};
  Vec3 high = -1 * low;
  const std::size_t step = 3 * file.triangles / kSamples + 1;
  for (const ObjPiece& piece : file.pieces) {
    for (std::size_t corner = 0; corner < piece.corners; corner += step) {
      const Vec3& position = position_at(file, piece.columns[kPosition].indices[corner] - 1);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], position[axis]);
        high[axis] = std::max(high[axis], position[axis]);
      }
    }
  }
  const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
  if (size < std::numeric_limits<float>::min()) return {};

  // A multiple of a power of two, so that subtracting it is exact.
  constexpr double kFarOut = 16;
  const double grid = std::ldexp(1.0, std::ilogb(size));
  Vec3 origin{};
  for (int axis = 0; axis < 3; ++axis) {
    const double centre = (low[axis] + high[axis]) / 2;
    if (std::abs(centre) > kFarOut * size) origin[axis] = std::trunc(centre / grid) * grid;
  }
  return origin;
}

std::vector<Float3> gather_positions(const ObjFile& file, const Vec3& origin) {
  std::vector<Float3> positions(file.counts[kPosition]);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::transform(piece.positions.begin(), piece.positions.end(),
                   positions.begin() + piece.counts_before[kPosition],
                   [&](const Vec3& position) { return narrow(position - origin); });
  });
  return positions;
}

template <typename Value>
std::vector<Value> gather(const ObjFile& file, Slot slot, std::vector<Value> ObjPiece::*member) {
  std::vector<Value> values(file.counts[slot]);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::copy((piece.*member).begin(), (piece.*member).end(),
              values.begin() + piece.counts_before[slot]);
  });
  return values;
}

/// Colours run from 0 to 1, or to 255 if any in the file reaches 2.
std::vector<Float3> gather_colors(const ObjFile& file) {
  float highest = -1;
  for (const ObjPiece& piece : file.pieces) {
    for (const auto& [r, g, b] : piece.colors) highest = std::max({highest, r, g, b, 0.0F});
  }
  if (highest < 0) return {};

  const float full = highest >= 2 ? 255 : 1;
  std::vector<Float3> colors(file.counts[kPosition], kNoColor);
  for_each_piece(file, [&](const ObjPiece& piece) {
    for (std::size_t i = 0; i < piece.colors.size(); ++i) {
      Float3& color = colors[piece.counts_before[kPosition] + piece.colored_vertices[i]];
      for (int c = 0; c < 3; ++c) color[c] = std::clamp(piece.colors[i][c] / full, 0.0F, 1.0F);
    }
  });
  return colors;
}

/// One field of the runs, for each triangle.
std::vector<std::uint32_t> per_triangle(const ObjFile& file, std::uint32_t FaceRun::*field) {
  std::vector<std::uint32_t> values;
  values.reserve(file.triangles);
  for (const ObjPiece& piece : file.pieces) {
    for (const FaceRun& run : piece.runs) {
      values.insert(values.end(), std::size_t{run.faces} * (run.corners - 2), run.*field);
    }
  }
  return values;
}

std::vector<Smoothing> gather_smoothing(const ObjFile& file, Normals source) {
  std::vector<Smoothing> smoothing =
      source == Normals::kFile
          ? per_triangle(file, &FaceRun::smoothing)
          : std::vector(file.triangles, source == Normals::kSmooth ? kFirstGroup : kUnsmoothed);
  auto face = smoothing.begin();
  for (const ObjPiece& piece : file.pieces) {
    for (const FaceRun& run : piece.runs) {
      for (std::uint32_t i = 0; i < run.faces; ++i, face += run.corners - 2) {
        if (*face == kUnsmoothed) std::fill(face + 1, face + (run.corners - 2), kSameFace);
      }
    }
  }
  return smoothing;
}

/// How a slot's indices run throughout the file.
enum class Indexing { kAbsent, kSameAsPosition, kOwn };

Indexing indexing_of(const ObjFile& file, Slot slot) {
  bool absent = true;
  bool same = true;
  for (const ObjPiece& piece : file.pieces) {
    const IndexColumn& column = piece.columns[slot];
    absent &= column.indices.empty() && !column.same_as_position;
    same &= column.same_as_position || piece.corners == 0;
  }
  return absent || file.counts[slot] == 0 ? Indexing::kAbsent
         : same                           ? Indexing::kSameAsPosition
                                          : Indexing::kOwn;
}

std::uint32_t index_at(const ObjPiece& piece, Slot slot, std::size_t corner) {
  const std::vector<int>& indices =
      piece.columns[piece.columns[slot].same_as_position ? kPosition : slot].indices;
  return indices.empty() ? 0 : indices[corner];
}

/// Calls `emit(corner)` for the three corners of each of the piece's triangles.
template <typename Emit>
void triangulate_faces(const ObjPiece& piece, const std::vector<Float3>& positions,
                       const Emit& emit) {
  const std::vector<int>& vertices = piece.columns[kPosition].indices;
  std::vector<Float3> outline;
  std::vector<Triangle> triangles;
  std::size_t first = 0;
  for (const FaceRun& run : piece.runs) {
    const std::size_t end = first + std::size_t{run.faces} * run.corners;
    if (run.corners == 3) {
      for (; first < end; ++first) emit(first);
    }
    outline.resize(run.corners);
    triangles.resize(run.corners - 2);
    for (; first < end; first += run.corners) {
      for (std::size_t i = 0; i < run.corners; ++i) outline[i] = positions[vertices[first + i] - 1];
      triangulate(outline, triangles);
      for (const Triangle& triangle : triangles) {
        for (const std::uint32_t corner : triangle) emit(first + corner);
      }
    }
  }
}

/// Fills in the triangles, and each corner's key as its vt and vn if `keys` is not empty.
void gather_triangles(const ObjFile& file, MeshData& mesh, std::vector<CornerKey>& keys,
                      bool with_normals) {
  mesh.triangles.resize(file.triangles);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::size_t place = 3 * piece.triangles_before;
    triangulate_faces(piece, mesh.positions, [&](std::size_t corner) {
      mesh.triangles[place / 3][place % 3] = piece.columns[kPosition].indices[corner] - 1;
      if (!keys.empty()) {
        keys[place] = {0, index_at(piece, kUv, corner),
                       with_normals ? index_at(piece, kNormal, corner) : 0};
      }
      ++place;
    });
  });
}

/// Makes a file's list of values one a vertex, with zero for a vertex that has none.
template <typename Value>
std::vector<Value> per_vertex(std::vector<Value> values, Slot slot, std::size_t vertex_count,
                              const std::vector<CornerKey>& vertex_keys) {
  if (vertex_keys.empty()) {
    values.resize(vertex_count);
    return values;
  }
  std::vector<Value> picked(vertex_count);
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    if (const std::uint32_t index = vertex_keys[vertex][slot]) picked[vertex] = values[index - 1];
  }
  return picked;
}

bool lacks_normals(const MeshData& mesh) {
  if (mesh.normals.empty()) return true;
  if (std::find(mesh.normals.begin(), mesh.normals.end(), Float3{}) == mesh.normals.end())
    return false;
  return std::any_of(mesh.triangles.begin(), mesh.triangles.end(), [&](const Triangle& triangle) {
    return std::any_of(triangle.begin(), triangle.end(),
                       [&](std::uint32_t vertex) { return mesh.normals[vertex] == Float3{}; });
  });
}

}  // namespace

MeshData assemble_mesh(ObjFile& file, Normals normals, bool with_materials) {
  MeshData mesh{.origin = choose_origin(file)};
  mesh.positions = gather_positions(file, mesh.origin);
  mesh.colors = gather_colors(file);
  if (with_materials && file.materials.size() > 1) {
    mesh.materials = per_triangle(file, &FaceRun::material);
  }

  // OBJ indexes a corner's position, texture coordinates and normal apart; a mesh has one index.
  const Indexing by_uv = indexing_of(file, kUv);
  const Indexing by_normal =
      normals == Normals::kFile ? indexing_of(file, kNormal) : Indexing::kAbsent;
  const bool splits = by_uv == Indexing::kOwn || by_normal == Indexing::kOwn;
  std::vector<CornerKey> keys(splits ? 3 * file.triangles : 0);
  gather_triangles(file, mesh, keys, by_normal != Indexing::kAbsent);
  if (splits) keys = split_vertices(mesh, keys);
  const std::size_t count = mesh.positions.size();
  if (by_uv != Indexing::kAbsent) {
    mesh.uvs = per_vertex(gather(file, kUv, &ObjPiece::uvs), kUv, count, keys);
  }
  if (by_normal != Indexing::kAbsent) {
    mesh.normals = per_vertex(gather(file, kNormal, &ObjPiece::normals), kNormal, count, keys);
  }

  const std::vector<Smoothing> smoothing =
      lacks_normals(mesh) ? gather_smoothing(file, normals) : std::vector<Smoothing>();
  file.pieces.clear();
  if (!smoothing.empty()) compute_missing_normals(mesh, smoothing);
  return mesh;
}

}  // namespace gouraud
