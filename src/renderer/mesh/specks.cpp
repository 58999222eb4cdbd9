// The mesh's bounding box is cut into slices along each axis, 64 along the longest. If each axis
// has only a few that are not empty, the mesh is a few dots with nothing between.
#include "renderer/mesh/positions.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

constexpr int kSlices = 64;
constexpr int kMostFilled = 4;

/// Calls `visit` with the bounding box of every `step`th triangle that has area, or if there are no
/// triangles, of every `step`th vertex.
template <class Visit>
void for_each_box(const MeshData& mesh, std::size_t step, const Visit& visit) {
  for (std::size_t t = 0; t < mesh.triangles.size(); t += step) {
    const auto at = [&](int corner) { return mesh.positions[mesh.triangles[t][corner]]; };
    if (area_vector(at(0), at(1), at(2)).squaredNorm() == 0) continue;
    visit(Eigen::AlignedBox3d(widen(at(0))).extend(widen(at(1))).extend(widen(at(2))));
  }
  for (std::size_t v = 0; mesh.triangles.empty() && v < mesh.positions.size(); v += step) {
    visit(Eigen::AlignedBox3d(widen(mesh.positions[v])));
  }
}

struct Slice {
  std::size_t count = 0;
  Eigen::Vector3d example = Eigen::Vector3d::Zero();
};

/// The slices along the longest axis that hold something, if no axis has more than kMostFilled.
std::optional<std::vector<Slice>> find_dots(const MeshData& mesh, std::size_t step,
                                            const Eigen::AlignedBox3d& bounds) {
  int longest = 0;
  const double length = bounds.sizes().maxCoeff(&longest);
  if (!(length > 0) || !std::isfinite(length)) return {};
  std::array<std::vector<Slice>, 3> slices;
  for (int axis = 0; axis < 3; ++axis) {
    const auto slice_at = [&](const Eigen::Vector3d& place) {
      const double share = (place[axis] - bounds.min()[axis]) / length;
      return share > 0 ? std::min(static_cast<int>(share * kSlices), kSlices - 1) : 0;
    };
    slices[axis].resize(kSlices);
    for_each_box(mesh, step, [&](const Eigen::AlignedBox3d& box) {
      for (int i = slice_at(box.min()); i <= slice_at(box.max()); ++i)
        slices[axis][i] = {slices[axis][i].count + 1, box.min()};
    });
    std::erase_if(slices[axis], [](const Slice& slice) { return slice.count == 0; });
    if (slices[axis].size() > kMostFilled) return {};
  }
  return slices[longest];
}

}  // namespace

std::optional<Vec3> find_far_speck(const MeshData& mesh) {
  // Lines fill the room between their ends, and a few points are dots in any view.
  constexpr std::size_t kFewestPoints = 100;
  if (mesh.triangles.empty() && (!mesh.lines.empty() || mesh.positions.size() < kFewestPoints))
    return {};

  // A sample clears nearly every mesh.
  constexpr std::size_t kSamples = 1024;
  Eigen::AlignedBox3d bounds;
  for (const Float3& position : mesh.positions) bounds.extend(widen(position));
  if (!find_dots(mesh, mesh.positions.size() / kSamples + 1, bounds)) return {};

  bounds.setEmpty();
  for_each_box(mesh, 1, [&](const Eigen::AlignedBox3d& box) { bounds.extend(box); });
  const std::optional<std::vector<Slice>> dots = find_dots(mesh, 1, bounds);
  if (!dots || dots->empty()) return {};
  const Slice& speck = dots->front().count < dots->back().count ? dots->front() : dots->back();
  return to_array(speck.example + to_eigen(mesh.origin));
}

}  // namespace gouraud
