// The plain rasterizer's first half: it projects and clips triangles, and finds their samples.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {
namespace {

/// Twice the signed area of a, b, p.
double edge_function(const Array2d& a, const Array2d& b, const Array2d& p) {
  return (b.x() - a.x()) * (p.y() - a.y()) - (b.y() - a.y()) * (p.x() - a.x());
}

/// The top-left rule. `sign` makes the edge functions positive inside.
bool inside_edge(const Recipe& recipe, const Array2d& from, const Array2d& to, const Array2d& p,
                 double sign, bool front) {
  const double side = sign * edge_function(from, to, p);
  if (side != 0) return side > 0;
  if (recipe.has(kEdgesIncluded) || recipe.has(kEdgesExcluded)) return recipe.has(kEdgesIncluded);
  if (recipe.has(front ? kFrontRuleReversed : kBackRuleReversed)) sign = -sign;
  const Array2d along = sign * (to - from) * recipe.pattern_sign * recipe.pattern_sign.prod();
  return along.y() < 0 || (along.y() == 0 && along.x() > 0);
}

struct Vertex {
  Vector4d eye;
  Array2d screen;
  double w = 1;
  bool inside = true;  ///< Between the near and far planes.
};

Vertex project(const Recipe& recipe, const Vector4d& eye) {
  const Vector4d clip = recipe.projection * eye;
  Array2d screen = recipe.screen_offset + recipe.screen_scale * clip.head<2>().array() / clip.w();
  const Array2d on_grid = screen - recipe.pixel_center;
  if ((on_grid != on_grid.floor()).any()) screen += recipe.nudge;
  if (recipe.has(kSnappedTowardsZero)) screen = (screen < 0).select(screen.ceil(), screen);
  return {eye, (screen * recipe.snap_steps + recipe.snap_bias).floor() / recipe.snap_steps,
          clip.w(), recipe.near_plane.dot(eye) >= 0 && recipe.far_plane.dot(eye) >= 0};
}

/// A corner of a clipped triangle, as weights of the triangle's vertices.
struct Corner {
  Vector3d position;
  Vector3d attributes = position;
};

/// Sutherland and Hodgman's clipping. The triangle's vertices lie `distances` inside the plane.
std::vector<Corner> clip(const Recipe& recipe, const std::vector<Corner>& polygon,
                         const Vector3d& distances, bool is_near) {
  // Most programs leave the far plane to the depth test, so only the near plane has mistakes.
  const auto slipped = [&](Slip slip) { return is_near && recipe.has(slip); };
  std::vector<Corner> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Corner& from = polygon[i];
    const Corner& to = polygon[(i + 1) % polygon.size()];
    const double start = distances.dot(from.position);
    const double end = distances.dot(to.position);
    if (start >= 0) kept.push_back(from);
    if ((start >= 0) == (end >= 0)) continue;
    const double t = (slipped(kCrossingFromOtherEnd) ? -end : start) / (start - end);
    double attribute_t = slipped(kCrossingCopiesStart) ? 0 : t;
    if (slipped(kCrossingCopiesOutside)) attribute_t = end < 0 ? 1 : 0;
    if (slipped(kCrossingCopiesInside)) attribute_t = end < 0 ? 0 : 1;
    kept.push_back({from.position + t * (to.position - from.position),
                    from.attributes + attribute_t * (to.attributes - from.attributes)});
  }
  return kept;
}

class Scanner {
 public:
  Scanner(const Recipe& recipe, std::span<const Pixel> pixels)
      : recipe_(recipe), pixels_(pixels), row_starts_(recipe.scene.image.height + 1) {
    for (const Pixel& pixel : pixels) ++row_starts_[pixel.y + 1];
    std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  }

  Coverage scan() {
    for (object_ = 0; object_ < recipe_.scene.objects.size(); ++object_) {
      if (recipe_.scene.objects[object_].draw->faces) add_object();
    }

    // A counting sort by sample keeps the order of drawing within each.
    Coverage coverage{std::move(pieces_), std::vector<std::uint32_t>(hits_.size()), {}};
    coverage.starts.resize(pixels_.size() * recipe_.scene.image.samples + 1);
    for (const Hit& hit : hits_) ++coverage.starts[hit.sample];
    std::partial_sum(coverage.starts.begin(), coverage.starts.end(), coverage.starts.begin());
    for (auto hit = hits_.rbegin(); hit != hits_.rend(); ++hit) {
      coverage.hits[--coverage.starts[hit->sample]] = hit->piece;
    }
    return coverage;
  }

 private:
  struct Hit {
    std::uint32_t sample;
    std::uint32_t piece;
  };

  void add_object() {
    const MeshData& mesh = recipe_.mesh(object_);
    const Matrix4d to_eye = recipe_.view * recipe_.to_world[object_];
    front_sign_ = recipe_.front_sign * (recipe_.to_world[object_].determinant() < 0 ? -1 : 1);
    std::vector<Vertex> vertices;
    vertices.reserve(mesh.positions.size());
    for (const Float3& p : mesh.positions) {
      const Vector3d position = Vector3d(p[0], p[1], p[2]) + to_eigen(mesh.origin);
      vertices.push_back(project(recipe_, to_eye * position.homogeneous()));
    }
    for (triangle_ = 0; triangle_ < mesh.triangles.size(); ++triangle_) {
      const auto& [a, b, c] = mesh.triangles[triangle_];
      add_triangle(vertices[a], vertices[b], vertices[c]);
    }
  }

