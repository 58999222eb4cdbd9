// PNG files, written a strip of rows at a time, in parallel.
//
// stb_image_write encodes each strip as if it were an image: it filters the rows, has our hook
// deflate them, and wraps the result in an IDAT chunk. A strip's deflate blocks end on a whole
// byte and are not marked final, so the chunks of all the strips, in order, are one zlib stream.
#include <isa-l/crc.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "base/parallel.h"
#include "files/image/isal.h"
#include "files/image/png_format.h"
#include "files/image/png_strip.h"
#include "files/platform/write_file.h"
#include "gouraud/error.h"
#include "gouraud/file.h"
#include "gouraud/image.h"

namespace gouraud {
namespace {

/// Small enough to stay in the cache from filter to checksum.
constexpr std::size_t kStripBytes = 120'000;

struct Strip {
  StripRows rows{};
  std::uint32_t adler = 1;
  std::string chunk{};
};

/// stb's hook takes no argument of ours. Set only while stb runs on this thread.
thread_local Strip* current_strip = nullptr;

unsigned char* deflate_strip(unsigned char* rows, int size, int* deflated_size, int /*level*/) {
  Strip& strip = *current_strip;
  const std::string_view header = strip.rows.begin == 0 ? kZlibHeader : "";
  auto* deflated = static_cast<unsigned char*>(std::malloc(header.size() + strip.rows.capacity()));
  if (deflated == nullptr) return nullptr;
  std::ranges::copy(header, deflated);

  // stb was also given the row above the strip, only to predict from.
  const CompressedStrip compressed = compress_strip(
      strip.rows, rows + size - strip.rows.filtered_size(), deflated + header.size());
  strip.adler = compressed.adler;
  *deflated_size = static_cast<int>(header.size() + compressed.size);
  if (compressed.size > 0) return deflated;
  std::free(deflated);
  return nullptr;
}

}  // namespace
}  // namespace gouraud

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS gouraud::deflate_strip
#define STBIW_CRC32(bytes, size) gouraud::call_isal(crc32_gzip_refl, 0, bytes, size)
#include <stb_image_write.h>

namespace gouraud {
namespace {

/// Each byte is stored as its difference from the one above. This copy of stb is private to this
/// file, and its one setting is made once, before any thread can read it.
void choose_filter() {
  [[maybe_unused]] static const int chosen = stbi_write_force_png_filter = kUpFilter;
}

std::string make_opening(const Image& image, PngText text) {
  const char color_type = image.channels == 4 ? 6 : 2;
  const std::string format = {8, color_type, 0, 0, 0};
  std::string opening =
      std::string(kPngSignature) +
      png_chunk("IHDR", png_number(image.width) + png_number(image.height) + format);

  constexpr std::size_t kLongestKeyword = 79;
  text.emplace(kSoftwareKeyword, kSoftwareName);
  for (const auto& [keyword, value] : text) {
    std::string data = keyword + '\0';
    data += value;
    if (keyword.empty() || keyword.size() > kLongestKeyword || std::ranges::count(data, '\0') > 1) {
      throw Error({"a PNG's text needs a keyword of 1 to 79 bytes, and cannot hold a byte of 0"});
    }
    opening += png_chunk("tEXt", data);
  }
  return opening;
}

/// An empty final block, the Adler-32 of all the strips, and IEND.
std::string make_ending(const std::vector<Strip>& strips) {
  // Adler-32 is a = 1 + the sum of the bytes, and b = the sum of a after each byte (RFC 1950).
  constexpr std::uint64_t kModulus = 65521;
  std::uint64_t a = 1;
  std::uint64_t b = 0;
  for (const Strip& strip : strips) {
    b = (b + (strip.adler >> 16) + strip.rows.filtered_size() * (a + kModulus - 1)) % kModulus;
    a = (a + (strip.adler & 0xFFFF) + kModulus - 1) % kModulus;
  }
  return png_chunk("IDAT", std::string{3, 0} + png_number(b << 16 | a)) + png_chunk("IEND", "");
}

Strip encode_strip(const Image& image, int first_row, int end_row) {
  const int top = std::max(first_row - 1, 0);
  Strip strip{.rows = {&image, first_row, end_row}};
  const auto keep_chunk = [](void* context, void* png, int size) {
    constexpr int kAfterIdat = 12;
    static_cast<Strip*>(context)->chunk.assign(static_cast<char*>(png) + kPngHeaderSize,
                                               size - kPngHeaderSize - kAfterIdat);
  };
  current_strip = &strip;
  const int written =
      stbi_write_png_to_func(keep_chunk, &strip, image.width, end_row - top, image.channels,
                             &image.pixels[image.offset(0, top)], 0);
  current_strip = nullptr;
  if (written == 0) throw std::bad_alloc();
  return strip;
}

/// The file, in parts.
std::vector<std::string> encode_parts(const Image& image, const PngText& text) {
  validate(image);
  choose_filter();
  const std::size_t rows = std::max<std::size_t>(kStripBytes / image.offset(0, 1), 8);
  std::vector<Strip> strips((image.height + rows - 1) / rows);
  for_each_range(image.height, rows, [&](std::size_t begin, std::size_t end) {
    strips[begin / rows] = encode_strip(image, static_cast<int>(begin), static_cast<int>(end));
  });

  std::vector<std::string> parts = {make_opening(image, text)};
  for (Strip& strip : strips) parts.push_back(std::move(strip.chunk));
  parts.push_back(make_ending(strips));
  return parts;
}

}  // namespace

std::vector<std::uint8_t> encode_png(const Image& image, const PngText& text) {
  const std::vector<std::string> parts = encode_parts(image, text);
  std::size_t size = 0;
  for (const std::string& part : parts) size += part.size();
  std::vector<std::uint8_t> bytes;
  bytes.reserve(size);
  for (const std::string& part : parts) bytes.insert(bytes.end(), part.begin(), part.end());
  return bytes;
}

void save_png(const Image& image, const std::filesystem::path& path, const PngText& text) {
  const std::vector<std::string> parts = encode_parts(image, text);
  write_file_parts(path, std::vector<std::string_view>(parts.begin(), parts.end()));
}

}  // namespace gouraud
