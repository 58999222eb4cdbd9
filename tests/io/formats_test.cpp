// STL, PLY and glTF, from files written out by hand.
#include <fmt/core.h>

#include "gouraud/model.h"
#include "io/folder.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

template <class Value>
std::string packed(std::initializer_list<Value> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(Value)};
}

auto is_near(const std::vector<float>& expected) { return Pointwise(FloatNear(1e-4), expected); }

class Formats : public InFolder {
 protected:
  MeshData read(const std::string& name, const std::string& bytes) {
    model = load_model(write(name, bytes));
    return model.mesh.data();
  }

  std::string refusal(const std::string& name, const std::string& bytes) {
    return error_of([&] { read(name, bytes); });
  }

  void expect_every_cut_refused(const std::string& name, const std::string& bytes) {
    for (std::size_t size = 0; size < bytes.size(); size += 3) {
      ASSERT_THAT(refusal(name, bytes.substr(0, size)),
                  AllOf(HasSubstr(name), HasSubstr("error: ")))
          << size;
    }
  }

  Model model;
};

TEST_F(Formats, NamesTellModelsAndOtherFormatsGetACommand) {
  EXPECT_TRUE(is_model_file("a/b.GLB"));
  EXPECT_FALSE(is_model_file("b.mtl"));
  EXPECT_THAT(error_of([] { load_model("my car.FBX"); }),
              HasSubstr("assimp export 'my car.FBX' 'my car.glb'"));
  EXPECT_THAT(refusal("m.glb", "version https://git-lfs.github.com/spec/v1\n"),
              HasSubstr("git lfs pull"));
}

TEST_F(Formats, TextAndBinaryStlGiveTheSameSharedVertices) {
  const std::string binary = "solid" + std::string(75, ' ') + packed<std::uint32_t>({2}) +
                             packed<float>({9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + "  " +
                             packed<float>({9, 9, 9, 1, 0, 0, 1, 1, 0, 0, 1, -0.0}) + "  ";
  const std::string text =
      "SOLID vertex plate\r\nfacet normal 9 9 9\r outer loop\nvertex 0 0 0\nVERTEX +1,0 0 "
      "0\nvertex 0 1e0 0\nendloop\nendfacet\n"
      "facet normal nan 0 0 outer loop vertex 1 0 0 vertex 1 1 0 vertex 0 1 0 endloop endfacet "
      "endsolid";
  for (const std::string& bytes : {binary, text}) {
    const MeshData mesh = read("m.stl", bytes);
    EXPECT_THAT(mesh.positions,
                ElementsAre(Float3{0, 0, 0}, Float3{1, 0, 0}, Float3{0, 1, 0}, Float3{1, 1, 0}));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}));
    EXPECT_THAT(mesh.normals, Each(Float3{0, 0, 1}));
    expect_every_cut_refused("m.stl", bytes);
  }
  EXPECT_EQ(model.mesh.part_name(1), "vertex plate");
  EXPECT_THAT(refusal("m.stl", "solid\nvertex 1 nan 2\n"), HasSubstr("m.stl:2:"));
}

TEST_F(Formats, AnStlSolidsNameMayHoldAnyWord) {
  const std::string facet =
      "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
      "0\nendloop\nendfacet\n";
  for (const std::string name : {"solid", "solid cube", "solid1 vertex", "the end"}) {
    for (const char* ending : {"endsolid", "end solid"}) {
      const std::string solid = fmt::format("solid {0}\n{1}{2} {0}\n", name, facet, ending);
      EXPECT_EQ(read("m.stl", solid + solid).triangles.size(), 2) << solid;
      EXPECT_EQ(model.mesh.part_name(1), name);
    }
  }
}

std::string ply(const std::string& format, const std::string& declarations) {
  return fmt::format("ply\nformat {} 1.0\n{}end_header\n", format, declarations);
}

std::string ply_vertices(int count) {
  return fmt::format("element vertex {}\nproperty float x\nproperty float y\nproperty float z\n",
                     count);
}

TEST_F(Formats, PlyIsTheSameInEveryEncoding) {
  const std::string declarations =
      "element face 1\nproperty list uchar uchar skipped\nproperty list uchar uchar "
      "vertex_index\nelement vertex 3\n"
      "property short x\nproperty uint8 y\nproperty char z\nproperty uchar red\nproperty uchar "
      "green\nproperty uchar blue\n";
  const std::string little =
      "\1\7\3\0\1\2"
      "\0\0\0\0\xFF\0\0"
      "\2\1\0\0\0\x33\0"
      "\0\0\1\xFF\0\0\1"s;
  std::string big = little;
  std::swap(big[13], big[14]);
  for (const std::string& bytes :
       {ply("binary_little_endian", declarations) + little,
        ply("binary_big_endian", declarations) + big,
        ply("ascii", declarations) +
            "1 7 3 0 1 2\r\n\n0 0 0 255 0 0\n258 0 0 0 51 0\n0 1 -1 0 0 1"}) {
    const MeshData mesh = read("m.ply", bytes);
    EXPECT_THAT(mesh.positions, ElementsAre(Float3{0, 0, 0}, Float3{258, 0, 0}, Float3{0, 1, -1}));
    EXPECT_THAT(mesh.colors,
                ElementsAre(Float3{1, 0, 0}, Float3{0, 0.2F, 0}, Float3{0, 0, 1 / 255.0F}));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
    expect_every_cut_refused("m.ply", bytes);
  }
}

