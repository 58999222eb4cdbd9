#include "tools/diagnose/coverage.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gouraud::diagnosis {
namespace {

/// Twice the signed area of a, b, p.
double edge_function(const Vector2d& a, const Vector2d& b, const Vector2d& p) {
  return (b.x() - a.x()) * (p.y() - a.y()) - (b.y() - a.y()) * (p.x() - a.x());
}

struct Vertex {
  Vector4d eye;
  Vector2d screen;
  double w = 1;
  bool inside = true;  ///< Between the near and far planes.
};

Vertex project(const Recipe& recipe, const Vector4d& eye) {
  const Vector4d clip = recipe.projection * eye;
  const double divisor = recipe.has(kDividedByClipZ) ? clip.z() : clip.w();
  Eigen::Array2d screen =
      recipe.screen_offset + recipe.screen_scale.cwiseProduct(clip.head<2>()) / divisor;
  if (recipe.has(kVerticesKeptOnScreen)) {
    screen =
        screen.max(0).min(Eigen::Array2d(recipe.scene.image.width, recipe.scene.image.height) - 1);
  }
  if (recipe.has(kSnappedTowardsZero)) screen = (screen < 0).select(screen.ceil(), screen);
  return {eye, (screen * recipe.snap_steps + recipe.snap_bias.array()).floor() / recipe.snap_steps,
          clip.w(), recipe.near_plane.dot(eye) >= 0 && recipe.far_plane.dot(eye) >= 0};
}

/// A corner of a clipped triangle, as weights of the triangle's vertices.
struct Corner {
  Vector3d position;
  Vector3d attributes = position;
};

/// Sutherland and Hodgman's clipping. The triangle's vertices lie at these distances inside the
/// plane.
std::vector<Corner> clip(const Recipe& recipe, const std::vector<Corner>& polygon,
                         const Vector3d& distances) {
  std::vector<Corner> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Corner& from = polygon[i];
    const Corner& to = polygon[(i + 1) % polygon.size()];
    const double start = distances.dot(from.position);
    const double end = distances.dot(to.position);
    if (start >= 0) kept.push_back(from);
    if ((start >= 0) == (end >= 0)) continue;
    const double t = (recipe.has(kCrossingFromOtherEnd) ? -end : start) / (start - end);
    const double attribute_t = recipe.has(kCrossingKeepsAttributes) ? 0 : t;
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

  void add_object(std::size_t object) {
    if (!recipe_.scene.objects[object].draw->faces) return;
    const MeshData& mesh = recipe_.mesh(object);
    const Matrix4d to_eye = recipe_.view * recipe_.to_world[object];
    const bool mirrors =
        recipe_.to_world[object].determinant() < 0 && !recipe_.has(kMirroringIgnored);
    front_sign_ = mirrors ? -recipe_.front_sign : recipe_.front_sign;
    object_ = object;

    vertices_.clear();
    for (const Float3& p : mesh.positions) {
      const Vector3d position = Vector3d(p[0], p[1], p[2]) + to_eigen(mesh.origin);
      vertices_.push_back(project(recipe_, to_eye * position.homogeneous()));
    }
    const std::size_t step = recipe_.has(kOddTrianglesDropped) ? 2 : 1;
    const std::size_t dropped = recipe_.has(kLastTriangleDropped) ? 1 : 0;
    for (triangle_ = 0; triangle_ + dropped < mesh.triangles.size(); triangle_ += step) {
      const auto& [a, b, c] = mesh.triangles[triangle_];
      add_triangle(vertices_[a], vertices_[b], vertices_[c]);
    }
  }

  /// Sorts the hits by sample, and keeps their order within each.
  Coverage finish() {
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

  bool on_screen(const Vertex& a, const Vertex& b, const Vertex& c) const {
    const Vector2d most = a.screen.cwiseMax(b.screen).cwiseMax(c.screen);
    return a.screen.cwiseMin(b.screen).cwiseMin(c.screen).minCoeff() >= 0 &&
           most.x() <= recipe_.scene.image.width && most.y() <= recipe_.scene.image.height;
  }

  void add_triangle(const Vertex& a, const Vertex& b, const Vertex& c) {
    const bool whole = a.inside && b.inside && c.inside;
    if (recipe_.has(kOffScreenDropped) && !(whole && on_screen(a, b, c))) return;
    if (whole || recipe_.has(kNoClipping)) return add_piece(a, b, c, Matrix3d::Identity(), !whole);

    Eigen::Matrix<double, 4, 3> eye;
    eye << a.eye, b.eye, c.eye;
    const Vector3d inside_near = eye.transpose() * recipe_.near_plane;
    if (inside_near.minCoeff() < 0 && recipe_.has(kCrossingDropped)) return;
    std::vector<Corner> polygon = {{Vector3d::UnitX()}, {Vector3d::UnitY()}, {Vector3d::UnitZ()}};
    polygon =
        clip(recipe_, clip(recipe_, polygon, inside_near), eye.transpose() * recipe_.far_plane);
    const auto vertex = [&](std::size_t i) { return project(recipe_, eye * polygon[i].position); };
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      Matrix3d corners;
      corners << polygon[0].attributes, polygon[i - 1].attributes, polygon[i].attributes;
      add_piece(vertex(0), vertex(i - 1), vertex(i), corners, true);
      if (recipe_.has(kClippedHalfDropped)) break;
    }
  }

  /// The top-left rule. `sign` makes the edge functions positive inside.
  bool inside_edge(const Vector2d& from, const Vector2d& to, const Vector2d& p, double sign) const {
    const double side = sign * edge_function(from, to, p);
    if (side != 0) return side > 0;
    if (recipe_.has(kEdgesIncluded) || recipe_.has(kEdgesExcluded)) {
      return recipe_.has(kEdgesIncluded);
    }
    const Vector2d along =
        sign * (to - from).cwiseProduct(recipe_.pattern_sign) * recipe_.pattern_sign.prod();
    return along.y() < 0 || (along.y() == 0 && along.x() > 0);
  }

  void add_piece(const Vertex& a, const Vertex& b, const Vertex& c, const Matrix3d& corners,
                 bool clipped) {
    const double area = edge_function(a.screen, b.screen, c.screen);
    if (area == 0 || !std::isfinite(area)) return;
    if (recipe_.has(kOffScreenPieceDropped) && !on_screen(a, b, c)) return;

    // The box of pixels to test: `low` is in it, and `high` is not.
    const ImageSettings& image = recipe_.scene.image;
    const Eigen::Array2d size(image.width, image.height);
    const Eigen::Array2d least = a.screen.cwiseMin(b.screen).cwiseMin(c.screen);
    const Eigen::Array2d most = a.screen.cwiseMax(b.screen).cwiseMax(c.screen);
    const Eigen::Array2d center = recipe_.pixel_center;
    const double reach = image.samples > 1 ? 0.5 : 0;
    Eigen::Array2d low = (least - center - reach).ceil();
    Eigen::Array2d high = (most - center + reach).floor() + 1;
    if (recipe_.has(kBoxStartsLate)) low = least.ceil();
    if (recipe_.has(kBoxEndsEarly)) high = most.floor();
    if (recipe_.has(kImageEndsEarly)) high = high.min(size - 1);
    const Eigen::Array2i first = low.max(0).min(size).cast<int>();
    const Eigen::Array2i last = high.max(0).min(size).cast<int>();

    const std::size_t earlier_hits = hits_.size();
    for (int y = first.y(); y < last.y(); ++y) {
      const auto row_end = pixels_.begin() + row_starts_[y + 1];
      auto pixel = std::partition_point(pixels_.begin() + row_starts_[y], row_end,
                                        [&](const Pixel& p) { return p.x < first.x(); });
      for (; pixel != row_end && pixel->x < last.x(); ++pixel) {
        for (int sample = 0; sample < image.samples; ++sample) {
          const Vector2d p = sample_position(recipe_, *pixel, sample);
          if (inside_edge(a.screen, b.screen, p, area) &&
              inside_edge(b.screen, c.screen, p, area) &&
              inside_edge(c.screen, a.screen, p, area)) {
            const auto index = (pixel - pixels_.begin()) * image.samples + sample;
            hits_.push_back(
                {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(pieces_.size())});
          }
        }
      }
    }
    if (hits_.size() == earlier_hits) return;
    pieces_.push_back({object_,
                       triangle_,
                       area * front_sign_ > 0,
                       clipped,
                       {a.screen, b.screen, c.screen},
                       {a.w, b.w, c.w},
                       recipe_.forward * Vector3d(a.eye.z(), b.eye.z(), c.eye.z()),
                       corners});
  }

  const Recipe& recipe_;
  std::span<const Pixel> pixels_;
  std::vector<int> row_starts_;
  std::vector<Vertex> vertices_;
  std::size_t object_ = 0;
  std::size_t triangle_ = 0;
  double front_sign_ = 1;
  std::vector<Piece> pieces_;
  std::vector<Hit> hits_;
};

}  // namespace

