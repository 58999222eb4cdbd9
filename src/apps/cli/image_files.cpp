#include "apps/cli/image_files.h"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/error.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

/// A PNG says who made it within this many bytes. One that is shorter holds nothing to lose.
constexpr std::size_t kMarkEnd = 60;
constexpr std::size_t kStartSize = 4096;
constexpr const char* kFingerprintKeyword = "gouraud:fingerprint";

// A JPEG starts with a marker and the JFIF segment. Ours go on with a comment: its marker, its
// length of 34 bytes, the keyword, and 12 digits.
constexpr std::size_t kJfifEnd = 20;
constexpr std::string_view kJpegComment{"\xff\xfe\x00\x22gouraud:fingerprint ", 24};

bool is_own_jpeg(std::string_view bytes) {
  return bytes.starts_with("\xff\xd8") && bytes.size() > kJfifEnd &&
         bytes.substr(kJfifEnd).starts_with(kJpegComment);
}

// A WebP is "RIFF", a size, "WEBP", and chunks. Ours start with the VP8X chunk, which allows others
// beside the image's, and go on with a private one of 32 bytes: the keyword, and 12 digits.
constexpr std::size_t kVp8xEnd = 30;
constexpr std::string_view kWebpNote{"gour\x20\0\0\0gouraud:fingerprint ", 28};

bool is_own_webp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.size() > kVp8xEnd &&
         bytes.substr(kVp8xEnd).starts_with(kWebpNote);
}

std::string riff_number(std::size_t number, int size) {
  return {reinterpret_cast<const char*>(&number), static_cast<std::size_t>(size)};
}

std::string webp_with_note(const Image& image, const std::string& digits) {
  constexpr int kRiffHeaderSize = 12;
  constexpr std::size_t kHasAlpha = 0x10;
  // The image's own chunk says, with the same bit of its 13th byte, whether it uses its alpha.
  const std::vector<std::uint8_t> plain = encode_webp(image);
  std::string file = fmt::format("WEBPVP8X{}{}{}{}{}{:12}", riff_number(10, 4),
                                 riff_number(plain[kRiffHeaderSize + 12] & kHasAlpha, 4),
                                 riff_number(image.width - 1, 3), riff_number(image.height - 1, 3),
                                 kWebpNote, digits);
  file.append(plain.begin() + kRiffHeaderSize, plain.end());
  return "RIFF" + riff_number(file.size(), 4) + file;
}

// NumPy's format, version 1.0, is a header that reads as a Python dict, and then the bare numbers.
static_assert(std::endian::native == std::endian::little, "the header says '<'");

constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
constexpr std::size_t kDictStart = kMagic.size() + 2;
constexpr std::size_t kHeaderSize = 128;  ///< A multiple of 64, as the format asks.

// The format has no place for notes, and some readers refuse a further key, a comment or bytes
// after the numbers. They all pass over blanks. So the padding of the header ends with the
// fingerprint, as a space for each 0 and a tab for each 1.
constexpr std::size_t kFingerprintStart = kHeaderSize - 1 - kFingerprintBits;

template <class Number>
std::string encode(const char* type, const std::vector<Number>& numbers, int width, int height) {
  const std::size_t channels = numbers.size() / (static_cast<std::size_t>(width) * height);
  std::string file(kMagic);
  file += {static_cast<char>(kHeaderSize - kDictStart), '\0'};
  file += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{}), }}", type,
                      height, width, channels > 1 ? fmt::format(", {}", channels) : "");
  file.resize(kHeaderSize, ' ');
  file.back() = '\n';
  file.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
  return file;
}