TEST_F(Formats, PlyFacesMayBeConcaveAndCarryTextureCoordinates) {
  write("Skin 1.pgm", "P2 1 1 9 9");
  const MeshData mesh =
      read("m.ply", ply("ascii", "comment TextureFile Skin 1.pgm\n" + ply_vertices(4) +
                                     "element face 1\nproperty list uchar int "
                                     "vertex_indices\nproperty list uchar float texcoord\n") +
                        "1 -9 0\n0 9 0\n-1 -9 0\n0 0 0\n4 0 1 2 3 8 1 1 2 2 3 3 4 5\n");
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 3}, Triangle{1, 2, 3}));
  EXPECT_EQ(mesh.uvs.at(3), (Float2{4, 5}));
  EXPECT_TRUE(model.materials.at(0).diffuse_texture.texture);
}

TEST_F(Formats, PlyHasStripsEdgesAndCloudsWithGaps) {
  const MeshData mesh =
      read("m.ply",
           ply("ascii", ply_vertices(4) +
                            "element tristrips 1\nproperty list int int vertex_indices\nelement "
                            "edge 1\nproperty int vertex1\nproperty int vertex2\n") +
               "0 0 0\n1 0 0\n0 1 0\n1 1 0\n7 0 1 2 3 -1 0 1\n3 0\n");
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{2, 1, 3}));
  EXPECT_THAT(mesh.lines, ElementsAre(Line{3, 0}));
  EXPECT_THAT(read("m.ply", ply("ascii", ply_vertices(3)) + "1 2 3\nnan nan nan\n4 5 6\n").points,
              ElementsAre(0, 2));
}

TEST_F(Formats, APlyThatClaimsTooMuchIsRefused) {
  EXPECT_THAT(refusal("m.ply", ply("binary_little_endian", ply_vertices(500'000'000))),
              HasSubstr("claims more"));
  EXPECT_THAT(refusal("m.ply",
                      ply("ascii", ply_vertices(1) +
                                       "element face 1\nproperty list uchar int vertex_indices\n") +
                          "0 0 0\n3 0 0 1\n"),
              AllOf(HasSubstr("m.ply:11:"), HasSubstr("index 1")));
}

TEST_F(Formats, AGarbledPlyPropertyIsAnErrorWithItsLine) {
  const auto with_line = [](const std::string& line) {
    return ply("ascii", "Made by hand\nelement vertex 1\n" + line +
                            "\nproperty float x\nproperty float y\nproperty float z\n");
  };
  for (const char* line : {"proprety float w", "propertyfloat w", "float w", "property flot w",
                           "property float", "property float v property float w"}) {
    EXPECT_THAT(refusal("m.ply", with_line(line) + "9 1 2 3\n"),
                AllOf(HasSubstr("m.ply:5:"), HasSubstr(line)));
  }
  for (const char* line : {"", "comment property float w", "obj_info 1"})
    EXPECT_THAT(read("m.ply", with_line(line) + "1 2 3\n").positions, ElementsAre(Float3{1, 2, 3}));
  EXPECT_THAT(read("m.ply", with_line("property float two words") + "9 1 2 3\n").positions,
              ElementsAre(Float3{1, 2, 3}));
}

class Gltf : public Formats {
 protected:
  /// Accessor 0 is the triangle x, y, z.
  Gltf() { add("VEC3", 3, packed<float>({1, 0, 0, 0, 1, 0, 0, 0, 1})); }

  void add(const char* type, int count, const std::string& bytes,
           const std::string& rest = R"("componentType": 5126)") {
    const char* comma = views_.empty() ? "" : ",";
    views_ += fmt::format(R"({}{{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", comma,
                          buffer.size(), bytes.size());
    accessors_ += fmt::format(R"({}{{"bufferView": {}, "type": "{}", "count": {}, {}}})", comma,
                              count_++, type, count, rest);
    buffer += bytes;
  }

