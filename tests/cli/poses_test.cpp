// Clips, hidden parts, lists of cameras and `info`, end to end.
#include <nlohmann/json.hpp>

#include "puppet.h"
#include "support/ball_scene.h"

namespace gouraud {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Poses : public BallSceneTest {
 protected:
  Poses() {
    write_puppet(*this, "hero");
    write("stage.toml", R"(
      image = {width = 48, height = 32}
      lighting = {ambient = 1}
      object = [{shape = "plane"}, {mesh = "quad.obj"}, {mesh = "hero.gltf"}])");
  }

  json pictures(const std::string& arguments) const {
    return json::parse(succeed("gouraud render -q --json " + arguments))["pictures"];
  }

  std::size_t skipped(const std::string& arguments) const {
    return std::ranges::count_if(pictures("--skip-existing " + arguments),
                                 [](const json& entry) { return entry["status"] == "skipped"; });
  }
};

class Cameras : public Poses {};
class Info : public Poses {};

TEST_F(Poses, ClipAndHideGoToTheModelsThatHaveThem) {
  succeed(
      "set -e; gouraud render stage.toml -o rest.png\n"
      "gouraud render stage.toml --hide '*_Shield' --clip Walk --hide Hat -D object.2.time=1 -o "
      "a.png\n"
      "gouraud render stage.toml -D object.2.clip=0 -D object.2.time=1 -o b.png "
      "-D 'object.2.hide=[\"Left_Shield\", \"Hat\"]'");
  EXPECT_EQ(picture("a.png"), picture("b.png"));
  EXPECT_NE(picture("a.png"), picture("rest.png"));
  expect_error("gouraud render stage.toml --clip Run", R"("Walk")");
  expect_error("gouraud render stage.toml --hide Hat --hide Cape", R"("Left_Shield")");
  expect_error("gouraud render stage.toml --clip 1", "Broken");
  expect_error("gouraud render ball.toml --clip Walk", "no model");
  expect_error("gouraud render hero.gltf --frames 4", "add --clip");
}

TEST_F(Poses, TheGroundStaysPutUnderAJump) {
  const std::string render = "gouraud render " GOURAUD_SOURCE_DIR
                             "/scenes/assets/lamp.glb --size 64 --clip Hop --frames 4 ";
  succeed("set -e\n" + render + "--shadows -o 'one-{frame}.png'\n" + render +
          "-D light.0.shadows=true -D image.ground_shadow=0.5 -D image.ground_level=0 -o "
          "'level-{frame}.png'\n" +
          render + "-o 'none-{frame}.png'");
  for (const std::string frame : {"0", "1", "2", "3"}) {
    EXPECT_EQ(picture("one-" + frame + ".png"), picture("level-" + frame + ".png"));
    EXPECT_NE(picture("one-" + frame + ".png"), picture("none-" + frame + ".png"));
  }
}

TEST_F(Cameras, EachHasOneGroundThroughAJump) {
  const std::string render = "\ngouraud render " GOURAUD_SOURCE_DIR
                             "/scenes/assets/lamp.glb --size 64 --clip Hop --frames 4 --shadows ";
  write("c.json", R"([{}, {"up": [0, -1, 0]}])");
  succeed("set -e" + render + "--cameras c.json -o 'listed-{frame}.png'" + render +
          "-o 'y-{frame}.png'" + render + "--up -y -o 'minus-y-{frame}.png'");
  for (int i = 0; i < 4; ++i) {
    const auto frame = [&](const std::string& name, int number) {
      return picture(name + std::to_string(number) + ".png");
    };
    EXPECT_TRUE(frame("listed-", i) == frame("y-", i)) << i;
    EXPECT_TRUE(frame("listed-", 4 + i) == frame("minus-y-", i)) << i;
  }
}

TEST_F(Poses, EveryCommandTakesThem) {
  const std::string pose = " --clip Walk --hide Hat -D object.2.time=1";
  succeed("set -e; gouraud render stage.toml -o a.png" + pose +
          "\ngouraud init stage.toml -o b.toml" + pose + "\ngouraud export stage.toml -o out" +
          pose + "\ngouraud render b.toml\n" +
          "gouraud render out/stage.toml -o c.png\ngouraud explain stage.toml --pixel 9,9" + pose +
          "\ngouraud test stage.toml --update" + pose);
  for (const char* name : {"b.png", "c.png", "reference_images/stage.png"}) {
    EXPECT_EQ(picture(name), picture("a.png")) << name;
  }
  const auto triangles = [&](const std::string& more) {
    return json::parse(succeed("gouraud bench stage.toml --frames 1 --json" + more))["triangles"]
        .get<int>();
  };
  EXPECT_EQ(triangles(pose), triangles("") - 1);
}

TEST_F(Poses, AClipWithNoNameIsTheModelAtRest) {
  const std::string walk = "gouraud render stage.toml -D object.2.clip=Walk -D object.2.time=1 ";
  succeed("set -e; gouraud render stage.toml -o rest.png\n" + walk + "-o walk.png");
  EXPECT_THAT(run(walk + "--clip '' -o undone.png").err, HasSubstr("no effect without a clip"));
  EXPECT_NE(picture("walk.png"), picture("rest.png"));
  EXPECT_EQ(picture("undone.png"), picture("rest.png"));
}

TEST_F(Poses, AnAtlasHasARowForEachDirectionAndOneCameraFit) {
  const std::string frames = "hero.gltf --clip Walk --frames 4 --turntable 3 --size 32 ";
  const json sheet = pictures(frames + "--atlas --threads 3")[0];
  ASSERT_EQ(sheet["width"], 4 * 32);
  ASSERT_EQ(sheet["height"], 3 * 32);
  const json singles = pictures(frames + "--background transparent -o 'one/{frame}.png'");
  const Image atlas = picture("hero.png");
  for (int i = 0; i < 12; ++i) {
    const json& cell = sheet["cells"][i];
    EXPECT_EQ(cell["time"], i % 4 * 0.5);
    EXPECT_EQ(singles[i]["time"], cell["time"]);
    EXPECT_EQ(cell["camera"], sheet["cells"][i / 4 * 4]["camera"]);
    const Image single = picture("one/" + std::to_string(i) + ".png");
    for (int k = 0; k < 32 * 32; ++k) {
      const int x = k % 32;
      const int y = k / 32;
      ASSERT_EQ(atlas.at(i % 4 * 32 + x, i / 4 * 32 + y), single.at(x, y)) << i;
      ASSERT_TRUE((x % 31 != 0 && y % 31 != 0) || single.at(x, y)[3] == 0) << "cut off: " << i;
    }
  }
  EXPECT_NE(picture("one/0.png"), picture("one/1.png"));
}

TEST_F(Poses, TheOriginIsWhereTheModelsCornerIsDrawn) {
  // Ten pixels a unit, and the origin is 2 units left of the middle and 1 below it.
  const json entry = pictures(
      "hero.gltf --hide '*_Shield' --size 80x60 --show part -o a.npy -D "
      "'camera={projection=\"orthographic\", height=6, position=[2,1,5], target=[2,1,0]}'")[0];
  EXPECT_NEAR(entry["origin"][0], 20, 1e-9);
  EXPECT_NEAR(entry["origin"][1], 40, 1e-9);
  python("import numpy as np\npart = np.load('a.npy'); names = " + entry["names"].dump() + R"(
assert part.dtype == np.int32 and part.shape == (60, 80)
assert names[part[39, 20]] == 'Body' and names[part[29, 20]] == 'Hat'
assert part[40, 20] == part[39, 19] == -1)");
  EXPECT_EQ(pictures("hero.gltf --show material")[0]["names"], json({"Cloth"}));
}

TEST_F(Poses, SkipExistingSeesEveryChangeOfPoseOrCamera) {
  const std::string scene = "stage.toml --clip Walk ";
  EXPECT_EQ(skipped(scene + "--frames 2"), 0);
  EXPECT_EQ(skipped(scene + "--frames 2"), 2);
  EXPECT_EQ(skipped(scene + "--frames 3"), 0);
  EXPECT_EQ(skipped(scene + "--frames 3 --hide Hat"), 0);
  write("c.json", R"([{"azimuth": 10}, {"azimuth": 20}])");
  EXPECT_EQ(skipped(scene + "--cameras c.json"), 0);
  write("c.json", R"([{"azimuth": 10}, {"azimuth": 21}, {}])");
  EXPECT_EQ(skipped(scene + "--cameras c.json"), 1);
}

TEST_F(Cameras, EachEntryIsTheScenesCameraWithItsKeys) {
  write("c.json",
        "\xEF\xBB\xBF"
        R"([{"azimuth": 70, "zoom": 2}, {"position": [1, 2, 9]}, {"zoom": 2}])");
  succeed(
      "set -e; gouraud render ball.toml -D 'camera={fov=20, zoom=2}' -o c.png\n"
      "gouraud render ball.toml -D camera.fov=20 -D 'camera.position=[0,0,7]' --cameras "
      "c.json\n"
      "gouraud render ball.toml -D 'camera={fov=20, azimuth=70, zoom=2}' -o a.png\n"
      "gouraud render ball.toml -D 'camera={fov=20, position=[1, 2, 9]}' -o b.png");
  EXPECT_EQ(picture("ball-000.png"), picture("a.png"));
  EXPECT_EQ(picture("ball-001.png"), picture("b.png"));
  EXPECT_EQ(picture("ball-002.png"), picture("c.png"));
}

TEST_F(Cameras, AnEntrysKeyDropsAMatrixThatWouldOverruleIt) {
  write("c.json", R"([{"up": [1, 0, 0], "near": 0.5}])");
  succeed(
      "set -e; gouraud render ball.toml --cameras c.json -o listed.png -D 'camera={"
      "world_to_camera=[[1,0,0,0],[0,-1,0,0],[0,0,-1,9],[0,0,0,1]], "
      "projection_matrix=[[1,0,0,0],[0,1,0,0],[0,0,-1,-1],[0,0,-1,0]]}'\n"
      "gouraud render ball.toml -D 'camera={up=[1,0,0], near=0.5}' -o own.png");
  EXPECT_TRUE(picture("listed.png") == picture("own.png"));
}

TEST_F(Cameras, ThoseThatJsonPrintsGiveTheSameImages) {
  for (const std::string key : {"fov=70", "projection=orthographic", "handedness=left"}) {
    json cameras;
    for (const json& entry : pictures("ball.toml --turntable 3 -o a/ -D camera." + key)) {
      cameras.push_back(entry["camera"]);
    }
    write("c.json", cameras.dump());
    succeed("gouraud render ball.toml --cameras c.json -o b/");
    expect_same_files("a", "b");
  }
}

TEST_F(Cameras, AnErrorNamesTheEntryAndTheKeyAndNothingIsWritten) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"([{}, {"azimut": 1}])", R"(entry 1: unknown key "azimut"; did you mean)"},
      {R"([{}, {"up": [0, true, 1]}])", "entry 1: camera.up must be three numbers"},
      {R"([{}, {}, {"fov": 200}])", "entry 2: camera.fov is 200"},
      {R"([{}, {"position": [0, 5, 0], "target": [0, 0, 0]}])", "entry 1: "},
      {"[{}, 3]", "entry 1: a camera is an object"},
      {R"([{"up": )" + std::string(99999, '[') + std::string(99999, ']') + R"(, "fov": 9}])",
       "camera.up"},
      {"[]", "one or more"},
      {"[{},\n{", "line 2"}};
  for (const auto& [text, says] : cases) {
    write("c.json", text);
    expect_error("gouraud render ball.toml --cameras c.json -o out/", says);
  }
  EXPECT_FALSE(list().contains("out"));
}

