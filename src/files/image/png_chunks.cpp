#include "files/image/png_chunks.h"

#include <cassert>

#include "files/image/image_readers.h"
#include "files/image/png_format.h"
#include "gouraud/image.h"

namespace gouraud {

PngChunks split_png(std::string_view bytes) {
  assert(bytes.starts_with(kPngSignature));
  bytes.remove_prefix(kPngSignature.size());
  constexpr std::size_t kFraming = 12;
  PngChunks png;
  while (bytes.size() >= kFraming) {
    const std::size_t size = big_endian(bytes, 0, 4);
    if (size > bytes.size() - kFraming) break;

    const PngChunk chunk = {bytes.substr(4, 4), bytes.substr(8, size)};
    if (png_crc(bytes.substr(4, 4 + size)) == big_endian(bytes, 8 + size, 4)) {
      if (chunk.type == "IEND") return {std::move(png.chunks), PngChunks::End::kWhole};
      png.chunks.push_back(chunk);
    } else if (chunk.is_critical() || chunk.type == "tRNS") {
      return {std::move(png.chunks), PngChunks::End::kWrongChecksum};
    }
    bytes.remove_prefix(kFraming + size);
  }
  return png;
}

std::optional<PngInfo> inspect_png(std::string_view bytes) {
  if (!bytes.starts_with(kPngSignature)) return {};
  const auto [chunks, end] = split_png(bytes);
  PngInfo info;
  for (const auto& [type, data] : chunks) {
    if (type == "IDAT") info.whole = end == PngChunks::End::kWhole;
    const std::size_t gap = type == "tEXt" ? data.find('\0') : std::string_view::npos;
    if (gap != std::string_view::npos) info.text.emplace(data.substr(0, gap), data.substr(gap + 1));
  }

  // Version 0.1.0 wrote no text, but gave the zlib header a chunk of its own after IHDR.
  const auto software = info.text.find(kSoftwareKeyword);
  info.by_gouraud = software != info.text.end() ? software->second == kSoftwareName
                                                : chunks.size() > 1 && chunks[1].type == "IDAT" &&
                                                      chunks[1].data == kZlibHeader;
  return info;
}

}  // namespace gouraud
