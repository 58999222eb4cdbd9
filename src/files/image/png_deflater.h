// Deflate (RFC 1951) for a strip of a PNG's filtered rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gouraud {

/// The room that is needed for `size` bytes, at 15 bits for the longest code.
constexpr std::size_t deflate_capacity(std::size_t size) { return 2 * size + 1024; }

/// How far back to look for repeats, as a power of two. 16 bytes are enough to find runs.
enum class Reach { kRuns = 4, kFar = 15 };

/// Writes blocks that are not final and end on a whole byte, so that more can follow them.
/// Returns their size, or 0 if memory ran out.
std::size_t deflate_with_repeats(std::span<std::uint8_t> rows, Reach reach, std::uint8_t* out);

/// The same, for rows that are likely to be small numbers in no order. Searching those for repeats
/// takes two thirds of the time and saves 2% of the size, so they get only a Huffman code.
std::size_t deflate_busy_rows(std::span<std::uint8_t> rows, std::uint8_t* out);

}  // namespace gouraud
