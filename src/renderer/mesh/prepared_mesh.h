// What a Mesh's copies share.
#pragma once

#include <array>
#include <optional>

#include "base/parallel.h"
#include "renderer/mesh/meshlets.h"

namespace gouraud {

struct PreparedMesh {
  /// The data must be valid, and have normals if it has triangles.
  explicit PreparedMesh(MeshData data);

  const MeshData& data() const { return data_; }
  std::size_t material_count() const { return material_count_; }
  bool translucent() const { return translucent_; }

  /// Lines and points are cut into meshlets when they are first asked for, by any thread.
  const Meshlets& meshlets(Topology topology) const;

 private:
  struct Lazy {
    Once once;
    std::optional<Meshlets> meshlets;
  };

  MeshData data_;
  std::size_t material_count_ = 1;
  bool translucent_;
  mutable std::array<Lazy, 3> cut_;
};

}  // namespace gouraud
