// The error bounds of the approximations, and that every instruction set gives the same floats.
// Rounding to bytes hides most drift, so the pictures alone would not show it.
#include "renderer/simd/math.h"

#include <gtest/gtest.h>

#include <vector>

#include "render/helpers.h"
#include "renderer/pipeline/pipeline.h"
#include "renderer/raster/barycentrics.h"
#include "renderer/shading/blending.h"
#include "renderer/shading/fog.h"
#include "renderer/shading/lighting.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {
namespace {

HWY_NOINLINE float log2_of(float x) { return first_of(log2(x)); }
HWY_NOINLINE float rough_log2_of(float x) { return first_of(to_float(rough_log2(x))) * 0x1p-15F; }
HWY_NOINLINE float exp2_of(float x) { return first_of(exp2(x)); }
HWY_NOINLINE float pow_of(float base, float exponent) { return first_of(Power(exponent)(base)); }

HWY_NOINLINE float determinant_of(int a, int b, int c, int d) {
  return first_of(determinant(a, b, c, d));
}

/// The byte of one level times another, in fixed point.
HWY_NOINLINE int product_of(float a, float b) {
  return first_of(to_bytes(to_fixed(Rgb(a), 1.F) * to_fixed(Rgb(b), 1.F))) >> 16 & 0xFF;
}

/// Nine numbers for each of kMaxLanes points.
using Points = std::array<std::array<float, kMaxLanes>, 9>;

/// Lights, fogs, weighs and blends the points. Every lane's result goes into `results`.
HWY_NOINLINE void shade(const EyeLighting& lighting, float power, const Points& points,
                        std::vector<std::int32_t>& results) {
  const Reflectance material = {.emissive = {},
                                .ambient = {{.1F, .2F, .3F}},
                                .diffuse = {{.5F, .4F, .3F}},
                                .specular = {{1, 1, 1}},
                                .power = power,
                                .lit = true,
                                .shiny = true};
  for (int first = 0; first < kMaxLanes; first += kLanes) {
    Float in[9];
    for (int i = 0; i < 9; ++i) in[i] = load(&points[i][first]);
    SurfacePoint point;
    point.position = {in[0], in[1], in[2]};
    point.normal = unit({in[3], in[4], in[5]});
    Unobserved unobserved;
    gather_light(std::span(&point, 1), material, lighting, unobserved);
    const LitColors lit = reflect(point, material, unobserved);

    const Barycentrics at =
        barycentrics({point.normal, point.position, {in[6], in[7], 30.F}, 1.F, 2.F}, in[7] - 1.F,
                     floor(in[8]) - 2.F);
    const Float fog = fog_factor({FogMode::kExp2, 0, .3F, true}, point.position);
    const Float real = CornerValues(lit.diffuse.x, lit.specular.y, fog).at(at.weights);
    const Color4 blended =
        over(premultiplied(to_fixed(lit.diffuse, fog)), to_fixed(lit.specular, in[6]));
    const Lanes<std::int32_t> bits(as_int(real) + blended.red_blue.bits * 3 + to_bytes(blended));
    results.insert(results.end(), bits.of, bits.of + kLanes);
  }
}

}  // namespace
}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace gouraud {
namespace {

TEST(Lanes, Log2IsWithinItsBound) {
  for (float x = 1e-30F; x < 1e30F; x *= 1.003F) {
    ASSERT_NEAR(HWY_NAMESPACE::log2_of(x), std::log2(double{x}), 2e-6 * std::abs(std::log2(x)))
        << x;
  }
}

TEST(Lanes, RoughLog2IsWithinItsBoundAndExactAtPowersOfTwo) {
  for (float x = 1; x < 1e30F; x *= 1.003F) {
    ASSERT_NEAR(HWY_NAMESPACE::rough_log2_of(x), std::log2(double{x}), 8e-3) << x;
  }
  for (int n = 0; n < 32; ++n) EXPECT_EQ(HWY_NAMESPACE::rough_log2_of(std::ldexp(1.F, n)), n);
}

TEST(Lanes, Exp2IsWithinItsBound) {
  for (int i = 0; i < 60000; ++i) {
    const float x = static_cast<float>(i) / -1000;
    ASSERT_NEAR(HWY_NAMESPACE::exp2_of(x) / std::exp2(double{x}), 1, 4e-7) << x;
  }
}

TEST(Lanes, PowIsWithinItsBound) {
  for (const float exponent : {0.F, 0.5F, 1.F, 2.F, 7.5F, 24.F, 128.F, 255.F, 5000.F}) {
    for (int i = 1; i <= 10000; ++i) {
      const float base = static_cast<float>(i) / 10000;
      ASSERT_NEAR(HWY_NAMESPACE::pow_of(base, exponent), std::pow(double{base}, exponent), 1e-5);
    }
    EXPECT_EQ(HWY_NAMESPACE::pow_of(0, exponent), 0);
    EXPECT_EQ(HWY_NAMESPACE::pow_of(-0.5, exponent), 0);
  }
}

TEST(Lanes, ADeterminantThatNearlyCancelsIsExact) {
  Random random(2);
  for (int i = 0; i < 20000; ++i) {
    const int a = random.below(1 << 23), b = random.below(1 << 23) - (1 << 22);
    const int c = a + random.below(3) - 1, d = b + random.below(3) - 1;
    const std::int64_t exact = std::int64_t{a} * d - std::int64_t{b} * c;
    ASSERT_EQ(HWY_NAMESPACE::determinant_of(a, b, c, d), static_cast<float>(exact));
  }
}

TEST(Lanes, AFixedPointProductIsTheRoundedProduct) {
  for (int a = 0; a < 256; ++a) {
    for (int b = 0; b < 256; ++b) {
      const int product = HWY_NAMESPACE::product_of(a / 255.F, b / 255.F);
      ASSERT_NEAR(product, a * b / 255., 0.52) << a << " " << b;
      ASSERT_TRUE(b < 255 || product == a) << a;
    }
  }
}

TEST(Lanes, GiveTheSameBitsEverywhere) {
  Random random(1);
  std::vector<std::int32_t> results;
  for (int i = 0; i < 2000; ++i) {
    const EyeLight light = {.index = 0,
                            .directional = i % 5 == 0,
                            .position = {1, 2, 3},
                            .against_axis = {0, .6F, .8F},
                            .ambient = {.1F, .1F, .1F},
                            .diffuse = {1, 1, 1},
                            .specular = {1, 1, 1},
                            .touching = 0,
                            .range = 6,
                            .attenuation = {.5F, .1F, .02F},
                            .cone = static_cast<Cone>(i % 4),
                            .cos_inner = .9F,
                            .cos_outer = .2F,
                            .cone_exponent = 1.5F};
    const EyeLighting lighting = {{light}, 0,    {},   true, {}, static_cast<Highlight>(i % 3 % 2),
                                  true,    true, true, 1};
    HWY_NAMESPACE::Points points;
    for (auto& component : points) {
      for (float& input : component) input = random.between(-3, 3);
    }
    HWY_NAMESPACE::shade(lighting, i % 7 < 3 ? 7.5F : 20, points, results);
  }
  ASSERT_EQ(results.size(), 2000 * kMaxLanes);
  std::uint32_t hash = 0;
  for (const std::int32_t bits : results) hash = hash * 31 + bits;
  EXPECT_EQ(hash, 1020680653U);
}

}  // namespace
}  // namespace gouraud

/// The status 77 tells CTest that this machine cannot run the instruction set.
int main(int count, char** arguments) {
  if (gouraud::instruction_set({.simd = GOURAUD_INSTRUCTION_SET}) != GOURAUD_INSTRUCTION_SET)
    return 77;
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
