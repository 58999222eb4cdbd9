// A vertex normal is the sum of the normals of the faces around it, each weighted by its angle
// there (Thürmer and Wüthrich, 1998), which does not depend on how the faces were triangulated.
#include "mesh/normals.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <tuple>
#include <utility>
#include <vector>

#include "base/angles.h"
#include "base/parallel.h"
#include "mesh/corners.h"
#include "mesh/vector_math.h"

namespace gouraud {

using namespace mesh_math;

namespace {

constexpr std::size_t kItemsPerTask = 4096;

/// Faces that bend further than this lie back to back: the two sides of a sheet.
constexpr double kFoldCosine = -0.999;

/// In radians, within 7e-5 (Abramowitz and Stegun, 4.4.45).
double angle_between(const Vec3& a, const Vec3& b) {
  const double cosine = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
  const double x = std::min(std::abs(cosine), 1.0);
  const double acute =
      std::sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.0742610 - x * 0.0187293)));
  return cosine < 0 ? std::numbers::pi - acute : acute;
}

/// The triangles with each vertex replaced by the first at its position, so that faces meet across
/// texture seams.
std::vector<Triangle> weld(const MeshData& mesh) {
  constexpr std::uint32_t kEmpty = UINT32_MAX;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * mesh.positions.size()), kEmpty);
  std::vector<std::uint32_t> first(mesh.positions.size());
  for (std::uint32_t vertex = 0; vertex < first.size(); ++vertex) {
    const Float3& position = mesh.positions[vertex];
    std::uint64_t hash = 0;
    for (const float x : position) {
      hash = (hash + std::bit_cast<std::uint32_t>(x + 0.0F)) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 32;
    }
    std::size_t slot = hash & (table.size() - 1);
    while (table[slot] != kEmpty && mesh.positions[table[slot]] != position) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == kEmpty) table[slot] = vertex;
    first[vertex] = table[slot];
  }

  std::vector<Triangle> welded = mesh.triangles;
  for_each_range(welded.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t t = begin; t < end; ++t) {
      for (std::uint32_t& vertex : welded[t]) vertex = first[vertex];
    }
  });
  return welded;
}

/// Gives every corner the unit normal of its face, or zero if that has no area.
std::vector<CornerKey> face_normals(const MeshData& mesh, std::span<const Smoothing> smoothing) {
  const std::size_t count = mesh.triangles.size();
  std::vector<CornerKey> normals(3 * count);
  for_each_range(count, kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; ++first) {
      if (smoothing[first] == kSameFace) continue;
      Vec3 sum{};
      std::size_t t = first;
      do {
        const auto& [a, b, c] = mesh.triangles[t];
        sum = sum + area_vector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
      } while (++t < count && smoothing[t] == kSameFace);
      std::fill_n(&normals[3 * first], 3 * (t - first),
                  std::bit_cast<CornerKey>(narrow(unit(sum))));
    }
  });
  return normals;
}

/// The faces around one position, gathered into patches that each share one normal there.
class Fan {
 public:
  struct Face {
    std::uint32_t corner;
    std::array<std::uint32_t, 2> neighbours;  ///< The vertices after and before the corner.
    Smoothing smoothing;
    Vec3 normal;
    double angle;
    std::uint32_t leader = 0;  ///< Leads towards the face that stands for the patch.
    double side = 1;           ///< -1 if wound against `leader`.
    Vec3 sum{};                ///< In the face that stands for the patch.
  };

  std::vector<Face> faces;

