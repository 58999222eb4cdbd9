// Clips, hidden parts and shared meshes, against values worked by hand.
#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "files/model/keyframes.h"
#include "gouraud/render.h"
#include "io/formats.h"
#include "renderer/mesh/prepared_mesh.h"

namespace gouraud {
namespace {

class Posing : public Formats {
 protected:
  using Json = nlohmann::json;

  /// Node 0 is the triangle x, y, z, which is accessor 0. Mesh 1 is a strip of 1,000 triangles.
  Posing() {
    add("VEC3", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    std::vector<float> strip;
    for (int i = 0; i < 1002; ++i) strip.insert(strip.end(), {i / 1000.F, i % 2 == 0 ? 1.F : 0, 0});
    add("VEC3", strip);
  }

  template <class Value = float>
  std::size_t add(const std::string& type, const std::vector<Value>& values, int code = 5126) {
    const std::size_t index = file["accessors"].size();
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const std::size_t bytes = values.size() * sizeof(Value);
    file["bufferViews"][index] = {
        {"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes}};
    file["accessors"][index] = {{"bufferView", index},
                                {"type", type},
                                {"count", values.size() / width},
                                {"componentType", code},
                                {"normalized", std::is_same_v<Value, std::int16_t>}};
    buffer_.append(reinterpret_cast<const char*>(values.data()), bytes);
    return index;
  }

  /// Adds a clip of one channel.
  void add_clip(const char* path, const char* way, const std::vector<float>& times,
                std::size_t values, int node = 0) {
    const Json sampler = {
        {"input", add("SCALAR", times)}, {"output", values}, {"interpolation", way}};
    const Json channel = {{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
    file["animations"].push_back(
        {{"samplers", Json::array({sampler})}, {"channels", Json::array({channel})}});
  }

  /// Node 0's first corner is bound to the nodes 1 and 2 in the shares 1 : 3.
  void add_skin() {
    Json& attributes = file["meshes"][0]["primitives"][0]["attributes"];
    attributes["JOINTS_0"] = add<std::uint8_t>("VEC4", {0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 5121);
    attributes["WEIGHTS_0"] = add("VEC4", {0.25, 0.75, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    file["nodes"] =
        R"([{"mesh": 0, "skin": 0}, {"children": [2]}, {"translation": [0, 2, 0]}])"_json;
    file["skins"][0] = {{"joints", {1, 2}}};
    file["skins"][0]["inverseBindMatrices"] =
        add("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1});
  }

  void load() {
    file["buffers"][0] = {{"uri", "m.bin"}, {"byteLength", buffer_.size()}};
    write("m.bin", buffer_);
    model = load_model(write("m.gltf", file.dump()));
  }

  /// Where the point x, the first corner, has gone.
  Float3 corner(double time, std::size_t clip = 0) {
    return pose(model, {clip, time}).data().positions.at(0);
  }

  std::string fault_of(const Pose& wanted) {
    return error_of([&] { pose(model, wanted); });
  }

  static auto at(double x, double y, double z) {
    return testing::Pointwise(testing::DoubleNear(1e-6), Vec3{x, y, z});
  }

  static const Geometry* geometry(const Mesh& mesh, std::size_t piece) {
    return mesh.prepared()->pieces.at(piece).geometry.get();
  }

  Json file = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [
      {"primitives": [{"attributes": {"POSITION": 0}}]},
      {"primitives": [{"attributes": {"POSITION": 1}, "mode": 5}]}]})"_json;

 private:
  std::string buffer_;
};

constexpr float kRootHalf = std::numbers::sqrt2_v<float> / 2;

TEST(ArcTangent, IsWithinItsBound) {
  for (int i = 0; i <= 10'000; ++i) {
    const double x = i / 10'000.0;
    ASSERT_NEAR(atan_degrees(x), std::atan(x) * 180 / std::numbers::pi, 1e-13) << x;
  }
}

TEST_F(Posing, LinearKeysAreBlendedAndTheEndsHold) {
  add_clip("translation", "LINEAR", {1, 2, 4}, add("VEC3", {0, 1, 0, 0, 3, 0, 8, 3, 0}));
  load();
  EXPECT_EQ(model.clips.at(0).name, "clip_0");
  EXPECT_EQ(model.clips.at(0).duration, 4);
  EXPECT_THAT(model.mesh.data().positions[0], at(1, 0, 0));
  EXPECT_THAT(corner(-1e300), at(1, 1, 0));
  EXPECT_THAT(corner(1.25), at(1, 1.5, 0));
  EXPECT_THAT(corner(3.5), at(7, 3, 0));
  EXPECT_THAT(corner(1e300), at(9, 3, 0));
  EXPECT_THAT(fault_of({.time = NAN}), testing::HasSubstr("give a number of seconds"));
}

TEST_F(Posing, AStepIsTakenAtItsTimeAsWrittenAndTwoKeysAtOneTimeAreAJump) {
  add_clip("scale", "STEP", {0, 0.3}, add("VEC3", {2, 1, 1, 5, 1, 1}));
  add_clip("scale", "LINEAR", {0, 1, 1}, add("VEC3", {2, 1, 1, 4, 1, 1, 9, 1, 1}));
  load();
  EXPECT_THAT(corner(0.299), at(2, 0, 0));
  EXPECT_THAT(corner(0.3), at(5, 0, 0));
  EXPECT_THAT(corner(0.5, 1), at(3, 0, 0));
  EXPECT_THAT(corner(1, 1), at(9, 0, 0));
}

TEST_F(Posing, ARotationTakesTheShorterWayAtAnEvenSpeed) {
  add_clip("rotation", "LINEAR", {0, 3}, add("VEC4", {0, 0, 0, 1, 0, 0, kRootHalf, kRootHalf}));
  add_clip("rotation", "LINEAR", {0, 3}, add("VEC4", {0, 0, 0, 1, 0, 0, -kRootHalf, -kRootHalf}));
  add_clip("rotation", "LINEAR", {0, 3},
           add<std::int16_t>("VEC4", {0, 0, 0, 32767, 0, 0, 23170, 23170}, 5122));
  load();
  // A third of a quarter turn. Blending the quaternions in a line would give 29.3 degrees.
  for (const std::size_t clip : {0, 1, 2})
    EXPECT_THAT(corner(1, clip), at(std::sqrt(0.75), 0.5, 0)) << clip;
}

TEST_F(Posing, CubicTangentsAreChangesInASecond) {
  // In y: from 1, leaving at 3 a second, to 5, arriving at -2 a second. The 7s are never used.
  add_clip("translation", "CUBICSPLINE", {1, 3},
           add("VEC3", {7, 7, 7, 0, 1, 0, 0, 3, 0, 0, -2, 0, 0, 5, 0, 7, 7, 7}));
  load();
  // At a quarter: 27/32 x 1 + 9/64 x 2 x 3 + 5/32 x 5 - 3/64 x 2 x -2.
  EXPECT_THAT(corner(1.5), at(1, 2.65625, 0));
  EXPECT_THAT(corner(0), at(1, 1, 0));
  EXPECT_THAT(corner(9), at(1, 5, 0));
}

TEST_F(Posing, EachMorphTargetHasItsOwnWeightInEveryKey) {
  const std::size_t lift = add("VEC3", {0, 4, 0, 0, 4, 0, 0, 4, 0});
  file["meshes"][0]["primitives"][0]["targets"] = {{{"POSITION", 0}}, {{"POSITION", lift}}};
  file["meshes"][0]["weights"] = {0, 1};
  add_clip("weights", "LINEAR", {0, 1}, add("SCALAR", {0, 0.5, 1, 0}));
  add_clip("weights", "CUBICSPLINE", {0, 1}, add("SCALAR", {7, 7, 0, 0, 8, 0, 0, 0, 0, 1, 7, 7}));
  load();
  EXPECT_THAT(model.mesh.data().positions[0], at(1, 4, 0));
  EXPECT_THAT(corner(0.25), at(1.25, 1.5, 0));
  EXPECT_THAT(corner(0.5, 1), at(2, 2, 0));  // The weights are 8 / 8 and 1 / 2.
}

TEST_F(Posing, ASkinBlendsItsJoints) {
  add_skin();
  add_clip("rotation", "STEP", {0}, add("VEC4", {0, 0, kRootHalf, kRootHalf}), 2);
  load();
  // A quarter turn about (0, 2) takes (1, 0) to (2, 3). The corner goes three quarters of the way.
  EXPECT_THAT(corner(0), at(1.75, 2.25, 0));
}

TEST_F(Posing, AMovingNodeKeepsTheRestOfItsMatrix) {
  file["nodes"][0]["matrix"] = {0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 9, 9, 9, 1};
  add_clip("translation", "STEP", {0}, add("VEC3", {0, 0, 1}));
  load();
  EXPECT_THAT(corner(0), at(0, 2, 1));
}

TEST_F(Posing, ABrokenClipIsAnErrorOnlyWhenItIsUsed) {
  const std::size_t two = add("VEC3", {0, 0, 0, 0, 0, 2});
  add_clip("translation", "LINEAR", {0, 1}, two);
  add_clip("translation", "LINEAR", {1, 0}, two);
  add_clip("translation", "LINEAR", {0, 1}, two, 5);
  add_clip("translation", "CUBICSPLINE", {0, 1}, two);
  add_clip("translation", "LINEAR", {0, NAN}, two);
  add_clip("rotation", "LINEAR", {0, 1}, two);
  add_clip("translation", "LINEAR", {}, two);
  file["animations"].push_back(3);
  load();
  EXPECT_FALSE(model.clips.at(0).fault());
  EXPECT_THAT(corner(0.5), at(1, 0, 1));
  std::size_t clip = 1;
  for (const char* words : {"out of order", "names nodes[5]", "has 2 values, but its 2 keys need 6",
                            "not finite", "VEC4", "has no keys", "not an object"}) {
    EXPECT_THAT(model.clips.at(clip).fault().value_or(Diagnostic()).message,
                testing::HasSubstr(words));
    EXPECT_THAT(fault_of({clip}),
                testing::AllOf(testing::HasSubstr(words), testing::HasSubstr("m.gltf"),
                               testing::HasSubstr("clip_" + std::to_string(clip))));
    ++clip;
  }
}

TEST_F(Posing, AJointThatIsNoNodeBreaksEveryClipOrElseTheModel) {
  add_skin();
  file["skins"][0]["joints"][1] = 8;
  EXPECT_THAT(error_of([&] { load(); }), testing::HasSubstr("names nodes[8]"));
  add_clip("scale", "STEP", {0}, add("VEC3", {1, 1, 1}));
  load();
  EXPECT_THAT(model.warnings.at(0).message, testing::HasSubstr("without its skin"));
  EXPECT_THAT(fault_of({"clip_0"}), testing::ContainsRegex("clip_0.*joints.1. names nodes.8."));
}

TEST_F(Posing, HidingAPartHidesThoseUnderItWithOrWithoutAClip) {
  file["meshes"][1]["primitives"][0]["mode"] = 3;
  file["nodes"] = R"([{"name": "arm[1]", "children": [1, 2]}, {"name": "sword", "mesh": 0},
      {"name": "string", "mesh": 1}, {"mesh": 0, "translation": [0, 0, 2]}])"_json;
  for (const bool has_clip : {false, true}) {
    if (has_clip) add_clip("scale", "STEP", {0}, add("VEC3", {1, 1, 1}));
    load();
    EXPECT_EQ(model.parts.at(2).parent, 0);
    const MeshData rest = pose(model, {.hide = {"arm[?]"}}).data();
    EXPECT_THAT(rest.positions, testing::ElementsAre(at(1, 0, 2), at(0, 1, 2), at(0, 0, 3)));
    EXPECT_THAT(rest.lines, testing::IsEmpty());
    EXPECT_EQ(rest.parts.at(0).name, "node_3");
    EXPECT_EQ(pose(model, {.hide = {"sw*"}}).line_count(), 1001);
    EXPECT_EQ(pose(model, {.hide = {"*"}}).vertex_count(), 0);
    EXPECT_THAT(fault_of({.hide = {"Sword"}}),
                testing::HasSubstr(R"("arm[1]", "sword", "string", "node_3")"));
  }
}

TEST_F(Posing, AnObjsGroupIsOnePartWhereverItsFacesAre) {
  read("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\ng a\nf 1 2 4\ng b\nf 1 2 3\ng a\nf 2 3 4\n");
  ASSERT_EQ(model.parts.size(), 2);
  const Mesh mesh = pose(model, {.hide = {"a"}});
  EXPECT_THAT(mesh.data().positions,
              testing::UnorderedElementsAre(at(0, 0, 0), at(1, 0, 0), at(0, 1, 0)));
  EXPECT_THAT(mesh.part_names(), testing::ElementsAre("b"));
  EXPECT_THAT(fault_of({"Walk"}), testing::HasSubstr("none at all"));
}

TEST_F(Posing, AnObjsObjectHoldsItsGroupsAndItsLines) {
  read("m.obj",
       "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2\no chair\ng unused\ng leg\nf 1 2 3\ng\nl 1 2 3\n"
       "o table\ng leg\nf 3 2 1\np 1\n");
  ASSERT_EQ(model.parts.size(), 4);
  const Mesh table = pose(model, {.hide = {"chair"}});
  EXPECT_EQ(table.triangle_count(), 1);
  EXPECT_EQ(table.line_count(), 1);
  EXPECT_EQ(table.point_count(), 1);
  const Mesh legless = pose(model, {.hide = {"leg"}});
  EXPECT_EQ(legless.triangle_count() + legless.point_count(), 0);
  EXPECT_EQ(legless.line_count(), 3);
}

TEST_F(Posing, PosesShareARigidPartEvenAtAScaleOfZero) {
  file["nodes"][0]["mesh"] = 1;
  add_clip("scale", "LINEAR", {0, 1}, add("VEC3", {0, 0, 0, 2, 2, 2}));
  load();
  const Mesh gone = pose(model, {"clip_0", 0});
  const Mesh grown = pose(model, {"clip_0", 1});
  EXPECT_EQ(geometry(gone, 0), geometry(grown, 0));
  EXPECT_THAT(grown.data().positions[0], at(0, 2, 0));
  const ImageSettings image = {.width = 16, .height = 16};
  const Camera camera = {.position = Vec3{0, 0, 5}, .target = Vec3{}};
  const auto picture = [&](const std::vector<Object>& objects) {
    return render(Scene{.image = image, .camera = camera, .objects = objects});
  };
  const Material glowing = {.emissive = grey(1)};
  EXPECT_EQ(picture({{.mesh = gone, .materials = {glowing}}}), picture({}));
  EXPECT_NE(picture({{.mesh = grown, .materials = {glowing}}}), picture({}));
}

TEST_F(Posing, ManyCopiesStaySharedAndAMirroredOneKeepsItsFront) {
  file["nodes"] = R"([{"mesh": 1, "scale": [-1, 1, 1]}, {"mesh": 0}, {"mesh": 1}])"_json;
  load();
  EXPECT_EQ(model.mesh.prepared()->pieces.size(), 1);
  const MeshData baked = model.mesh.data();

  file["nodes"][2]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 1;
  load();
  EXPECT_EQ(model.mesh.triangle_count(), 1003 * 1000 + 1);
  EXPECT_EQ(geometry(model.mesh, 0), geometry(model.mesh, 1003));
  EXPECT_EQ(model.mesh.part_name(1000), "node_1");
  const MeshData placed = pose(model, {.hide = {"node_2"}}).data();
  ASSERT_EQ(placed.triangles.size(), 1001);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(placed.positions[placed.triangles[0][i]], baked.positions[baked.triangles[0][i]]);
    EXPECT_THAT(placed.normals[placed.triangles[0][i]], at(0, 0, 1));
  }
}

}  // namespace
}  // namespace gouraud
