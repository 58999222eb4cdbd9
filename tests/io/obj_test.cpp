// OBJ geometry: each way of writing a model gives the same arrays as the plain way, or an error.
#include "gouraud/obj.h"

#include <fmt/core.h>
#include <oneapi/tbb/task_group.h>

#include "files/model/obj/obj_file.h"
#include "io/folder.h"

// A host program's own copy, in single precision.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

namespace gouraud {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string three_vertices = "v 0 0 0\nv 0.75 0 0\nv 0 -0.5 0\n";
const std::string one_triangle = three_vertices + "f 1 2 3\n";

/// Two triangles along the x axis, which bend by about 11 degrees or by 90.
const std::string gentle_roof = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -1 0.2\n";
const std::string steep_roof = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

class Obj : public InFolder {
 protected:
  MeshData read(const std::string& text, Normals normals = Normals::kFile) const {
    WarningLog ignored;
    ObjFile file = read_obj_file(write("m.obj", text), "", ignored);
    return assemble_mesh(file, normals);
  }

  Warnings warnings(const std::string& text) const {
    return load_obj(write("m.obj", text)).warnings;
  }

  void expect_same(const std::string& text, const std::string& plain) const {
    SCOPED_TRACE(text.substr(0, 200));
    const MeshData actual = read(text);
    const MeshData expected = read(plain);
    EXPECT_EQ(actual.positions, expected.positions);
    EXPECT_EQ(actual.normals, expected.normals);
    EXPECT_EQ(actual.uvs, expected.uvs);
    EXPECT_EQ(actual.colors, expected.colors);
    EXPECT_EQ(actual.triangles, expected.triangles);
    EXPECT_THAT(warnings(text), testing::IsEmpty());
  }

  void expect_error(const std::string& text, int line, const std::string& words) const {
    EXPECT_THAT(error_of([&] { load_obj(write("m.obj", text)); }),
                AllOf(HasSubstr(line > 0 ? fmt::format("m.obj:{}: error", line) : "m.obj: error"),
                      HasSubstr(words)));
  }

