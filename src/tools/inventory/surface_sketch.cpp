// Sketches of a surface: sums over the corners of its triangles,
//
//   sum of angle x waves(position) x blend(value)
//
// The angles round a vertex add up to the same however its flat faces are cut into triangles, and
// however the vertex is split or numbered. So every vertex counts alike, on a large face or a
// small.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "tools/golden/digest.h"
#include "tools/inventory/sketch.h"

namespace gouraud::inventory {
namespace {

using Eigen::Vector3d;

/// Of the waves, over a surface's radius. Short waves make the errors of neighbours cancel.
constexpr double kFrequency = 48;

/// The angles of a very thin triangle are mostly noise. So it fades out between these heights,
/// which are shares of the surface's size.
constexpr double kThinnest = 3e-6;
constexpr double kThin = 3e-5;

/// A corner of a triangle, an end of a line, or a point.
struct Corner {
  std::uint32_t vertex;
  Vector3d position;
  double weight;  ///< A whole turn round a vertex is 1.
  std::uint32_t material;
  Vector3d face_normal = Vector3d::Zero();
  double sensitivity = 0;  ///< The change in its angle, for a unit of change in the positions.
  bool is_fading = false;  ///< Then that also changes the sum of its triangle's weights.
};

std::uint32_t material_at(const Patch& patch, int sort, std::size_t element) {
  return patch.materials[sort].empty() ? patch.material : patch.materials[sort][element];
}

/// Returns how many triangles have an area.
template <class Visit>
std::size_t for_each_corner(const Patch& patch, double size, const Visit& visit) {
  std::size_t with_area = 0;
  for (std::size_t t = 0; t < patch.triangles.size(); ++t) {
    const Triangle& at = patch.triangles[t];
    const std::array p = {patch.position(at[0]), patch.position(at[1]), patch.position(at[2])};
    const std::array<Vector3d, 3> edges = {p[1] - p[0], p[2] - p[1], p[0] - p[2]};
    const Vector3d normal = edges[0].cross(edges[1]);
    const double twice_area = normal.norm();
    const double height =
        twice_area / std::sqrt(std::max(
                         {edges[0].squaredNorm(), edges[1].squaredNorm(), edges[2].squaredNorm()}));
    if (!(height > kThinnest * size)) continue;
    ++with_area;
    const double share = std::min((height / size - kThinnest) / kThin, 1.0);
    const double first = std::atan2(twice_area, -edges[2].dot(edges[0]));
    const double second = std::atan2(twice_area, -edges[0].dot(edges[1]));
    const std::array angles = {first, second, std::numbers::pi - first - second};
    for (int k = 0; k < 3; ++k) {
      visit(Corner{at[k], p[k], share * angles[k] / (2 * std::numbers::pi),
                   material_at(patch, 0, t), normal / twice_area,
                   1 / std::max(height, kThin * size), share < 1});
    }
  }
  for (std::size_t i = 0; i < patch.lines.size(); ++i) {
    for (const std::uint32_t end : patch.lines[i])
      visit(Corner{end, patch.position(end), 0.5, material_at(patch, 1, i)});
  }
  for (std::size_t i = 0; i < patch.points.size(); ++i)
    visit(Corner{patch.points[i], patch.position(patch.points[i]), 1, material_at(patch, 2, i)});
  return with_area;
}

template <class Visit>
void for_each_position(std::span<const Patch> patches, const Visit& visit) {
  for (const Patch& patch : patches) {
    for (const Triangle& triangle : patch.triangles) {
      for (const std::uint32_t vertex : triangle) visit(patch.position(vertex));
    }
    for (const Line& line : patch.lines) {
      for (const std::uint32_t vertex : line) visit(patch.position(vertex));
    }
    for (const std::uint32_t vertex : patch.points) visit(patch.position(vertex));
  }
}

/// The coarsest decimal place of which nearly all the values are multiples. The few others are an
/// edit, which must not be taken for another exporter's rounding.
class PlaceFinder {
 public:
  PlaceFinder(double coarsest, std::size_t count) : most_misfits_(count / 64) {
    while (10 * place <= coarsest) place *= 10;
  }

  void add(double value, double slack) {
    while (std::abs(value - place * std::round(value / place)) > slack &&
           ++misfits_ > most_misfits_) {
      place /= 10;
      misfits_ = 0;
    }
  }

  double place = 1e-30;

