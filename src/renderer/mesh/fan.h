// Which of the faces that meet at a position are smoothed together.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "base/angles.h"
#include "renderer/mesh/normals.h"

namespace gouraud {

/// The faces around one position, gathered into patches that each share one normal there.
class Fan {
 public:
  struct Face {
    std::uint32_t place;                      ///< For the caller.
    std::array<std::uint32_t, 2> neighbours;  ///< The vertices after and before the corner.
    Smoothing smoothing;
    Eigen::Vector3d normal;
    double angle;
    std::uint32_t leader = 0;  ///< Leads towards the face that stands for the patch.
    double side = 1;           ///< -1 if wound against `leader`.
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();  ///< In the face that stands for the patch.
  };

  std::vector<Face> faces;

  /// Makes each face's `normal` its smoothed normal, which is on its own front.
  void smooth() {
    for (std::uint32_t i = 0; i < faces.size(); ++i) faces[i].leader = i;
    join_across_edges();
    join_groups();
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      Face& head = faces[find_leader(i)];
      head.sum += faces[i].side * faces[i].angle * faces[i].normal;
    }
    for (Face& face : faces) face.sum.normalize();
    for (Face& face : faces) {
      const Eigen::Vector3d smoothed = face.side * faces[face.leader].sum;
      if (smoothed.dot(face.normal) > 0) face.normal = smoothed;
    }
  }

 private:
  struct Edge {
    std::uint32_t far_vertex;
    std::uint32_t face;
    bool inward;
  };

  /// Faces that bend further than this lie back to back: the two sides of a sheet.
  static constexpr double kFoldCosine = -0.999;

  /// Union-find. Afterwards the face's `leader` and `side` refer to the head of its patch.
  std::uint32_t find_leader(std::uint32_t i) {
    std::uint32_t head = i;
    double side = 1;
    for (; faces[head].leader != head; head = faces[head].leader) side *= faces[head].side;
    while (i != head) {
      const std::uint32_t next = std::exchange(faces[i].leader, head);
      side *= std::exchange(faces[i].side, side);
      i = next;
    }
    return head;
  }

  void join(std::uint32_t a, std::uint32_t b, double side) {
    const std::uint32_t head_a = find_leader(a);
    const std::uint32_t head_b = find_leader(b);
    if (head_a == head_b) return;
    faces[head_b].side = side * faces[a].side * faces[b].side;
    faces[head_b].leader = head_a;
  }

  /// Two faces that are wound alike run along their shared edge in opposite directions.
  void join_across_edges() {
    edges_.clear();
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      edges_.push_back({faces[i].neighbours[0], i, false});
      edges_.push_back({faces[i].neighbours[1], i, true});
    }
    std::sort(edges_.begin(), edges_.end(), [](const Edge& a, const Edge& b) {
      return std::tie(a.far_vertex, a.face) < std::tie(b.far_vertex, b.face);
    });

    // An edge of a two-sided sheet has four faces. Looking no further keeps the work linear.
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(i + 4, edges_.size()); ++j) {
        if (edges_[j].far_vertex != edges_[i].far_vertex) break;
        const Face& a = faces[edges_[i].face];
        const Face& b = faces[edges_[j].face];
        const double side = edges_[i].inward == edges_[j].inward ? -1 : 1;
        const double limit = a.smoothing == kUpToCrease ? crease_cosine_ : kFoldCosine;
        if (a.smoothing == b.smoothing && side * a.normal.dot(b.normal) > limit) {
          join(edges_[i].face, edges_[j].face, side);
        }
      }
    }
  }

  /// Faces of one smoothing group belong together even if they share only the point.
  void join_groups() {
    grouped_.clear();
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      if (faces[i].smoothing >= kFirstGroup) grouped_.emplace_back(faces[i].smoothing, i);
    }
    std::sort(grouped_.begin(), grouped_.end());
    for (std::size_t i = 1; i < grouped_.size(); ++i) {
      if (grouped_[i].first == grouped_[i - 1].first) {
        join(grouped_[i - 1].second, grouped_[i].second, 1);
      }
    }
  }

  double crease_cosine_ = sin_cos(kCreaseAngle).cos;
  std::vector<Edge> edges_;
  std::vector<std::pair<Smoothing, std::uint32_t>> grouped_;
};

}  // namespace gouraud
