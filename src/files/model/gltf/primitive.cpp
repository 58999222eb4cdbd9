#include "files/model/gltf/primitive.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/algebra.h"
#include "base/parallel.h"
#include "files/model/numbers.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Affine3d;
using Eigen::Vector3d;
using Eigen::Vector4d;

/// glTF's v runs down the image, and a mesh's runs up.
Float2 convert_uv(const Vector4d& uv, const UvChoice& choice) {
  const auto apply = [&](int row) {
    return choice.rows[row][0] * uv.x() + choice.rows[row][1] * uv.y() + choice.rows[row][2];
  };
  if (!fits_float(apply(0)) || !fits_float(apply(1))) return {};
  return {static_cast<float>(apply(0)), static_cast<float>(1 - apply(1))};
}

}  // namespace

GltfPrimitive::GltfPrimitive(const Gltf& gltf, const GltfValue& source, const VertexNeeds& needs)
    : mode_(source["mode"].one_of(
          {kTriangles, kPoints, kLines, kLineLoop, kLineStrip, kTriangleStrip, kTriangleFan})),
      needs_(needs) {
  const auto attribute = [&](const GltfValue& index,
                             std::initializer_list<std::string_view> types) {
    Accessor accessor(gltf, index, types);
    if (accessor && accessor.size() < positions_.size())
      throw index.fault("has fewer values than there are positions");
    return accessor;
  };
  const GltfValue attributes = source["attributes"].required();
  const auto in_set = [&](const char* name, std::uint64_t set) {
    return attributes[fmt::format("{}_{}", name, set)];
  };
  // The specification has a primitive with no positions skipped.
  positions_ = attribute(attributes["POSITION"], {"VEC3"});
  if (!positions_) return;
  normals_ = attribute(attributes["NORMAL"], {"VEC3"});
  // Some converters keep a third texture coordinate.
  first_uvs_ = attribute(in_set("TEXCOORD", needs.first_uvs.set), {"VEC2", "VEC3", "VEC4"});
  second_uvs_ = attribute(in_set("TEXCOORD", needs.second_uvs.set), {"VEC2", "VEC3", "VEC4"});
  colors_ = attribute(attributes["COLOR_0"], {"VEC3", "VEC4"});
  for (const GltfValue& target : source["targets"].items()) {
    targets_.push_back(
        {attribute(target["POSITION"], {"VEC3"}), attribute(target["NORMAL"], {"VEC3"})});
  }
  for (int set = 0; in_set("JOINTS", set) && in_set("WEIGHTS", set); ++set) {
    influences_.push_back(
        {attribute(in_set("JOINTS", set), {"VEC4"}), attribute(in_set("WEIGHTS", set), {"VEC4"})});
  }

  if (const GltfValue indices = source["indices"]) {
    read_indices(Accessor(gltf, indices, {"SCALAR"}));
  } else {
    indices_.resize(positions_.size());
    std::iota(indices_.begin(), indices_.end(), 0);
  }
}

void GltfPrimitive::read_indices(const Accessor& indices) {
  indices_ = indices.indices();
  if (indices_.empty()) {
    positions_ = Accessor();
    return;
  }
  if (const std::uint32_t highest = std::ranges::max(indices_); highest >= positions_.size()) {
    throw gltf_is_broken(
        fmt::format("a primitive names vertex {} of {}", highest, positions_.size()));
  }

  // Many primitives may share one long list of vertices. Each then takes only those that it uses.
  if (indices_.size() >= positions_.size()) return;
  used_ = indices_;
  std::ranges::sort(used_);
  used_.erase(std::unique(used_.begin(), used_.end()), used_.end());
  for (std::uint32_t& index : indices_)
    index = std::ranges::lower_bound(used_, index) - used_.begin();
}

std::size_t GltfPrimitive::element_count() const {
  const std::size_t count = indices_.size();
  switch (mode_) {
    case kPoints: return count;
    case kLines: return count / 2;
    case kLineLoop: return count < 2 ? 0 : count;
    case kLineStrip: return count < 2 ? 0 : count - 1;
    case kTriangles: return count / 3;
    default: return count < 3 ? 0 : count - 2;
  }
}

/// Linear blend skinning: the mean of the joints' transforms, by weight.
Affine3d GltfPrimitive::transform(std::size_t element, const Pose& pose) const {
  if (pose.joints.empty()) return pose.to_world;
  Eigen::Matrix4d sum = Eigen::Matrix4d::Zero();
  double total = 0;
  for (const Influences& four : influences_) {
    const Vector4d joints = four.joints.at(element);
    const Vector4d weights = four.weights.at(element);
    for (int i = 0; i < 4; ++i) {
      if (!(weights[i] > 0)) continue;
      if (!(joints[i] >= 0 && joints[i] < static_cast<double>(pose.joints.size())))
        throw gltf_is_broken("a vertex names a joint that its skin lacks");
      sum += weights[i] * pose.joints[static_cast<std::size_t>(joints[i])].matrix();
      total += weights[i];
    }
  }
  return total > 0 ? Affine3d(Eigen::Matrix4d(sum / total)) : pose.to_world;
}