Fingerprint npy_fingerprint(const fs::path& path) {
  const std::string header = file_start(path, kHeaderSize);
  if (!header.starts_with(kMagic) || header.size() < kHeaderSize) return std::nullopt;
  std::size_t bytes = 0;
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;
  const int found =
      std::sscanf(&header[kDictStart],
                  "{'descr': '%*2c%1zu', 'fortran_order': False, 'shape': (%5zu, %5zu, %1zu",
                  &bytes, &height, &width, &channels);
  std::error_code absent;
  const std::size_t size = kHeaderSize + bytes * height * width * channels;
  if (found < 3 || fs::file_size(path, absent) != size) return std::nullopt;

  std::uint64_t fingerprint = 0;
  for (int bit = 0; bit < kFingerprintBits; ++bit) {
    fingerprint |= std::uint64_t{header[kFingerprintStart + bit] == '\t'} << bit;
  }
  return fingerprint != 0 ? Fingerprint(fingerprint) : std::nullopt;
}

}  // namespace

std::string encode_npy(const RenderTarget& target, int width, int height, Fingerprint fingerprint) {
  std::vector<std::int32_t> indices = target.indices;
  for (const PixelOwner& owner : target.owners) indices.push_back(owner.object);
  std::string file = !target.exact      ? encode("|u1", target.image.pixels, width, height)
                     : !indices.empty() ? encode("<i4", indices, width, height)
                                        : encode("<f4", target.numbers, width, height);
  for (int bit = 0; bit < kFingerprintBits; ++bit) {
    if ((fingerprint.value_or(0) >> bit & 1) != 0) file[kFingerprintStart + bit] = '\t';
  }
  return file;
}

std::optional<ImageFormat> format_for(const std::string& extension) {
  if (extension == ".png" || extension.empty()) return ImageFormat::kPng;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::kJpeg;
  if (extension == ".webp") return ImageFormat::kWebp;
  if (extension == ".npy") return ImageFormat::kNpy;
  return std::nullopt;
}

std::string encode_image(const Image& image, ImageFormat format, Fingerprint fingerprint) {
  const std::string digits = fingerprint ? fmt::format("{:012x}", *fingerprint) : "";
  if (format == ImageFormat::kPng) {
    const std::vector<std::uint8_t> png =
        encode_png(image, fingerprint ? PngText{{kFingerprintKeyword, digits}} : PngText());
    return {reinterpret_cast<const char*>(png.data()), png.size()};
  }
  if (format == ImageFormat::kWebp) return webp_with_note(image, digits);
  if (image.channels == 4) {
    throw Error({"a JPEG cannot be transparent; give --background a colour, or write a .png"});
  }
  const std::vector<std::uint8_t> jpeg = encode_jpeg(image);
  const std::string comment = fmt::format("{}{:12}", kJpegComment, digits);
  return std::string(jpeg.begin(), jpeg.end()).insert(kJfifEnd, comment);
}

Fingerprint stored_fingerprint(const fs::path& path) {
  if (extension_of(path) == ".npy") return npy_fingerprint(path);
  const std::string bytes = file_start(path);
  std::string digits;
  if (format_for(extension_of(path)) == ImageFormat::kJpeg) {
    if (is_own_jpeg(bytes) && bytes.ends_with("\xff\xd9"))
      digits = bytes.substr(kJfifEnd + kJpegComment.size(), 12);
  } else if (extension_of(path) == ".webp") {
    if (is_own_webp(bytes) && bytes.substr(4, 4) == riff_number(bytes.size() - 8, 4))
      digits = bytes.substr(kVp8xEnd + kWebpNote.size(), 12);
  } else if (std::optional<PngInfo> png = inspect_png(bytes); png && png->whole) {
    digits = png->text[kFingerprintKeyword];
  }
  const std::uint64_t fingerprint = std::strtoull(digits.c_str(), nullptr, 16);
  return fingerprint != 0 ? Fingerprint(fingerprint) : std::nullopt;
}

bool is_own_image(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  const std::string start = file_start(path, kStartSize);
  const std::optional<PngInfo> png = inspect_png(start);
  if (png ? png->by_gouraud : is_own_jpeg(start) || is_own_webp(start)) return true;
  const bool is_stub = start.size() < kMarkEnd && (png || start.empty());
  return is_stub && !fs::is_symlink(path, absent) && fs::file_size(path, absent) == start.size();
}

}  // namespace gouraud::cli
