#include "base/angles.h"

#include <cmath>
#include <numbers>

namespace gouraud {

SineCosine sin_cos(double degrees) {
  // Split into quarter turns and a rest within 45 degrees. fmod is exact.
  const double turn = std::fmod(degrees, 360);
  const double quarters = std::round(turn / 90);
  const double x = (turn - 90 * quarters) * (std::numbers::pi / 180);

  // Taylor's series by Horner's rule: sin x = x (1 - x^2/(2*3) (1 - x^2/(4*5) (...))).
  double sin = 1;
  double cos = 1;
  for (int n = 18; n > 0; n -= 2) {
    sin = 1 - sin * x * x / (n * (n + 1));
    cos = 1 - cos * x * x / (n * (n - 1));
  }
  sin *= x;

  switch (static_cast<int>(quarters) & 3) {
    case 0: return {sin, cos};
    case 1: return {cos, -sin};
    case 2: return {-sin, -cos};
    default: return {-cos, sin};
  }
}

}  // namespace gouraud