  void add_triangle(const Vertex& a, const Vertex& b, const Vertex& c) {
    const bool whole = a.inside && b.inside && c.inside;
    if (whole || recipe_.has(kNoClipping)) return add_piece(a, b, c, Matrix3d::Identity(), !whole);

    const auto inside = [&](const Vector4d& plane) {
      return Vector3d(plane.dot(a.eye), plane.dot(b.eye), plane.dot(c.eye));
    };
    if (inside(recipe_.near_plane).minCoeff() < 0 && recipe_.has(kCrossingDropped)) return;
    std::vector<Corner> polygon = {{Vector3d::UnitX()}, {Vector3d::UnitY()}, {Vector3d::UnitZ()}};
    polygon = clip(recipe_, polygon, inside(recipe_.near_plane), true);
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      add_fan(a, b, c,
              clip(recipe_, {polygon[0], polygon[i - 1], polygon[i]}, inside(recipe_.far_plane),
                   false));
      if (recipe_.has(kClippedHalfDropped)) break;
    }
  }

  void add_fan(const Vertex& a, const Vertex& b, const Vertex& c,
               const std::vector<Corner>& polygon) {
    const auto vertex = [&](std::size_t i) {
      const Vector3d& weights = polygon[i].position;
      return project(recipe_, weights[0] * a.eye + weights[1] * b.eye + weights[2] * c.eye);
    };
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      Matrix3d corners;
      corners << polygon[0].attributes, polygon[i - 1].attributes, polygon[i].attributes;
      add_piece(vertex(0), vertex(i - 1), vertex(i), corners, true);
    }
  }

  void add_piece(const Vertex& a, const Vertex& b, const Vertex& c, const Matrix3d& corners,
                 bool clipped) {
    const double area = edge_function(a.screen, b.screen, c.screen);
    if (area == 0 || !std::isfinite(area)) return;

    // The box of pixels to test: `low` is in it, and `high` is not.
    const ImageSettings& image = recipe_.scene.image;
    const Array2d size(image.width, image.height);
    const Array2d least = a.screen.min(b.screen).min(c.screen);
    const Array2d most = a.screen.max(b.screen).max(c.screen);
    if (recipe_.has(kOffScreenDropped) && ((least < 0).any() || (most > size).any())) return;
    const double reach = image.samples > 1 ? 0.5 : 0;
    Array2d low = (least - recipe_.pixel_center - reach).ceil();
    Array2d high = (most - recipe_.pixel_center + reach).floor() + 1;
    if (recipe_.has(kBoxStartsLate)) low = least.ceil();
    if (recipe_.has(kBoxEndsEarly)) high = most.floor();
    if (recipe_.has(kBoxLacksLast)) high -= 1;
    if (recipe_.has(kBoxClampedEarly)) high = high.min(size - 1);
    const Eigen::Array2i first = low.max(0).min(size).cast<int>();
    const Eigen::Array2i last = high.max(0).min(size).cast<int>();

    const bool front = area * front_sign_ > 0;
    const std::size_t earlier_hits = hits_.size();
    for (int y = first.y(); y < last.y(); ++y) {
      const auto row_end = pixels_.begin() + row_starts_[y + 1];
      auto pixel = std::partition_point(pixels_.begin() + row_starts_[y], row_end,
                                        [&](const Pixel& p) { return p.x < first.x(); });
      for (; pixel != row_end && pixel->x < last.x(); ++pixel) {
        for (int sample = 0; sample < image.samples; ++sample) {
          const Array2d p = sample_position(recipe_, *pixel, sample);
          if (inside_edge(recipe_, a.screen, b.screen, p, area, front) &&
              inside_edge(recipe_, b.screen, c.screen, p, area, front) &&
              inside_edge(recipe_, c.screen, a.screen, p, area, front)) {
            const std::uint32_t index = (pixel - pixels_.begin()) * image.samples + sample;
            hits_.push_back({index, static_cast<std::uint32_t>(pieces_.size())});
          }
        }
      }
    }
    if (hits_.size() == earlier_hits) return;
    const Vector3d depth = recipe_.forward * Vector3d(a.eye.z(), b.eye.z(), c.eye.z());
    const std::array screen = {a.screen, b.screen, c.screen};
    pieces_.push_back(
        {object_, triangle_, front, clipped, screen, Vector3d(a.w, b.w, c.w), depth, corners});
  }

  const Recipe& recipe_;
  std::span<const Pixel> pixels_;
  std::vector<int> row_starts_;
  std::size_t object_ = 0;
  std::size_t triangle_ = 0;
  double front_sign_ = 1;
  std::vector<Piece> pieces_;
  std::vector<Hit> hits_;
};

}  // namespace

Vector3d Piece::screen_weights(const Array2d& point) const {
  const Vector3d areas(edge_function(screen[1], screen[2], point),
                       edge_function(screen[2], screen[0], point),
                       edge_function(screen[0], screen[1], point));
  return areas / areas.sum();
}

Array2d sample_position(const Recipe& recipe, const Pixel& pixel, int sample) {
  // Direct3D's standard patterns for 1, 2, 4 and 8 samples, in sixteenths of a pixel.
  static constexpr std::array kX = {0, 4, -4, -2, 6, -6, 2, 1, -1, 5, -3, -5, -7, 3, 7};
  static constexpr std::array kY = {0, 4, -4, -6, -2, 2, 6, -3, 3, 1, -5, 5, -1, 7, -7};
  const int i = recipe.scene.image.samples - 1 + sample;
  const Array2d offset = recipe.pattern_sign * Array2d(kX[i], kY[i]) / 16;
  return Array2d(pixel.x, pixel.y) + recipe.pixel_center + offset;
}

Coverage find_coverage(const Recipe& recipe, std::span<const Pixel> pixels) {
  return Scanner(recipe, pixels).scan();
}

}  // namespace gouraud::diagnosis