 private:
  const std::size_t most_misfits_;
  std::size_t misfits_ = 0;
};

/// The place of the last digit of the `largest` coordinates. An exporter writes a fixed count of
/// decimals or of digits. A place above `coarsest` would be a modeller's grid.
double find_rounding(std::span<const Patch> patches, const Vector3d& origin, double largest,
                     double coarsest) {
  constexpr double kFloatStep = 1.2e-7;
  std::size_t count = 0;
  for (const Patch& patch : patches)
    count += 3 * (3 * patch.triangles.size() + 2 * patch.lines.size() + patch.points.size());
  PlaceFinder decimals(coarsest, count);
  PlaceFinder digits(coarsest, count);
  double decade = 1e-30;
  while (10 * decade <= largest) decade *= 10;
  for_each_position(patches, [&](const Vector3d& position) {
    for (int k = 0; k < 3; ++k) {
      double value = std::abs(origin[k] + position[k]);
      double slack = kFloatStep * std::abs(position[k]) + 1e-15 * value;
      decimals.add(value, slack);
      for (; value > 0 && value < decade; value *= 10) slack *= 10;
      digits.add(value, slack);
    }
  });
  // Where the smaller coordinates have further decimals, they are rounded less.
  return decimals.place < digits.place ? 0.7 * digits.place : digits.place;
}

/// Where a surface is and how large, in a way that the noise of single vertices hardly moves.
struct Frame {
  double size = 0;   ///< The diagonal of its bounds.
  double reach = 0;  ///< Its largest coordinate.
  double weight = 0;
  Vector3d center = Vector3d::Zero();
  double radius = 0;  ///< The root of the mean square distance from the centre.
  std::size_t triangles_with_area = 0;
};

Frame find_frame(std::span<const Patch> patches) {
  Eigen::AlignedBox3d box;
  for_each_position(patches, [&](const Vector3d& position) { box.extend(position); });
  if (box.isEmpty() || !std::isfinite(box.diagonal().norm())) return {};
  Frame frame{box.diagonal().norm(),
              box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).maxCoeff()};
  Vector3d sum = Vector3d::Zero();
  double squares = 0;
  for (const Patch& patch : patches) {
    frame.triangles_with_area += for_each_corner(patch, frame.size, [&](const Corner& corner) {
      const Vector3d offset = corner.position - box.center();
      frame.weight += corner.weight;
      sum += corner.weight * offset;
      squares += corner.weight * offset.squaredNorm();
    });
  }
  if (!(frame.weight > 0 && std::isfinite(squares))) return {};
  sum /= frame.weight;
  frame.center = box.center() + sum;
  frame.radius = std::sqrt(std::max(squares / frame.weight - sum.squaredNorm(), 0.0));
  if (frame.radius == 0) frame.radius = 1;  // One point has no shape to measure.
  return frame;
}

void add_counts(std::span<const Patch> patches, const Frame& frame, Item& item) {
  std::array<double, 3> counts{};
  for (const Patch& patch : patches) {
    counts[0] += static_cast<double>(patch.triangles.size());
    counts[1] += static_cast<double>(patch.lines.size());
    counts[2] += static_cast<double>(patch.points.size());
  }
  if (counts[0] > 0) {
    item.facts.push_back({.name = kTriangles,
                          .numbers = {counts[0], static_cast<double>(frame.triangles_with_area)}});
  }
  if (counts[1] > 0) item.facts.push_back({.name = "lines", .numbers = {counts[1]}});
  if (counts[2] > 0) item.facts.push_back({.name = "points", .numbers = {counts[2]}});
}

struct Sums {
  Sketch sketch = Sketch::Zero();
  double squares = 0;
  double noise = 0;

  void add(double weight, const Sketch& wave, const Sketch& value) {
    sketch += weight * wave * value;
    squares += weight * value.square().mean();
  }
};

}  // namespace

Sketch tag_of(std::string_view text) { return tag_of(golden::digest_of(text)); }

Sketch tag_of(std::uint64_t number) {
  const std::uint64_t bits = golden::digest_of("", golden::digest_of("", number + 1));
  Sketch tag;
  for (int k = 0; k < 4; ++k) {
    // None is near 0, which would hide what it multiplies.
    const double share = static_cast<double>(bits >> (16 * k) & 0xffff) / 0x10000 - 0.5;
    tag[k] = share + (share < 0 ? -0.5 : 0.5);
  }
  return tag;
}

Sketch waves(const Vector3d& p) {
  // No model is likely to have a flat side that faces one of these directions.
  const Sketch turns = p.x() * Sketch(0.131, -0.071, 0.053, -0.103) +
                       p.y() * Sketch(0.067, 0.127, -0.097, -0.059) +
                       p.z() * Sketch(0.061, 0.073, 0.113, 0.109) + Sketch(0.11, 0.37, 0.59, 0.83);
  // Two parabolas, which come close to a sine.
  const Sketch t = 2 * (turns - turns.floor()) - 1;
  return 4 * t * (1 - t.abs());
}

Sketch blend(const Eigen::Vector4d& v) {
  return v[0] * Sketch(0.83, -0.59, 0.71, 0.47) + v[1] * Sketch(0.53, 0.89, -0.43, 0.73) +
         v[2] * Sketch(-0.67, 0.41, 0.79, 0.61) + v[3] * Sketch(0.37, 0.63, 0.51, -0.87);
}

Sketch blend_matrix(const Eigen::Matrix3d& matrix) {
  return blend(with_w(matrix.col(0))) * Sketch(0.91, 0.57, -0.69, 0.77) +
         blend(with_w(matrix.col(1))) * Sketch(-0.49, 0.93, 0.81, 0.55) +
         blend(with_w(matrix.col(2))) * Sketch(0.75, -0.65, 0.45, 0.95);
}

