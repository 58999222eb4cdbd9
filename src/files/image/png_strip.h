// Chooses how to filter and deflate a strip of an image's rows, from a sample of its pixels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "files/image/png_deflater.h"
#include "gouraud/image.h"

namespace gouraud {

struct StripRows {
  const Image* image = nullptr;
  int begin = 0;
  int end = 0;

  /// Each row has its filter's number in front.
  std::size_t filtered_size() const { return (end - begin) * (image->offset(0, 1) + 1); }

  /// The room that `compress_strip` needs, for two attempts.
  std::size_t capacity() const { return 2 * deflate_capacity(filtered_size()); }
};

struct CompressedStrip {
  std::size_t size = 0;     ///< 0 if memory ran out.
  std::uint32_t adler = 1;  ///< The checksum of the filtered rows.
};

/// `filtered` holds the rows under the Up filter, and is overwritten if another may do better.
CompressedStrip compress_strip(const StripRows& rows, std::uint8_t* filtered, std::uint8_t* out);

}  // namespace gouraud
