// Two 16-bit numbers in each lane, so that one instruction works on two channels of a colour.
#pragma once

#include "renderer/simd/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

struct Pair {
  Int bits;
};

/// Applies one of Highway's operations on `Half`s. Its one-lane target takes a half at a time.
template <class Half, class Operation>
HWY_INLINE Pair on_halves(Pair a, Pair b, const Operation& operation) {
  const hn::ScalableTag<Half> halves;
#if HWY_TARGET == HWY_SCALAR
  const auto half = [&](int shift) {
    const auto of = [&](Pair pair) {
      return hn::Set(halves, static_cast<Half>(hn::GetLane(pair.bits.raw) >> shift));
    };
    return static_cast<std::uint16_t>(hn::GetLane(operation(of(a), of(b)))) << shift;
  };
  return {half(0) | half(16)};
#else
  return {hn::BitCast(kInts,
                      operation(hn::BitCast(halves, a.bits.raw), hn::BitCast(halves, b.bits.raw)))};
#endif
}

#define GOURAUD_PAIR_OPERATION(name, Half, HighwayName)                                          \
  HWY_INLINE Pair name(Pair a, Pair b) {                                                         \
    return on_halves<Half>(a, b,                                                                 \
                           [](auto x, auto y) GOURAUD_INLINE { return hn::HighwayName(x, y); }); \
  }

// These wrap around.
GOURAUD_PAIR_OPERATION(operator+, std::uint16_t, Add)
GOURAUD_PAIR_OPERATION(operator-, std::uint16_t, Sub)
GOURAUD_PAIR_OPERATION(multiply_low, std::uint16_t, Mul)

// Signed halves.
GOURAUD_PAIR_OPERATION(min, std::int16_t, Min)
GOURAUD_PAIR_OPERATION(max, std::int16_t, Max)
GOURAUD_PAIR_OPERATION(add_saturated, std::int16_t, SaturatedAdd)
GOURAUD_PAIR_OPERATION(multiply_rounded, std::int16_t, MulFixedPoint15)  // a b / 2^15; not -1 x -1

// Unsigned halves.
GOURAUD_PAIR_OPERATION(add_unsigned_saturated, std::uint16_t, SaturatedAdd)
GOURAUD_PAIR_OPERATION(subtract_unsigned_saturated, std::uint16_t, SaturatedSub)
GOURAUD_PAIR_OPERATION(min_unsigned, std::uint16_t, Min)
GOURAUD_PAIR_OPERATION(multiply_high, std::uint16_t, MulHigh)  // a b / 2^16, rounded down
GOURAUD_PAIR_OPERATION(mean, std::uint16_t, AverageRound)

#undef GOURAUD_PAIR_OPERATION

/// Of unsigned halves.
template <int By>
HWY_INLINE Pair shift_right(Pair a) {
  return on_halves<std::uint16_t>(
      a, a, [](auto x, auto) GOURAUD_INLINE { return hn::ShiftRight<By>(x); });
}

template <int By>
HWY_INLINE Pair shift_left(Pair a) {
  return on_halves<std::uint16_t>(a, a,
                                  [](auto x, auto) GOURAUD_INLINE { return hn::ShiftLeft<By>(x); });
}

HWY_INLINE Pair both(int each) { return {static_cast<std::int32_t>((each & 0xFFFFU) * 0x10001)}; }
HWY_INLINE Pair both_low(Int a) { return {shuffle_bytes<0, 1, 0, 1>(a)}; }
HWY_INLINE Pair both_high(Pair a) { return {shuffle_bytes<2, 3, 2, 3>(a.bits)}; }

/// From the low 16 bits of each.
HWY_INLINE Pair make_pair(Int low, Int high) { return {(low & 0xFFFF) | high << 16}; }
HWY_INLINE Pair low_and_high(Pair low, Pair high) {
  return {(low.bits & 0xFFFF) | (high.bits & -0x10000)};
}

HWY_INLINE Int low(Pair a) { return a.bits & 0xFFFF; }  ///< Unsigned.
HWY_INLINE Int high(Pair a) { return a.bits >> 16; }    ///< Signed.

HWY_INLINE Pair select(Mask which, Pair yes, Pair no) { return {select(which, yes.bits, no.bits)}; }

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
