// A vertex normal is the sum of the normals of the faces around it, each weighted by its angle
// there (Thürmer and Wüthrich, 1998), which does not depend on how the faces were triangulated.
#include "renderer/mesh/normals.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numbers>
#include <optional>
#include <tuple>
#include <vector>

#include "base/angles.h"
#include "base/parallel.h"
#include "renderer/mesh/corners.h"
#include "renderer/mesh/fan.h"
#include "renderer/mesh/positions.h"
#include "renderer/mesh/vectors.h"

namespace gouraud {
namespace {

using Eigen::Vector3d;

constexpr std::size_t kNormalsPerTask = 4096;

bool is_zero(const Float3& normal) { return normal[0] == 0 && normal[1] == 0 && normal[2] == 0; }
bool is_flat(Smoothing kind) { return kind == kUnsmoothed || kind == kSameFace; }

/// In radians, within 7e-5 (Abramowitz and Stegun, 4.4.45).
double angle_between(const Vector3d& a, const Vector3d& b) {
  const double cosine = a.dot(b) / std::sqrt(a.squaredNorm() * b.squaredNorm());
  const double x = std::min(std::abs(cosine), 1.0);
  const double acute =
      std::sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.0742610 - x * 0.0187293)));
  return cosine < 0 ? std::numbers::pi - acute : acute;
}

/// Gives every triangle the unit normal of its face, or zero if that has no area.
std::vector<Float3> face_normals(const MeshData& mesh, std::span<const Smoothing> smoothing) {
  const std::size_t count = mesh.triangles.size();
  std::vector<Float3> normals(count);
  for_each_range(count, kNormalsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; ++first) {
      if (smoothing[first] == kSameFace) continue;
      Vector3d sum = Vector3d::Zero();
      std::size_t t = first;
      do {
        const auto& [a, b, c] = mesh.triangles[t];
        sum += area_vector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
      } while (++t < count && smoothing[t] == kSameFace);
      std::fill_n(&normals[first], t - first, narrow(sum.normalized()));
    }
  });
  return normals;
}

/// A corner that has no normal yet, and the one that it should have.
struct CornerNormal {
  std::uint32_t vertex;
  CornerKey<3> normal;
  std::uint32_t corner;
};

/// What is known of a mesh before any normal is written.
struct Surface {
  const MeshData& mesh;
  std::span<const Smoothing> smoothing;
  std::vector<Float3> face_normals;
  /// The first vertex at each one's position, so that faces meet across texture seams.
  std::vector<std::uint32_t> welded;

  double half_crease_cosine = sin_cos(kCreaseAngle / 2).cos;

  double angle_at(std::uint32_t corner) const {
    const Triangle& triangle = mesh.triangles[corner / 3];
    const auto place = [&](std::uint32_t step) {
      return widen(mesh.positions[triangle[(corner + step) % 3]]);
    };
    return angle_between(place(1) - place(0), place(2) - place(0));
  }

  /// The one normal of all the `corners` at a position, or zero unless it is plain that they share
  /// one. Faces within half the crease angle of the first have no crease between them.
  Float3 common_normal(std::span<const std::uint32_t> corners) const {
    const Smoothing kind = smoothing[corners[0] / 3];
    if (is_flat(kind)) return {};
    const Vector3d first = widen(face_normals[corners[0] / 3]);
    Vector3d sum = Vector3d::Zero();
    for (const std::uint32_t corner : corners) {
      const Vector3d normal = widen(face_normals[corner / 3]);
      if (smoothing[corner / 3] != kind || normal.dot(first) <= half_crease_cosine) return {};
      sum += angle_at(corner) * normal;
    }
    return narrow(sum.normalized());
  }

  /// The normals of the `corners` that are at one position.
  void smooth(std::span<const std::uint32_t> corners, Fan& fan,
              std::vector<CornerNormal>& normals) const {
    normals.clear();
    fan.faces.clear();
    for (const std::uint32_t corner : corners) {
      const Triangle& triangle = mesh.triangles[corner / 3];
      const std::uint32_t vertex = triangle[corner % 3];
      const Float3& normal = face_normals[corner / 3];
      normals.push_back({vertex, std::bit_cast<CornerKey<3>>(normal), corner});
      if (is_flat(smoothing[corner / 3]) || is_zero(normal)) continue;

      const std::uint32_t after = triangle[(corner + 1) % 3];
      const std::uint32_t before = triangle[(corner + 2) % 3];
      fan.faces.push_back({static_cast<std::uint32_t>(normals.size() - 1),
                           {welded[after], welded[before]},
                           smoothing[corner / 3],
                           widen(normal),
                           angle_at(corner)});
    }
    fan.smooth();
    for (const Fan::Face& face : fan.faces)
      normals[face.place].normal = std::bit_cast<CornerKey<3>>(narrow(face.normal));
  }
};

