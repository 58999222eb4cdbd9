// The fitted camera of a reference, and how a scene has changed since.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/angles.h"
#include "gouraud/camera.h"
#include "tools/golden/digest.h"
#include "tools/golden/reference.h"

namespace gouraud::golden {
namespace {

double distance(const Vec3& a, const Vec3& b) {
  const auto squared = [&](int axis) { return (a[axis] - b[axis]) * (a[axis] - b[axis]); };
  return std::sqrt(squared(0) + squared(1) + squared(2));
}

/// Of what the camera sees at its target.
double half_height(const Camera& placed) {
  if (placed.projection == Projection::kOrthographic) return placed.height.value_or(0) / 2;
  return distance(*placed.position, *placed.target) * tan_degrees(placed.fov / 2);
}

std::string describe_growth(double ratio) {
  if (ratio >= 1.5) return fmt::format("grew {:.5g} times", std::round(100 * ratio) / 100);
  if (ratio > 1) return fmt::format("grew by {:.2g}%", 100 * (ratio - 1));
  if (ratio > 1 / 1.5) return fmt::format("shrank by {:.2g}%", 100 * (1 - ratio));
  return fmt::format("shrank {:.5g} times", std::round(100 / ratio) / 100);
}

}  // namespace

std::vector<Camera> fit_cameras(const Scene& scene) {
  return scene.test_turntable > 0 ? turntable(scene, scene.test_turntable)
                                  : std::vector{placed_camera(scene)};
}

std::optional<FittedCamera> fitted_part(const Scene& scene, const Camera& placed, int views) {
  const Camera& asked = scene.camera;
  const bool is_placed = asked.world_to_camera || (asked.position && asked.target);
  if (is_placed && (asked.height || asked.projection != Projection::kOrthographic)) {
    return std::nullopt;
  }
  const Intrinsics lens = asked.intrinsics.value_or(Intrinsics());
  const std::string request = fmt::format(
      "{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", scene.image.width,
      scene.image.height, views, int{asked.position.has_value()},
      fmt::join(asked.position.value_or(Vec3()), " "), int{asked.target.has_value()},
      fmt::join(asked.target.value_or(Vec3()), " "), fmt::join(asked.up, " "), asked.azimuth,
      asked.elevation, static_cast<int>(asked.projection), asked.fov, asked.height.value_or(0),
      static_cast<int>(asked.handedness), lens.fx, lens.fy, lens.cx, lens.cy);
  std::uint64_t digest = digest_of(request);
  if (asked.zoom != 1) digest = digest_of(fmt::to_string(asked.zoom), digest);
  for (const auto& row : asked.world_to_camera.value_or(Matrix4())) {
    digest = digest_of(fmt::to_string(fmt::join(row, " ")), digest);
  }
  return FittedCamera{digest, *placed.position, *placed.target, placed.height};
}

Camera with_fit(Camera placed, const FittedCamera& fit) {
  placed.position = fit.position;
  placed.target = fit.target;
  placed.height = fit.height;
  return placed;
}

bool still_fits(const Camera& then, const Camera& now) {
  constexpr double kFill = 0.9;  // Of the view, by a scene that has just been fitted.
  constexpr double kSmallest = 0.75;
  const double reach = kFill * half_height(now) + distance(*then.target, *now.target);
  return reach <= half_height(then) && half_height(now) >= kSmallest * half_height(then);
}

std::optional<std::string> describe_change(const Bounds& then, const Bounds& now) {
  const double size = distance(then.low, then.high);
  const double new_size = distance(now.low, now.high);
  if (!(size > 0 && new_size > 0)) return std::nullopt;
  const double slight = 1e-3 * size;

  const auto side = [](const Bounds& box, int axis) { return box.high[axis] - box.low[axis]; };
  const auto change = [&](int axis) { return std::abs(side(now, axis) - side(then, axis)); };
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return change(a) < change(b); });
  if (change(axis) <= slight) {
    if (distance(then.low, now.low) <= slight) return std::nullopt;
    Vec3 move{};
    for (int k = 0; k < 3; ++k) {
      if (std::abs(now.low[k] - then.low[k]) > slight / 2) move[k] = now.low[k] - then.low[k];
    }
    return fmt::format("it moved by ({:.4g})", fmt::join(move, ", "));
  }

  const double ratio = new_size / size;
  const auto is_in_proportion = [&](int k) {
    return std::abs(side(now, k) - ratio * side(then, k)) <= 1e-3 * new_size;
  };
  if (is_in_proportion(0) && is_in_proportion(1) && is_in_proportion(2)) {
    return "its bounds " + describe_growth(ratio);
  }
  const bool is_flat = side(then, axis) <= slight || side(now, axis) <= slight;
  return fmt::format("its bounds {} along {}",
                     is_flat ? "changed" : describe_growth(side(now, axis) / side(then, axis)),
                     "xyz"[axis]);
}

}  // namespace gouraud::golden
