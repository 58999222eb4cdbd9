// Undoes a PNG's row filters a pixel at a time, where stb_image would go byte by byte.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gouraud {

/// An image's rows, each a filter's number and then `width` pixels.
struct PngRows {
  std::size_t width = 0;
  std::size_t height = 0;
  int pixel_size = 0;  ///< 3 or 4 bytes.
};

/// Leaves each row with filter 0, "none". `bytes` holds all the rows and at least 4 bytes more.
void undo_png_filters(std::uint8_t* bytes, const PngRows& rows);

}  // namespace gouraud
