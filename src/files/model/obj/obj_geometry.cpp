// From an OBJ file's pieces to the arrays of a mesh.
#include <algorithm>

#include "base/parallel.h"
#include "files/model/model_readers.h"
#include "files/model/obj/obj_file.h"
#include "renderer/mesh/corners.h"
#include "renderer/mesh/positions.h"
#include "renderer/mesh/triangulate.h"

namespace gouraud {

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

/// Vertices that no face uses have no say, unless there are no faces.
Vec3 origin_of(const ObjFile& file) {
  std::vector<Vec3> samples;
  const std::size_t step =
      (file.triangles > 0 ? 3 * file.triangles : file.counts[kPosition]) / kOriginSamples + 1;
  for (const ObjPiece& piece : file.pieces) {
    for (std::size_t corner = 0; corner < piece.corners.size(); corner += step)
      samples.push_back(position_at(file, piece.corners[corner][kPosition] - 1));
    for (std::size_t i = 0; file.triangles == 0 && i < piece.positions.size(); i += step)
      samples.push_back(piece.positions[i]);
  }
  return choose_origin(samples);
}

std::vector<Float3> gather_positions(const ObjFile& file, const Vec3& origin) {
  std::vector<Float3> positions(file.counts[kPosition]);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::transform(piece.positions.begin(), piece.positions.end(),
                   positions.begin() + piece.counts_before[kPosition],
                   [&](const Vec3& position) { return relative_to(origin, position); });
  });
  return positions;
}

/// One list of every piece, end to end.
template <typename Value>
std::vector<Value> gather(const ObjFile& file, std::vector<Value> ObjPiece::*list) {
  std::size_t size = 0;
  for (const ObjPiece& piece : file.pieces) size += (piece.*list).size();
  std::vector<Value> values;
  values.reserve(size);
  for (const ObjPiece& piece : file.pieces)
    values.insert(values.end(), (piece.*list).begin(), (piece.*list).end());
  return values;
}

/// Colours run from 0 to 1, or to 255 if any in the file reaches 2. So do alphas, apart from them.
void gather_colors(const ObjFile& file, MeshData& mesh) {
  const std::size_t count = file.counts[kPosition];
  float highest = -1;
  float highest_alpha = -1;
  for (const ObjPiece& piece : file.pieces) {
    for (const auto& [vertex, levels] : piece.colors) {
      highest = std::max({highest, levels[0], levels[1], levels[2]});
      highest_alpha = std::max(highest_alpha, levels[3]);
    }
  }
  mesh.colors = file.painted;
  if (highest >= 0 || !mesh.colors.empty()) mesh.colors.resize(count, kNoColor);
  if (highest_alpha >= 0) mesh.alphas.resize(count, 1);

  const auto share = [](float level, float most) {
    return std::min(most >= 2 ? level / 255 : level, 1.0F);
  };
  for_each_piece(file, [&](const ObjPiece& piece) {
    for (const auto& [own_vertex, levels] : piece.colors) {
      const std::size_t vertex = piece.counts_before[kPosition] + own_vertex;
      for (int c = 0; c < 3; ++c) mesh.colors[vertex][c] = share(levels[c], highest);
      if (levels[3] >= 0) mesh.alphas[vertex] = share(levels[3], highest_alpha);
    }
  });
}

void gather_strokes(const ObjFile& file, MeshData& mesh) {
  for (const Stroke& stroke : file.strokes) {
    const Line ends = {stroke.ends[0] - 1U, stroke.ends[1] - 1U};
    stroke.is_point ? mesh.points.push_back(ends[0]) : mesh.lines.push_back(ends);
    (stroke.is_point ? mesh.point_materials : mesh.line_materials).push_back(stroke.material);
  }
}

/// One field of the runs, for each of their `count` triangles.
std::vector<std::uint32_t> per_triangle(std::span<const FaceRun> runs, std::size_t count,
                                        std::uint32_t FaceRun::*field) {
  std::vector<std::uint32_t> values;
  values.reserve(count);
  for (const FaceRun& run : runs) values.insert(values.end(), run.triangles(), run.*field);
  return values;
}

std::vector<Smoothing> gather_smoothing(std::span<const FaceRun> runs, std::size_t count,
                                        Normals source) {
  std::vector<Smoothing> smoothing =
      source == Normals::kFile
          ? per_triangle(runs, count, &FaceRun::smoothing)
          : std::vector(count, source == Normals::kSmooth ? kFirstGroup : kUnsmoothed);
  auto face = smoothing.begin();
  for (const FaceRun& run : runs) {
    for (std::uint32_t i = 0; i < run.faces; ++i, face += run.corners - 2) {
      if (*face == kUnsmoothed) std::fill(face + 1, face + (run.corners - 2), kSameFace);
    }
  }
  return smoothing;
}

/// How a slot's indices run throughout the file.
enum class Indexing { kAbsent, kSameAsPosition, kOwn };