  /// Whether a roof's two triangles share their normal at the first vertex.
  bool is_smooth(const std::string& roof, const std::string& first,
                 const std::string& second = "") const {
    const MeshData mesh = read(roof + first + "\nf 1 2 3\n" + second + "\nf 1 4 2\n");
    return mesh.triangles[0][0] == mesh.triangles[1][0];
  }
};

TEST_F(Obj, APlainTriangle) {
  const MeshData mesh = read(one_triangle);
  EXPECT_THAT(mesh.positions, ElementsAre(Float3{0, 0, 0}, Float3{0.75, 0, 0}, Float3{0, -0.5, 0}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
  EXPECT_THAT(mesh.normals, Each(Float3{0, 0, -1}));
  EXPECT_EQ(mesh.origin, Vec3{});

  tinyobj::ObjReader hosts;
  EXPECT_TRUE(hosts.ParseFromString(one_triangle, ""));
  EXPECT_EQ(hosts.GetAttrib().vertices[3], 0.75F);
}

TEST_F(Obj, ByteOrderMarksDeclareTheEncoding) {
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : one_triangle) {
    little += {c, 0};
    big += {0, c};
  }
  for (const std::string& text : {"\xEF\xBB\xBF" + one_triangle, little, big})
    expect_same(text, one_triangle);
  expect_error(little.substr(2), 0, "--encoding");
  EXPECT_THAT(error_of([&] { load_obj(write("m.obj", "\n\xFF\n"), {.encoding = "gbk"}); }),
              HasSubstr("m.obj:2:"));
  EXPECT_THAT(error_of([&] { load_obj(folder / "m.obj", {.encoding = "elvish"}); }),
              HasSubstr("unknown encoding"));
}

TEST_F(Obj, LinesMayEndAndBeSpacedInAnyWay) {
  for (const char* text : {"v 0 0 0\rv 0.75 0 0\rv 0 -0.5 0\rf 1 2 3",
                           "v 0 0 0\r\nv 0.75 0 0\r\n\r\nv 0 -0.5 0 \r\nf 1 2 3\r\n\x1A",
                           "  v\t0\t0  0\nV 0.75\xC2\xA0"
                           "0 0\nv 0 -0.5 0\nF 1 2 3 # a face\n",
                           "v 0 0 \\\n0\nv 0.75 0\\\r\n0\n# C:\\models\\\nv 0 -0.5 0\ng \x95\\\nf "
                           "1 \\\n 2 \\ \n3\n"}) {
    expect_same(text, one_triangle);
  }
}

TEST_F(Obj, NumbersMayTakeAnyForm) {
  for (const char* numbers :
       {"+7.5E-01 0. -0\nv .0 -.5 0e0", "0,75 0 0 1\nv 0 -0,5 1e-300",
        "750000000000000000000000e-24 0 0\nv 0 -0.500000000000000000000000001 0"}) {
    expect_same(fmt::format("v 0 0 0\nv {}\nf 1 2 3\n", numbers), one_triangle);
  }
  expect_same(fmt::format("v 0e999 0 0\nv 75{:0>400}e-402 0 0\nv 0 -.5 0\nf 1 2 3\n", ""),
              one_triangle);
}

TEST_F(Obj, CornersMayTakeAnyForm) {
  for (const char* face : {"-3 -2 -1", "1// 2// 3//", "1/ 2/ +3/", "1/0/0 2/0/0 00000000003/0/0"}) {
    expect_same(fmt::format("{}f {}\n", three_vertices, face), one_triangle);
  }
  expect_same("g early\nf 1 2 3\ng late\n" + three_vertices, one_triangle);
}

TEST_F(Obj, AFaultIsFoundAtAnyPlaceInALine) {
  for (const std::string line : {"v 0.1234567890 -1.5 20.25\n", "f 1/1/1 2/1/1 3/1/1\n"}) {
    for (std::size_t place = 2; place + 1 < line.size(); ++place) {
      std::string text = fmt::format("{0}{1}{1}{1}{1}", three_vertices, line);
      text[three_vertices.size() + 2 * line.size() + place] = ':';  // The byte after '9'.
      expect_error(text, 6, ":");
    }
  }
  expect_error("v 1e10 0 0\nv 1e10 0 0\nv 1e50 0 0\n", 3, "1e50");
  expect_error(one_triangle + "f 1 2 3\nf 1 2 87654321\n", 6, "87654321");
}

TEST_F(Obj, AColourIsTheNearestFloatAtAnyLength) {
  for (std::string level = "0.9"; level.size() < 16;
       level += static_cast<char>('0' + level.size() * 7 % 10)) {
    EXPECT_EQ(read(fmt::format("v 0 0 0 {0} +{0} {0}e0\n", level)).colors.at(0),
              (Float3{std::stof(level), std::stof(level), std::stof(level)}));
  }
}

TEST_F(Obj, LinesAndPointsAreKeptBesideTheFaces) {
  const std::string text = one_triangle + "p 1 -1\nusemtl a\nl 1/1 2 -1\nf 3 1\nf\n";
  const MeshData mesh = read(text);
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
  EXPECT_THAT(mesh.points, ElementsAre(0, 2));
  EXPECT_THAT(mesh.lines, ElementsAre(Line{0, 1}, Line{1, 2}, Line{2, 0}));
  EXPECT_THAT(mesh.point_materials, ElementsAre(0, 0));
  EXPECT_THAT(mesh.line_materials, ElementsAre(1, 1, 1));
  EXPECT_EQ(warnings(one_triangle + "l 1 9\n").at(0).line, 5);
}

TEST_F(Obj, APointCloudPairsItsNormalsInOrder) {
  EXPECT_THAT(read("v 1 2 3\nvn 0 0 1\nv 4 5 6\nvn 0 1 0").normals,
              ElementsAre(Float3{0, 0, 1}, Float3{0, 1, 0}));
  EXPECT_THAT(load_obj(write("m.obj", three_vertices)).mesh.data().normals,
              ElementsAre(Float3{}, Float3{}, Float3{}));
}

TEST_F(Obj, ObjectsAndGroupsNameTheirTriangles) {
  const Mesh mesh =
      load_obj(
          write("m.obj", one_triangle + "o car\ng left door\nf 1 2 3 1\no wheel\nf 1 2 3\ng end\n"))
          .mesh;
  EXPECT_THAT(
      (std::array{mesh.part_name(0), mesh.part_name(1), mesh.part_name(2), mesh.part_name(3)}),
      ElementsAre("", "left door", "left door", "wheel"));
}

TEST_F(Obj, AFileThatStopsWithinAStatementIsAnError) {
  for (const char* last : {"f 2 3", "f", "f 1/1/1 2/1/1 3/1", "f 1/1 2/1 3/", "vn 0 1", "vt 0.5"}) {
    expect_error(one_triangle + last, 5, "stops in the middle");
  }
  expect_error("mtllib m.mtl\nv 1 2 3\nv 1 2 0.", 3, "cut short");
}

TEST_F(Obj, BrokenLinesAreErrorsWithTheirLineAndText) {
  for (const char* line :
       {"v 1,2,3", "v 1 2", "v 1 nan 3", "v 1e999 2 3", "v 1e39 2 3", "v 1 2 -1.#IND",
        "v 1.2.3 4 5", "v 1 2 3x", "v 1 - 3", "vt 1,0", "f 1,001 2 3", "f 1 2 x", "f 1.5 2 3",
        "f 1/1/1/1 2 3", "f 1/// 2 3", "f /1 2 3", "f 1/- 2 3", "f 1 x"}) {
    expect_error(one_triangle + "# a \\\n" + line + "\n", 6, line);
  }
}

TEST_F(Obj, BadIndicesAreErrorsWithTheirLine) {
  for (const char* index : {"4", "0", "-4", "4294967297"}) {
    expect_error(fmt::format("{}f 1 2 \\\n3\nf 1 2 3\nf 1 2 {}\n", one_triangle, index), 8, index);
  }
  expect_error(three_vertices + "vt 0 0\nf 1/1 2/2 3/3\n", 5, "vt index 2");
}

TEST_F(Obj, AFileWithNoVerticesIsAnError) {
  expect_error("", 0, "empty");
  expect_error("<!DOCTYPE html>\n<p>Not found</p>\n", 0, "<!DOCTYPE html>");
  EXPECT_THAT(error_of([&] { load_obj(folder); }), HasSubstr("this is a folder"));
}

TEST_F(Obj, RepeatedWarningsAreSummedUp) {
  std::string text = three_vertices;
  for (int i = 0; i < 10'000; ++i) text += "f 1//7 2 3\nwhat\n";
  const Warnings found = warnings(text);
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0].text("warning"),
              AllOf(HasSubstr("m.obj:5:"), HasSubstr("\"what\""), HasSubstr("9999 more")));
  EXPECT_THAT(found[1].text("warning"),
              AllOf(HasSubstr("m.obj:4:"), HasSubstr("vn index 7"), HasSubstr("9999 more")));
}

TEST_F(Obj, VerticesKeepTheirOrderAndCopiesFollow) {
  const MeshData mesh =
      read(steep_roof +
           "vt 0 0 9\nvt 0.5\nvt 1 1\nvn 0 0 1\nf 3/1/1 2/2/1 1/3/1\nf 4/1/1 2/2/1 1/1/1\n");
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{2, 1, 0}, Triangle{3, 1, 4}));
  EXPECT_THAT(mesh.uvs,
              ElementsAre(Float2{1, 1}, Float2{0.5, 0}, Float2{0, 0}, Float2{0, 0}, Float2{0, 0}));
  EXPECT_EQ(mesh.positions[4], mesh.positions[0]);
}

