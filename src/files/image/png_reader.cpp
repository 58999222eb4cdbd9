// PNG files. ISA-L inflates the rows: it is several times faster than stb_image, stops at the size
// that the header gives, and verifies the checksum. Plain RGB and RGBA rows then need only their
// filters undone. stb_image decodes all the other kinds.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>
#include <memory>

#include "files/image/image_readers.h"
#include "files/image/isal.h"
#include "files/image/png_chunks.h"
#include "files/image/png_filters.h"
#include "files/image/png_format.h"
#include "files/image/stb_decoder.h"

namespace gouraud {
namespace {

/// The colour type of an image with a palette.
constexpr std::uint32_t kIndexed = 3;

/// The data of the chunks that decide the image.
struct Png {
  std::string_view header{};
  std::string_view palette{};
  std::string_view transparency{};
  std::vector<std::string_view> deflated{};

  std::uint32_t width() const { return big_endian(header, 0, 4); }
  std::uint32_t height() const { return big_endian(header, 4, 4); }
  std::uint32_t depth() const { return byte_at(header, 8); }
  std::uint32_t color_type() const { return byte_at(header, 9); }
  bool is_interlaced() const { return byte_at(header, 12) != 0; }

  /// 0 if the type is unknown.
  int channels() const {
    constexpr std::array kChannels = {1, 0, 3, 1, 2, 0, 4};
    return color_type() < kChannels.size() ? kChannels[color_type()] : 0;
  }
};

Png gather_chunks(std::string_view bytes) {
  const auto [chunks, end] = split_png(bytes);
  if (end == PngChunks::End::kCut) throw image_ends_early();
  if (end == PngChunks::End::kWrongChecksum) throw image_is_damaged("a checksum is wrong");
  Png png;
  for (const PngChunk& chunk : chunks) {
    if (chunk.type == "IHDR") {
      png.header = chunk.data;
    } else if (chunk.type == "PLTE") {
      png.palette = chunk.data;
    } else if (chunk.type == "tRNS") {
      png.transparency = chunk.data;
    } else if (chunk.type == "IDAT") {
      png.deflated.push_back(chunk.data);
    } else if (chunk.is_critical()) {
      throw unsupported_image("a PNG of a private kind, such as Xcode's,");
    }
  }
  if (png.channels() == 0 || !std::has_single_bit(png.depth()) || png.depth() > 16 ||
      big_endian(png.header, 10, 2) != 0 || (png.depth() < 8 && png.channels() > 1)) {
    throw image_is_damaged("its header makes no sense");
  }
  if (png.color_type() != kIndexed) png.palette = {};
  if (png.channels() % 2 == 0) png.transparency = {};
  return png;
}

std::vector<std::uint8_t> inflate_rows(const Png& png) {
  // Deflate packs at most 1032 bytes into one. Interlacing adds under 4 bytes a row.
  const std::uint64_t row_size =
      (std::uint64_t{png.width()} * png.channels() * png.depth() + 7) / 8;
  const std::uint64_t least = (1 + row_size) * png.height();
  const std::uint64_t capacity = least + std::uint64_t{4} * png.height() + 1024;
  std::size_t deflated_size = 0;
  for (const std::string_view part : png.deflated) deflated_size += part.size();
  if (least / 1032 > deflated_size) throw image_ends_early();
  if (capacity > INT_MAX) throw unsupported_image("an image of over 2 GB");

  std::vector<std::uint8_t> rows(capacity);
  const std::unique_ptr<inflate_state> state(new inflate_state);
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_out = rows.data();
  state->avail_out = capacity;

  std::vector<std::uint8_t> deflated;
  deflated.reserve(deflated_size);
  for (const std::string_view part : png.deflated)
    deflated.insert(deflated.end(), part.begin(), part.end());
  state->next_in = deflated.data();
  state->avail_in = deflated.size();
  if (call_isal(isal_inflate, state.get()) != ISAL_DECOMP_OK ||
      state->block_state != ISAL_BLOCK_FINISH) {
    throw image_is_damaged("its compressed data is corrupt");
  }
  if (state->total_out < least) throw image_ends_early();
  rows.resize(state->total_out);
  return rows;
}

Image decode_plain_rows(const Png& png, std::vector<std::uint8_t> rows) {
  rows.resize(rows.size() + 4);
  undo_png_filters(rows.data(), {png.width(), png.height(), png.channels()});
  const std::size_t row_size = std::size_t{png.width()} * png.channels();
  for (std::size_t y = 0; y < png.height(); ++y) {
    std::memmove(&rows[y * row_size], &rows[y * (row_size + 1) + 1], row_size);
  }
  rows.resize(row_size * png.height());
  return {static_cast<int>(png.width()), static_cast<int>(png.height()), png.channels(),
          std::move(rows)};
}

/// A zlib stream of stored blocks, which stb_image only copies. It reads no checksum.
std::string store(const std::vector<std::uint8_t>& rows) {
  constexpr std::size_t kLargestBlock = 65535;
  std::string stream(kZlibHeader);
  stream.reserve(rows.size() + rows.size() / 1024 + 16);
  for (std::size_t at = 0; at < rows.size(); at += kLargestBlock) {
    const std::size_t size = std::min(kLargestBlock, rows.size() - at);
    stream += at + size == rows.size() ? '\1' : '\0';
    for (const std::size_t byte : {size, size >> 8, ~size, ~size >> 8})
      stream += static_cast<char>(byte);
    stream.append(reinterpret_cast<const char*>(&rows[at]), size);
  }
  return stream += png_number(0);
}

Image decode_other_rows(const Png& png, const std::vector<std::uint8_t>& rows) {
  std::string file = std::string(kPngSignature) + png_chunk("IHDR", std::string(png.header));

  // stb_image checks no index. So a short palette is filled up with a red that no entry has.
  constexpr std::size_t kFullPalette = std::size_t{3} * 256;
  const bool is_short = png.color_type() == kIndexed && png.palette.size() < kFullPalette;
  std::array<bool, 256> is_used{};
  for (std::size_t i = 0; i + 2 < png.palette.size(); i += 3)
    is_used[byte_at(png.palette, i)] = true;
  const auto stray_red =
      static_cast<std::uint8_t>(std::ranges::find(is_used, false) - is_used.begin());
  if (png.color_type() == kIndexed) {
    std::string palette(png.palette.substr(0, png.palette.size() / 3 * 3));
    palette.resize(kFullPalette, static_cast<char>(stray_red));
    file += png_chunk("PLTE", palette);
  }
  if (!png.transparency.empty()) file += png_chunk("tRNS", std::string(png.transparency));
  file += png_chunk("IDAT", store(rows));
  file += png_chunk("IEND", "");

  Image image = decode_with_stb(file);
  for (std::size_t i = 0; is_short && i < image.pixels.size(); i += image.channels) {
    if (image.pixels[i] == stray_red) throw index_past_palette();
  }
  return image;
}

}  // namespace

Image read_png(std::string_view bytes, const AdmitImage& admit) {
  const Png png = gather_chunks(bytes);
  admit(png.width(), png.height());
  const bool is_plain =
      png.depth() == 8 && png.channels() >= 3 && !png.is_interlaced() && png.transparency.empty();
  return is_plain ? decode_plain_rows(png, inflate_rows(png))
                  : decode_other_rows(png, inflate_rows(png));
}

}  // namespace gouraud
