// The error bounds of the approximations, and that every instruction set gives the same floats.
// Rounding to bytes hides most drift, so the pictures alone would not show it.
#include "simd/math.h"

#include <gtest/gtest.h>

#include <functional>

#include "pipeline/unobserved.h"
#include "raster/barycentrics.h"
#include "render/helpers.h"
#include "shading/fog.h"
#include "shading/lighting.h"
#include "simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {
namespace {

HWY_NOINLINE float log2_of(float x) { return first_of(log2(x)); }
HWY_NOINLINE float rough_log2_of(float x) { return first_of(rough_log2(x)); }
HWY_NOINLINE float exp2_of(float x) { return first_of(exp2(x)); }
HWY_NOINLINE float pow_of(float base, float exponent) { return first_of(pow(base, exponent)); }

/// Lights, fogs and weighs points made from nine numbers each.
HWY_NOINLINE float shade(const EyeLighting& lighting, const std::array<float, 9>& in) {
  const Reflectance material = {.emissive = {},
                                .ambient = {{.1F, .2F, .3F}},
                                .diffuse = {{.5F, .4F, .3F}},
                                .specular = {{1, 1, 1}},
                                .power = 7.5F,
                                .lit = true,
                                .shiny = true};
  const Vector position = {in[0], in[1], in[2]};
  Unobserved unobserved;
  const LitColors lit = light_point({position, unit({in[3], in[4], in[5]}), kNoColor}, material,
                                    lighting, unobserved);
  const Barycentrics at = barycentrics({in[0], in[1], 2.F}, {in[2], in[3], 1.5F},
                                       {in[4], in[5], 3.F}, in[6], in[7], false);
  const Float fog = fog_factor({FogMode::kExp2, {}, 0, .3F, true}, position);
  return first_of(interpolate({at.second, at.third}, lit.diffuse.x, lit.specular.y, fog) +
                  floor(in[8]) * lit.specular.z + lit.diffuse.z);
}

}  // namespace
}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace gouraud {
namespace {

class Lanes : public testing::Test {
  void SetUp() override {
    if (instruction_set({.simd = GOURAUD_INSTRUCTION_SET}) != GOURAUD_INSTRUCTION_SET) GTEST_SKIP();
  }
};

TEST_F(Lanes, Log2IsWithinItsBound) {
  for (float x = 1e-30F; x < 1e30F; x *= 1.003F) {
    ASSERT_NEAR(HWY_NAMESPACE::log2_of(x), std::log2(double{x}), 2e-6 * std::abs(std::log2(x)))
        << x;
  }
}

TEST_F(Lanes, RoughLog2IsWithinItsBoundAndExactAtPowersOfTwo) {
  for (float x = 1; x < 1e30F; x *= 1.003F) {
    ASSERT_NEAR(HWY_NAMESPACE::rough_log2_of(x), std::log2(double{x}), 1e-3) << x;
  }
  for (int n = 0; n < 32; ++n) EXPECT_EQ(HWY_NAMESPACE::rough_log2_of(std::ldexp(1.F, n)), n);
}

TEST_F(Lanes, Exp2IsWithinItsBound) {
  for (int i = 0; i < 60000; ++i) {
    const float x = static_cast<float>(i) / -1000;
    ASSERT_NEAR(HWY_NAMESPACE::exp2_of(x) / std::exp2(double{x}), 1, 4e-7) << x;
  }
}

TEST_F(Lanes, PowIsWithinItsBound) {
  for (const float exponent : {0.F, 0.5F, 1.F, 2.F, 32.F, 128.F, 5000.F}) {
    for (int i = 1; i <= 10000; ++i) {
      const float base = static_cast<float>(i) / 10000;
      ASSERT_NEAR(HWY_NAMESPACE::pow_of(base, exponent), std::pow(double{base}, exponent), 1e-6);
    }
    EXPECT_EQ(HWY_NAMESPACE::pow_of(0, exponent), 0);
    EXPECT_EQ(HWY_NAMESPACE::pow_of(-0.5, exponent), 0);
  }
}

TEST_F(Lanes, GiveTheSameBitsEverywhere) {
  Random random(1);
  std::uint32_t hash = 0;
  for (int i = 0; i < 20000; ++i) {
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
    const EyeLighting lighting = {{light}, {},  true, {}, static_cast<Highlight>(i % 3 % 2),
                                  true,    true};
    std::array<float, 9> inputs;
    for (float& input : inputs) input = random.between(-3, 3);
    hash = hash * 31 + std::bit_cast<std::uint32_t>(HWY_NAMESPACE::shade(lighting, inputs));
  }
  EXPECT_EQ(hash, 3483908607U);
}

}  // namespace
}  // namespace gouraud
