#include "renderer/mesh/positions.h"

#include <bit>

namespace gouraud {
namespace {

using Bits = std::array<std::uint32_t, 3>;

/// Adding 0 turns -0 into 0. As bits, even a nan equals itself.
Bits bits_of(const Float3& position) {
  return std::bit_cast<Bits>(Float3{position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F});
}

std::uint32_t hash_of(const Float3& position) {
  std::uint64_t hash = 0;
  for (const std::uint32_t word : bits_of(position)) {
    hash = (hash + word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

bool is_same(const Float3& first, const Float3& second) {
  const Bits a = bits_of(first);
  const Bits b = bits_of(second);
  return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
}

}  // namespace

// A hash table with linear probing. The hashes come first, so that slots can be fetched early.
std::vector<std::uint32_t> first_at_same_position(std::span<const Float3> positions) {
  constexpr std::uint32_t kEmpty = UINT32_MAX;
  constexpr std::size_t kFetchAhead = 16;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size()), kEmpty);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t> first(positions.size());
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = hash_of(positions[i]) & mask;

  for (std::uint32_t i = 0; i < first.size(); ++i) {
    if (i + kFetchAhead < first.size()) __builtin_prefetch(&table[first[i + kFetchAhead]]);
    std::size_t slot = first[i];
    while (table[slot] != kEmpty && !is_same(positions[table[slot]], positions[i]))
      slot = (slot + 1) & mask;
    if (table[slot] == kEmpty) table[slot] = i;
    first[i] = table[slot];
  }
  return first;
}

}  // namespace gouraud
