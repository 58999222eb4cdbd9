#include "files/model/model_readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace gouraud {

Vec3 choose_origin(std::span<const Vec3> samples) {
  if (samples.empty()) return {};
  Vec3 centre{};
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(samples, {}, [&](const Vec3& sample) { return sample[axis]; });
    centre[axis] = (low[axis] + high[axis]) / 2;
    size = std::max(size, high[axis] - low[axis]);
  }
  if (!std::isfinite(size) || size < std::numeric_limits<float>::min()) return {};

  // A multiple of a power of two, so that subtracting it is exact.
  constexpr double kFarOut = 16;
  const double grid = std::ldexp(1.0, std::ilogb(size));
  Vec3 origin{};
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(centre[axis]) > kFarOut * size)
      origin[axis] = std::trunc(centre[axis] / grid) * grid;
  }
  return origin;
}

std::vector<Vec3> spread_samples(std::span<const Vec3> positions) {
  std::vector<Vec3> samples;
  for (std::size_t i = 0; i < positions.size(); i += positions.size() / kOriginSamples + 1)
    samples.push_back(positions[i]);
  return samples;
}

void check_limit(std::uint64_t count, std::size_t limit, const char* what) {
  if (count <= limit) return;
  throw Error(
      {fmt::format("the model has more than the limit of {} {}; simplify it", limit, what)});
}

Error model_ends_early(int line) {
  return Error(
      {.message = "the file is cut short, or claims more than it holds; copy or export it again",
       .line = line});
}

Error model_is_broken(const char* how) {
  return Error({fmt::format("the model is broken ({}); correct it, or export it again", how)});
}

}  // namespace gouraud
