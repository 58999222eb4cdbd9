#include "files/model/obj/obj_geometry.h"

#include <algorithm>

#include "base/parallel.h"
#include "files/model/model_readers.h"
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
    for (std::size_t corner = 0; corner < piece.corners; corner += step) {
      samples.push_back(position_at(file, piece.columns[kPosition].indices[corner] - 1));
    }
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

template <typename Value>
std::vector<Value> gather(const ObjFile& file, Slot slot, std::vector<Value> ObjPiece::*member) {
  std::vector<Value> values(file.counts[slot]);
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::copy((piece.*member).begin(), (piece.*member).end(),
              values.begin() + piece.counts_before[slot]);
  });
  return values;
}

/// Colours run from 0 to 1, or to 255 if any in the file reaches 2. So do alphas, apart from them.
void gather_colors(const ObjFile& file, MeshData& mesh) {
  const std::size_t count = file.counts[kPosition];
  float highest = -1;
  float highest_alpha = -1;
  for (const ObjPiece& piece : file.pieces) {
    mesh.colors.insert(mesh.colors.end(), piece.painted.begin(), piece.painted.end());
    for (const auto& [vertex, levels] : piece.colors) {
      highest = std::max({highest, levels[0], levels[1], levels[2]});
      highest_alpha = std::max(highest_alpha, levels[3]);
    }
  }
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
  for (const ObjPiece& piece : file.pieces) {
    for (const Stroke& stroke : piece.strokes) {
      const Line ends = {stroke.ends[0] - 1U, stroke.ends[1] - 1U};
      stroke.is_point ? mesh.points.push_back(ends[0]) : mesh.lines.push_back(ends);
      (stroke.is_point ? mesh.point_materials : mesh.line_materials).push_back(stroke.material);
    }
  }
}

/// Of several names with no face between them, the last counts.
std::vector<MeshPart> gather_parts(const ObjFile& file) {
  std::vector<MeshPart> parts;
  for (const ObjPiece& piece : file.pieces) {
    for (const auto& [name, own_first] : piece.parts) {
      const std::size_t first = piece.triangles_before + own_first;
      if (!parts.empty() && parts.back().first_triangle == first) parts.pop_back();
      if (first < file.triangles) parts.push_back({name, first});
    }
  }
  return parts;
}

std::vector<FaceRun> gather_runs(const ObjFile& file) {
  std::vector<FaceRun> runs;
  for (const ObjPiece& piece : file.pieces)
    runs.insert(runs.end(), piece.runs.begin(), piece.runs.end());
  return runs;
}

/// One field of the runs, for each of their `count` triangles.
std::vector<std::uint32_t> per_triangle(std::span<const FaceRun> runs, std::size_t count,
                                        std::uint32_t FaceRun::*field) {
  std::vector<std::uint32_t> values;
  values.reserve(count);
  for (const FaceRun& run : runs)
    values.insert(values.end(), std::size_t{run.faces} * (run.corners - 2), run.*field);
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

/// A corner's vt and vn indices.
using Key = CornerKey<2>;

/// Fills in the triangles, and each corner's key if `keys` is not empty.
void gather_triangles(const ObjFile& file, MeshData& mesh, std::span<Key> keys, bool with_normals) {
  for_each_piece(file, [&](const ObjPiece& piece) {
    std::size_t place = 3 * piece.triangles_before;
    triangulate_faces(piece, mesh.positions, [&](std::size_t corner) {
      mesh.triangles[place / 3][place % 3] = piece.columns[kPosition].indices[corner] - 1;
      if (!keys.empty()) {
        keys[place] = {index_at(piece, kUv, corner),
                       with_normals ? index_at(piece, kNormal, corner) : 0};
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
  std::vector<Float2> uvs;
  std::vector<Float3> directions;

  // One thread must fill a new vector with zeros, and on fresh memory that is the slowest step.
  run_together({
      [&] { mesh.triangles.resize(file.triangles); },
      [&] { gather_colors(file, mesh); },
      [&] { mesh.positions = gather_positions(file, mesh.origin); },
      [&] {
        if (by_uv != Indexing::kAbsent) uvs = gather(file, kUv, &ObjPiece::uvs);
      },
      [&] {
        if (by_normal != Indexing::kAbsent) directions = gather(file, kNormal, &ObjPiece::normals);
      },
  });
  mesh.parts = gather_parts(file);
  gather_strokes(file, mesh);

  // OBJ indexes a corner's position, texture coordinates and normal apart; a mesh has one index.
  const bool splits = by_uv == Indexing::kOwn || by_normal == Indexing::kOwn;
  Buffer<Key> corner_keys(splits ? 3 * file.triangles : 0);
  gather_triangles(file, mesh, corner_keys, by_normal != Indexing::kAbsent);

  // The later steps use again the memory that the earlier ones free.
  const std::vector<FaceRun> runs = gather_runs(file);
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
