// DirectDraw surfaces: plain pixels, or the 4x4 blocks of DXT1, DXT3 and DXT5, which are also
// called BC1, BC2 and BC3. Only the first image is read, without its mipmaps.
#include "files/image/image_readers.h"
#include "files/image/pixels.h"

namespace gouraud {
namespace {

enum class Blocks { kDxt1, kDxt3, kDxt5 };
using Block = std::array<Rgba, 16>;

/// Two colours of 5, 6 and 5 bits, then two bits a texel, which choose one of those or a mixture.
Block decode_colors(std::string_view bytes, Blocks kind) {
  const std::array ends = {little_endian(bytes, 0, 2), little_endian(bytes, 2, 2)};
  std::array<Rgba, 4> colors{};
  for (int i = 0; i < 2; ++i) {
    colors[i] = {static_cast<std::uint8_t>(rescale(ends[i] >> 11, 31, 255)),
                 static_cast<std::uint8_t>(rescale(ends[i] >> 5 & 63, 63, 255)),
                 static_cast<std::uint8_t>(rescale(ends[i] & 31, 31, 255)), 255};
  }
  // In DXT1, ends in rising order mean one mixture and transparent black.
  const bool has_thirds = kind != Blocks::kDxt1 || ends[0] > ends[1];
  for (int c = 0; c < 4; ++c) {
    const int a = colors[0][c];
    const int b = colors[1][c];
    colors[2][c] = has_thirds ? (2 * a + b + 1) / 3 : (a + b) / 2;
    colors[3][c] = has_thirds ? (a + 2 * b + 1) / 3 : 0;
  }
  const std::uint32_t choices = little_endian(bytes, 4, 4);
  Block block;
  for (int i = 0; i < 16; ++i) block[i] = colors[choices >> 2 * i & 3];
  return block;
}

/// DXT3: four bits a texel.
void decode_explicit_alpha(std::string_view bytes, Block& block) {
  for (int i = 0; i < 16; ++i)
    block[i][3] = 17 * (static_cast<std::uint8_t>(bytes[i / 2]) >> i % 2 * 4 & 15);
}

/// DXT5: two alphas, then three bits a texel. Ends in rising order leave two choices for 0 and 255.
void decode_interpolated_alpha(std::string_view bytes, Block& block) {
  const std::uint32_t a = byte_at(bytes, 0);
  const std::uint32_t b = byte_at(bytes, 1);
  std::array<std::uint32_t, 8> alphas = {a, b, 0, 0, 0, 0, 0, 255};
  const std::uint32_t steps = a > b ? 7 : 5;
  for (std::uint32_t i = 1; i < steps; ++i)
    alphas[i + 1] = ((steps - i) * a + i * b + steps / 2) / steps;
  const std::uint64_t choices =
      little_endian(bytes, 2, 3) | std::uint64_t{little_endian(bytes, 5, 3)} << 24;
  for (int i = 0; i < 16; ++i) block[i][3] = alphas[choices >> 3 * i & 7];
}

Image decode_blocks(std::string_view bytes, std::size_t width, std::size_t height, Blocks kind) {
  const std::size_t block_size = kind == Blocks::kDxt1 ? 8 : 16;
  slice(bytes, 0, (width + 3) / 4 * ((height + 3) / 4) * block_size);
  Image image = blank_image(width, height, 4);
  for (int top = 0; top < image.height; top += 4) {
    for (int left = 0; left < image.width; left += 4, bytes.remove_prefix(block_size)) {
      Block block = decode_colors(bytes.substr(block_size - 8), kind);
      if (kind == Blocks::kDxt3) decode_explicit_alpha(bytes, block);
      if (kind == Blocks::kDxt5) decode_interpolated_alpha(bytes, block);
      for (int i = 0; i < 16; ++i) {
        const int x = left + i % 4;
        const int y = top + i / 4;
        if (x < image.width && y < image.height)
          std::ranges::copy(block[i], &image.pixels[image.offset(x, y)]);
      }
    }
  }
  return image;
}

/// After a Direct3D 10 header, which names a DXGI_FORMAT.
Image read_dxgi(std::string_view bytes, PackedPixels layout) {
  constexpr std::size_t kHeaderSize = 20;
  const std::uint32_t format = little_endian(slice(bytes, 0, kHeaderSize), 0, 4);
  bytes.remove_prefix(kHeaderSize);

  // BC1, BC2 and BC3 each have three numbers: typeless, plain and sRGB.
  constexpr std::uint32_t kFirstBc1 = 70;
  if (format >= kFirstBc1 && format < kFirstBc1 + 9) {
    return decode_blocks(bytes, layout.width, layout.height,
                         static_cast<Blocks>((format - kFirstBc1) / 3));
  }
  layout.bits = 32;
  if (format == 28 || format == 29) {
    layout.masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000};  // R8G8B8A8
  } else if (format == 87 || format == 91) {
    layout.masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};  // B8G8R8A8
  } else if (format == 88 || format == 93) {
    layout.masks = {0xFF0000, 0xFF00, 0xFF, 0};  // B8G8R8X8
  } else {
    throw unsupported_image("this kind of DDS");
  }
  return unpack_pixels(bytes, layout);
}

}  // namespace

Image read_dds(std::string_view bytes, const AdmitImage& admit) {
  constexpr std::size_t kHeaderSize = 128;
  const std::string_view header = slice(bytes, 0, kHeaderSize);
  bytes.remove_prefix(kHeaderSize);
  const auto field = [&](std::size_t at) { return little_endian(header, at, 4); };
  PackedPixels layout = {.width = field(16), .height = field(12), .bits = field(88)};
  admit(field(16), field(12));

  enum Flag : std::uint32_t { kAlpha = 1, kFourCc = 4, kRgb = 0x40, kLuminance = 0x20000 };
  const std::uint32_t flags = field(80);
  const std::string_view code = (flags & kFourCc) != 0 ? header.substr(84, 4) : "";
  if (code == "DXT1") return decode_blocks(bytes, layout.width, layout.height, Blocks::kDxt1);
  if (code == "DXT3") return decode_blocks(bytes, layout.width, layout.height, Blocks::kDxt3);
  if (code == "DXT5") return decode_blocks(bytes, layout.width, layout.height, Blocks::kDxt5);
  if (code == "DX10") return read_dxgi(bytes, layout);
  if (!code.empty() || (flags & (kRgb | kLuminance)) == 0)
    throw unsupported_image("this kind of DDS");

  layout.masks = {field(92), field(96), field(100), (flags & kAlpha) != 0 ? field(104) : 0};
  // Some writers mark a grey image as RGB, and give it only a red mask.
  if ((flags & kLuminance) != 0 || (layout.masks[1] | layout.masks[2]) == 0)
    layout.masks[1] = layout.masks[2] = layout.masks[0];
  return unpack_pixels(bytes, layout);
}

}  // namespace gouraud
