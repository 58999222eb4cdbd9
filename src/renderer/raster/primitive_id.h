// What a sample remembers of the primitive that covers it.
#pragma once

#include <compare>
#include <cstdint>

namespace gouraud {

/// A primitive's number within its tile, and which of its sides is seen, in one word.
struct PrimitiveId {
  std::int32_t bits;

  static constexpr PrimitiveId front_of(int number) { return {number << 1}; }
  constexpr PrimitiveId seen_from_back(bool back) const { return {bits | int{back}}; }

  constexpr int number() const { return bits >> 1; }
  constexpr bool faces_away() const { return (bits & 1) != 0; }

  /// They are in the order of their numbers.
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer here.
  constexpr auto operator<=>(const PrimitiveId&) const = default;
};

/// What a sample holds before anything covers it. It comes before every other id.
inline constexpr PrimitiveId kNoPrimitive = {-1};

}  // namespace gouraud
