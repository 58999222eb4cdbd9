// The corners of the BMP, TGA, DDS and 16-bit formats, from files put together byte by byte.
#include "gouraud/image.h"
#include "io/folder.h"
#include "io/image_samples.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string words(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values) bytes += bytes_of(value, {0, 8, 16, 24});
  return bytes;
}

std::string refusal(const std::string& bytes) {
  return error_of([&] { decode_image(bytes); });
}

/// `before` is all between the file header and the pixels.
std::string bmp(const std::string& before, const std::string& pixels) {
  return "BM" + words({0, 0, static_cast<std::uint32_t>(14 + before.size())}) + before + pixels;
}

std::string info_header(std::uint32_t size, std::uint32_t width, int height, std::uint32_t bits,
                        std::uint32_t compression, std::uint32_t colors = 0) {
  return words({size, width, static_cast<std::uint32_t>(height), 1 | bits << 16, compression, 0, 0,
                0, colors, 0});
}

TEST(Bmp, PalettesOfEitherHeaderAreReadToTheirEnd) {
  const std::string core = words({12, 2 | 1 << 16, 1 | 1 << 16});
  EXPECT_THAT(decode_image(bmp(core + "abcdef", "\x80\0\0\0"s)).pixels,
              ElementsAre('f', 'e', 'd', 'c', 'b', 'a'));
  const std::string two_colors = info_header(40, 1, 1, 4, 0, 2) + "abc.def.gap.";
  EXPECT_EQ(decode_image(bmp(two_colors, "\x10")).at(0, 0), (Rgba{'f', 'e', 'd', 255}));
  EXPECT_THAT(refusal(bmp(two_colors, "\x20")), HasSubstr("palette"));
}

TEST(Bmp, RowsArePaddedAndStartAfterAnyGap) {
  EXPECT_THAT(decode_image(bmp(info_header(40, 1, 2, 24, 0) + "gap", "abc.def")).pixels,
              ElementsAre('f', 'e', 'd', 'c', 'b', 'a'));
  EXPECT_THAT(decode_image(bmp(info_header(40, 1, -2, 24, 0), "abc.def.")).pixels,
              ElementsAre('c', 'b', 'a', 'f', 'e', 'd'));
}

TEST(Bmp, OnlyAMaskMakesAlpha) {
  EXPECT_EQ(decode_image(bmp(info_header(40, 1, 1, 32, 0), "\1\2\3\4")).at(0, 0),
            (Rgba{3, 2, 1, 255}));
  const std::string nibbles = info_header(56, 1, 1, 16, 3) + words({0xF00, 0xF0, 0xF, 0xF000});
  EXPECT_EQ(decode_image(bmp(nibbles, little16(0x4123))).at(0, 0), (Rgba{17, 34, 51, 68}));
  const std::string tens = info_header(40, 1, 1, 32, 3) + words({0x3FF00000, 0xFFC00, 0x3FF});
  EXPECT_EQ(decode_image(bmp(tens, words({1023 << 20 | 512 << 10}))).at(0, 0),
            (Rgba{255, 128, 0, 255}));
}

TEST(Tga, APaletteMayStartAtAnyIndex) {
  const auto indexed = [](char index) {
    return tga(1, 1, 1, 8, 0, "abcdef"s + index).replace(1, 7, "\1\1\2\0\2\0\x18"s);
  };
  EXPECT_EQ(decode_image(indexed(3)).at(0, 0), (Rgba{'f', 'e', 'd', 255}));
  EXPECT_THAT(refusal(indexed(1)), HasSubstr("palette"));
  EXPECT_THAT(refusal(indexed(4)), HasSubstr("palette"));
}

TEST(Tga, SixteenBitsMayHaveOneOfAlpha) {
  const std::string rows = little16(0xFC00) + little16(0x001F);
  EXPECT_THAT(decode_image(tga(2, 1, 2, 16, 1, rows)).pixels,
              ElementsAre(0, 0, 255, 0, 255, 0, 0, 255));
  EXPECT_EQ(decode_image(tga(2, 1, 2, 16, 0, rows)).channels, 3);
}

TEST(Tga, AlphaThatIsZeroEverywhereOrDeclaredUnusedIsOpaque) {
  EXPECT_EQ(decode_image(tga(2, 1, 1, 32, 8, "\1\2\3\0"s)).at(0, 0), (Rgba{3, 2, 1, 255}));
  const auto declared = [](char type) {
    const std::string area = std::string(494, '\0') + type;
    return decode_image(tga(2, 1, 1, 32, 8,
                            "\0\x11\x33\x33"s + area + words({22, 0}) + "TRUEVISION-XFILE.\0"s))
        .at(0, 0);
  };
  EXPECT_EQ(declared(1), (Rgba{51, 17, 0, 255}));
  EXPECT_EQ(declared(3), (Rgba{51, 17, 0, 51}));
  EXPECT_EQ(declared(4), (Rgba{255, 85, 0, 51}));
}

