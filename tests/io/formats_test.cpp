// STL and PLY, from files written out by hand.
#include <fmt/core.h>

#include "files/model/model_format.h"
#include "gouraud/camera.h"
#include "gouraud/scene_file.h"
#include "io/formats.h"

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Formats, NamesTellModelsAndOtherFormatsGetACommand) {
  EXPECT_TRUE(is_model_file("a/b.GLB"));
  EXPECT_FALSE(is_model_file("b.mtl"));
  EXPECT_TRUE(is_model_file("my car.FBX"));
  EXPECT_THAT(error_of([] { load_model("my car.BLEND"); }),
              HasSubstr("blender --background 'my car.BLEND'"));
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

TEST_F(Formats, AFileWithNoKnownExtensionIsToldByItsFirstBytes) {
  const std::string stl =
      "{" + std::string(79, ' ') + packed<std::uint32_t>({1}) + std::string(50, 0);
  const std::pair<std::string, std::optional<ModelFormat>> files[] = {
      {"glTF\2", ModelFormat::kGltf},
      {"\xEF\xBB\xBF\n {\"asset\"", ModelFormat::kGltf},
      {"ply\r\nformat", ModelFormat::kPly},
      {"solid cube\n", ModelFormat::kStl},
      {stl, ModelFormat::kStl},
      {"# By hand\n\nv 1 2 3\n", ModelFormat::kObj},
      {"Kaydara FBX Binary", ModelFormat::kFbx},
      {"<?xml version=\"1.0\"?>\n<COLLADA>", ModelFormat::kCollada},
      {"xof 0303txt 0032", ModelFormat::kDirectX},
      {"MM" + packed<std::uint32_t>({6}), ModelFormat::k3ds},
      {"PK\3\4", ModelFormat::k3mf},
      {"# A scene\n[camera]\n", std::nullopt},
      {"solid = true\n", std::nullopt}};
  for (const auto& [bytes, format] : files) {
    EXPECT_EQ(model_format(write("download", bytes)), format) << bytes;
    EXPECT_EQ(model_format(write("download.tmp", bytes)), format) << bytes;
    EXPECT_FALSE(model_format(write("scene.toml", bytes))) << bytes;
  }
}

TEST_F(Formats, StlFacetColoursFollowTheHeadersConvention) {
  const auto colors = [&](std::string header, std::uint16_t first, std::uint16_t second) {
    header.resize(80, ' ');
    const std::string facet = packed<float>({0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    const MeshData mesh = read("m.stl", header + packed<std::uint32_t>({2}) + facet +
                                            packed({first}) + facet + packed({second}));
    if (mesh.colors.empty()) return std::vector<Float3>();
    return std::vector{mesh.colors[mesh.triangles[0][0]], mesh.colors[mesh.triangles[1][0]]};
  };
  const std::string magics = "ATF COLOR=\0\xFF\0\xFF"s;
  EXPECT_THAT(colors(magics, 0x001F, 0x8000), ElementsAre(Float3{1, 0, 0}, Float3{0, 1, 0}));
  EXPECT_THAT(colors(magics, 0, 0), ElementsAre(Float3{0, 1, 0}, Float3{0, 1, 0}));
  EXPECT_THAT(colors("VisCAM", 0x801F, 0), ElementsAre(Float3{0, 0, 1}, kNoColor));
  for (const std::uint16_t filler : {0, 0x2020, 0xCDCD, 0xFFFF})
    EXPECT_THAT(colors("plain", filler, filler), IsEmpty());
}

TEST_F(Formats, PlySplatsHaveColoursAndRowsMayHaveCommentsBetweenThem) {
  const std::string start = "ply\nformat ascii 1.0\nelement vertex 2\n";
  std::string header = start;
  for (const char* name : {"x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2"})
    header += fmt::format("property float {}\n", name);
  const MeshData cloud =
      read("m.ply", header + "end_header\ncomment 1\n0 0 0 0 9 -9\n # 2\n1 0 0 1 1 1 # last\n");
  EXPECT_EQ(cloud.colors.at(0), (Float3{0.5, 1, 0}));
  EXPECT_NEAR(cloud.colors.at(1)[0], 0.7821, 1e-4);
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_THAT(refusal("m.ply", start + "property uint packed_position\nend_header\n1\n2\n"),
              HasSubstr("compressed Gaussian splats"));
}

TEST_F(Formats, AFittedCameraLeavesOutACloudsFewFarPoints) {
  const auto load_cloud = [&](int far, const std::vector<std::string>& settings) {
    std::string text = fmt::format("v {0} 0 0\nv 0 -{0} 0\n", far);
    for (int i = 0; i < 1000; ++i)
      text += fmt::format("v {} {} {}\n", i % 10, i / 10 % 10, i / 100);
    return load_scene(write("m.obj", text), {.settings = settings});
  };
  const LoadedScene fitted = load_cloud(500, {});
  EXPECT_EQ(placed_camera(fitted.scene).target, (Vec3{4.5, 4.5, 4.5}));
  EXPECT_THAT(fitted.warnings.at(0).message, HasSubstr("2 of the points are so far"));
  for (const LoadedScene& whole :
       {load_cloud(30, {}), load_cloud(500, {"camera.position=[9,9,99]"})}) {
    EXPECT_LT(placed_camera(whole.scene).target.value()[1], 0);
    EXPECT_THAT(whole.warnings, IsEmpty());
  }
}

TEST_F(Formats, TrimeshsDefaultHighlightIsDroppedOnlyUnderTheRuleForTextures) {
  write("t.pgm", "P2 1 1 9 9");
  const auto specular = [&](const char* power, bool has_rule) {
    write("m.mtl", "newmtl m\nKs 0.5\nmap_Kd t.pgm\nNs "s + power + "\n");
    const auto path = write("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return load_model(path, {.rules = {.white_under_texture = has_rule}}).materials.at(0).specular;
  };
  EXPECT_EQ(specular("1", true), grey(0));
  EXPECT_EQ(specular("1", false), grey(0.5));
  EXPECT_EQ(specular("8", true), grey(0.5));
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

TEST_F(Formats, AnStlSolidWithNoNameIsNotPartOfTheOneBefore) {
  const std::string rest = "\nvertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endfacet\nendsolid\n";
  read("m.stl", "solid lid" + rest + "solid" + rest);
  EXPECT_EQ(model.mesh.part_name(1), "");
  EXPECT_EQ(pose(model, {.hide = {"lid"}}).triangle_count(), 1);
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

constexpr const char* kFaces = "property list uchar int vertex_indices\n";

TEST_F(Formats, RowsThatAHeaderDoesNotCountAreDrawnWithAWarning) {
  const std::string points = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  const std::string face = "\3" + packed<int>({2, 1, 0});
  const std::string facet = packed<float>({0, 0, 1}) + points + "\0\0"s;
  const auto expect_two = [&](const char* name, const std::string& bytes) {
    EXPECT_EQ(read(name, bytes).triangles.size(), 2);
    ASSERT_EQ(model.warnings.size(), 1);
    EXPECT_THAT(model.warnings[0].message, HasSubstr("there are 2"));
  };
  for (const int count : {0, 1}) {
    const std::string header = ply_vertices(3) + fmt::format("element face {}\n", count) + kFaces;
    expect_two("m.ply", ply("ascii", header) + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n\n");
    expect_two("m.ply",
               fmt::format("{}{}{}{}\n", ply("binary_little_endian", header), points, face, face));
  }
  const std::string stl = std::string(80, ' ') + packed<int>({1}) + facet;
  expect_two("m.stl", stl + facet);

  const std::string cloud = ply_vertices(2) + "element face 0\n" + kFaces;
  EXPECT_EQ(read("m.ply", ply("ascii", cloud) + "0 0 0\n1 0 0\n0 1 0\n").positions.size(), 3);
  const std::string whole = ply("binary_little_endian", ply_vertices(3)) + points;
  EXPECT_EQ(read("m.ply", whole + "stray").positions.size(), 3);
  EXPECT_THAT(model.warnings.at(0).message, HasSubstr("more data follows"));
  EXPECT_THAT(refusal("m.ply", ply("ascii", ply_vertices(1) + "element face 1\n" + kFaces) +
                                   "0 0 0\n0.5 0 0\n3 0 0 0\n"),
              HasSubstr("header's counts"));
  EXPECT_THAT(refusal("m.stl", std::string(84, '\0') + facet + facet.substr(0, 30)),
              HasSubstr("cut short"));

  for (const std::string& padding : {"\r\n\r\n"s, std::string(100, '\0'), "\x1A"s}) {
    read("m.ply", whole + padding);
    EXPECT_THAT(model.warnings, IsEmpty());
    read("m.ply", ply("ascii", ply_vertices(1)) + "1 2 3\n# the end\n" + padding);
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_EQ(read("m.stl", stl + padding).triangles.size(), 1);
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST_F(Formats, APlyWithNoFinalLineEndIsDoubtedOnlyIfItsLastNumberCouldGoOn) {
  const auto verdict = [&](const std::string& bytes) -> std::string {
    const std::string error = refusal("m.ply", bytes);
    if (error == "no error") return model.warnings.empty() ? "whole" : "doubtful";
    return error.find("add a line end") != std::string::npos ? "cut" : error;
  };
  std::string mesh = ply("ascii", ply_vertices(13) + "element face 4\n" + kFaces);
  for (int i = 0; i < 13; ++i) mesh += fmt::format("{} {} {}\n", i, i * i, i % 3);
  mesh += "3 0 1 2\n3 0 3 1\n3 0 2 3\n";
  EXPECT_EQ(verdict(mesh + "3 10 11 12"), "whole");
  EXPECT_EQ(verdict(mesh + "3 10 11 1"), "cut");
  EXPECT_EQ(verdict(mesh + "3 10 11 1\n"), "whole");
  EXPECT_EQ(verdict(mesh + "3 3 2 1"), "whole") << "it closes the tetrahedron";

  const std::string cloud = ply("ascii", ply_vertices(3));
  EXPECT_EQ(verdict(cloud + "0 0 1.250\n1 0 0.500\n0 1 2.125"), "whole");
  EXPECT_EQ(verdict(cloud + "0 0 1.250\n1 0 0.500\n0 1 2.1"), "cut");
  EXPECT_EQ(verdict(cloud + "0 0 1.25\n1 0 0.5\n0 1 2.1"), "doubtful");
  EXPECT_EQ(verdict(cloud + "0 0 7\n1 0 120\n0 1 12"), "doubtful");
  EXPECT_EQ(verdict(cloud + "0 0 7\n1 0 120\n0 1 13"), "whole");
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

}  // namespace
}  // namespace gouraud