TEST_F(Obj, AConcaveFaceKeepsItsCornersAttributes) {
  const MeshData mesh = read(
      "v 1 -9 0\nv 0 9 0\nv -1 -9 0\nv 0 0 0\nvt 4 4\nvt 3 3\nvt 2 2\nvt 1 1\nf 1/4 2/3 3/2 4/1\n");
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 3}, Triangle{1, 2, 3}));
  EXPECT_EQ(mesh.uvs[3], (Float2{4, 4}));
}

TEST_F(Obj, AFaceMayBeLongerThanAPiece) {
  std::string vertices;
  std::string face = "f";
  for (int i = 1; i <= 15'000; ++i) {
    vertices += fmt::format("v {} {} 0\n", i, i * i);
    face += (i % 5000 == 0 ? " \\\n" : " ") + std::to_string(i);
  }
  const MeshData mesh = read(vertices + face + "\nf 3 2 1\n", Normals::kSmooth);
  EXPECT_EQ(mesh.triangles.size(), 14'999);
  EXPECT_EQ(mesh.positions[mesh.triangles.back()[0]], (Float3{3, 9, 0}));
}

TEST_F(Obj, StateAndLineNumbersCarryAcrossPieces) {
  constexpr std::uint32_t kFaces = 6000;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    std::string text = fmt::format("usemtl a{0}s off{0}", end);
    for (std::uint32_t i = 0; i < kFaces; ++i) {
      if (i == 2000) text += "usemtl b"s + end;
      text += fmt::format("v {1} 0 0{0}v {1} 1 \\{0}0{0}v {1} 0 1{0}f -3 -2 -1{0}", end, i);
    }
    const MeshData mesh = read(text);
    ASSERT_EQ(mesh.triangles.size(), kFaces);
    for (std::uint32_t i = 0; i < kFaces; ++i) {
      ASSERT_EQ(mesh.triangles[i], (Triangle{3 * i, 3 * i + 1, 3 * i + 2}));
      ASSERT_EQ(mesh.materials[i], i < 2000 ? 0 : 1);
    }
    expect_error(text + "f 1 2 99999", 5 * kFaces + 4, "99999");
  }
}