/// `format` is the flags, the code, the bits and the four masks.
std::string dds(std::uint32_t width, std::string format, const std::string& pixels) {
  format.resize(48);
  return "DDS " + words({124, 0, 1, width}) + std::string(56, '\0') + words({32}) + format + pixels;
}

TEST(Dds, Dxt1MixesThirdsOrHasATransparentTexel) {
  const std::string choices = words({0b11'10'01'00});
  EXPECT_THAT(decode_image(dds(4, words({4}) + "DXT1", words({0x001F'F800}) + choices)).pixels,
              ElementsAre(255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255));
  const Image keyed = decode_image(dds(4, words({4}) + "DXT1", words({0xF800'001F}) + choices));
  EXPECT_EQ(keyed.at(2, 0), (Rgba{127, 0, 127, 255}));
  EXPECT_EQ(keyed.at(3, 0), (Rgba{0, 0, 0, 0}));
}

TEST(Dds, Dxt3AndDxt5HaveAlphaBlocks) {
  const auto alphas = [](const std::string& format, const std::string& blocks) {
    const Image image = decode_image(dds(3, words({4}) + format, blocks + words({0, 0})));
    return std::array<int, 3>{image.at(0, 0)[3], image.at(1, 0)[3], image.at(2, 0)[3]};
  };
  EXPECT_THAT(alphas("DXT3", words({0xF21, 0})), ElementsAre(17, 34, 255));
  EXPECT_THAT(alphas("DXT5", words({0721 << 16 | 0 << 8 | 70, 0})), ElementsAre(0, 60, 10));
  EXPECT_THAT(alphas("DX10", words({77, 3, 0, 1, 0, 0762 << 16 | 50 << 8 | 0, 0})),
              ElementsAre(10, 0, 255));
}

TEST(Dds, PlainPixelsFollowTheirMasks) {
  EXPECT_EQ(
      decode_image(dds(1, words({0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}), "\1\2\3\4"))
          .at(0, 0),
      (Rgba{3, 2, 1, 4}));
  for (const std::uint32_t luminance_or_rgb : {0x20000, 0x40}) {
    EXPECT_EQ(decode_image(dds(1, words({luminance_or_rgb, 0, 8, 0xFF}), "\7")).at(0, 0),
              (Rgba{7, 7, 7, 255}));
  }
  EXPECT_THAT(refusal(dds(8, words({4}) + "DXT1", words({0, 0, 0}))), HasSubstr("ends early"));
  EXPECT_THAT(refusal(dds(4, words({4}) + "ATI2", "")), HasSubstr("not supported"));
}

TEST(Png, AnIndexPastThePaletteIsAnError) {
  EXPECT_THAT(refusal(png(1, 1, {8, 3, 0}, "\0\2"s, chunk("PLTE", "\0bc\1ef"s))),
              HasSubstr("palette"));
  EXPECT_THAT(refusal(png(1, 1, {8, 3, 0}, "\0\0"s)), HasSubstr("palette"));
}

TEST(Png, APaletteMayBeInterlacedFilteredOrShorterThanItsAlphas) {
  const std::string palette = chunk("PLTE", "aaabbbccc") + chunk("tRNS", "xyz!");
  EXPECT_THAT(decode_image(png(2, 2, {8, 3, 1}, "\0\0\0\1\1\2\xFF"s, palette)).pixels,
              testing::ElementsAreArray("aaaxbbbyccczbbby"s));
  EXPECT_THAT(refusal(png(2, 2, {8, 3, 1}, "\0\0\0\1\1\2\1"s, palette)), HasSubstr("palette"));
  EXPECT_THAT(refusal(png(2, 2, {8, 3, 1}, "\0\0\0\1\1\2"s, palette)), HasSubstr("ends early"));
}

TEST(Png, AColourKeyBesideAnAlphaChannelIsIgnored) {
  EXPECT_THAT(decode_image(png(1, 1, {8, 4, 0}, "\0\1\2"s, chunk("tRNS", "\0\1"s))).pixels,
              ElementsAre(1, 1, 1, 2));
}

TEST(DeepImages, KeepTheirSixteenBitsAndRoundAlikeInPngAndPgm) {
  for (const auto& [value, rounded] : {std::pair{900, 4}, {1000, 4}, {200, 1}, {0xFF00, 254}}) {
    const std::string sample = bytes_of(value, {8, 0});
    const Image image = decode_image(png(1, 1, {16, 0, 0}, '\0' + sample));
    EXPECT_THAT(image.deep_pixels, ElementsAre(value, value, value));
    EXPECT_EQ(image.at(0, 0)[0], rounded);
    EXPECT_TRUE(decode_image("P5 1 1 65535\n" + sample) == image);
  }
}

}  // namespace
}  // namespace gouraud
