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

/// Small enough to stay in the cache.
constexpr std::size_t kBandSize = 120'000;

/// Deflate can store bytes as they are, with a few more for each block.
constexpr std::size_t deflated_room(std::size_t size) { return size + size / 8 + 1024; }

/// Some of the rows' bytes, and their deflate blocks. Those end on a whole byte and are not final,
/// so that the next band's can follow.
struct Band {
  std::span<std::uint8_t> bytes{};
  std::span<std::uint8_t> blocks{};
  std::uint32_t adler = 1;
  std::unique_ptr<std::uint8_t[]> memory{
      new std::uint8_t[ISAL_DEF_LVL1_DEFAULT + deflated_room(kBandSize)]};
};

void deflate_band(Band& band) {
  const std::span bytes = band.bytes;
  std::uint8_t* const out = &band.memory[ISAL_DEF_LVL1_DEFAULT];

  // With no history, ISA-L 2.30 mixes the stream's address into a hash, and the output varies from
  // run to run. So the first byte goes in a stored block of its own, and serves as the history.
  const std::array<std::uint8_t, 6> first_block = {0, 1, 0, 0xFE, 0xFF, bytes[0]};
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = band.memory.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.hist_bits = 4;  // 16 bytes find the runs. Looking further makes renders no smaller.
  stream.flush = FULL_FLUSH;
  stream.next_in = bytes.data() + 1;
  stream.avail_in = bytes.size() - 1;
  stream.next_out = std::ranges::copy(first_block, out).out;
  stream.avail_out = deflated_room(bytes.size()) - first_block.size();
  if (isal_deflate_set_dict(&stream, bytes.data(), 1) != COMP_OK ||
      call_isal(isal_deflate, &stream) != COMP_OK || stream.avail_out == 0) {
    throw Error({"ISA-L could not compress the image"});
  }
  band.blocks = {out, stream.next_out};
  band.adler = call_isal(isal_adler32, 1, bytes.data(), bytes.size());
}

/// Adler-32 is a = 1 + the sum of the bytes, and b = the sum of a after each byte (RFC 1950).
std::uint32_t extend_adler(std::uint32_t adler, const Band& band) {
  constexpr std::uint64_t kModulus = 65521;
  const std::uint64_t sum = (adler & 0xFFFF) + kModulus - 1;
  const std::uint64_t a = sum + (band.adler & 0xFFFF);
  const std::uint64_t b = (adler >> 16) + (band.adler >> 16) + band.bytes.size() * sum;
  return b % kModulus << 16 | a % kModulus;
}

/// A zlib stream, in memory that stb will free.
unsigned char* compress_rows(unsigned char* rows, int size, int* stream_size, int /*level*/) {
  constexpr std::size_t kZlibFraming = 8;
  const std::size_t band_count = size / kBandSize + 1;
  std::unique_ptr<std::uint8_t, void (*)(void*)> stream(
      static_cast<std::uint8_t*>(std::malloc(band_count * deflated_room(kBandSize) + kZlibFraming)),
      std::free);
  if (!stream) return nullptr;
  std::uint8_t* out = std::ranges::copy(kZlibHeader, stream.get()).out;
  std::uint32_t adler = 1;
  std::span rest(rows, size);
  std::vector<Band> bands(std::min(std::size_t{2} * thread_count(), band_count));
  run_pipeline(
      bands.size(),
      [&](std::size_t slot) {
        bands[slot].bytes = rest.first(std::min(rest.size(), kBandSize));
        rest = rest.subspan(bands[slot].bytes.size());
        return !bands[slot].bytes.empty();
      },
      [&](std::size_t slot) { deflate_band(bands[slot]); },
      [&](std::size_t slot) {
        out = std::ranges::copy(bands[slot].blocks, out).out;
        adler = extend_adler(adler, bands[slot]);
      });
  const std::string empty_final_block = {3, 0};
  out = std::ranges::copy(empty_final_block + png_number(adler), out).out;
  *stream_size = static_cast<int>(out - stream.get());
  return stream.release();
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

  // stb writes no text. Chunks of text may follow the header, whose size is fixed.
  const auto add_text = [](void* context, void* bytes, int size) {
    FileBytes& file = *static_cast<FileBytes*>(context);
    const std::span png(static_cast<const std::uint8_t*>(bytes), size);
    file.reserve(file.size() + png.size());
    file.insert(file.begin(), png.begin(), png.begin() + kPngHeaderSize);
    file.insert(file.end(), png.begin() + kPngHeaderSize, png.end());
  };
  FileBytes file(chunks.begin(), chunks.end());
  if (stbi_write_png_to_func(add_text, &file, image.width, image.height, image.channels,
                             image.pixels.data(), 0) == 0) {
    throw std::bad_alloc();
  }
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
