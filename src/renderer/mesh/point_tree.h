// Points in the plane, in a k-d tree that finds those in a triangle.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gouraud/vector.h"

namespace gouraud {

/// Twice the signed area: positive if a, b, c run anticlockwise.
inline double turn(const Vec2& a, const Vec2& b, const Vec2& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The nodes begin..end are a subtree, with its root in the middle.
class PointTree {
 public:
  /// Holds the points that `members` index.
  PointTree(std::span<const Vec2> points, std::span<const std::uint32_t> members)
      : places_(points.size(), kAbsent) {
    for (const std::uint32_t member : members) nodes_.push_back({points[member], member});
    build(0, nodes_.size());
  }

  void remove(std::uint32_t point) {
    const std::size_t place = places_[point];
    if (place == kAbsent) return;
    places_[point] = kAbsent;
    for (std::size_t begin = 0, end = nodes_.size();;) {
      const std::size_t root = (begin + end) / 2;
      --nodes_[root].count;
      if (place == root) return;
      place < root ? end = root : begin = root + 1;
    }
  }

  /// Whether `accept` holds for a point in or on an anticlockwise triangle.
  template <typename Accept>
  bool any_in(const std::array<Vec2, 3>& triangle, const Accept& accept) const {
    Box bounds = {triangle[0], triangle[0]};
    for (const Vec2& corner : triangle) bounds.include(corner);
    return search(0, nodes_.size(), triangle, bounds, accept);
  }

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  struct Box {
    Vec2 low, high;

    void include(const Vec2& point) {
      low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
      high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
    }

    /// They are apart if an axis or one of the triangle's edges separates them.
    bool meets(const std::array<Vec2, 3>& triangle, const Box& bounds) const {
      for (int axis = 0; axis < 2; ++axis) {
        if (high[axis] < bounds.low[axis] || low[axis] > bounds.high[axis]) return false;
      }
      for (int i = 0; i < 3; ++i) {
        const Vec2& a = triangle[i];
        const Vec2& b = triangle[(i + 1) % 3];
        const Vec2 leftmost = {b[1] > a[1] ? low[0] : high[0], b[0] > a[0] ? high[1] : low[1]};
        if (turn(a, b, leftmost) < 0) return false;
      }
      return true;
    }
  };

  struct Node {
    Vec2 position;
    std::uint32_t point;
    std::uint32_t count = 0;  ///< Of the points that are left in its subtree.
    Box box{};
  };

  void build(std::size_t begin, std::size_t end) {
    if (begin == end) return;
    Box box = {nodes_[begin].position, nodes_[begin].position};
    for (std::size_t i = begin; i < end; ++i) box.include(nodes_[i].position);
    const int axis = box.high[0] - box.low[0] < box.high[1] - box.low[1] ? 1 : 0;
    const std::size_t root = (begin + end) / 2;
    std::nth_element(
        &nodes_[begin], &nodes_[root], nodes_.data() + end,
        [&](const Node& a, const Node& b) { return a.position[axis] < b.position[axis]; });
    nodes_[root].count = end - begin;
    nodes_[root].box = box;
    places_[nodes_[root].point] = root;
    build(begin, root);
    build(root + 1, end);
  }

  template <typename Accept>
  bool search(std::size_t begin, std::size_t end, const std::array<Vec2, 3>& triangle,
              const Box& bounds, const Accept& accept) const {
    if (begin == end) return false;
    const std::size_t root = (begin + end) / 2;
    const Node& node = nodes_[root];
    if (node.count == 0 || !node.box.meets(triangle, bounds)) return false;
    return (places_[node.point] != kAbsent &&
            Box{node.position, node.position}.meets(triangle, bounds) && accept(node.point)) ||
           search(begin, root, triangle, bounds, accept) ||
           search(root + 1, end, triangle, bounds, accept);
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> places_;  ///< Each point's node.
};

}  // namespace gouraud
