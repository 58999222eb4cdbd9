// Files and images.
#include "gouraud/image.h"

#include <fcntl.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "io/folder.h"
#include "io/image_samples.h"

// A host program's own copies, which must neither clash with the library's nor affect them.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_SIMD
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::HasSubstr;

class Files : public InFolder {
 protected:
  std::ptrdiff_t entries() const { return std::distance(fs::directory_iterator(folder), {}); }
};

TEST_F(Files, AreCreatedWithTheirFoldersAndReplacedWithTheirPermissions) {
  const fs::path path = write("a/b/c", "one\0two"s);
  EXPECT_EQ(read_file(path), "one\0two"s);
  fs::permissions(path, fs::perms(0640));
  write_file(path, "");
  EXPECT_EQ(read_file(path), "");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0640));
}

TEST_F(Files, ErrorsNameTheFileAndTheReason) {
  EXPECT_THAT(error_of([&] { read_file(folder / "gone"); }),
              HasSubstr("gone: error: cannot read the file: No such"));
  EXPECT_THAT(error_of([&] { read_file(folder); }), HasSubstr("this is a folder"));
  EXPECT_THAT(error_of([&] { read_file("/dev/zero"); }), HasSubstr("device"));
  EXPECT_THAT(error_of([&] { write_file(folder, "x"); }), HasSubstr("Is a directory"));
  EXPECT_THAT(error_of([&] { write_file(write("file", "") / "x", "x"); }), HasSubstr("folder"));
}

