// Finds what lies so far from the rest of a mesh that a fitted camera would show only dots.
#include "renderer/mesh/positions.h"

#include <algorithm>
#include <cmath>

#include "base/algebra.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

constexpr int kSlices = 64;
constexpr int kMostFilled = 4;
constexpr std::size_t kFewestPoints = 100;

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

/// The box is cut into slices along each axis, kSlices along the longest. If no axis has more than
/// kMostFilled that hold something, the mesh is a few dots, and this gives those of the longest.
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

std::vector<std::uint32_t> find_cloud_core(const MeshData& mesh) {
  const std::size_t count = mesh.points.empty() ? mesh.positions.size() : mesh.points.size();
  if (!mesh.triangles.empty() || !mesh.lines.empty() || count < kFewestPoints) return {};
  const auto vertex = [&](std::size_t i) { return mesh.points.empty() ? i : mesh.points[i]; };
  const auto point = [&](std::size_t i) { return widen(mesh.positions[vertex(i)]); };

  // The bulk is the box between the 3rd and the 97th percentile of a sample, along each axis.
  constexpr std::size_t kSamples = 4096;
  Eigen::AlignedBox3d bulk;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> sample;
    for (std::size_t i = 0; i < count; i += count / kSamples + 1) sample.push_back(point(i)[axis]);
    std::ranges::sort(sample);
    const std::size_t tail = sample.size() * 3 / 100;
    bulk.min()[axis] = sample[tail];
    bulk.max()[axis] = sample[sample.size() - 1 - tail];
  }
  constexpr double kMostShrinking = 8;
  const double size = bulk.sizes().maxCoeff();
  Eigen::AlignedBox3d whole;
  for (std::size_t i = 0; i < count; ++i) whole.extend(point(i));
  if (size == 0 || whole.sizes().maxCoeff() < kMostShrinking * size) return {};

  std::vector<std::uint32_t> core;
  for (std::size_t i = 0; i < count; ++i) {
    if (bulk.exteriorDistance(point(i)) <= size / 2) core.push_back(vertex(i));
  }
  return core;
}

}  // namespace gouraud
