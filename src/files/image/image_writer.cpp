// PNG and JPEG files, which stb_image_write makes. Through its hooks it takes a PNG's checksums and
// compression from ISA-L, which deflates bands of the rows in parallel.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "files/image/pixels.h"
#include "files/image/png_format.h"
#include "gouraud/error.h"
#include "gouraud/file.h"
#include "gouraud/image.h"

namespace gouraud {
namespace {

using FileBytes = std::vector<std::uint8_t>;

/// Deflate blocks that end on a whole byte and are not final, so that the next band's can follow.
struct DeflatedBand {
  FileBytes blocks{};
  std::size_t size = 0;  ///< Before deflating.
  std::uint32_t adler = 1;
};

DeflatedBand deflate_band(std::span<std::uint8_t> band) {
  const std::size_t room = 2 * band.size() + 1024;
  const std::unique_ptr<std::uint8_t[]> memory(new std::uint8_t[ISAL_DEF_LVL1_DEFAULT + room]);
  std::uint8_t* const out = &memory[ISAL_DEF_LVL1_DEFAULT];

  // With no history, ISA-L 2.30 mixes the stream's address into a hash, and the output varies from
  // run to run. So the first byte goes in a stored block of its own, and serves as the history.
  const std::array<std::uint8_t, 6> first_block = {0, 1, 0, 0xFE, 0xFF, band[0]};
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = memory.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.hist_bits = 4;  // 16 bytes find the runs. Looking further makes renders no smaller.
  stream.flush = FULL_FLUSH;
  stream.next_in = band.data() + 1;
  stream.avail_in = band.size() - 1;
  stream.next_out = std::ranges::copy(first_block, out).out;
  stream.avail_out = room - first_block.size();
  if (isal_deflate_set_dict(&stream, band.data(), 1) != COMP_OK ||
      call_isal(isal_deflate, &stream) != COMP_OK || stream.avail_out == 0) {
    throw Error({"ISA-L could not compress the image"});
  }
  return {FileBytes(out, stream.next_out), band.size(),
          call_isal(isal_adler32, 1, band.data(), band.size())};
}

/// Adler-32 is a = 1 + the sum of the bytes, and b = the sum of a after each byte (RFC 1950).
std::uint32_t joined_adler(const std::vector<DeflatedBand>& bands) {
  constexpr std::uint64_t kModulus = 65521;
  std::uint64_t a = 1;
  std::uint64_t b = 0;
  for (const DeflatedBand& band : bands) {
    b = (b + (band.adler >> 16) + band.size * (a + kModulus - 1)) % kModulus;
    a = (a + (band.adler & 0xFFFF) + kModulus - 1) % kModulus;
  }
  return b << 16 | a;
}

/// A zlib stream, in memory that stb will free.
unsigned char* compress_rows(unsigned char* rows, int size, int* stream_size, int /*level*/) {
  constexpr std::size_t kBandSize = 120'000;  // It stays in the cache.
  const auto bands = map_ranges(size, kBandSize, [&](std::size_t begin, std::size_t end) {
    return deflate_band({rows + begin, rows + end});
  });
  const std::string empty_final_block = {3, 0};
  const std::string ending = empty_final_block + png_number(joined_adler(bands));

  std::size_t total = kZlibHeader.size() + ending.size();
  for (const DeflatedBand& band : bands) total += band.blocks.size();
  auto* const stream = static_cast<unsigned char*>(std::malloc(total));
  if (stream == nullptr) return nullptr;
  unsigned char* out = std::ranges::copy(kZlibHeader, stream).out;
  for (const DeflatedBand& band : bands) out = std::ranges::copy(band.blocks, out).out;
  std::ranges::copy(ending, out);
  *stream_size = static_cast<int>(total);
  return stream;
}

}  // namespace
}  // namespace gouraud

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS gouraud::compress_rows
#define STBIW_CRC32(bytes, size) gouraud::call_isal(crc32_gzip_refl, 0, bytes, size)
#include <stb_image_write.h>

namespace gouraud {
namespace {

std::string text_chunks(PngText text) {
  constexpr std::size_t kLongestKeyword = 79;
  text.emplace(kSoftwareKeyword, kSoftwareName);
  std::string chunks;
  for (const auto& [keyword, value] : text) {
    std::string data = keyword + '\0';
    data += value;
    if (keyword.empty() || keyword.size() > kLongestKeyword || std::ranges::count(data, '\0') > 1) {
      throw Error({"a PNG's text needs a keyword of 1 to 79 bytes, and cannot hold a byte of 0"});
    }
    chunks += png_chunk("tEXt", data);
  }
  return chunks;
}

void append_bytes(void* file, void* bytes, int size) {
  FileBytes& whole = *static_cast<FileBytes*>(file);
  const auto* const first = static_cast<const std::uint8_t*>(bytes);
  whole.insert(whole.end(), first, first + size);
}

/// Each colour becomes c a + (1 - a).
Image over_white(Image image) {
  for (std::size_t i = 0; image.channels == 4 && i < image.pixels.size(); i += 4) {
    for (std::size_t c = i; c < i + 3; ++c)
      image.pixels[c] = 255 - rescale(255 - image.pixels[c], 255, image.pixels[i + 3]);
  }
  return image;
}

}  // namespace

std::vector<std::uint8_t> encode_png(const Image& image, const PngText& text) {
  validate(image);
  const std::string chunks = text_chunks(text);

  // Each byte is stored as its difference from the one above, where stb would try five filters on
  // every row. This copy of stb is private, and the setting is made before any thread can read it.
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = kUpFilter;
  FileBytes file;
  if (stbi_write_png_to_func(append_bytes, &file, image.width, image.height, image.channels,
                             image.pixels.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  // stb writes no text, so that goes in after the header.
  file.insert(file.begin() + kPngHeaderSize, chunks.begin(), chunks.end());
  return file;
}

void save_png(const Image& image, const std::filesystem::path& path, const PngText& text) {
  const FileBytes file = encode_png(image, text);
  write_file(path, {reinterpret_cast<const char*>(file.data()), file.size()});
}

std::vector<std::uint8_t> encode_jpeg(const Image& image, int quality) {
  validate(image);
  if (quality < 1 || quality > 100) throw Error({"a JPEG's quality must be from 1 to 100"});
  FileBytes file;
  stbi_write_jpg_to_func(append_bytes, &file, image.width, image.height, image.channels,
                         over_white(image).pixels.data(), quality);
  return file;
}

}  // namespace gouraud
