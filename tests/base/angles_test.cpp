#include "base/angles.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace gouraud {
namespace {

TEST(Angles, AreWithinTheStatedBound) {
  for (int tenths = -7200; tenths <= 7200; tenths += 7) {
    const double degrees = tenths / 10.0;
    const long double radians = degrees * std::numbers::pi_v<long double> / 180;
    EXPECT_NEAR(sin_cos(degrees).sin, static_cast<double>(std::sin(radians)), 4e-16);
    EXPECT_NEAR(sin_cos(degrees).cos, static_cast<double>(std::cos(radians)), 4e-16);
  }
}

TEST(Angles, AreExactAtQuarterTurns) {
  EXPECT_EQ(sin_cos(90).cos, 0);
  EXPECT_EQ(sin_cos(-90).sin, -1);
  EXPECT_EQ(sin_cos(540).cos, -1);
  EXPECT_EQ(sin_cos(540).sin, 0);
}

}  // namespace
}  // namespace gouraud
