// glTF, from files written out by hand.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/parallel.h"
#include "files/model/texture_decoder.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "io/formats.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

auto is_near(const std::vector<float>& expected) { return Pointwise(FloatNear(1e-4), expected); }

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

TEST_F(Gltf, OnlyADoubleSidedMaterialShowsItsBackWhateverItsName) {
  load(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
        {"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1},
        {"attributes": {"POSITION": 0}}]}],
      "materials": [{"name": "paint", "doubleSided": true}, {"name": "paint"}])");
  const auto has_sides = [](Cull cull, bool two_sided) {
    return AllOf(Field(&Material::cull, cull), Field(&Material::two_sided, two_sided));
  };
  EXPECT_THAT(model.materials,
              ElementsAre(has_sides(Cull::kNone, true), has_sides(Cull::kBack, false),
                          has_sides(Cull::kBack, false)));
}

TEST_F(Gltf, ABareModelObeysItsMaterialsSidesUnlessItsObjectHasItsOwn) {
  const auto seen_from = [&](const char* position, const char* material,
                             std::vector<std::string> settings = {}) {
    const auto path = write(
        "m.glb", glb(one(R"(}, "material": 0)",
                         fmt::format(R"("nodes": [{{"mesh": 0}}], "materials": [{}])", material))));
    settings.insert(settings.end(),
                    {"image.width=9", "image.height=9", "camera.target=[0.3,0.3,0.3]",
                     "camera.position="s + position});
    const Image image = render(load_scene(path, {.settings = settings}).scene);
    return image.at(4, 4);
  };
  const Rgba background = {0x59, 0x62, 0x6e, 255};
  const Rgba front = seen_from("[3,3,3]", "{}");
  EXPECT_NE(front, background);
  EXPECT_EQ(seen_from("[-3,-3,-3]", "{}"), background);
  EXPECT_EQ(seen_from("[-3,-3,-3]", R"({"doubleSided": true})"), front);
  EXPECT_EQ(seen_from("[-3,-3,-3]", "{}", {"object.0.cull=none"}), front);
  EXPECT_NE(seen_from("[-3,-3,-3]", "{}", {"object.0.cull=none", "object.0.two_sided=false"}),
            front);
  const std::string plain_grey = "object.0.material=plain_grey";
  EXPECT_NE(seen_from("[3,3,3]", "{}", {plain_grey}), background);
  EXPECT_EQ(seen_from("[-3,-3,-3]", "{}", {plain_grey}), seen_from("[3,3,3]", "{}", {plain_grey}));
  const LoadedScene plain = load_scene(write("plain.glb", glb(one("}"))));
  EXPECT_EQ(plain.scene.objects.at(0).materials[0].cull, Cull::kBack);
  EXPECT_THAT(scene_text(folder / "m.glb", {}, folder), testing::Not(HasSubstr("two_sided")));
  EXPECT_THAT(scene_text(folder / "m.obj", {}, folder), HasSubstr("two_sided = true"));
}

TEST_F(Gltf, ASamplersOwnFilterWinsOverTheRuleForPixelArt) {
  write("t.pgm", "P2 2 1 255 0 255\n");
  const auto filter_with = [&](const std::string& sampler) {
    const std::string rest = R"("nodes": [{"mesh": 0}], "images": [{"uri": "t.pgm"}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [)";
    const auto path = write("m.glb", glb(one(R"(}, "material": 0)", rest + sampler + "]")));
    return load_scene(path).scene.objects.at(0).materials[0].filter;
  };
  EXPECT_EQ(filter_with("{}"), Filter::kNearest);
  EXPECT_EQ(filter_with(R"({"magFilter": 9728})"), Filter::kNearest);
  EXPECT_EQ(filter_with(R"({"magFilter": 9729})"), Filter::kAnisotropic);
}