TEST_F(Info, ListsWhatTheModelHoldsInSortedLines) {
  EXPECT_EQ(succeed("gouraud info hero.gltf | grep -v '^ '"),
            "triangles 3\n"
            "bounds [-1, 0, 0] to [1, 2, 0]\n"
            "part \"Body\"\n"
            "part \"Hat\" in \"Body\"\n"
            "part \"Left_Shield\" in \"Body\"\n"
            "material \"Cloth\"\n"
            "clip \"Broken\" 1.000 s\n"
            "clip \"Walk\" 2.000 s\n");
  EXPECT_THAT(succeed("gouraud info hero.gltf"), HasSubstr("\n  offset [0, 1, 0]\n"));
  const json info = json::parse(succeed("gouraud info hero.gltf --json"));
  EXPECT_EQ(info["triangles"], 3);
  EXPECT_EQ(info["bounds"], json::parse("[[-1, 0, 0], [1, 2, 0]]"));
  EXPECT_EQ(info["clips"][0]["name"], "Walk");
  EXPECT_EQ(info["clips"][0]["duration"], 2);
  EXPECT_TRUE(info["clips"][1].contains("fault"));
  EXPECT_EQ(info["textures"], json::array());
  expect_error("gouraud info ball.toml", "one of its models");
}

TEST_F(Info, DependsOnTheTexelsAndNotOnThePlace) {
  write_model("a/tile", "map_Kd paint.png");
  write_texel("a/paint.png", {1, 2, 3, 255});
  const std::string text = succeed("gouraud info a/tile.obj");
  EXPECT_THAT(text, HasSubstr("texture \"paint.png\" 1x1"));
  EXPECT_EQ(succeed("cp -r a b; cd b; gouraud info tile.obj"), text);
  write_texel("a/paint.png", {1, 2, 4, 255});
  EXPECT_NE(succeed("gouraud info a/tile.obj"), text);
}

TEST_F(Info, ANameStaysOnItsLine) {
  EXPECT_THAT(
      succeed(R"(sed -i 's/"Hat"/"a\\nb\\u001b\\u009b"/' hero.gltf; gouraud info hero.gltf)"),
      HasSubstr(R"(part "a\nb\u001b\u009b" in)"));
}

}  // namespace
}  // namespace gouraud
