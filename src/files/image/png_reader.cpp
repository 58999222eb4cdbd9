// PNG files. ISA-L inflates the rows first: unlike stb_image, it stops at the size that the header
// gives, and verifies the checksum. Plain RGB and RGBA rows then need only their filters undone,
// and a palette's indices must be found to be checked. stb_image decodes all the other kinds.
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <memory>
#include <span>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"
#include "files/image/png_chunks.h"
#include "files/image/png_format.h"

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
      big_endian(png.header, 10, 2) != 0 || byte_at(png.header, 12) > 1 ||
      (png.depth() < 8 && png.channels() > 1) ||
      (png.depth() > 8 && png.color_type() == kIndexed)) {
    throw image_is_damaged("its header makes no sense");
  }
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
  undo_png_filters(rows.data(), {png.width(), png.height(), png.channels()});
  rows.resize(std::size_t{png.width()} * png.channels() * png.height());
  return {static_cast<int>(png.width()), static_cast<int>(png.height()), png.channels(),
          std::move(rows)};
}

/// An interlaced image is seven small ones, each of every few columns and rows (ISO 15948, 8.2).
struct InterlacePass {
  std::size_t left, top, across, down;
};
constexpr std::array<InterlacePass, 7> kAdam7 = {{{0, 0, 8, 8},
                                                  {4, 0, 8, 8},
                                                  {0, 4, 4, 8},
                                                  {2, 0, 4, 4},
                                                  {0, 2, 2, 4},
                                                  {1, 0, 2, 2},
                                                  {0, 1, 1, 2}}};
constexpr std::array<InterlacePass, 1> kOnePass = {{{0, 0, 1, 1}}};

Image decode_indexed_rows(const Png& png, std::vector<std::uint8_t> rows) {
  std::vector<Rgba> palette(png.palette.size() / 3);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    std::copy_n(&png.palette[3 * i], 3, palette[i].begin());
    palette[i][3] = i < png.transparency.size() ? png.transparency[i] : 255;
  }
  Image image = blank_image(png.width(), png.height(), png.transparency.empty() ? 3 : 4);
  const std::size_t bits = png.depth();

  std::size_t at = 0;
  using Passes = std::span<const InterlacePass>;
  for (const auto& [left, top, across, down] :
       png.is_interlaced() ? Passes(kAdam7) : Passes(kOnePass)) {
    const std::size_t width = (png.width() + across - 1 - left) / across;
    const std::size_t height = (png.height() + down - 1 - top) / down;
    if (width == 0 || height == 0) continue;
    const std::size_t row_size = (width * bits + 7) / 8;
    if ((1 + row_size) * height > rows.size() - at) throw image_ends_early();
    undo_png_filters(&rows[at], {row_size, height, 1});
    for (std::size_t y = 0; y < height; ++y) {
      std::uint8_t* out = &image.pixels[((top + y * down) * image.width + left) * image.channels];
      for (std::size_t x = 0; x < width; ++x) {
        const std::uint32_t index = packed_pixel(&rows[at + y * row_size], x, bits);
        if (index >= palette.size()) throw index_past_palette();
        for (int c = 0; c < image.channels; ++c)
          out[x * across * image.channels + c] = palette[index][c];
      }
    }
    at += (1 + row_size) * height;
  }
  return image;
}

}  // namespace

Image read_png(std::string_view bytes, const AdmitImage& admit) {
  const Png png = gather_chunks(bytes);
  admit(png.width(), png.height());
  const bool has_alpha = png.channels() % 2 == 0;
  const bool is_plain = png.depth() == 8 && png.channels() >= 3 && !png.is_interlaced() &&
                        (has_alpha || png.transparency.empty());
  if (is_plain) return decode_plain_rows(png, inflate_rows(png));
  if (png.color_type() == kIndexed) return decode_indexed_rows(png, inflate_rows(png));
  inflate_rows(png);
  if (!has_alpha || png.transparency.empty()) return decode_with_stb(bytes);

  // Some writers leave a colour key beside an alpha channel. It means nothing, but stb_image stops.
  const std::size_t key = png.transparency.data() - bytes.data();
  return decode_with_stb(std::string(bytes).erase(key - 8, png.transparency.size() + 12));
}

}  // namespace gouraud