/// A model in which every value is used.
class RichGltf : public Gltf {
 protected:
  RichGltf() {
    write("t.pgm", "P2 1 1 9 9");
    add("SCALAR", 3, packed<std::uint32_t>({2, 1, 0}), R"("componentType": 5125)");
    add("VEC2", 3, packed<float>({1, 0, 0, 1, 0, 0}));
    write("m.bin", buffer);
    rich = nlohmann::json::parse(json(R"("scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"children": [1], "translation": [1, 2, 3], "rotation": [0, 0, 1, 0], "scale": [2, 2, 2]},
                {"mesh": 0, "weights": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1,
                                  "targets": [{"POSITION": 0}], "mode": 4, "material": 0}]}],
      "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 0.5}},
        "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.5,
          "baseColorTexture": {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}}}],
      "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "t.pgm"}],
      "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])",
                                      R"("uri": "m.bin",)"));
  }

  std::string edited(const std::string& pointer, const nlohmann::json& value) const {
    nlohmann::json copy = rich;
    copy[nlohmann::json::json_pointer(pointer)] = value;
    return copy.dump(1);
  }

  nlohmann::json rich;
};

TEST_F(RichGltf, AWholeNumberMayBeWrittenWithAPoint) {
  const MeshData plain = read("m.gltf", rich.dump());
  const TextureMapping mapping = model.materials.at(0).diffuse_texture.mapping;
  nlohmann::json values = rich.flatten();
  for (nlohmann::json& value : values) {
    if (value.is_number()) value = value.get<double>();
  }
  ASSERT_THAT(values.unflatten().dump(), HasSubstr(R"("mesh":0.0)"));
  const MeshData mesh = read("m.gltf", values.unflatten().dump());
  EXPECT_EQ(mesh.positions, plain.positions);
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{2, 1, 0}));
  EXPECT_EQ(mesh.uvs, plain.uvs);
  EXPECT_EQ(model.materials.at(0).diffuse_texture.mapping.wrap, mapping.wrap);
  EXPECT_EQ(model.materials.at(0).filter, Filter::kNearest);
}

TEST_F(RichGltf, EveryValueOfTheWrongTypeIsAnErrorWithItsPlaceAndLine) {
  std::set<std::string> pointers;
  const nlohmann::json values = rich.flatten();
  for (const auto& value : values.items()) {
    for (std::string at = value.key(); !at.empty(); at.resize(at.rfind('/'))) pointers.insert(at);
  }
  ASSERT_GT(pointers.size(), 100);
  for (const std::string& pointer : pointers) {
    std::string place = std::regex_replace(pointer, std::regex("/([0-9]+)"), "[$1]").substr(1);
    std::ranges::replace(place, '/', '.');
    for (const nlohmann::json& junk : {nlohmann::json(), nlohmann::json(true)}) {
      const std::string text = edited(pointer, junk);
      const auto line = 1 + std::ranges::count(text.substr(0, text.find(junk.dump())), '\n');
      EXPECT_THAT(refusal("m.gltf", text), AllOf(HasSubstr(fmt::format("m.gltf:{}:", line)),
                                                 HasSubstr(place + " is " + junk.dump())));
    }
  }
}

TEST_F(RichGltf, AValueThatTheSpecificationDoesNotAllowIsAnError) {
  const auto fault = [&](const char* pointer, const nlohmann::json& value) {
    return refusal("m.gltf", edited(pointer, value));
  };
  EXPECT_THAT(fault("/materials/0/alphaMode", "blend"),
              HasSubstr(R"(materials[0].alphaMode is "blend", not one of OPAQUE, MASK, BLEND)"));
  EXPECT_THAT(fault("/materials/0/pbrMetallicRoughness/baseColorFactor", {1, 0, 0}),
              HasSubstr("baseColorFactor is a list of 3, not a list of 4 numbers"));
  EXPECT_THAT(fault("/nodes/1/mesh", 0.5), HasSubstr("nodes[1].mesh is 0.5, not a whole"));
  EXPECT_THAT(fault("/nodes/1/mesh", 4294967296), HasSubstr("names meshes[4294967296]"));
  EXPECT_THAT(fault("/samplers/0/wrapS", 1), HasSubstr("samplers[0].wrapS is 1"));
  EXPECT_THAT(fault("/accessors/0/type", "VEC2"), HasSubstr("accessors[0].type"));
  EXPECT_THAT(fault("/bufferViews/0/byteStride", 4), HasSubstr("byteStride is less"));
}