TEST_F(Obj, MapCoordinatesKeepTheirDetail) {
  const MeshData mesh = read(
      "v 500000.001 5400000.001 1\nv 500001 5400000 1\nv 500000 5400001 1\nv 0 0 0\nf 1 2 3\n");
  EXPECT_NEAR(mesh.origin[0] + mesh.positions[0][0], 500000.001, 1e-6);
  EXPECT_NEAR(mesh.origin[1] + mesh.positions[0][1], 5400000.001, 1e-6);
  EXPECT_EQ(read("v 5 5 5\nv 6 5 5\nv 5 6 5\nf 1 2 3\n").origin, Vec3{});
}

TEST_F(Obj, SmoothingGroupsDecideOrElseTheCreaseAngle) {
  EXPECT_TRUE(is_smooth(gentle_roof, ""));
  EXPECT_FALSE(is_smooth(steep_roof, ""));
  for (const char* off : {"s off", "s 0"}) EXPECT_FALSE(is_smooth(gentle_roof, off));
  for (const char* on : {"s 1", "s on", "s 2147483648"}) EXPECT_TRUE(is_smooth(steep_roof, on));
  EXPECT_FALSE(is_smooth(gentle_roof, "s 1", "s 2"));
}

TEST_F(Obj, AnUnsmoothedPolygonHasOneNormalEvenIfItIsBent) {
  const MeshData mesh = read(gentle_roof + "s off\nf 1 4 2 3\n");
  EXPECT_THAT(mesh.normals, AllOf(testing::SizeIs(4), Each(mesh.normals[0])));
}

TEST_F(Obj, UnusableNormalsAreComputedAndTheRestStand) {
  const MeshData mesh = read(three_vertices + "vn 0 0 0\nvn 0 4 0\nvn 1 0 0\nf 1//1 2//2 3//3\n");
  EXPECT_THAT(mesh.normals, ElementsAre(Float3{0, 0, -1}, Float3{0, 4, 0}, Float3{1, 0, 0}));
  expect_same(
      three_vertices + "vn nan nan nan\nvn -1.#IND00 -1.#IND00 -1.#IND00\nf 1//1 2//2 3//0\n",
      one_triangle);
  EXPECT_THAT(read(three_vertices + "vn 1 0 0\nf 1//1 2//1 3//1\n", Normals::kFace).normals,
              Each(Float3{0, 0, -1}));
}

TEST_F(Obj, VertexColoursRunToOneOr255) {
  for (const char* colors : {"v 0 0 0 1 0 0.2\nv 1 0 0\nv 0 1 0 0 1 0 1\n",
                             "v 0 0 0 255 0 51\nv 1 0 0\nv 0 1 0 0 255 0\n"}) {
    EXPECT_THAT(read(colors + "f 1 2 3\n"s).colors,
                ElementsAre(Float3{1, 0, 0.2F}, kNoColor, Float3{0, 1, 0}));
  }
}

TEST_F(Obj, AlphaPolypaintAndColoursThatAreNotFinite) {
  EXPECT_THAT(read("v 0 0 0 1 1 1 0.25\nv 1 0 0 1 1 1\n").alphas, ElementsAre(0.25, 1));
  EXPECT_THAT(read(three_vertices + "#MRGB 00ff0033ff00FF00\n#MRGB ff0000ff\nf 1 2 3\n").colors,
              ElementsAre(Float3{1, 0, 0.2F}, Float3{0, 1, 0}, Float3{0, 0, 1}));
  const std::string text = "v 0 0 0 1 0 0\nv 1 0 0 nan 0 0\n";
  EXPECT_THAT(read(text).colors, ElementsAre(Float3{1, 0, 0}, kNoColor));
  EXPECT_EQ(warnings(text).at(0).line, 2);
}

TEST_F(Obj, LoadsWholeInsideATaskThatHasBeenCancelled) {
  tbb::task_group group;
  std::size_t triangles = 0;
  group.run_and_wait([&] {
    group.cancel();
    triangles = load_obj(write("m.obj", one_triangle)).mesh.triangle_count();
  });
  EXPECT_EQ(triangles, 1);
}

}  // namespace
}  // namespace gouraud
