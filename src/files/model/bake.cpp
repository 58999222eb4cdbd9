#include "files/model/bake.h"

#include "base/algebra.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Affine3d;
using Eigen::Vector3d;

/// Linear blend skinning: the mean of the joints' transforms, by weight.
Affine3d skinned(const Primitive& primitive, std::size_t element, const Placement& placement) {
  if (placement.joints.empty()) return placement.to_world;
  Eigen::Matrix4d sum = Eigen::Matrix4d::Zero();
  double total = 0;
  for (const Influences& four : primitive.influences) {
    const Eigen::Vector4d joints = four.joints.at(element);
    const Eigen::Vector4d weights = four.weights.at(element);
    for (int i = 0; i < 4; ++i) {
      if (!(weights[i] > 0)) continue;
      if (!(joints[i] >= 0 && joints[i] < static_cast<double>(placement.joints.size())))
        throw model_is_broken("a vertex names a joint that its skin lacks");
      sum += weights[i] * placement.joints[static_cast<std::size_t>(joints[i])].matrix();
      total += weights[i];
    }
  }
  return total > 0 ? Affine3d(Eigen::Matrix4d(sum / total)) : placement.to_world;
}

/// base + the sum of weight x change, over the morph targets.
Vector3d morphed(const Primitive& primitive, std::size_t element, std::span<const double> weights,
                 const Accessor& base, Accessor MorphTarget::*change) {
  Vector3d value = base.at(element).head<3>();
  for (std::size_t i = 0; i < std::min(primitive.targets.size(), weights.size()); ++i) {
    const Accessor& changes = primitive.targets[i].*change;
    if (changes && weights[i] != 0) value += weights[i] * changes.at(element).head<3>();
  }
  return value;
}

Vector3d morphed_position(const Primitive& primitive, std::size_t element,
                          std::span<const double> weights) {
  return morphed(primitive, element, weights, primitive.positions, &MorphTarget::positions);
}

void append_vertices(MeshData& mesh, const Primitive& primitive, const Placement& placement) {
  const std::size_t first = mesh.positions.size();
  const std::size_t count = primitive.vertex_count();
  mesh.positions.resize(first + count);
  if (primitive.normals) mesh.normals.resize(first + count);
  for_each_range(
      count,
      kPosedVerticesPerTask, [&](std::size_t vertex, std::size_t end) __attribute__((flatten)) {
        Affine3d to_world = placement.to_world;
        Eigen::Matrix3d turn_normal = normal_matrix(to_world.linear());
        for (; vertex < end; ++vertex) {
          const std::size_t element = primitive.element_of(vertex);
          if (!placement.joints.empty()) {
            to_world = skinned(primitive, element, placement);
            turn_normal = normal_matrix(to_world.linear());
          }
          const Vector3d position =
              to_world * morphed_position(primitive, element, placement.morph_weights) -
              to_eigen(mesh.origin);
          if (!std::all_of(position.data(), position.data() + 3, fits_float))
            throw model_is_broken("a position is not finite");
          mesh.positions[first + vertex] = narrow(position);

          // A normal keeps the length that it has in the file. One that is not finite is computed
          // later.
          if (!primitive.normals) continue;
          const Vector3d own = morphed(primitive, element, placement.morph_weights,
                                       primitive.normals, &MorphTarget::normals);
          const Vector3d normal = (turn_normal * own).normalized() * own.norm();
          if (fits_float(normal.cwiseAbs().sum())) mesh.normals[first + vertex] = narrow(normal);
        }
      });
}

/// Calls `use` with each array that no pose changes, and its value for a vertex that has none.
template <class Use>
void for_each_fixed_array(const Use& use) {
  use(&MeshData::uvs, Float2{});
  use(&MeshData::second_uvs, Float2{});
  use(&MeshData::colors, kNoColor);
  use(&MeshData::alphas, 1.0F);
}