TEST_F(Files, AWriteThatRunsOutOfRoomLeavesTheEarlierFileAndNothingElse) {
  const fs::path path = write("kept", "earlier");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small = {1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_file(path, std::string(5000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(error, HasSubstr("kept: error: cannot write"));
  EXPECT_EQ(read_file(path), "earlier");
  EXPECT_EQ(entries(), 1);
}

TEST_F(Files, LinksAreFollowedAndStayLinks) {
  fs::create_symlink("target", folder / "link");
  for (const char* text : {"new", "again"}) {
    write_file(folder / "link", text);
    EXPECT_EQ(read_file(folder / "target"), text);
  }
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THROW(write_file(folder / "loop", ""), Error);
}

TEST_F(Files, APipeIsWrittenToAndNotReplaced) {
  const fs::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  write_file(pipe, "abc");
  std::string got(3, ' ');
  EXPECT_EQ(read(reader, got.data(), got.size()), 3);
  close(reader);
  EXPECT_EQ(got, "abc");
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(Files, AnOpenDescriptorIsAppendedTo) {
  const fs::path log = write("log", "before ");
  const int number = open(log.c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(number), "after");
  close(number);
  EXPECT_EQ(read_file(log), "before after");
}

/// Noise in the low `bits` of a gradient.
Image make_picture(int width, int height, int channels, int bits) {
  Image image{width, height, channels};
  std::minstd_rand random(width);
  image.pixels.resize(image.offset(0, height));
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = i / 64 + random() % (1 << bits);
  return image;
}

void append(void* text, void* bytes, int size) {
  static_cast<std::string*>(text)->append(static_cast<char*>(bytes), size);
}

std::string stock_png(const Image& image) {
  std::string bytes;
  stbi_write_png_to_func(append, &bytes, image.width, image.height, image.channels,
                         image.pixels.data(), 0);
  return bytes;
}

std::string stock_jpeg(const Image& image, int quality) {
  std::string bytes;
  stbi_write_jpg_to_func(append, &bytes, image.width, image.height, image.channels,
                         image.pixels.data(), quality);
  return bytes;
}

Image stock_decode(const std::string& bytes) {
  Image image;
  stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                          static_cast<int>(bytes.size()), &image.width,
                                          &image.height, &image.channels, 0);
  if (pixels != nullptr) image.pixels.assign(pixels, pixels + image.offset(0, image.height));
  stbi_image_free(pixels);
  return image;
}

class Images : public InFolder {
 protected:
  Image decode(const std::string& bytes) const { return load_image(write("picture.any", bytes)); }
  std::string refusal(const std::string& bytes) const {
    return error_of([&] { decode(bytes); });
  }
};

TEST_F(Images, PngsComeBackTheSameFromOurDecoderAndStocks) {
  for (const Image& image :
       {make_picture(1, 1, 3, 8), make_picture(301, 300, 4, 8), make_picture(16384, 9, 3, 2),
        make_picture(1, 16384, 3, 0), make_picture(400, 301, 3, 0)}) {
    save_png(image, folder / "saved.png");
    const std::string bytes = read_file(folder / "saved.png");
    const std::vector<std::uint8_t> encoded = encode_png(image);
    EXPECT_TRUE(bytes == std::string(encoded.begin(), encoded.end()));
    EXPECT_TRUE(decode(bytes) == image);
    EXPECT_TRUE(stock_decode(bytes) == image);
  }
  EXPECT_THROW(encode_png(Image{2, 2}), Error);
}

TEST_F(Images, PngsHoldTextAndSayWhoWroteThem) {
  const std::vector<std::uint8_t> encoded =
      encode_png(make_picture(9, 9, 3, 8), {{"Camera", "1 2 3"}});
  const std::string ours(encoded.begin(), encoded.end());
  EXPECT_THAT(ours, HasSubstr(chunk("tEXt", "Software\0gouraud"s)));
  const PngInfo info = inspect_png(ours).value_or(PngInfo());
  EXPECT_TRUE(info.whole && info.by_gouraud);
  EXPECT_EQ(info.text, (PngText{{"Camera", "1 2 3"}, {"Software", "gouraud"}}));
  EXPECT_FALSE(inspect_png(ours.substr(0, ours.size() - 1)).value_or(info).whole);
  EXPECT_FALSE(inspect_png(png(1, 1, {8, 0, 0}, "\0\1"s)).value_or(info).by_gouraud);
  EXPECT_FALSE(inspect_png("BM"));
  EXPECT_THROW(encode_png(make_picture(1, 1, 3, 8), {{"", "no keyword"}}), Error);

  const std::string stream = zlib("\0\1"s);
  const std::string first_version = png_header(1, 1, {8, 0, 0}) +
                                    chunk("IDAT", stream.substr(0, 2)) +
                                    chunk("IDAT", stream.substr(2)) + chunk("IEND", "");
  EXPECT_TRUE(inspect_png(first_version).value_or(PngInfo()).by_gouraud);
  EXPECT_EQ(decode(first_version).at(0, 0), (Rgba{1, 1, 1, 255}));
}

TEST_F(Images, APngsLastBandMayBeOneByte) {
  const Image image = make_picture(816, 49, 3, 8);  // 120,001 bytes with the filters' numbers.
  const std::vector<std::uint8_t> encoded = encode_png(image);
  EXPECT_TRUE(decode({encoded.begin(), encoded.end()}) == image);
}

TEST_F(Images, AJpegIsNearItsImageAndHasWhiteUnderAlpha) {
  Image image{17, 9, 4};
  for (int i = 0; i < 17 * 9; ++i)
    image.pixels.insert(image.pixels.end(),
                        {200, 0, 55, static_cast<std::uint8_t>(i % 17 < 8 ? 255 : 51)});
  const std::vector<std::uint8_t> encoded = encode_jpeg(image);
  const Image seen = decode({encoded.begin(), encoded.end()});
  for (int c = 0; c < 3; ++c) {
    EXPECT_NEAR(seen.at(7, 8)[c], (Rgba{200, 0, 55})[c], 2);
    EXPECT_NEAR(seen.at(16, 0)[c], (Rgba{244, 204, 215})[c], 2);
  }
  const Image noise = make_picture(64, 64, 3, 8);
  EXPECT_LT(encode_jpeg(noise, 30).size(), encode_jpeg(noise).size() / 2);
  EXPECT_THROW(encode_jpeg(image, 0), Error);
}

TEST_F(Images, PngBytesDoNotDependOnTheThreadCount) {
  const Image image = make_picture(500, 500, 3, 3);
  EXPECT_TRUE(tbb::task_arena(1).execute([&] { return encode_png(image); }) == encode_png(image));
}

TEST_F(Images, PlainAndNoisyPngsAreNoLargerThanStocks) {
  Image flat = make_picture(320, 240, 3, 0);
  for (std::size_t i = 0; i < flat.pixels.size(); ++i) flat.pixels[i] = 30 + i % 3;
  for (const Image& image : {flat, make_picture(200, 100, 3, 3)}) {
    save_png(image, folder / "saved.png");
    EXPECT_TRUE(stock_decode(read_file(folder / "saved.png")) == image);
    EXPECT_LE(encode_png(image).size(), stock_png(image).size());
  }
}

TEST_F(Images, EveryPngFilterIsUndoneWhateverTheHostsSettings) {
  stbi_set_flip_vertically_on_load(1);
  for (const Image& image : {make_picture(90, 60, 3, 8), make_picture(91, 60, 4, 2),
                             make_picture(1, 9, 3, 8), make_picture(33, 5, 3, 8)}) {
    for (int filter = 4; filter >= -1; --filter) {
      stbi_write_force_png_filter = filter;
      EXPECT_TRUE(decode(stock_png(image)) == image);
    }
  }
  EXPECT_THAT(refusal(png(1, 1, {8, 2, 0}, "\5abc"s)), HasSubstr("filter"));
  stbi_set_flip_vertically_on_load(0);
}

TEST_F(Images, RandomPngRowsWithMixedFiltersAreDecodedAsByStb) {
  std::mt19937 random(1);
  std::string palette(768, 0);
  std::ranges::generate(palette, std::ref(random));
  for (int round = 0; round < 60; ++round) {
    const int width = 1 + static_cast<int>(random() % 70);
    const int height = 1 + static_cast<int>(random() % 50);
    const int type = std::array{3, 2, 6}[round % 3];
    const int size = std::array{1, 3, 4}[round % 3];
    std::string rows(static_cast<std::size_t>(1 + width * size) * height, 0);
    std::ranges::generate(rows, std::ref(random));
    for (std::size_t at = 0; at < rows.size(); at += 1 + width * size)
      rows[at] = static_cast<char>(random() % 5);

    const std::string file =
        png(width, height, {8, static_cast<char>(type), 0}, rows, chunk("PLTE", palette));
    EXPECT_TRUE(decode_image(file) == stock_decode(file)) << round;
  }
}

TEST_F(Images, GreyPaletteSixteenBitAndInterlacedPngsAreDecoded) {
  EXPECT_EQ(decode(png(2, 1, {8, 0, 0}, "\0\x10\x20"s)).at(1, 0), (Rgba{32, 32, 32, 255}));
  EXPECT_EQ(decode(png(1, 1, {8, 4, 0}, "\0\x10\x20"s)).at(0, 0), (Rgba{16, 16, 16, 32}));
  EXPECT_EQ(decode(png(1, 1, {16, 2, 0}, "\0\1\1\2\2\3\3"s)).at(0, 0), (Rgba{1, 2, 3, 255}));
  const std::string palette = chunk("PLTE", "abcdef") + chunk("tRNS", "xy");
  EXPECT_EQ(decode(png(2, 1, {4, 3, 0}, "\0\1"s, palette)).at(1, 0), (Rgba{'d', 'e', 'f', 'y'}));
  EXPECT_EQ(decode(png(2, 2, {8, 0, 1}, "\0\1\0\2\0\3\4"s)).at(0, 1), (Rgba{3, 3, 3, 255}));
}

TEST_F(Images, APngWithAnyByteChangedOrMissingIsRefused) {
  const std::string good = png(2, 1, {8, 0, 0}, "\0\x10\x20"s);
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string bad = good;
    bad[i] ^= 1;
    EXPECT_THAT(refusal(bad), HasSubstr("picture.any: error")) << i;
    EXPECT_THAT(refusal(good.substr(0, i)), HasSubstr("picture.any: error")) << i;
  }
}

TEST_F(Images, APngWithAWrongZlibChecksumIsRefused) {
  std::string stream = zlib("\0\1"s);
  stream.back() ^= 1;
  EXPECT_THAT(refusal(png_header(1, 1, {8, 0, 0}) + chunk("IDAT", stream) + chunk("IEND", "")),
              HasSubstr("corrupt"));
}

TEST_F(Images, OversizeImagesAreRefusedFromTheirHeaders) {
  EXPECT_THAT(refusal(png(16385, 1, {8, 0, 0}, "")), HasSubstr("16385x1"));
  EXPECT_THAT(refusal(png(16384, 16384, {8, 6, 0}, "")), HasSubstr("ends early"));
  EXPECT_THAT(refusal("P6 99999 2 255 "), HasSubstr("99999x2"));
  EXPECT_THAT(refusal(tga(2, 20000, 1, 24, 0, "")), HasSubstr("20000x1"));
  std::string jpeg = stock_jpeg(make_picture(8, 8, 3, 8), 80);
  EXPECT_THAT(refusal(jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x40\0\x40\0"s)),
              HasSubstr("ends early"));
}

TEST_F(Images, JpegPixelsAgreeWithAnotherDecoder) {
  const std::string bytes = stock_jpeg(make_picture(67, 45, 3, 5), 100);
  const auto is_near = [](int a, int b) { return std::abs(a - b) <= 3; };
  EXPECT_TRUE(std::ranges::equal(decode(bytes).pixels, stock_decode(bytes).pixels, is_near));
}

TEST_F(Images, AJpegWithNoHuffmanTablesHasTheStandardOnes) {
  const std::string whole = stock_jpeg(make_picture(32, 32, 3, 8), 80);
  const std::string bare =
      whole.substr(0, whole.find("\xFF\xC4")) + whole.substr(whole.find("\xFF\xDA"));
  EXPECT_TRUE(decode(bare) == decode(whole));
}

TEST_F(Images, ProgressiveAndCmykJpegsAreDecoded) {
  for (const std::string& bytes : {from_hex(kProgressiveOrangeJpeg), from_hex(kCmykOrangeJpeg)}) {
    const Rgba pixel = decode(bytes).at(3, 3);
    EXPECT_NEAR(pixel[0], 255, 3);
    EXPECT_NEAR(pixel[1], 128, 3);
    EXPECT_NEAR(pixel[2], 0, 3);
  }
}

TEST_F(Images, DamagedJpegsAreRefused) {
  std::string bytes = stock_jpeg(make_picture(32, 32, 3, 8), 80);
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 50)), HasSubstr("ends early"));
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 50) + "\xFF\xD9"), HasSubstr("ends early"));
  bytes.replace(bytes.find("\xFF\xC4") + 10, 2, "\xF0\xF0");
  EXPECT_THAT(refusal(bytes), HasSubstr("Huffman"));
}