Vector3d GltfPrimitive::morphed(std::size_t element, const Pose& pose, const Accessor& base,
                                Accessor MorphTarget::*change) const {
  Vector3d value = base.at(element).head<3>();
  for (std::size_t i = 0; i < std::min(targets_.size(), pose.morph_weights.size()); ++i) {
    const Accessor& changes = targets_[i].*change;
    if (changes && pose.morph_weights[i] != 0)
      value += pose.morph_weights[i] * changes.at(element).head<3>();
  }
  return value;
}

Vector3d GltfPrimitive::position(std::size_t vertex, const Pose& pose) const {
  const std::size_t element = element_of(vertex);
  return transform(element, pose) * morphed(element, pose, positions_, &MorphTarget::positions);
}

void GltfPrimitive::write_vertices(MeshData& mesh, const Pose& pose, std::size_t first,
                                   std::size_t begin, std::size_t end) const {
  Affine3d to_world = pose.to_world;
  Eigen::Matrix3d turn_normal = normal_matrix(to_world.linear());
  for (std::size_t vertex = begin; vertex < end; ++vertex) {
    const std::size_t element = element_of(vertex);
    const std::size_t place = first + vertex;
    if (!pose.joints.empty()) {
      to_world = transform(element, pose);
      turn_normal = normal_matrix(to_world.linear());
    }
    const Vector3d position =
        to_world * morphed(element, pose, positions_, &MorphTarget::positions) -
        to_eigen(mesh.origin);
    if (!std::all_of(position.data(), position.data() + 3, fits_float))
      throw gltf_is_broken("a position is not finite");
    mesh.positions[place] = narrow(position);

    // A normal keeps the length that it has in the file. One that is not finite is computed later.
    if (normals_) {
      const Vector3d own = morphed(element, pose, normals_, &MorphTarget::normals);
      const Vector3d normal = (turn_normal * own).normalized() * own.norm();
      if (fits_float(normal.cwiseAbs().sum())) mesh.normals[place] = narrow(normal);
    }
    if (first_uvs_) mesh.uvs[place] = convert_uv(first_uvs_.at(element), needs_.first_uvs);
    if (second_uvs_)
      mesh.second_uvs[place] = convert_uv(second_uvs_.at(element), needs_.second_uvs);
    if (!colors_) continue;
    const Vector4d color = colors_.at(element);
    for (int c = 0; c < 3; ++c)
      mesh.colors[place][c] = static_cast<float>(to_srgb(color[c] * needs_.linear_color[c]));
    if (colors_.components() == 4 && color.w() < 1)
      mesh.alphas[place] = static_cast<float>(std::max(color.w(), 0.0));
  }
}

void GltfPrimitive::append_elements(MeshData& mesh, std::uint32_t first, bool is_mirrored) const {
  const auto at = [&](std::size_t i) { return first + indices_[i]; };
  const auto add_triangle = [&](std::size_t a, std::size_t b, std::size_t c) {
    mesh.triangles.push_back(is_mirrored ? Triangle{at(a), at(c), at(b)}
                                         : Triangle{at(a), at(b), at(c)});
  };
  for (std::size_t i = 0, count = element_count(); i < count; ++i) {
    switch (mode_) {
      case kPoints: mesh.points.push_back(at(i)); break;
      case kLines: mesh.lines.push_back({at(2 * i), at(2 * i + 1)}); break;
      case kTriangles: add_triangle(3 * i, 3 * i + 1, 3 * i + 2); break;
      case kTriangleStrip: add_triangle(i, i + 1 + i % 2, i + 2 - i % 2); break;
      case kTriangleFan: add_triangle(i + 1, i + 2, 0); break;
      default: mesh.lines.push_back({at(i), at((i + 1) % indices_.size())});
    }
  }
}

void GltfPrimitive::append_to(MeshData& mesh, const Pose& pose, std::uint32_t material) const {
  const std::size_t first = mesh.positions.size();
  const std::size_t end = first + vertex_count();
  mesh.positions.resize(end);
  if (normals_) mesh.normals.resize(end);
  if (first_uvs_) mesh.uvs.resize(end);
  if (second_uvs_) mesh.second_uvs.resize(end);
  if (colors_) mesh.colors.resize(end, kNoColor);
  if (colors_.components() == 4) mesh.alphas.resize(end, 1);

  constexpr std::size_t kVerticesPerTask = 8192;
  for_each_range(vertex_count(), kVerticesPerTask, [&](std::size_t from, std::size_t to) {
    write_vertices(mesh, pose, first, from, to);
  });

  // A mirror turns a triangle's corners the other way round.
  append_elements(mesh, first, transform(element_of(0), pose).linear().determinant() < 0);
  mesh.materials.resize(mesh.triangles.size(), material);
  mesh.line_materials.resize(mesh.lines.size(), material);
  mesh.point_materials.resize(mesh.points.size(), material);
}

}  // namespace gouraud
