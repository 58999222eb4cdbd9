// A plane sweep (Hertel and Mehlhorn, 1983). A vertical line moves to the right, from corner to
// corner, and crosses the polygon in spans. Behind each span is a chain of the corners that
// triangles have not yet shut in. Each new corner joins a chain, and takes the triangles it sees.
#include "renderer/mesh/triangulate.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "renderer/mesh/point_tree.h"

namespace gouraud {
namespace {

using Index = std::uint32_t;
constexpr Index kNone = UINT32_MAX;

/// A corner's edge is the one from it to the next corner.
class Sweep {
 public:
  Sweep(std::span<const Vec2> points, std::span<Triangle> triangles)
      : points_(points), unwritten_(triangles), span_of_edge_(points.size()) {}

  bool run() {
    std::vector<Index> order(points_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](Index a, Index b) { return is_before(a, b); });
    // Triangles that all face forwards, and that are as many as they should be, fill the outline.
    return std::ranges::all_of(order, [&](Index corner) { return pass(corner); }) && !is_wrong_ &&
           unwritten_.empty();
  }

 private:
  enum End { kLower, kUpper };

  struct Link {
    Index corner;
    std::array<Index, 2> towards = {kNone, kNone};  ///< The next link towards each End.
  };

  /// A span's lower edge, which is all that the search for a span reads. Edges do not cross, so the
  /// next edge can take its place without changing the order.
  struct Floor {
    mutable Vec2 from, to;
    Index span;

    bool operator<(const Floor& other) const {
      return from < other.from ? turn(from, to, other.from) > 0
                               : turn(other.from, other.to, from) < 0;
    }
  };
  using Crossed = std::multiset<Floor>;

  struct Span {
    std::array<Index, 2> edges{};
    std::array<Index, 2> ends{};  ///< The links at the ends of its chain.
    Index newest = kNone;         ///< The link that is furthest to the right.
    Crossed::iterator place{};
  };

  Index after(Index corner) const { return (corner + 1) % points_.size(); }

  bool is_before(Index a, Index b) const {
    return std::tie(points_[a][0], points_[a][1], a) < std::tie(points_[b][0], points_[b][1], b);
  }

  Index add_link(Link link) {
    links_.push_back(link);
    return links_.size() - 1;
  }

  void set_edge(Index span, End end, Index edge) {
    spans_[span].edges[end] = edge;
    span_of_edge_[edge] = span;
  }

  /// Adds `corner` at one end of a chain. At the span's last corner, triangles of no area count
  /// too.
  void extend(Span& span, End end, Index corner, bool is_last = false) {
    Index outer = span.ends[end];
    for (Index inner = 0; (inner = links_[outer].towards[1 - end]) != kNone; outer = inner) {
      Triangle triangle = {links_[inner].corner, links_[outer].corner, corner};
      if (end == kUpper) std::swap(triangle[0], triangle[2]);
      const double area = turn(points_[triangle[0]], points_[triangle[1]], points_[triangle[2]]);
      if (area <= 0 && !is_last) break;
      is_wrong_ |= area < 0 || unwritten_.empty();
      if (is_wrong_) break;
      unwritten_.front() = triangle;
      unwritten_ = unwritten_.subspan(1);
    }
    span.newest = span.ends[end] = add_link({corner});
    links_[outer].towards[end] = span.newest;
    links_[span.newest].towards[1 - end] = outer;
  }

  /// Both edges lead to the right: a span begins, or one is split in two at its newest corner.
  bool open(Index before, Index corner) {
    const auto span = static_cast<Index>(spans_.size());
    spans_.emplace_back();
    set_edge(span, kLower, corner);
    spans_[span].place = crossed_.insert({points_[corner], points_[after(corner)], span});
    if (turn(points_[before], points_[corner], points_[after(corner)]) >= 0) {
      set_edge(span, kUpper, before);
      spans_[span].newest = add_link({corner});
      spans_[span].ends.fill(spans_[span].newest);
      return true;
    }
    if (spans_[span].place == crossed_.begin()) return false;
    const Index split = std::prev(spans_[span].place)->span;
    Span& lower = spans_[split];
    set_edge(span, kUpper, lower.edges[kUpper]);
    set_edge(split, kUpper, before);

    const Index above = std::exchange(links_[lower.newest].towards[kUpper], kNone);
    const Index copy = add_link({links_[lower.newest].corner, {kNone, above}});
    if (above != kNone) links_[above].towards[kLower] = copy;
    spans_[span].ends = {copy, above == kNone ? copy : lower.ends[kUpper]};
    lower.ends[kUpper] = lower.newest;
    extend(lower, kUpper, corner);
    extend(spans_[span], kLower, corner);
    return true;
  }

  /// Both edges lead to the left: a span ends, or two merge.
  void close(Index before, Index corner) {
    const Index kept = span_of_edge_[corner];
    Span& lower = spans_[kept];
    Span& upper = spans_[span_of_edge_[before]];
    crossed_.erase(upper.place);
    extend(lower, kUpper, corner, &lower == &upper);
    if (&lower == &upper) return;

    extend(upper, kLower, corner);
    const Index above = links_[upper.newest].towards[kUpper];
    links_[lower.newest].towards[kUpper] = above;
    links_[above].towards[kLower] = lower.newest;
    lower.ends[kUpper] = upper.ends[kUpper];
    set_edge(kept, kUpper, upper.edges[kUpper]);
  }

  bool pass(Index corner) {
    const Index before = (corner + points_.size() - 1) % points_.size();
    const bool comes_from_left = is_before(before, corner);
    const bool goes_to_right = is_before(corner, after(corner));
    if (!comes_from_left && goes_to_right) return open(before, corner);
    if (comes_from_left && !goes_to_right) {
      close(before, corner);
    } else {
      const End end = goes_to_right ? kLower : kUpper;
      const Index span = span_of_edge_[goes_to_right ? before : corner];
      set_edge(span, end, goes_to_right ? corner : before);
      extend(spans_[span], end, corner);
      if (end == kLower) {
        spans_[span].place->from = points_[corner];
        spans_[span].place->to = points_[after(corner)];
      }
    }
    return true;
  }

  std::span<const Vec2> points_;
  std::span<Triangle> unwritten_;
  bool is_wrong_ = false;
  std::vector<Index> span_of_edge_;
  std::vector<Link> links_;
  std::vector<Span> spans_;
  Crossed crossed_;  ///< The spans that the line is in, from the lowest.
};

}  // namespace

bool triangulate_by_sweep(std::span<const Vec2> outline, std::span<Triangle> triangles) {
  return Sweep(outline, triangles).run();
}

}  // namespace gouraud