/// An array that the primitive has nothing for may stay short.
void append_primitive(MeshData& mesh, const Primitive& primitive, const Placement& placement) {
  const MeshData& fixed = primitive.fixed;
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  append_vertices(mesh, primitive, placement);
  for_each_fixed_array([&](auto array, auto absent) {
    if ((fixed.*array).empty()) return;
    (mesh.*array).resize(first, absent);
    (mesh.*array).insert((mesh.*array).end(), (fixed.*array).begin(), (fixed.*array).end());
  });

  // A mirror turns a triangle's corners the other way round.
  const bool mirrors =
      skinned(primitive, primitive.element_of(0), placement).linear().determinant() < 0;
  for (const auto [a, b, c] : fixed.triangles)
    mesh.triangles.push_back({first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
  for (const auto [a, b] : fixed.lines) mesh.lines.push_back({first + a, first + b});
  for (const std::uint32_t point : fixed.points) mesh.points.push_back(first + point);
}

Vec3 origin_for(const MeshCopies& for_each_copy, std::size_t vertices) {
  std::vector<Vec3> samples;
  for_each_copy([&](const MeshCopy& copy) {
    for (const Primitive& primitive : copy.mesh.primitives) {
      for (std::size_t i = 0; i < primitive.vertex_count(); i += vertices / kOriginSamples + 1) {
        const std::size_t element = primitive.element_of(i);
        samples.push_back(
            to_array(skinned(primitive, element, copy.placement) *
                     morphed_position(primitive, element, copy.placement.morph_weights)));
      }
    }
  });
  return choose_origin(samples);
}

/// A primitive with no normals has flat faces. That takes three vertices a triangle, which a scan
/// with facets smaller than pixels is spared.
void complete_normals(MeshData& mesh, Normals source) {
  constexpr std::size_t kMostFacets = 1'000'000;
  if (source != Normals::kFile) {
    supply_normals(mesh, source);
  } else if (lacks_normals(mesh)) {
    const std::size_t count = mesh.triangles.size();
    compute_missing_normals(mesh,
                            std::vector(count, count > kMostFacets ? kUpToCrease : kUnsmoothed));
  }
}

}  // namespace

BakedMesh bake(const Rig& rig, const MeshCopies& for_each_copy) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for_each_copy([&](const MeshCopy& copy) {
    for (const Primitive& primitive : copy.mesh.primitives) {
      vertices += primitive.vertex_count();
      triangles += primitive.fixed.triangles.size();
    }
  });
  BakedMesh baked{.mesh = {.origin = origin_for(for_each_copy, vertices)}};
  MeshData& mesh = baked.mesh;
  mesh.positions.reserve(vertices);
  mesh.triangles.reserve(triangles);

  for_each_copy([&](const MeshCopy& copy) {
    const std::size_t first = mesh.triangles.size();
    if (baked.runs.empty() || baked.runs.back().part != copy.part)
      baked.runs.push_back({copy.part, {first, mesh.lines.size(), mesh.points.size()}});
    for (const Primitive& primitive : copy.mesh.primitives) {
      append_primitive(mesh, primitive, copy.placement);
      if (!rig.has_one_material) mesh.materials.resize(mesh.triangles.size(), primitive.material);
      mesh.line_materials.resize(mesh.lines.size(), primitive.material);
      mesh.point_materials.resize(mesh.points.size(), primitive.material);
    }
    if (mesh.triangles.size() > first &&
        copy.name != (mesh.parts.empty() ? "" : mesh.parts.back().name))
      mesh.parts.push_back({std::string(copy.name), first});
  });

  const auto pad = [&](auto array, auto absent) {
    if (!(mesh.*array).empty()) (mesh.*array).resize(vertices, absent);
  };
  pad(&MeshData::normals, Float3{});
  for_each_fixed_array(pad);
  complete_normals(mesh, rig.normals);
  return baked;
}

}  // namespace gouraud