void add_sketch(Item& item, std::string name, const Sketch& sums, double tolerance, double gain) {
  if (!sums.allFinite() || !std::isfinite(tolerance + gain)) {
    item.facts.push_back({.name = std::move(name), .text = "not finite"});
  } else if (sums.abs().maxCoeff() > tolerance) {
    item.facts.push_back(
        {Fact::Kind::kSketch, std::move(name), "", {sums.begin(), sums.end()}, tolerance, gain});
  }
}

Item sketch_surface(std::span<const Patch> patches, const SurfaceContext& context) {
  Item item;
  const Frame frame = find_frame(patches);
  add_counts(patches, frame, item);
  if (frame.weight == 0) return item;

  // The sums.
  std::map<std::string, Sums> sums;
  Sums& shape = sums[kShape];
  Sums& winding = sums[kWinding];
  Sums paint;
  std::set<std::uint32_t> materials;
  double of_angles = 0;  // Sums of squares of the sensitivities.
  double of_fading = 0;
  const double frequency = kFrequency / frame.radius;
  for (const Patch& patch : patches) {
    std::vector<Sums*> targets;
    for (const Attribute& attribute : patch.attributes) {
      targets.push_back(&sums[attribute.name]);
      targets.back()->noise = attribute.noise;
    }
    Sums* const flat =
        std::ranges::count(targets, &sums[kNormals]) == 0 ? &sums[kNormals] : nullptr;
    for_each_corner(patch, frame.size, [&](const Corner& corner) {
      const Sketch wave = waves(frequency * (corner.position - frame.center));
      const Sketch facing = blend(with_w(corner.face_normal));
      shape.add(corner.weight, wave, Sketch::Ones());
      winding.add(corner.weight, wave, facing);
      if (flat != nullptr) flat->add(corner.weight, wave, facing);
      paint.add(corner.weight, wave, context.materials[corner.material].tag);
      materials.insert(corner.material);
      for (std::size_t i = 0; i < targets.size(); ++i) {
        const Attribute& attribute = patch.attributes[i];
        const double scale = attribute.is_length ? 1 / frame.radius : 1;
        targets[i]->add(corner.weight, wave, scale * blend(attribute.at(corner.vertex)));
      }
      const double square = corner.sensitivity * corner.sensitivity;
      of_angles += square / 48;
      of_fading += corner.is_fading ? square / 24 : 0;
    });
  }

  // The noise in the positions, and how far a unit of it moves a sketch of values of size 1.
  const double largest = frame.reach + context.origin.cwiseAbs().maxCoeff();
  item.rounding = find_rounding(patches, context.origin, largest,
                                std::min(0.02 * frame.radius, std::max(2e-3 * frame.reach, 1e-4)));
  constexpr double kOfRounding = 0.3;  // The root mean square of an error of up to a half.
  const double noise = (1e-6 + context.noise) * frame.radius + 1e-7 * frame.reach +
                       kOfRounding * std::min(item.rounding, 1e-6);

  // A large sum shows that many vertices lie together. A decimal place then rounds them alike.
  const double root = std::sqrt(frame.weight);
  const double per_place =
      kOfRounding * std::max(1.0, std::sqrt(shape.sketch.square().mean()) / root);
  const auto add = [&](const std::string& name, const Sums& sum) {
    // Noise in an angle moves weight along a short edge, where the values may differ but not the
    // waves.
    const double squares = of_fading + (name == kShape ? 0 : of_angles);
    const double gain = kMargin * std::sqrt((frequency * frequency / 2 + squares / frame.weight) *
                                            sum.squares / frame.weight);
    add_sketch(item, name, sum.sketch / root, kMargin * sum.noise + noise * gain, per_place * gain);
  };
  const double drift = kMargin * (1 + frame.radius * std::sqrt(of_fading) / frame.weight);
  const Vector3d center = context.origin + frame.center;
  const auto add_value = [&](const char* name, std::vector<double> numbers, double tolerance) {
    item.facts.push_back(
        {Fact::Kind::kValue, name, "", std::move(numbers), tolerance, per_place * drift});
  };
  // Far from the origin, even a double is coarser than the noise.
  add_value(kCenter, {center.x(), center.y(), center.z()}, noise * drift + 1e-15 * largest);
  add_value(kRadius, {frame.radius}, noise * drift);
  for (const auto& [name, sum] : sums) add(name, sum);

  // The name of its only material says all. With several, it matters where each one is.
  std::set<std::string_view> names;
  for (const std::uint32_t material : materials) names.insert(context.materials[material].name);
  paint.noise = 1e-4;
  if (materials.size() > 1 || context.materials[*materials.begin()].is_ambiguous)
    add(kMaterial, paint);
  if (item.facts.back().name != kMaterial) item.facts.push_back({.name = kMaterial});
  item.facts.back().text = fmt::to_string(fmt::join(names, ", "));
  return item;
}

}  // namespace gouraud::inventory