TEST_F(RichGltf, JunkThatCannotChangeThePictureIsPassedOver) {
  const MeshData plain = read("m.gltf", rich.dump());
  for (const char* pointer :
       {"/nodes/0/name", "/nodes/2/translation", "/meshes/1", "/materials/1", "/accessors/3",
        "/materials/0/normalTexture", "/accessors/0/min", "/images/1", "/animations", "/extras"}) {
    EXPECT_EQ(read("m.gltf", edited(pointer, {nullptr, "junk"})).positions, plain.positions)
        << pointer;
    EXPECT_THAT(model.warnings, IsEmpty()) << pointer;
  }
}

TEST_F(RichGltf, ATextureInAnUnreadExtensionIsAWarningUnlessThereIsAlsoAPlainOne) {
  rich["textures"][0]["extensions"]["EXT_texture_avif"]["source"] = 0;
  read("m.gltf", rich.dump());
  EXPECT_THAT(model.warnings, IsEmpty());
  rich["textures"][0].erase("source");
  read("m.gltf", rich.dump());
  EXPECT_THAT(model.warnings.at(0).message,
              AllOf(HasSubstr("textures[0]"), HasSubstr("EXT_texture_avif")));
}

TEST_F(RichGltf, OpaqueGlassTakesNoAlphaFromItsTexture) {
  save_png({2, 1, 4, {9, 8, 7, 0, 6, 5, 4, 255}}, folder / "t.pgm");
  rich["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 0.5;
  read("m.gltf", edited("/materials/0/alphaMode", "OPAQUE"));
  EXPECT_DOUBLE_EQ(model.materials.at(0).opacity, 0.65);
  EXPECT_THAT(model.materials[0].diffuse_texture.texture.image().pixels,
              ElementsAre(9, 8, 7, 6, 5, 4));
  read("m.gltf", edited("/materials/0/alphaMode", "BLEND"));
  EXPECT_TRUE(model.materials.at(0).diffuse_texture.texture.translucent());
}

TEST_F(RichGltf, ModelsShareTheTexelsOfOneImageAndKeepTheirOwnNamesForIt) {
  const LoadOptions options{.assets = make_asset_cache()};
  const auto texture_of = [&](const char* name, const char* uri) {
    const LoadedScene loaded = load_scene(write(name, edited("/images/0/uri", uri)), options);
    return loaded.scene.objects.at(0).materials[0].diffuse_texture.texture;
  };
  const Texture in_a = texture_of("a.gltf", "data:,P2 1 1 9 9");
  const Texture in_b = texture_of("b.gltf", "data:;base64,UDIgMSAxIDkgOQ==");
  const Texture in_file = texture_of("c.gltf", "t.pgm");
  EXPECT_EQ(in_a.levels(), in_b.levels());
  EXPECT_EQ(in_a.levels(), in_file.levels());
  EXPECT_THAT(in_a.file(), HasSubstr("a.gltf (image 0)"));
  EXPECT_THAT(in_b.file(), HasSubstr("b.gltf (image 0)"));
  EXPECT_EQ(in_file.file(), (folder / "t.pgm").string());
  EXPECT_THAT(texture_of("d.gltf", "data:,P2 1 1 9 3").image().pixels, Each(85));
}

TEST_F(RichGltf, MaterialsShareAnEmissiveImageIfTheyTintItAlike) {
  save_png({2, 1, 4, {200, 100, 50, 0, 10, 20, 30, 255}}, folder / "t.pgm");
  nlohmann::json material = rich["materials"][0];
  nlohmann::json primitive = rich["meshes"][0]["primitives"][0];
  material.erase("extensions");
  material["emissiveTexture"]["index"] = 0;
  for (const int index : {0, 1, 2}) {
    material["emissiveFactor"] = {1, index == 2 ? 1 : 0, 0};
    primitive["material"] = index;
    rich["materials"][index] = material;
    rich["meshes"][0]["primitives"][index] = primitive;
  }
  read("m.gltf", rich.dump());
  const auto emitted = [&](int i) { return model.materials.at(i).stages.at(1).texture.texture; };
  EXPECT_EQ(emitted(0).levels(), emitted(1).levels());
  EXPECT_THAT(emitted(1).image().pixels, ElementsAre(200, 0, 0, 10, 0, 0));
  EXPECT_THAT(emitted(2).image().pixels, ElementsAre(200, 100, 0, 10, 20, 0));
}

TEST(TextureDecoder, ThreadsThatMeetOneImageShareItAndEachErrorNamesItsOwnFile) {
  TextureDecoder decoder;
  const std::string bytes = "P5 512 512 255 " + std::string(std::size_t{512} * 512, 'x');
  std::vector<Texture> textures(16);
  std::vector<std::string> errors(textures.size());
  for_each_index(textures.size(), [&](std::size_t i) {
    const std::string name = fmt::format("{}.pgm", i);
    errors[i] = error_of([&] { decoder.decode(bytes.substr(0, 999), name, 64); });
    textures[i] = decoder.decode(bytes, name, 64);
  });
  for (std::size_t i = 0; i < textures.size(); ++i) {
    EXPECT_EQ(textures[i].levels(), textures[0].levels());
    EXPECT_THAT(errors[i], testing::StartsWith(fmt::format("{}.pgm", i)));
  }
}

TEST(TextureDecoder, AnImageGoesWithItsLastTexture) {
  TextureDecoder decoder;
  const std::string bytes = "P5 64 64 255 " + std::string(std::size_t{64} * 64, 'x');
  // While an image is held, it has the levels that its first user asked for.
  Texture whole = decoder.decode(bytes, "a", 64);
  const std::size_t whole_bytes = whole.bytes();
  EXPECT_EQ(decoder.decode(bytes, "b", 1).bytes(), whole_bytes);
  whole = {};
  EXPECT_LT(decoder.decode(bytes, "b", 1).bytes(), whole_bytes);
}

TEST_F(RichGltf, AFileThatIsNamedAndNotDrawnMustBeWhatItClaims) {
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\n" + std::string(90, 'o');
  const auto warning = [&] {
    read("m.gltf", edited("/images/1/uri", "normals.png"));
    return model.warnings.empty() ? "none" : model.warnings[0].message;
  };
  EXPECT_THAT(warning(), HasSubstr(R"("normals.png" is not found)"));
  save_png({1, 1, 3, {1, 2, 3}}, folder / "normals.png");
  EXPECT_EQ(warning(), "none");
  EXPECT_EQ(model.files.back(), folder / "normals.png");
  write("normals.png", read_file(folder / "normals.png").substr(0, 60));
  EXPECT_THAT(warning(), HasSubstr("ends early"));
  write("normals.png", "<html>Not found</html>");
  EXPECT_THAT(warning(), HasSubstr("not the image"));
  write("normals.png", "\xABKTX 20");
  EXPECT_EQ(warning(), "none");
  write("normals.png", pointer);
  EXPECT_THAT(warning(), HasSubstr("git lfs pull"));
  write("m.bin", pointer);
  EXPECT_THAT(refusal("m.gltf", rich.dump()), AllOf(HasSubstr("m.bin"), HasSubstr("git lfs pull")));
}

TEST_F(RichGltf, ADataUriHoldsBase64OrEscapes) {
  for (const char* uri : {"data:image/x-pgm;charset=utf-8;base64,UDIgMSAxIDI1NSA3Nw==",
                          "data:;base64,UDIgMSAx\nIDI1NSA3Nw", "data:,P2%201%201%20255%2077"}) {
    read("m.gltf", edited("/images/0/uri", uri));
    EXPECT_THAT(model.materials.at(0).diffuse_texture.texture.image().pixels, Each(77)) << uri;
  }
  EXPECT_THAT(refusal("m.gltf", edited("/images/0/uri", "data:;base64,UDIgMS?xIDI1NSA3Nw==")),
              HasSubstr("images[0].uri is not valid base64"));
}

/// A triangle that faces the camera, under white ambient light alone and before a blue background.
class Finishes : public Gltf {
 protected:
  Finishes() { add("VEC2", 3, packed<float>({0.25, 0.5, 0.25, 0.5, 0.25, 0.5})); }

  /// Texture 0 is `first` at the triangle's coordinates, and texture 1 is `second`.
  Rgba pixel(const std::string& material, const Rgba& first = {}, const Rgba& second = {}) {
    save_png({1, 1, 4, {first.begin(), first.end()}}, folder / "0.png");
    save_png({1, 1, 4, {second.begin(), second.end()}}, folder / "1.png");
    const auto path = write("m.glb", glb(one(R"(, "TEXCOORD_0": 1}, "material": 0)", R"(
        "nodes": [{"mesh": 0}], "textures": [{"source": 0}, {"source": 1}],
        "images": [{"uri": "0.png"}, {"uri": "1.png"}], "materials": [{)" + material + "}]")));
    const Scene scene =
        load_scene(path, {.settings = {"light=[]", "lighting.ambient=1", "camera.position=[3,3,3]",
                                       "image={width=9, height=9, background=[0,0,1]}"}})
            .scene;
    stages = scene.objects.at(0).materials[0].stages;
    return render(scene).at(4, 4);
  }

  static std::string pbr(const std::string& members) {
    return R"("pbrMetallicRoughness": {)" + members + "}";
  }
  static std::string extension(const std::string& name, const std::string& members) {
    return R"("extensions": {"KHR_materials_)" + name + R"(": {)" + members + "}}";
  }
  static auto is_about(int red, int green, int blue) {
    const auto level = [](int value) {
      return AllOf(testing::Ge(value - 1), testing::Le(value + 1));
    };
    return ElementsAre(level(red), level(green), level(blue), 255);
  }

  const std::string black = pbr(R"("baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0)");
  std::vector<TextureStage> stages;
};

TEST_F(Finishes, OnlySmoothOrBlackSurfacesReflect) {
  const std::string orange = R"("baseColorFactor": [1, 0.2158, 0, 1])";
  for (const char* rest : {"", R"(, "metallicFactor": 0, "roughnessFactor": 0.5)"}) {
    EXPECT_THAT(pixel(pbr(orange + rest)), is_about(255, 128, 0));
    EXPECT_THAT(stages, IsEmpty());
  }
  // A metal reflects in its own colour, and paint in white.
  EXPECT_EQ(pixel(pbr(orange + R"(, "roughnessFactor": 0)"))[2], 0);
  const Image map = stages.at(0).texture.texture.image();
  EXPECT_GT(map.at(32, 32)[0], 2 * map.at(32, 40)[0]) << "the sky is brighter than the floor";
  EXPECT_GT(pixel(pbr(orange + R"(, "metallicFactor": 0, "roughnessFactor": 0)"))[2], 8);
  EXPECT_THAT(pixel(black)[0], AllOf(testing::Gt(16), testing::Lt(64)));
}

TEST_F(Finishes, SheenColoursBlackCloth) {
  const Rgba velvet = pixel(black + "," + extension("sheen", R"("sheenColorFactor": [1, 0, 0])"));
  EXPECT_GT(velvet[0], velvet[1] + 32);
  const std::string mapped = R"("sheenColorFactor": [1, 1, 1], "sheenColorTexture": {"index": 0})";
  EXPECT_EQ(pixel(black + "," + extension("sheen", mapped), {255, 0, 0, 255}), velvet);
}

TEST_F(Finishes, ASpecularGlossinessMetalHasItsSpecularColour) {
  const auto older = [](const std::string& members) {
    return extension("pbrSpecularGlossiness", R"("glossinessFactor": 0, )" + members);
  };
  EXPECT_THAT(pixel(older(R"("diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.2158, 0])")),
              is_about(255, 128, 0));
  const std::string maps =
      older(R"("diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1})");
  EXPECT_THAT(pixel(maps, {0, 0, 0, 255}, {240, 180, 20, 9}), is_about(240, 180, 20));
  EXPECT_THAT(pixel(maps, {20, 30, 40, 255}, {56, 56, 56, 9}), is_about(20, 30, 40));
}

TEST_F(Finishes, ATransmissionTexturesRedChannelMakesGlass) {
  const std::string glass =
      extension("transmission", R"("transmissionFactor": 1, "transmissionTexture": {"index": 0})");
  EXPECT_THAT(pixel(glass, {255, 0, 0, 9}), is_about(77, 77, 255));
  EXPECT_THAT(pixel(glass, {0, 255, 255, 9}), is_about(255, 255, 255));
}

TEST_F(Finishes, EmissionAddsAsLinearLight) {
  // In sRGB, 0.2 is 124, 0.4 is 170, and 10 times the level of texel 64 is 190.
  EXPECT_THAT(
      pixel(pbr(R"("baseColorFactor": [0.2, 0.2, 0, 1])") + R"(, "emissiveFactor": [0.2, 0, 0.2])"),
      is_about(170, 124, 124));
  EXPECT_THAT(
      pixel(pbr(R"("baseColorTexture": {"index": 0})") + R"(, "emissiveFactor": [0.2, 0, 0])",
            {0, 50, 0, 255}),
      is_about(124, 50, 0));
  const std::string mapped = R"(, "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0})";
  EXPECT_THAT(
      pixel(black + mapped + "," + extension("emissive_strength", R"("emissiveStrength": 10)"),
            {64, 0, 255, 255}),
      is_about(190, 0, 255));
  EXPECT_THAT(pixel(pbr(R"("baseColorFactor": [0.2, 0.2, 0.2, 1])") + mapped, {124, 0, 0, 255}),
              is_about(170, 124, 124));
}

TEST_F(Gltf, LinesAreDrawnBesideFacesAndTakeNoReflection) {
  const auto path = write("m.glb", glb(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}, "mode": 2, "material": 0}]}],
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}])"));
  const Object object = load_scene(path).scene.objects.at(0);
  const Primitives drawn = object.draw.value_or(Primitives());
  EXPECT_TRUE(drawn.faces && drawn.lines && !drawn.points);
  EXPECT_THAT(object.materials[1].stages, IsEmpty());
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
  EXPECT_THAT(fault(one(R"(}, "material": 4)")), HasSubstr("materials[4]"));
  EXPECT_THAT(fault(one("}", R"("nodes": [{"mesh": 0, "children": [0]}])")), HasSubstr("ancestor"));
  EXPECT_THAT(fault(R"("extensionsRequired": ["EXT_new"])"), HasSubstr("EXT_new"));
  EXPECT_THAT(fault(R"("nodes": )" + std::string(99999, '[') + std::string(99999, ']')),
              HasSubstr("nodes[0] is a list"));
  EXPECT_THAT(refusal("m.gltf", "{\n\"asset\": x}"), HasSubstr("m.gltf:2:"));
}

}  // namespace
}  // namespace gouraud
