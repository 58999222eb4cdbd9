// Sine and cosine in degrees. The C library's last bits vary with the processor; these do not.
#pragma once

namespace gouraud {

struct SineCosine {
  double sin;
  double cos;
};

/// Within 4e-16 of the true values, and exact at multiples of 90 degrees.
SineCosine sin_cos(double degrees);

inline double tan_degrees(double degrees) {
  const SineCosine angle = sin_cos(degrees);
  return angle.sin / angle.cos;
}

}  // namespace gouraud