  std::string json(const std::string& members, const char* uri) const {
    return fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "buffers": [{{{} "byteLength": {}}}], "bufferViews": [{}], "accessors": [{}], {}}})",
        uri, buffer.size(), views_, accessors_, members);
  }

  std::string glb(const std::string& members) const {
    std::string text = json(members, "");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = [](std::size_t value) {
      return packed<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + size(2) + size(28 + text.size() + buffer.size()) + size(text.size()) + "JSON" +
           text + size(buffer.size()) + "BIN\0"s + buffer;
  }

  /// One mesh of one primitive, and `rest`, which must hold the nodes.
  static std::string one(const std::string& primitive,
                         const std::string& rest = R"("nodes": [{"mesh": 0}])") {
    return fmt::format(R"("meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0{}}}]}}], {})",
                       primitive, rest);
  }

  MeshData load(const std::string& members) { return read("m.glb", glb(members)); }

  std::string buffer;

 private:
  std::string views_, accessors_;
  int count_ = 0;
};

TEST_F(Gltf, NodesScaleThenRotateThenTranslateAndAMirrorKeepsTheFront) {
  const MeshData mesh =
      load(one("}", R"("scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [0]}], "nodes": [
      {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 5, 1], "children": [1]},
      {"name": "arm", "mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.70710678, 0.70710678], "translation": [3, 0, 0]}, {"mesh": 0}])"));
  ASSERT_EQ(mesh.positions.size(), 3);
  EXPECT_THAT(mesh.positions[0], is_near({3, 2, 5}));
  EXPECT_THAT(mesh.positions[2], is_near({3, 0, 4}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 2, 1}));
  EXPECT_EQ(model.mesh.part_name(0), "arm");
}

TEST_F(Gltf, ARequiredExtensionThatOnlyAddsLightsOrAFinishIsIgnored) {
  const MeshData mesh = load(one("}", R"(
      "extensionsRequired": ["KHR_lights_punctual", "KHR_materials_specular"],
      "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
      "nodes": [{"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}])"));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
}

TEST_F(Gltf, MorphsComeBeforeSkinsAndASkinnedNodesOwnTransformIsIgnored) {
  add("VEC4", 3, "\0\1\0\0\0\0\0\0\0\0\0\0"s, R"("componentType": 5121)");
  add("VEC4", 3, "\x33\xCC\0\0\xFF\0\0\0\xFF\0\0\0"s,
      R"("componentType": 5121, "normalized": true)");
  add("MAT4", 2, packed<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}));
  const MeshData mesh =
      load(one(R"(, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}])",
               R"("skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],
         "nodes": [{"mesh": 0, "skin": 0, "weights": [0.5], "scale": [9, 9, 9]}, {}, {"scale": [2, 2, 2]}])"));
  // 0.2 (1.5, 0, 0) + 0.8 x 2 (1.5, -1, 0)
  EXPECT_THAT(mesh.positions[0], is_near({2.7, -1.6, 0}));
  EXPECT_THAT(mesh.positions[1], is_near({0, 1.5, 0}));
}

TEST_F(Gltf, SparseValuesReplaceTheirElements) {
  add("SCALAR", 1, packed<std::uint32_t>({2}), R"("componentType": 5125)");
  add("VEC3", 3, packed<float>({0, 1, 0, 0, 1, 0, 0, 1, 0}), R"("componentType": 5126,
      "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5125}, "values": {"bufferView": 0}})");
  EXPECT_THAT(load(one(R"(, "NORMAL": 2})")).normals,
              ElementsAre(Float3{0, 1, 0}, Float3{0, 1, 0}, Float3{1, 0, 0}));
}

TEST_F(Gltf, LinesAndPointsAreRead) {
  EXPECT_THAT(load(one(R"(}, "mode": 0)")).points, ElementsAre(0, 1, 2));
  EXPECT_THAT(load(one(R"(}, "mode": 2)")).lines, ElementsAre(Line{0, 1}, Line{1, 2}, Line{2, 0}));
  EXPECT_THAT(load(one(R"(}, "mode": 3)")).lines, ElementsAre(Line{0, 1}, Line{1, 2}));
}

TEST_F(Gltf, LinearColoursBecomeSrgb) {
  add("VEC4", 3, packed<float>({0.5, 1, 1, 0.25, 1, 1, 1, 1, 1, 1, 1, 1}));
  const MeshData mesh =
      load(one(R"(, "COLOR_0": 1}, "material": 0)", R"("nodes": [{"mesh": 0}], "materials": [{
      "alphaMode": "MASK", "alphaCutoff": 0.75, "emissiveFactor": [0.18, 0, 0],
      "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.004, 0.002, 0.5], "roughnessFactor": 0.5}}])"));
  const Material& material = model.materials.at(0);
  EXPECT_THAT(material.diffuse,
              Pointwise(testing::DoubleNear(1e-5), Color{0.735357, 0.050709, 0.02584}));
  EXPECT_NEAR(material.emissive[0], 0.461356, 1e-5);
  EXPECT_EQ(material.power, 30);
  EXPECT_EQ(material.opacity, 0.5);
  EXPECT_EQ(material.alpha, AlphaMode::kCutout);
  EXPECT_EQ(material.alpha_ref, 0.75);
  EXPECT_NEAR(mesh.colors.at(0)[0], 0.537099, 1e-5);
  EXPECT_THAT(mesh.alphas, ElementsAre(0.25, 1, 1));
}