  /// Writes each face's smoothed normal, which is on its own front, to its corner.
  void smooth(std::vector<CornerKey>& normals) {
    const bool single = is_one_gentle_patch();
    for (std::uint32_t i = 0; i < faces.size(); ++i) faces[i].leader = single ? 0 : i;
    if (!single) {
      join_across_edges();
      join_groups();
    }
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      Vec3& sum = faces[find_leader(i)].sum;
      sum = sum + faces[i].side * faces[i].angle * faces[i].normal;
    }
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
      if (faces[i].leader == i) faces[i].sum = unit(faces[i].sum);
    }
    for (const Face& face : faces) {
      const Vec3 normal = face.side * faces[face.leader].sum;
      if (dot(normal, face.normal) > 0)
        normals[face.corner] = std::bit_cast<CornerKey>(narrow(normal));
    }
  }

 private:
  struct Edge {
    std::uint32_t far_vertex;
    std::uint32_t face;
    bool inward;
  };

  /// The usual case. Faces within half the crease angle of the first have no crease between them.
  bool is_one_gentle_patch() const {
    return std::all_of(faces.begin(), faces.end(), [&](const Face& face) {
      return face.smoothing == faces[0].smoothing &&
             dot(face.normal, faces[0].normal) > half_crease_cosine_;
    });
  }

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
        if (a.smoothing == b.smoothing && side * dot(a.normal, b.normal) > limit) {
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
  double half_crease_cosine_ = sin_cos(kCreaseAngle / 2).cos;
  std::vector<Edge> edges_;
  std::vector<std::pair<Smoothing, std::uint32_t>> grouped_;
};

/// Turns the face normal at each corner into its smoothed normal.
void smooth_corners(const MeshData& mesh, std::span<const Smoothing> smoothing,
                    std::vector<CornerKey>& normals) {
  const std::vector<Triangle> welded = weld(mesh);
  const CornersByVertex corners(welded, mesh.positions.size());
  for_each_range(mesh.positions.size(), kItemsPerTask, [&](std::size_t begin, std::size_t end) {
    Fan fan;
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      const auto towards = [&](std::uint32_t other) {
        return widen(mesh.positions[other]) - widen(mesh.positions[vertex]);
      };
      fan.faces.clear();
      for (const std::uint32_t corner : corners[vertex]) {
        const Smoothing kind = smoothing[corner / 3];
        const Vec3 normal = widen(std::bit_cast<Float3>(normals[corner]));
        if (kind == kUnsmoothed || kind == kSameFace || normal == Vec3{}) continue;
        const std::uint32_t after = welded[corner / 3][(corner + 1) % 3];
        const std::uint32_t before = welded[corner / 3][(corner + 2) % 3];
        const double angle = angle_between(towards(after), towards(before));
        fan.faces.push_back({corner, {after, before}, kind, normal, angle});
      }
      fan.smooth(normals);
    }
  });
}

}  // namespace

void compute_missing_normals(MeshData& mesh, std::span<const Smoothing> smoothing) {
  std::vector<CornerKey> normals = face_normals(mesh, smoothing);
  const auto is_flat = [](Smoothing kind) { return kind == kUnsmoothed || kind == kSameFace; };
  if (!std::all_of(smoothing.begin(), smoothing.end(), is_flat)) {
    smooth_corners(mesh, smoothing, normals);
  }

  // The normals that the mesh has stand.
  for (std::size_t corner = 0; !mesh.normals.empty() && corner < normals.size(); ++corner) {
    const Float3& given = mesh.normals[mesh.triangles[corner / 3][corner % 3]];
    if (given != Float3{}) normals[corner] = std::bit_cast<CornerKey>(given);
  }

  mesh.normals.clear();
  const std::vector<CornerKey> vertex_normals = split_vertices(mesh, normals);
  mesh.normals.resize(vertex_normals.size());
  std::transform(vertex_normals.begin(), vertex_normals.end(), mesh.normals.begin(),
                 [](const CornerKey& bits) { return std::bit_cast<Float3>(bits); });
}

void supply_normals(MeshData& mesh, Normals source) {
  if (source == Normals::kFile && !mesh.normals.empty()) return;
  const Smoothing kind = source == Normals::kFile     ? kUpToCrease
                         : source == Normals::kSmooth ? kFirstGroup
                                                      : kUnsmoothed;
  mesh.normals.clear();
  compute_missing_normals(mesh, std::vector<Smoothing>(mesh.triangles.size(), kind));
}

}  // namespace gouraud
