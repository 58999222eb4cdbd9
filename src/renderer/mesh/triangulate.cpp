// Ear clipping (Meisters, 1975). A corner is an ear if it is convex and its triangle holds no
// corner that is not. Cutting an ear off leaves a smaller polygon, which has ears again.
#include "renderer/mesh/triangulate.h"

#include <queue>
#include <utility>
#include <vector>

#include "renderer/mesh/point_tree.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {

namespace {

/// Drops the axis that `normal` is most along, so that the outline runs anticlockwise.
std::vector<Vec2> flatten(std::span<const Float3> outline, const Eigen::Vector3d& normal) {
  int axis = 0;
  normal.cwiseAbs().maxCoeff(&axis);
  const double sign = normal[axis] < 0 ? -1 : 1;
  std::vector<Vec2> points;
  points.reserve(outline.size());
  for (const Float3& point : outline) {
    points.push_back({point[(axis + 1) % 3], sign * point[(axis + 2) % 3]});
  }
  return points;
}

class EarClipper {
 public:
  EarClipper(std::vector<Vec2> points, std::span<Triangle> triangles)
      : points_(std::move(points)),
        ring_(make_ring(points_.size())),
        dents_(points_, find_dents()),
        unwritten_(triangles) {}

  void run() {
    // Cutting an ear changes only its neighbours, unless the outline touches itself. For that
    // case all the corners get a few more tries.
    constexpr int kRounds = 8;
    for (int round = 0; round < kRounds && !unwritten_.empty(); ++round) {
      for (std::uint32_t corner = 0; corner < ring_.size(); ++corner) propose(corner);
      while (!queue_.empty() && !unwritten_.empty()) {
        const auto [length, corner] = queue_.top();
        queue_.pop();
        if (!ring_[corner].cut && length == diagonal(corner) && is_ear(corner)) cut(corner);
      }
    }
    // What is left has no area, or crosses itself.
    for (std::uint32_t corner = 0; !unwritten_.empty(); ++corner) {
      if (!ring_[corner].cut) cut(corner);
    }
  }

 private:
  struct Link {
    std::uint32_t before, after;
    bool cut = false;
  };
  using Candidate = std::pair<double, std::uint32_t>;

  static std::vector<Link> make_ring(std::uint32_t count) {
    std::vector<Link> ring(count);
    for (std::uint32_t i = 0; i < count; ++i) ring[i] = {(i + count - 1) % count, (i + 1) % count};
    return ring;
  }

  std::vector<std::uint32_t> find_dents() const {
    std::vector<std::uint32_t> dents;
    for (std::uint32_t corner = 0; corner < ring_.size(); ++corner) {
      if (bend(corner) <= 0) dents.push_back(corner);
    }
    return dents;
  }

  std::array<Vec2, 3> triangle_at(std::uint32_t corner) const {
    return {points_[ring_[corner].before], points_[corner], points_[ring_[corner].after]};
  }

  double bend(std::uint32_t corner) const {
    const auto [a, b, c] = triangle_at(corner);
    return turn(a, b, c);
  }

  /// A repeated corner, or one where the outline doubles back. Cutting it changes nothing.
  bool is_spike(std::uint32_t corner) const {
    const auto [a, b, c] = triangle_at(corner);
    return turn(a, b, c) == 0 && (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0;
  }

  /// Squared. Spikes go first, then short diagonals: they give the best shapes and small searches.
  double diagonal(std::uint32_t corner) const {
    if (is_spike(corner)) return -1;
    const auto [a, b, c] = triangle_at(corner);
    return (c[0] - a[0]) * (c[0] - a[0]) + (c[1] - a[1]) * (c[1] - a[1]);
  }

  void propose(std::uint32_t corner) {
    if (ring_[corner].cut) return;
    if (bend(corner) > 0 || is_spike(corner)) queue_.emplace(diagonal(corner), corner);
  }

  bool is_ear(std::uint32_t corner) const {
    if (bend(corner) <= 0) return is_spike(corner);
    // The bridge to a hole passes its two ends twice, and those repeats are no obstacle.
    const std::array<Vec2, 3> ear = triangle_at(corner);
    return !dents_.any_in(ear, [&](std::uint32_t dent) {
      return std::find(ear.begin(), ear.end(), points_[dent]) == ear.end() && bend(dent) <= 0;
    });
  }

  void cut(std::uint32_t corner) {
    const Link link = ring_[corner];
    unwritten_.front() = {link.before, corner, link.after};
    unwritten_ = unwritten_.subspan(1);
    ring_[corner].cut = true;
    ring_[link.before].after = link.after;
    ring_[link.after].before = link.before;
    dents_.remove(corner);
    propose(link.before);
    propose(link.after);
  }

  std::vector<Vec2> points_;
  std::vector<Link> ring_;
  PointTree dents_;  ///< The corners that were not convex at the start.
  std::span<Triangle> unwritten_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
};

}  // namespace

void triangulate(std::span<const Float3> outline, std::span<Triangle> triangles) {
  const auto fan_area = [&](std::size_t i) {
    return area_vector(outline[0], outline[i + 1], outline[i + 2]);
  };
  for (std::uint32_t i = 0; i < triangles.size(); ++i) triangles[i] = {0, i + 1, i + 2};
  if (outline.size() == 4 && fan_area(0).dot(fan_area(1)) >= 0) return;
  Eigen::Vector3d normal = Eigen::Vector3d::Zero();
  for (std::size_t i = 0; i < triangles.size(); ++i) normal += fan_area(i);

  // The fan is right unless part of it faces backwards, by more than rounding explains.
  constexpr double kRounding = 1e-7;
  double backwards = 0;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    backwards -= std::min(fan_area(i).dot(normal), 0.0);
  }
  if (backwards <= kRounding * normal.squaredNorm()) return;

  if (outline.size() == 4) {
    triangles[0] = {0, 1, 3};
    triangles[1] = {1, 2, 3};
    return;
  }

  // Ears have the better shapes, but each long spike costs a search across the whole outline.
  constexpr std::size_t kMostForEars = 1024;
  std::vector<Vec2> points = flatten(outline, normal);
  if (points.size() > kMostForEars && triangulate_by_sweep(points, triangles)) return;
  EarClipper(std::move(points), triangles).run();
}

}  // namespace gouraud