Vector3d Piece::screen_weights(const Vector2d& point) const {
  const Vector3d areas(edge_function(screen[1], screen[2], point),
                       edge_function(screen[2], screen[0], point),
                       edge_function(screen[0], screen[1], point));
  return areas / areas.sum();
}

Vector2d sample_position(const Recipe& recipe, const Pixel& pixel, int sample) {
  // Direct3D's standard patterns for 1, 2, 4 and 8 samples, in sixteenths of a pixel.
  static constexpr std::array<Pixel, 15> kPatterns = {{{0, 0},
                                                       {4, 4},
                                                       {-4, -4},
                                                       {-2, -6},
                                                       {6, -2},
                                                       {-6, 2},
                                                       {2, 6},
                                                       {1, -3},  //
                                                       {-1, 3},
                                                       {5, 1},
                                                       {-3, -5},
                                                       {-5, 5},
                                                       {-7, -1},
                                                       {3, 7},
                                                       {7, -7}}};
  const Pixel& offset = kPatterns[recipe.scene.image.samples - 1 + sample];
  return Vector2d(pixel.x, pixel.y) + recipe.pixel_center +
         recipe.pattern_sign.cwiseProduct(Vector2d(offset.x, offset.y)) / 16;
}

Coverage find_coverage(const Recipe& recipe, std::span<const Pixel> pixels) {
  Scanner scanner(recipe, pixels);
  for (std::size_t i = 0; i < recipe.scene.objects.size(); ++i) scanner.add_object(i);
  return scanner.finish();
}

}  // namespace gouraud::diagnosis