Indexing indexing_of(const ObjFile& file, Slot slot) {
  // A point cloud has no corners to pair its lists with, but they are in the same order.
  if (file.triangles == 0) {
    return file.counts[slot] == file.counts[kPosition] ? Indexing::kSameAsPosition
                                                       : Indexing::kAbsent;
  }
  bool absent = true;
  bool same = true;
  for (const ObjPiece& piece : file.pieces) {
    for (const ObjCorner& corner : piece.corners) {
      absent &= corner[slot] == 0;
      same &= corner[slot] == corner[kPosition];
    }
    if (!absent && !same) return Indexing::kOwn;
  }
  return absent ? Indexing::kAbsent : Indexing::kSameAsPosition;
}

/// Calls `emit(corner)` for the three corners of each of the piece's triangles.
template <typename Emit>
void triangulate_faces(const ObjPiece& piece, const std::vector<Float3>& positions,
                       const Emit& emit) {
  std::vector<Float3> outline;
  std::vector<Triangle> triangles;
  const ObjCorner* face = piece.corners.data();
  for (const FaceRun& run : piece.runs) {
    outline.resize(run.corners);
    triangles.assign(run.corners - 2, {0, 1, 2});
    for (std::uint32_t i = 0; i < run.faces; ++i, face += run.corners) {
      if (run.corners > 3) {
        for (std::size_t k = 0; k < run.corners; ++k)
          outline[k] = positions[face[k][kPosition] - 1];
        triangulate(outline, triangles);
      }
      for (const Triangle& triangle : triangles) {
        for (const std::uint32_t corner : triangle) emit(face[corner]);
      }
    }
  }
}

/// A corner's vt and vn indices.
using Key = CornerKey<2>;

/// Fills in the triangles, and each corner's key if `keys` is not empty.
void gather_triangles(const ObjFile& file, MeshData& mesh, std::span<Key> keys, bool with_normals) {
  mesh.triangles.resize(file.triangles);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::size_t place = 3 * piece.triangles_before;
    triangulate_faces(piece, mesh.positions, [&](const ObjCorner& corner) {
      mesh.triangles[place / 3][place % 3] = corner[kPosition] - 1;
      if (!keys.empty()) {
        keys[place] = {static_cast<std::uint32_t>(corner[kUv]),
                       static_cast<std::uint32_t>(with_normals ? corner[kNormal] : 0)};
      }
      ++place;
    });
  });
}

/// Makes a file's list of values one a vertex, with zero for a vertex that has none.
template <typename Value>
std::vector<Value> per_vertex(std::vector<Value> values, Slot slot, std::size_t vertex_count,
                              const std::vector<Key>& vertex_keys) {
  if (vertex_keys.empty()) {
    values.resize(vertex_count);
    return values;
  }
  std::vector<Value> picked(vertex_count);
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    if (const std::uint32_t index = vertex_keys[vertex][slot - kUv])
      picked[vertex] = values[index - 1];
  }
  return picked;
}

}  // namespace

MeshData assemble_mesh(ObjFile& file, Normals normals) {
  MeshData mesh{.origin = origin_of(file)};
  const Indexing by_uv = indexing_of(file, kUv);
  const Indexing by_normal =
      normals == Normals::kFile ? indexing_of(file, kNormal) : Indexing::kAbsent;
  mesh.positions = gather_positions(file, mesh.origin);
  mesh.parts = file.parts;
  gather_colors(file, mesh);
  gather_strokes(file, mesh);

  // OBJ indexes a corner's position, texture coordinates and normal apart; a mesh has one index.
  const bool splits = by_uv == Indexing::kOwn || by_normal == Indexing::kOwn;
  Buffer<Key> corner_keys(splits ? 3 * file.triangles : 0);
  gather_triangles(file, mesh, corner_keys, by_normal != Indexing::kAbsent);

  // The later steps use again the memory that the earlier ones free.
  const std::vector<FaceRun> runs = gather(file, &ObjPiece::runs);
  std::vector<Float2> uvs = gather(file, &ObjPiece::uvs);
  std::vector<Float3> directions = gather(file, &ObjPiece::normals);
  file.pieces = std::vector<ObjPiece>();
  const std::vector<Key> keys = splits ? split_vertices(mesh, corner_keys) : std::vector<Key>();
  corner_keys = Buffer<Key>();
  const std::size_t count = mesh.positions.size();
  if (by_uv != Indexing::kAbsent) mesh.uvs = per_vertex(std::move(uvs), kUv, count, keys);
  if (by_normal != Indexing::kAbsent)
    mesh.normals = per_vertex(std::move(directions), kNormal, count, keys);

  if (file.materials.size() > 1)
    mesh.materials = per_triangle(runs, file.triangles, &FaceRun::material);
  if (file.triangles > 0 && lacks_normals(mesh))
    compute_missing_normals(mesh, gather_smoothing(runs, file.triangles, normals));
  return mesh;
}

}  // namespace gouraud
