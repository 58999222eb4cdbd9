// The plain values that scenes are written in. Arithmetic on them is private to the library.
#pragma once

#include <array>

namespace gouraud {

using Vec2 = std::array<double, 2>;
using Vec3 = std::array<double, 3>;

/// The rows of M in `result = M * column`.
using Matrix4 = std::array<std::array<double, 4>, 4>;

/// Red, green and blue, with 1 as full. There is no gamma: byte = round(255 x value).
using Color = std::array<double, 3>;

constexpr Color grey(double level) { return {level, level, level}; }

}  // namespace gouraud
