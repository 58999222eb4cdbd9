// What a Mesh's copies share.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "base/parallel.h"
#include "renderer/mesh/meshlets.h"

namespace gouraud {

struct MeshCounts {
  std::size_t vertices = 0;
  std::array<std::size_t, 3> primitives{};  ///< By Topology.
};

/// One set of arrays, and their meshlets.
class Geometry {
 public:
  /// The data must be valid, and have normals if it has triangles.
  explicit Geometry(MeshData data) : data_(std::move(data)) {}

  const MeshData& data() const { return data_; }

  /// They are cut when they are first asked for, by any thread.
  const Meshlets& meshlets(Topology topology) const;

 private:
  struct Lazy {
    Once once;
    std::optional<Meshlets> meshlets;
  };

  MeshData data_;
  mutable std::array<Lazy, 3> cut_;
};

struct PreparedMesh {
  struct Piece {
    std::shared_ptr<const Geometry> geometry;
    std::optional<Matrix4> matrix{};
    MeshCounts before{};  ///< Of the pieces before it, from which its own numbers go on.
  };

  /// A mesh of one piece. The data is as a Geometry's.
  explicit PreparedMesh(MeshData data);
  explicit PreparedMesh(const std::vector<PlacedMesh>& placed);

  /// A triangle's place in `part_names`. Lines and points are given as -1.
  int part_of(std::ptrdiff_t triangle) const;

  /// All the pieces, each in its place, in one set of arrays.
  MeshData flatten() const;

  std::vector<Piece> pieces;
  MeshCounts counts;
  std::size_t material_count = 1;
  bool has_colors = false;
  bool translucent = false;
  std::vector<MeshPart> parts;
  std::vector<std::string> part_names;

 private:
  void name_parts();

  std::vector<int> part_numbers_;  ///< Of what is in no part, and then of each of `parts`.
};

/// As Mesh's constructor, but the triangles are not cut into meshlets until they are drawn.
Mesh uncut_mesh(MeshData data, Normals normals);

}  // namespace gouraud
