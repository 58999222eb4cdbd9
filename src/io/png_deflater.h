// Deflate (RFC 1951) for a strip of a PNG's filtered rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gouraud {

/// The room that `deflate_rows` needs for `size` bytes, at 15 bits for the longest code.
constexpr std::size_t deflate_capacity(std::size_t size) { return 2 * size + 1024; }

/// Writes blocks that are not final and end on a whole byte, so that more can follow them.
/// Returns their size, or 0 if memory ran out.
std::size_t deflate_rows(std::span<std::uint8_t> rows, std::uint8_t* out) noexcept;

}  // namespace gouraud
