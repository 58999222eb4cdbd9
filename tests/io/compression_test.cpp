// Draco, meshopt and WebP, from files that their makers' tools wrote: see make_vase.py.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "files/model/gltf/compression.h"
#include "files/model/texture_decoder.h"
#include "io/formats.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::string asset(const std::string& name) {
  return read_file(GOURAUD_SOURCE_DIR "/scenes/assets/" + name);
}

/// Writes `with` over the bytes that are `offset` after the start of `mark`.
std::string patched(std::string bytes, std::string_view mark, std::size_t offset,
                    const std::string& with) {
  return bytes.replace(bytes.find(mark) + offset, with.size(), with);
}

class Vase : public Formats, public testing::WithParamInterface<const char*> {
 protected:
  MeshData leaning(const std::string& bytes) {
    read("m.glb", bytes);
    return pose(model, {.clip = std::size_t{0}, .time = 1}).data();
  }
};

TEST_P(Vase, HasItsPlainTwinsVerticesInAPose) {
  const MeshData plain = leaning(asset("vase.glb"));
  const MeshData mesh = leaning(asset(GetParam()));
  ASSERT_EQ(mesh.triangles.size(), plain.triangles.size());
  ASSERT_EQ(mesh.positions.size(), plain.positions.size());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    // The uvs are a grid of 17 x 17, which tells each vertex's place in the twin.
    const auto twin = std::lround(16 * mesh.uvs.at(i)[0]) + 17 * std::lround(16 * mesh.uvs[i][1]);
    ASSERT_THAT(mesh.uvs[i], Pointwise(FloatNear(1e-3), plain.uvs.at(twin)));
    ASSERT_THAT(mesh.positions[i], Pointwise(FloatNear(5e-3), plain.positions[twin]));
    ASSERT_THAT(mesh.normals.at(i), Pointwise(FloatNear(2e-2), plain.normals[twin]));
    ASSERT_THAT(mesh.colors.at(i), Pointwise(FloatNear(5e-3), plain.colors[twin]));
    ASSERT_NEAR(mesh.alphas.at(i), plain.alphas[twin], 5e-3);
  }
}

TEST_P(Vase, WithADamagedByteIsAModelOrAnErrorThatNamesIt) {
  const std::string whole = asset(GetParam());
  const std::size_t start = whole.find("BIN\0"s) + 4;
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp)
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    std::string bytes = whole;
    bytes[start + random() % (whole.size() - start)] = static_cast<char>(random());
    const std::string said = refusal("m.glb", bytes);
    if (said == "no error") continue;
    ASSERT_THAT(said, HasSubstr("m.glb: error: "));
    refused += static_cast<int>(said.find("damaged") != std::string::npos);
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Compressed, Vase,
                         testing::Values("vase-draco.glb", "vase-meshopt.glb",
                                         "vase-meshopt-khr.glb"));

using Draco = Formats;

TEST_F(Draco, AClaimPastTheLimitOrTheStreamsSizeIsRefused) {
  // The count of triangles follows a header of 11 bytes, a variant and a count of vertices.
  const auto claiming = [&](const std::string& varint) {
    return refusal("m.glb", patched(asset("vase-draco.glb"), "DRACO", 14, varint));
  };
  EXPECT_EQ(claiming("\x80\x04"), "no error");
  EXPECT_THAT(claiming("\x80\x80\x80\x80\x02"), HasSubstr("limit of 200000000 triangles"));
  EXPECT_THAT(claiming("\x80\x80\x80\x02"),
              HasSubstr("KHR_draco_mesh_compression claims more triangles"));
}

TEST_F(Draco, AnotherVersionOrAnAbsentAttributeIsNamed) {
  const std::string vase = asset("vase-draco.glb");
  EXPECT_THAT(refusal("m.glb", patched(vase, "DRACO", 5, "\3")), HasSubstr("version 2.2"));
  const std::size_t digit = vase.find("NORMAL\":", vase.find("KHR_draco_mesh_compression\":")) + 8;
  EXPECT_THAT(refusal("m.glb", std::string(vase).replace(digit, 1, "9")),
              HasSubstr("attributes.NORMAL names an attribute"));
}

TEST_F(Draco, AStreamWithFewerVerticesThanThePlainPositionsIsRefused) {
  // The stream has 289 vertices, and no longer gives the positions.
  std::string vase = patched(asset("vase-draco.glb"), R"("POSITION":3)", 1, "_UNKNOWN");
  vase = patched(vase, R"("count":289)", 8, "999");
  EXPECT_THAT(refusal("m.glb", vase),
              HasSubstr("attributes.NORMAL has fewer values than there are positions"));
}

std::string unpack(const std::string& members, std::string_view hex) {
  std::string stream;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    stream += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  const std::string json = "{" + members + "}";
  return decode_meshopt(GltfValue::parse(json, false), stream);
}

// These two streams are from meshoptimizer 1.3's encoder.
constexpr std::string_view kThreeWords =
    "a1e5779a000001020100020206666666666666660f0006060606004ade8d069ad13d56ea8112a6c53162f6751eb200"
    "6d6d6d6d6d6d6d6d6d6d6d6d6d6d6d6d6d6d6d052a8a8aa2a800000000848484848484848484848484848484848484"
    "8405145454545100000002079b9f9b979b9f9b0f0f0f000907090b00000000000000000000000000e80360ea000000"
    "00000022";
