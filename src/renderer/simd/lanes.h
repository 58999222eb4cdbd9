// Float, Int and Mask: as many numbers as the instruction set holds, written like one.
//
// Every operation here gives each lane the same bits on every instruction set, which is what makes
// the pixels identical everywhere. There are no approximate reciprocals, no sums across lanes and
// no fused multiply-add, which SSE4 and WebAssembly lack. Code inside HWY_NAMESPACE is compiled
// once for each instruction set.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "renderer/simd/padding.h"

/// For a lambda that works on vectors, and must become part of its caller.
#define GOURAUD_INLINE HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr hn::ScalableTag<std::uint32_t> kBits;
inline constexpr int kLanes = HWY_LANES(float);
inline constexpr unsigned kEveryLane = (1U << kLanes) - 1;  ///< As `bits` gives it.
inline constexpr int kLaneBits = std::countr_zero(unsigned{kLanes});

struct Float {
  hn::Vec<decltype(kFloats)> raw;

  Float() = default;
  HWY_INLINE Float(decltype(raw) lanes) : raw(lanes) {}
  HWY_INLINE Float(float each) : raw(hn::Set(kFloats, each)) {}
};

/// 32 bits, signed. Arithmetic wraps around.
struct Int {
  hn::Vec<decltype(kInts)> raw;

  Int() = default;
  HWY_INLINE Int(decltype(raw) lanes) : raw(lanes) {}
  HWY_INLINE Int(std::int32_t each) : raw(hn::Set(kInts, each)) {}
};

struct Mask {
  hn::Mask<decltype(kFloats)> raw;
};

// Masks.

HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
HWY_INLINE Mask operator^(Mask a, Mask b) { return {hn::Xor(a.raw, b.raw)}; }
HWY_INLINE Mask but_not(Mask a, Mask b) { return {hn::AndNot(b.raw, a.raw)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }
HWY_INLINE bool all(Mask a) { return hn::AllTrue(kFloats, a.raw); }

// In `bits`, bit i is lane i. In `look_up_bytes`, each byte of `places` names a byte of its own 16
// in `a`, or is kZeroByte. WebAssembly has an instruction for each, but Highway 1.0 goes through
// memory a lane or a byte at a time.
#if HWY_TARGET == HWY_WASM
HWY_INLINE unsigned bits(Mask a) { return wasm_i32x4_bitmask(a.raw.raw); }
HWY_INLINE bool any(Mask a) { return wasm_v128_any_true(a.raw.raw); }
HWY_INLINE int count(Mask a) { return std::popcount(bits(a)); }
HWY_INLINE Int look_up_bytes(Int a, Int places) {
  return decltype(a.raw){wasm_i8x16_swizzle(a.raw.raw, places.raw.raw)};
}
#else
HWY_INLINE unsigned bits(Mask a) {
  std::uint8_t bytes[8];
  hn::StoreMaskBits(kFloats, a.raw, bytes);
  std::conditional_t<(kLanes > 8), std::uint16_t, std::uint8_t> word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}
HWY_INLINE bool any(Mask a) { return !hn::AllFalse(kFloats, a.raw); }
HWY_INLINE int count(Mask a) { return static_cast<int>(hn::CountTrue(kFloats, a.raw)); }
HWY_INLINE Int look_up_bytes(Int a, Int places) {
  return hn::TableLookupBytesOr0(a.raw, places.raw);
}
#endif

/// The lowest lane that is set. There must be one.
HWY_INLINE int first_lane(Mask a) { return std::countr_zero(bits(a)); }

// Real numbers.

HWY_INLINE Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Float operator-(Float a) { return hn::Neg(a.raw); }
HWY_INLINE Mask operator<(Float a, Float b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator<=(Float a, Float b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Float a, Float b) { return b < a; }
HWY_INLINE Mask operator>=(Float a, Float b) { return b <= a; }
HWY_INLINE Mask operator==(Float a, Float b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Float abs(Float a) { return hn::Abs(a.raw); }
HWY_INLINE Float sqrt(Float a) { return hn::Sqrt(a.raw); }
HWY_INLINE Float floor(Float a) { return hn::Floor(a.raw); }

HWY_INLINE Float select(Mask which, Float yes, Float no) {
  return hn::IfThenElse(which.raw, yes.raw, no.raw);
}

/// `yes` in the chosen lanes, and 0 in the others.
HWY_INLINE Float only(Mask which, Float yes) { return hn::IfThenElseZero(which.raw, yes.raw); }

// If either is NaN, min and max give b. Only x86 and WebAssembly have instructions that do so.
#if (HWY_ARCH_X86 || HWY_ARCH_WASM) && HWY_TARGET != HWY_SCALAR
HWY_INLINE Float min(Float a, Float b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Float max(Float a, Float b) { return hn::Max(a.raw, b.raw); }
#else
HWY_INLINE Float min(Float a, Float b) { return select(a < b, a, b); }
HWY_INLINE Float max(Float a, Float b) { return select(a > b, a, b); }
#endif

/// NaN gives `low`.
HWY_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
HWY_INLINE Float clamp01(Float a) { return clamp(a, 0.F, 1.F); }

// Whole numbers.

HWY_INLINE auto unsigned_lanes(Int a) { return hn::BitCast(kBits, a.raw); }
HWY_INLINE Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Int operator-(Int a, Int b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Int operator*(Int a, Int b) {
  return hn::BitCast(kInts, hn::Mul(unsigned_lanes(a), unsigned_lanes(b)));
}
HWY_INLINE Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
HWY_INLINE Int operator<<(Int a, int by) { return hn::ShiftLeftSame(a.raw, by); }
HWY_INLINE Int operator>>(Int a, int by) { return hn::ShiftRightSame(a.raw, by); }
HWY_INLINE Mask operator<(Int a, Int b) { return {hn::RebindMask(kFloats, hn::Lt(a.raw, b.raw))}; }
HWY_INLINE Mask operator==(Int a, Int b) { return {hn::RebindMask(kFloats, hn::Eq(a.raw, b.raw))}; }
HWY_INLINE Mask operator!=(Int a, Int b) { return {hn::RebindMask(kFloats, hn::Ne(a.raw, b.raw))}; }
HWY_INLINE Mask operator>(Int a, Int b) { return b < a; }
HWY_INLINE Int min(Int a, Int b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Int max(Int a, Int b) { return hn::Max(a.raw, b.raw); }

/// 0, 1, 2, ...
HWY_INLINE Int lane_index() {
  static constexpr std::int32_t kIndex[kMaxLanes] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
  return hn::LoadU(kInts, kIndex);
}

/// The lanes below `end`, which may be any number.
HWY_INLINE Mask lanes_below(int end) { return lane_index() < Int(end); }

// Written so, these are constants to the compiler, which then drops the selects that use them.
HWY_INLINE Mask all_lanes() { return Int(0) == Int(0); }
HWY_INLINE Mask no_lanes() { return Int(0) == Int(1); }

inline constexpr unsigned kZeroByte = 0x80;

/// Byte k of each lane becomes the byte of that lane which the k-th argument names, or kZeroByte.
template <unsigned First, unsigned Second, unsigned Third, unsigned Fourth>
HWY_INLINE Int shuffle_bytes(Int a) {
  static constexpr auto kBytes = [] {
    std::array<std::int32_t, kLanes> lanes{};
    for (int lane = 0; lane < kLanes; ++lane) {
      lanes[lane] = (First | Second << 8 | Third << 16 | Fourth << 24) + lane % 4 * 0x04040404;
    }
    return lanes;
  }();
  return look_up_bytes(a, hn::LoadU(kInts, kBytes.data()));
}

// Conversions.

HWY_INLINE Int as_int(Float a) { return hn::BitCast(kInts, a.raw); }
HWY_INLINE Float as_float(Int a) { return hn::BitCast(kFloats, a.raw); }
HWY_INLINE Float to_float(Int a) { return hn::ConvertTo(kFloats, a.raw); }

HWY_INLINE Int select(Mask which, Int yes, Int no) {
  return as_int(select(which, as_float(yes), as_float(no)));
}

/// Adding 1.5 x 2^23 to a float within 2^22 of 0 pushes its fraction out of the mantissa, and
/// leaves the nearest whole number (ties to even) in the low bits.
inline constexpr float kRoundingShift = 0x1.8p23F;

HWY_INLINE Float round(Float a) { return a + kRoundingShift - kRoundingShift; }
HWY_INLINE Int round_to_int(Float a) { return as_int(a + kRoundingShift) - as_int(kRoundingShift); }

/// As `round_to_int`, for a caller that reads only the low 16 bits.
HWY_INLINE Int round_to_low_bits(Float a) { return as_int(a + kRoundingShift); }

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
