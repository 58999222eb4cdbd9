// What a glTF file's extensions change, and the liberties that exporters take.
#include <fmt/core.h>

#include "io/formats.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GltfExtensions : public Formats {
 protected:
  /// Mesh 0 is the triangle x, y, z, in a GLB whose chunks are not padded.
  static std::string glb(const std::string& members, const std::string& primitive = "") {
    const std::string buffer = packed<float>({1, 0, 0, 0, 1, 0, 0, 0, 1}) + "\1\2\2\1x";
    std::string text =
        fmt::format(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": 41}}],
      "bufferViews": [{{"buffer": 0, "byteLength": 41}}],
      "accessors": [{{"bufferView": 0, "type": "VEC3", "count": 3, "componentType": 5126}},
        {{"bufferView": 0, "type": "VEC3", "count": 0, "componentType": 5126}},
        {{"type": "SCALAR", "count": 3, "componentType": 5121, "sparse": {{"count": 2,
          "indices": {{"bufferView": 0, "byteOffset": 36, "componentType": 5121}},
          "values": {{"bufferView": 0, "byteOffset": 38}}}}}}],
      "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 1}}}},
                                 {{"attributes": {{"POSITION": 0}} {}}}]}}], {}}})",
                    primitive, members);
    text.resize(text.size() | 1, ' ');
    const auto size = [](std::size_t value) {
      return packed<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + size(2) + size(28 + text.size() + buffer.size()) + size(text.size()) + "JSON" +
           text + size(buffer.size()) + "BIN\0"s + buffer;
  }

  const std::string one_node = R"("nodes": [{"mesh": 0}])";
};

TEST_F(GltfExtensions, IndicesMayBeOnlySparseAndAnEmptyPrimitiveIsSkipped) {
  EXPECT_THAT(read("m.glb", glb(one_node, R"(, "indices": 2)")).triangles,
              ElementsAre(Triangle{0, 2, 1}));
}

TEST_F(GltfExtensions, OnlyThoseThatChangeTheShapeAreRefusedAndAllOfThoseAreNamed) {
  const auto requiring = [&](const std::string& names) {
    return refusal("m.glb", glb(one_node + R"(, "extensionsRequired": [)" + names + "]"));
  };
  EXPECT_EQ(requiring(R"("KHR_materials_not_yet_invented", "ADOBE_materials_thin_transparency",
                         "EXT_texture_avif", "KHR_xmp_json_ld", "VRMC_springBone")"),
            "no error");
  EXPECT_THAT(requiring(R"("ACME_folds", "KHR_materials_ior", "KHR_gaussian_splatting")"),
              HasSubstr(R"(extensions "ACME_folds", "KHR_gaussian_splatting", which are not)"));
}

TEST_F(GltfExtensions, AnInvisibleNodeHidesItsDescendantsButIsStillAPart) {
  const MeshData mesh = read("m.glb", glb(R"("nodes": [{"mesh": 0, "translation": [5, 0, 0]},
      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}])"));
  EXPECT_THAT(mesh.positions, ElementsAre(Float3{6, 0, 0}, Float3{5, 1, 0}, Float3{5, 0, 1}));
  EXPECT_EQ(model.parts.size(), 3);
}

TEST_F(GltfExtensions, AVrmOfVersionZeroIsTurnedToFaceForwards) {
  const std::string nodes =
      R"("nodes": [{"children": [1], "translation": [0, 0, 2]}, {"mesh": 0}])";
  const std::string no_normals = R"(, "targets": [{"POSITION": 0, "NORMAL": -1}])";
  EXPECT_THAT(read("a.vrm", glb(nodes + R"(, "extensionsUsed": ["VRM"])", no_normals)).positions,
              ElementsAre(Float3{-1, 0, -2}, Float3{0, 1, -2}, Float3{0, 0, -3}));
  EXPECT_EQ(read("b.vrm", glb(nodes + R"(, "extensionsUsed": ["VRMC_vrm"])")).positions.at(0),
            (Float3{1, 0, 2}));
}

TEST_F(GltfExtensions, APlainCopyBesideADracoStreamIsUsedUnlessDracoIsRequired) {
  const std::string junk =
      R"(, "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})";
  EXPECT_EQ(read("m.glb", glb(one_node, junk)).triangles.size(), 1);
  const std::string required = R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])";
  EXPECT_THAT(refusal("m.glb", glb(one_node + required, junk)),
              AllOf(HasSubstr("meshes[0].primitives[1]"), HasSubstr("damaged")));
}

TEST_F(GltfExtensions, AnImageThatOnlyAnExtensionNamesIsDrawnIfItsFormatIsRead) {
  const auto texture_through = [&](const char* extension, const std::string& image) {
    write("t", image);
    read("m.glb",
         glb(one_node + fmt::format(R"(, "extensionsRequired": ["{0}"], "images": [{{"uri": "t"}}],
        "textures": [{{"extensions": {{"{0}": {{"source": 0}}}}}}],
        "materials": [{{"pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}}}}}}])",
                                    extension),
             R"(, "material": 0)"));
    return model.materials.at(0).diffuse_texture.texture;
  };
  EXPECT_TRUE(texture_through("EXT_texture_webp",
                              read_file(GOURAUD_SOURCE_DIR "/scenes/assets/chart.webp")));
  EXPECT_TRUE(texture_through("MSFT_texture_dds",
                              read_file(GOURAUD_SOURCE_DIR "/tests/fuzz/seeds/image/blocks.dds")));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_FALSE(texture_through("KHR_texture_basisu", "\xABKTX 20\xBB"));
  EXPECT_THAT(model.warnings.at(0).message, HasSubstr("KTX2"));
}

}  // namespace
}  // namespace gouraud