TEST_F(Gltf, AColourFactorMustHoldOnlyNumbers) {
  const auto with_material = [](const std::string& members) {
    return one(R"(}, "material": 0)", R"("nodes": [{"mesh": 0}], "materials": [
        {"emissiveFactor": [0, 0, 0], "pbrMetallicRoughness": {"baseColorFactor": [1, 1e-1, 1, 1]}},
        {)" + members + "}]");
  };
  for (
      const char* members :
      {R"("pbrMetallicRoughness": {"baseColorFactor": [1, null, 0, 1]})",
       R"("emissiveFactor": [null, 0, 0])",
       R"("extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, null]}})"}) {
    const auto names_the_fault = AllOf(HasSubstr("Factor"), HasSubstr("null"));
    EXPECT_THAT(refusal("m.gltf", json(with_material(members), "")),
                AllOf(HasSubstr("m.gltf:3:"), names_the_fault));
    EXPECT_THAT(refusal("m.glb", glb(with_material(members))),
                AllOf(HasSubstr("m.glb: error"), names_the_fault));
  }
  EXPECT_EQ(load(with_material(R"("extras": {"myFactor": [null]})")).triangles.size(), 1);
}

TEST_F(Gltf, ATexturesTransformIsWorkedIntoItsCoordinates) {
  write("a+b c.pgm", "P2 1 1 9 9");
  add("VEC2", 3, packed<float>({1, 0, 0, 1, 0, 0}));
  const MeshData mesh = load(one(R"(, "TEXCOORD_1": 1}, "material": 0)", R"("nodes": [{"mesh": 0}],
      "images": [{"uri": "a+b%20c.pgm"}], "samplers": [{"wrapS": 33071}], "textures": [{"source": 0, "sampler": 0}],
      "materials": [{"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1,
        "extensions": {"KHR_texture_transform": {"offset": [0, 1], "scale": [2, 3], "rotation": 1.57079632679}}}}}])"));
  EXPECT_THAT(mesh.uvs.at(0), is_near({0, 2}));
  EXPECT_THAT(mesh.uvs.at(1), is_near({3, 0}));
  const Material& material = model.materials.at(0);
  EXPECT_TRUE(material.diffuse_texture.texture);
  EXPECT_EQ(material.diffuse_texture.mapping.wrap, Wrap::kClamp);
  EXPECT_EQ(material.diffuse_texture.mapping.wrap_v, Wrap::kRepeat);
  EXPECT_FALSE(material.lit);
}

TEST_F(Gltf, BuffersObeyTheRuleOnFilesAndMayHaveSpareBytes) {
  write("in/a+b.bin", buffer + "spare");
  write("private.bin", buffer);
  EXPECT_EQ(read("in/m.gltf", json(one("}"), R"("uri": "a+b.bin",)")).triangles.size(), 1);
  EXPECT_EQ(model.files.back(), folder / "in/a+b.bin");
  EXPECT_THAT(refusal("in/m.gltf", json(one("}"), R"("uri": "../private.bin",)")),
              HasSubstr("--asset-root"));
}

TEST_F(Gltf, BrokenFilesAreErrors) {
  expect_every_cut_refused("m.glb", glb(one("}")));
  add("VEC3", 2'000'000'000, "four");
  add("SCALAR", 3, "\0\1\3\0"s, R"("componentType": 5121)");
  const auto fault = [&](const std::string& members) { return refusal("m.glb", glb(members)); };
  EXPECT_THAT(fault(one(R"(, "NORMAL": 1})")), HasSubstr("claims more"));
  EXPECT_THAT(fault(one(R"(}, "indices": 2)")), HasSubstr("vertex 3 of 3"));
  EXPECT_THAT(fault(one(R"(}, "material": 4)")), HasSubstr("material 4"));
  EXPECT_THAT(fault(one("}", R"("nodes": [{"mesh": 0, "children": [0]}])")), HasSubstr("ancestor"));
  EXPECT_THAT(fault(R"("extensionsRequired": ["EXT_new"])"), HasSubstr("EXT_new"));
  EXPECT_THAT(fault(R"("extras": )" + std::string(9999, '[') + std::string(9999, ']')),
              HasSubstr("nested"));
  EXPECT_THAT(refusal("m.gltf", "{\n\"asset\": x}"), HasSubstr("m.gltf:2:"));
}

}  // namespace
}  // namespace gouraud