constexpr std::string_view kOneColor = "a1aa000000000000000000000000000000000000008033b4b300";

TEST(Meshopt, VersionOneGivesBackItsWordsAndRefusesEveryCut) {
  std::string expected;
  for (std::uint32_t i = 0; i < 20; ++i) {
    expected +=
        packed<std::uint32_t>({i >> 3 | i * 3 << 8 | i * i * 37 << 24,
                               (1000 + 201 * i) | (60000 - 190 * i) << 16, i * 7 % 16 << 14});
  }
  const std::string members = R"("mode": "ATTRIBUTES", "count": 20, "byteStride": 12)";
  EXPECT_EQ(unpack(members, kThreeWords), expected);
  for (std::size_t size = 0; size < kThreeWords.size(); size += 2) {
    ASSERT_THAT(error_of([&] { unpack(members, kThreeWords.substr(0, size)); }),
                HasSubstr("damaged or cut short"));
  }
}

TEST(Meshopt, TheColourFilterWorksInEightBits) {
  EXPECT_EQ(
      unpack(R"("mode": "ATTRIBUTES", "count": 1, "byteStride": 4, "filter": "COLOR")", kOneColor),
      packed<std::uint8_t>({255, 52, 153, 103}));
}

TEST(Meshopt, ACountOrAStrideThatCannotBeIsRefused) {
  const auto fault = [](const char* mode, std::uint64_t count, int stride,
                        const char* filter = "NONE") {
    const std::string members =
        fmt::format(R"("mode": "{}", "count": {}, "byteStride": {}, "filter": "{}")", mode, count,
                    stride, filter);
    return error_of([&] { unpack(members, kOneColor); });
  };
  EXPECT_THAT(fault("ATTRIBUTES", 4'000'000'000, 4), HasSubstr("more than the limit"));
  EXPECT_THAT(fault("ATTRIBUTES", 600'000'000, 4), HasSubstr("damaged"));
  EXPECT_THAT(fault("INDICES", 600'000'000, 4), HasSubstr("damaged"));
  EXPECT_THAT(fault("ATTRIBUTES", 1, 6), HasSubstr("byteStride is 6"));
  EXPECT_THAT(fault("ATTRIBUTES", 1, 4, "QUATERNION"), HasSubstr("byteStride is 4"));
  EXPECT_THAT(fault("TRIANGLES", 3, 1), HasSubstr("byteStride is 1"));
  EXPECT_THAT(fault("TRIANGLES", 4, 2), HasSubstr("count is 4"));
}

TEST(Webp, IsItsPngIfLosslessAndKeepsItsAlphaIfLossy) {
  EXPECT_TRUE(decode_image(asset("chart-lossless.webp")) == decode_image(asset("chart.png")));
  const Image lossy = decode_image(asset("flower.webp"));
  const Image png = decode_image(asset("flower.png"));
  ASSERT_EQ(lossy.pixels.size(), png.pixels.size());
  for (std::size_t i = 3; i < png.pixels.size(); i += 4) ASSERT_EQ(lossy.pixels[i], png.pixels[i]);
}

TEST(Webp, EveryCutIsAnErrorAndAnAnimationIsNamed) {
  const std::string whole = asset("flower.webp");
  for (std::size_t size = 12; size < whole.size(); ++size)
    ASSERT_THAT(error_of([&] { decode_image(whole.substr(0, size)); }), HasSubstr("ends early"));
  EXPECT_THAT(error_of([&] { decode_image(patched(whole, "VP8X", 8, "\x12")); }),
              HasSubstr("animated WebP"));
}

TEST(Webp, IsWrittenWithoutLossUpToItsOwnLimit) {
  const Image image{2, 1, 4, {9, 8, 7, 0, 6, 5, 4, 200}};
  const std::vector<std::uint8_t> file = encode_webp(image);
  EXPECT_TRUE(decode_image(std::string(file.begin(), file.end())) == image);
  const Image wide{16384, 1, 4, std::vector<std::uint8_t>(65536)};
  EXPECT_THAT(error_of([&] { encode_webp(wide); }), HasSubstr("16383"));
}

TEST(HugeTexture, IsShrunkToTheMeansOfItsTexelsEachTimeThatItIsDecoded) {
  std::string bytes = "P5 20480 2 255 ";
  for (int i = 0; i < 20480; ++i) bytes += static_cast<char>(i < 10240 ? 20 * (i % 2) : 99);
  bytes += std::string(20480, '\7');
  const Image image = TextureDecoder().decode(bytes, "a", 64).image();
  EXPECT_THAT((std::array{image.width, image.height}), ElementsAre(2048, 2));
  EXPECT_THAT((std::array{image.at(1023, 0)[0], image.at(1024, 0)[0], image.at(2047, 1)[0]}),
              ElementsAre(10, 99, 7));
}

}  // namespace
}  // namespace gouraud