TEST_F(Images, TgasAreReadFromAnyOrigin) {
  const std::array<std::array<int, 3>, 4> cases = {
      {{0, 0, 1}, {0x10, 1, 1}, {0x20, 0, 0}, {0x30, 1, 0}}};
  for (const auto& [origin, x, y] : cases) {
    EXPECT_EQ(decode(tga(2, 2, 2, 24, origin, "abc.........")).at(x, y),
              (Rgba{'c', 'b', 'a', 255}));
  }
}

TEST_F(Images, TgaRunsMayCrossRows) {
  EXPECT_EQ(decode(tga(10, 2, 2, 24, 0x20, "\x82xyz\0pqr"s)).pixels,
            decode("P6 2 2 255 zyxzyxzyxrqp").pixels);
}

TEST_F(Images, ATgaHasAlphaOnlyIfItSaysSo) {
  EXPECT_EQ(decode(tga(2, 1, 1, 32, 0, "\1\2\3\0"s)).at(0, 0), (Rgba{3, 2, 1, 255}));
  EXPECT_EQ(decode(tga(2, 1, 1, 32, 8, "\1\2\3\4"s)).at(0, 0), (Rgba{3, 2, 1, 4}));
}

TEST_F(Images, PnmsOfAnyDepthAreScaled) {
  const Rgba orange = {255, 128, 0, 255};
  EXPECT_EQ(decode("P3\n# by hand\n1 1\n255\n255 128 0").at(0, 0), orange);
  EXPECT_EQ(decode("P6 1 1 65535\n\xFF\xFF\x80\x80\0\0"s).at(0, 0), orange);
  EXPECT_EQ(decode("P6 1 1 2\n\2\1\0"s).at(0, 0), orange);
  EXPECT_EQ(decode("P5 1 1 255\n\n").at(0, 0), (Rgba{10, 10, 10, 255}));
  EXPECT_THAT(refusal("P2 1 1 255 256"), HasSubstr("over its maximum"));
}

TEST_F(Images, TruncatedTgasBmpsAndPpmsAreRefused) {
  const Image image = make_picture(4, 4, 3, 8);
  std::string bmp;
  stbi_write_bmp_to_func(append, &bmp, 4, 4, 3, image.pixels.data());
  EXPECT_TRUE(decode(bmp) == image);
  for (const std::string& whole :
       {bmp, "P6 1 1 255 abc"s, tga(2, 1, 1, 24, 0, "abc"), tga(10, 2, 1, 24, 0, "\1pqrxyz")}) {
    EXPECT_EQ(refusal(whole), "no error");
    EXPECT_THAT(refusal(whole.substr(0, whole.size() - 1)), HasSubstr("ends early"));
  }
}

TEST_F(Images, OtherFormatsAreNamed) {
  EXPECT_THAT(refusal("II*\0\10\0\0\0"s), HasSubstr("TIFF is not supported"));
  EXPECT_THAT(refusal("\xABKTX 20"), HasSubstr("KTX2 is not supported"));
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1"), HasSubstr("git lfs pull"));
}

}  // namespace
}  // namespace gouraud
