// The chunks of a PNG file: each is a size, a type, the data and a checksum (ISO 15948, 5.3).
#pragma once

#include <string_view>
#include <vector>

namespace gouraud {

struct PngChunk {
  std::string_view type;
  std::string_view data;

  /// Whether a reader must understand it.
  bool is_critical() const { return (type[0] & 0x20) == 0; }
};

struct PngChunks {
  enum class End { kWhole, kCut, kWrongChecksum };

  std::vector<PngChunk> chunks{};  ///< Those before IEND, or before the fault.
  End end = End::kCut;
};

/// `bytes` starts with the PNG signature. A damaged chunk that cannot change the image is left out.
PngChunks split_png(std::string_view bytes);

}  // namespace gouraud
