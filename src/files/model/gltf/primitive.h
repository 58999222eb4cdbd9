// A glTF primitive: vertices, and the triangles, lines or points that they make, in one material.
#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "files/model/gltf/accessor.h"
#include "files/model/gltf/gltf_materials.h"
#include "gouraud/mesh.h"

namespace gouraud {

/// How a node places a primitive.
struct Pose {
  Eigen::Affine3d to_world;
  std::span<const Eigen::Affine3d> joints;  ///< They replace `to_world` for a skinned vertex.
  std::span<const double> morph_weights;
};

/// Everything here throws Error.
class GltfPrimitive {
 public:
  GltfPrimitive(const Gltf& gltf, const GltfValue& source, const VertexNeeds& needs);

  std::size_t vertex_count() const { return used_.empty() ? positions_.size() : used_.size(); }
  std::size_t element_count() const;  ///< Triangles, lines or points.

  /// Where one of its vertices is in the world.
  Eigen::Vector3d position(std::size_t vertex, const Pose& pose) const;

  /// Adds a copy to the end of `mesh`. An array that this primitive has nothing for may stay short.
  void append_to(MeshData& mesh, const Pose& pose, std::uint32_t material) const;

 private:
  enum Mode { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

  struct MorphTarget {
    Accessor positions, normals;
  };
  struct Influences {
    Accessor joints, weights;
  };

  void read_indices(const Accessor& indices);
  std::size_t element_of(std::size_t vertex) const {
    return used_.empty() ? vertex : used_[vertex];
  }
  Eigen::Affine3d transform(std::size_t element, const Pose& pose) const;
  Eigen::Vector3d morphed(std::size_t element, const Pose& pose, const Accessor& base,
                          Accessor MorphTarget::*change) const;
  void write_vertices(MeshData& mesh, const Pose& pose, std::size_t first, std::size_t begin,
                      std::size_t end) const;
  void append_elements(MeshData& mesh, std::uint32_t first, bool is_mirrored) const;

  int mode_;
  VertexNeeds needs_;
  Accessor positions_, normals_, first_uvs_, second_uvs_, colors_;
  std::vector<MorphTarget> targets_;
  std::vector<Influences> influences_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint32_t> used_;  ///< Each vertex's element in the accessors. Empty: its own.
};

}  // namespace gouraud