bool shares_vertex(const CornerNormal& a, const CornerNormal& b) {
  return a.vertex == b.vertex && same(a.normal, b.normal);
}

/// Each vertex takes the normal of its first corner. The corners that disagree with that go to the
/// end of `strays`, with those that can share a copy of the vertex side by side.
void settle(std::vector<CornerNormal>& corners, std::vector<Float3>& normals,
            std::vector<CornerNormal>& strays) {
  std::erase_if(corners,
                [&](const CornerNormal& corner) { return !is_zero(normals[corner.vertex]); });
  for (auto corner = corners.rbegin(); corner != corners.rend(); ++corner) {
    normals[corner->vertex] = std::bit_cast<Float3>(corner->normal);
  }
  std::erase_if(corners, [&](const CornerNormal& corner) {
    return same(corner.normal, std::bit_cast<CornerKey<3>>(normals[corner.vertex]));
  });
  std::ranges::sort(corners, {}, [](const CornerNormal& corner) {
    return std::tie(corner.vertex, corner.normal[0], corner.normal[1], corner.normal[2]);
  });
  strays.insert(strays.end(), corners.begin(), corners.end());
}

/// Gives the stray corners copies of their vertices, after the mesh's own.
void add_copies(MeshData& mesh, const std::vector<std::vector<CornerNormal>>& batches) {
  std::vector<std::size_t> starts = {mesh.positions.size()};
  for (const std::vector<CornerNormal>& strays : batches) {
    starts.push_back(starts.back());
    for (std::size_t i = 0; i < strays.size(); ++i)
      starts.back() += i == 0 || !shares_vertex(strays[i - 1], strays[i]);
  }
  for_each_attribute(mesh, [&](auto& values) { values.resize(starts.back()); });
  for_each_index(batches.size(), [&](std::size_t batch) {
    const std::vector<CornerNormal>& strays = batches[batch];
    for (std::size_t i = 0, copy = starts[batch] - 1; i < strays.size(); ++i) {
      if (i == 0 || !shares_vertex(strays[i - 1], strays[i])) {
        ++copy;
        for_each_attribute(mesh, [&](auto& values) { values[copy] = values[strays[i].vertex]; });
        mesh.normals[copy] = std::bit_cast<Float3>(strays[i].normal);
      }
      mesh.triangles[strays[i].corner / 3][strays[i].corner % 3] = copy;
    }
  });
}

}  // namespace

bool lacks_normals(const MeshData& mesh) {
  if (mesh.normals.empty()) return true;
  return std::ranges::any_of(mesh.normals, is_zero) &&
         std::ranges::any_of(mesh.triangles, [&](const Triangle& triangle) {
           return std::ranges::any_of(
               triangle, [&](std::uint32_t vertex) { return is_zero(mesh.normals[vertex]); });
         });
}

void compute_missing_normals(MeshData& mesh, std::span<const Smoothing> smoothing) {
  assert(smoothing.size() == mesh.triangles.size());
  const std::size_t count = mesh.positions.size();
  if (mesh.triangles.empty()) return mesh.normals.resize(count);

  // Finding the corners at each position takes one thread, so the others work beside it.
  Surface surface{mesh, smoothing, {}, {}};
  std::optional<CornersByVertex> corners_at;
  run_together({[&] {
                  surface.welded = first_at_same_position(mesh.positions);
                  corners_at.emplace(mesh.triangles, surface.welded);
                },
                [&] {
                  mesh.normals.resize(count);
                  surface.face_normals = face_normals(mesh, smoothing);
                }});

  const auto strays = map_ranges(
      count, kNormalsPerTask, [&, &at = *corners_at](std::size_t begin, std::size_t end) {
        Fan fan;
        std::vector<CornerNormal> corners;
        std::vector<CornerNormal> found;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
          if (at[vertex].empty()) continue;
          if (const Float3 common = surface.common_normal(at[vertex]); !is_zero(common)) {
            for (const std::uint32_t corner : at[vertex]) {
              Float3& normal = mesh.normals[mesh.triangles[corner / 3][corner % 3]];
              if (is_zero(normal)) normal = common;
            }
            continue;
          }
          surface.smooth(at[vertex], fan, corners);
          settle(corners, mesh.normals, found);
        }
        return found;
      });
  add_copies(mesh, strays);
}

void supply_normals(MeshData& mesh, Normals source) {
  if (source == Normals::kFile && !mesh.normals.empty()) return;
  const Smoothing kind = source == Normals::kFile     ? kUpToCrease
                         : source == Normals::kSmooth ? kFirstGroup
                                                      : kUnsmoothed;
  for (std::size_t t = 0; t < mesh.triangles.size() && !mesh.normals.empty(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t]) mesh.normals[vertex] = {};
  }
  compute_missing_normals(mesh, std::vector<Smoothing>(mesh.triangles.size(), kind));
}

}  // namespace gouraud
