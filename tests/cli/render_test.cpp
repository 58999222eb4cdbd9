// render, init and bench, end to end.
#include <nlohmann/json.hpp>

#include "gouraud/render.h"
#include "support/ball_scene.h"

namespace gouraud {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Render : public BallSceneTest {};
class PosixRender : public BallSceneTest {};

TEST_F(Render, WritesNamePngInTheCurrentFolderSilently) {
  EXPECT_EQ(succeed("mkdir here; cd here; gouraud render ../ball.toml ../quad.obj"), "");
  EXPECT_THAT(list("here"), ElementsAre("ball.png", "quad.png"));
  EXPECT_EQ(picture("here/ball.png").width, 48);
  EXPECT_GT(picture("here/quad.png").at(400, 300)[0], 100);
}

TEST_F(Render, ShortOptionsAreSettingsAndTheLastWins) {
  succeed(
      "gouraud render -D image.width=9 ball.toml --size 20x10 -D image.height=12 --samples 4 "
      "--shading flat --wireframe --background 0,0,1 --up -z -o new/folder/a.png\n"
      "gouraud render ball.toml -o b.png -D lighting.shading=flat -D 'camera.up=[0,0,-1]' "
      "-D 'image={width=20, height=12, samples=4, wireframe=true, background=\"#0000ff\"}'");
  EXPECT_EQ(picture("new/folder/a.png"), picture("b.png"));
  EXPECT_EQ(picture("b.png").at(0, 0), (Rgba{0, 0, 255, 255}));
}

TEST_F(Render, StandardOutputGetsTheFramesInOrder) {
  succeed("gouraud render ball.toml --turntable 3");
  std::string stream = succeed("gouraud render ball.toml --turntable 3 -o - --threads 4");
  for (const char* name : {"ball-000.png", "ball-001.png", "ball-002.png"}) {
    const std::size_t end = stream.find("IEND") + 8;  // The last chunk's name and its checksum.
    EXPECT_EQ(decode_image(stream.substr(0, end)), picture(name));
    stream.erase(0, end);
  }
  EXPECT_EQ(stream, "");
  EXPECT_NE(picture("ball-000.png"), picture("ball-001.png"));
}

TEST_F(Render, BadArgumentsExitWithTwoAndWriteNothing) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--size 20x", "640x480"},
      {"--threads -1", "whole number"},
      {"--simd mmx", "mmx"},
      {"--shard 0/2", "from 1 to 2"},
      {"--shard 2", "I/N"},
      {"--turntable 0", "--turntable"},
      {"--turntable 2000000", "at most 1000000 frames"},
      {"--sweep image.width", "key and its values"},
      {"--sweep image.width=1,2 --sweep image.width=3,4", "twice"},
      {"--up w", "x, y, z"},
      {"--nonsense", "--nonsense"},
      {"-o '{nam}.png'", "{name}"},
      {"-o '{frame:9999}'", "too long"},
      {"-o a.avif", "ends in .png, .jpg, .webp or .npy"},
      {"-o a.json", "ends in .png, .jpg, .webp or .npy"},
      {"-o --sheet", "--sheet is an option"},
      {"--columns 2", "add --sheet"},
      {"-o - --json", "standard output"},
      {"--turntable 2 -o a.png", "frame 0 of ball.toml and frame 1 of ball.toml"},
      {"./ball.toml", "would both be written"},
      {"quad.obj -o -", "one input"},
      {"--turntable 4 --sheet --size 9000x9000", "past the limit"},
  };
  for (const auto& [arguments, says] : cases) {
    expect_error("gouraud render ball.toml " + arguments, says);
  }
  expect_error("gouraud", "no subcommand");
  expect_error("gouraud rendr ball.toml", "rendr");
  EXPECT_THAT(list(), ElementsAre("ball.toml", "quad.obj"));
}

TEST_F(Render, ABadInputDoesNotStopTheBatch) {
  write("bad.toml", "[image]\nwidth = 0\n");
  write("bad.png", "earlier");
  const Outcome outcome = run("gouraud render bad.toml none.obj ball.toml --json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::StartsWith("bad.toml:2: error: image.width is 0"));
  const json result = json::parse(outcome.out);
  EXPECT_EQ(result["errors"].size(), 2);
  EXPECT_EQ(result["pictures"][1]["status"], "failed");
  EXPECT_EQ(result["pictures"][2]["status"], "written");
  EXPECT_EQ(picture("ball.png").height, 32);
  EXPECT_EQ(read_file(path("bad.png")), "earlier");
}

TEST_F(Render, FirstMistakesGetTheirRemedy) {
  expect_error("gouraud ball.toml", "run: gouraud render ball.toml");
  expect_error("gouraud --size 9x9 render ball.toml", "put options after it");
  expect_error("gouraud render ball.toml out.png", "put -o before");
  expect_error("gouraud init quad.obj -o scene.png", "ends in .toml");
  expect_error("gouraud explain ball.toml --row 1 --plot -o row.png", "ends in .svg");
  expect_error("gouraud render ball.toml -D 'light=[]' --shadows", "the scene has no light.0");
  expect_error("gouraud test", "gouraud init model.obj -o scenes/");
  expect_error("gouraud test . --only ball.toml", "without .toml");
  EXPECT_EQ(succeed("gouraud help"), succeed("gouraud --help"));
  EXPECT_EQ(succeed("gouraud help render"), succeed("gouraud render --help"));
}

TEST_F(Render, AnEmptyPictureIsAWarningAndUnderStrictAnError) {
  const std::string command = "gouraud render ball.toml -D light.key.enabled=false";
  expect_error(command + " --strict", "ball.toml: error: the picture is unlit");
  EXPECT_FALSE(list().contains("ball.png"));
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("ball.toml: warning: the picture is unlit"));
  succeed(command + " --quiet");
}

TEST_F(Render, ACameraThatFittingMakesDegenerateIsReportedAtItsLine) {
  write("top.toml", "object = [{shape = 'cube'}]\n[camera]\nposition = [0, 5, 0]\n");
  expect_error("gouraud render top.toml", "top.toml:2: error:");
}

TEST_F(Render, DepthStatesItsScale) {
  const Outcome outcome = run("gouraud render ball.toml --show depth --json");
  EXPECT_THAT(outcome.err, HasSubstr("from white at"));
  const json scale = json::parse(outcome.out)["pictures"][0]["depth_scale"];
  EXPECT_LT(scale["white"], scale["black"]);
}

TEST_F(Render, SweepsGiveEveryCombinationWithTheLastFastest) {
  succeed(
      "gouraud render ball.toml --sweep 'image.background=[1,0,0],[0,1,0]' "
      "--sweep image.width=20,21,22 -o 'sweep/{frame}.png'");
  EXPECT_EQ(list("sweep").size(), 6);
  EXPECT_EQ(picture("sweep/2.png").at(0, 0), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(picture("sweep/4.png").at(0, 0), (Rgba{0, 255, 0, 255}));
  EXPECT_EQ(picture("sweep/4.png").width, 21);
}

TEST_F(Render, ATurntableKeepsTheWholeSceneInEveryFrame) {
  succeed("gouraud render ball.toml --turntable 12 --size 64x64 --show object -o turn/");
  ASSERT_EQ(list("turn").size(), 12);
  for (const std::string& name : list("turn")) {
    const Image frame = picture("turn/" + name);
    for (int i = 0; i < 64; ++i) {
      for (const Rgba& edge : {frame.at(i, 0), frame.at(i, 63), frame.at(0, i), frame.at(63, i)}) {
        ASSERT_EQ(edge, (Rgba{0, 0, 0, 255})) << name;
      }
    }
  }
}

TEST_F(Render, ShardsTogetherGiveTheWholeBatchOnce) {
  const std::string batch = "gouraud render ball.toml quad.obj --size 16x16 --turntable 3 -q ";
  succeed(batch + "-o whole/; for i in 1 2 3 4; do " + batch + "-o $i/ --shard $i/4; done");
  EXPECT_THAT(list("1"), ElementsAre("ball-000.png", "quad-001.png"));
  EXPECT_EQ(succeed("ls [1-4]/* | wc -l; mkdir all; mv [1-4]/* all"), "6\n");
  expect_same_files("whole", "all");
  succeed(batch + "-o none/ --shard 7/7");
  EXPECT_THAT(list("none"), IsEmpty());
}

TEST_F(Render, SkipExistingDrawsOnlyWhatIsMissing) {
  succeed("gouraud render ball.toml --turntable 2 --shard 2/2; touch -d @5 ball-001.png");
  const json result =
      json::parse(succeed("gouraud render ball.toml --turntable 2 --skip-existing --json"));
  EXPECT_EQ(result["pictures"][1]["status"], "skipped");
  EXPECT_EQ(succeed("stat -c %Y ball-001.png"), "5\n");
  EXPECT_EQ(picture("ball-000.png").width, 48);
}

TEST_F(PosixRender, ProgressShowsOnATerminalWithAnEstimate) {
  succeed(
      "script -qfc 'echo $$ >pid; exec gouraud render ball.toml --turntable 90000 -o out/' screen "
      ">/dev/null &\n"
      "until grep -qs left screen || ! kill -0 $!; do sleep 0.01; done; kill $(cat pid); wait");
  EXPECT_THAT(read_file(path("screen")),
              testing::ContainsRegex("\\] [0-9]+/90000, [0-9]+:[0-9][0-9] left"));
}

TEST_F(PosixRender, ThreadsMayOutnumberTheCores) {
  EXPECT_THAT(
      succeed("gouraud render ball.toml --turntable 20000 --threads 67 -o out/ &\n"
              "until [ $(ls /proc/$!/task | wc -l) -ge 67 ] || ! kill -0 $!; do sleep 0.01; done\n"
              "kill $! && echo reached; wait $! 2>/dev/null; true"),
      HasSubstr("reached"));
}

class PosixLittleMemory : public Render {
 protected:
  void SetUp() override {
    if (run("ulimit -v 300000; gouraud --version").status != 0) {
      GTEST_SKIP() << "a sanitizer needs more address space";
    }
  }
};

TEST_F(PosixLittleMemory, ABatchNeedsNoMoreThanAFewOfItsModels) {
  // Each model has a texture of its own, which takes 11 MB once it is loaded.
  succeed("gouraud render quad.obj --size 1024x1024 -o paint.png");
  for (int i = 0; i < 100; ++i) {
    const std::string name = std::to_string(i);
    write_model(std::filesystem::path(name) / name, "map_Kd paint.png");
    std::filesystem::create_hard_link(path("paint.png"), path(name + "/paint.png"));
  }
  succeed("ulimit -v 150000; gouraud render */*.obj --size 8x8 --threads 1 --strict -o out/");
  EXPECT_EQ(list("out").size(), 100);
}

TEST_F(PosixLittleMemory, ASmallImageNeedsLittle) {
  succeed("ulimit -d 60000; gouraud render quad.obj --size 8x8");
}

TEST_F(PosixLittleMemory, RunningOutOfMemoryOrThreadsIsAnError) {
  const std::string limited = "ulimit -v 300000; gouraud render ball.toml ";
  expect_error(limited + "--threads 1 --size 16384x16384", "out of memory");
  expect_error(limited + "--threads 1 --size 99999x99999", "from 1 to 16384");
  expect_error(limited + "--threads 1 -D object.0.segments=100000", "past the limit");
  expect_error(limited + "--threads 1000 --turntable 5000", "--threads");
}

TEST_F(Render, InitGivesTheSamePictureAsRender) {
  write_texel("green.png", {0, 255, 0, 255});
  const std::string mesh = " quad.obj --up z --texture green.png --size 40x30";
  succeed("set -e; mkdir far; gouraud render" + mesh + "; gouraud init" + mesh + " >far/a.toml\n" +
          "gouraud init" + mesh + " -o far/b.toml; cd far; gouraud render a.toml b.toml --strict");
  EXPECT_EQ(picture("far/a.png"), picture("quad.png"));
  EXPECT_EQ(picture("far/b.png"), picture("quad.png"));
  EXPECT_EQ(picture("quad.png").at(20, 15)[0], 0);
  EXPECT_GT(picture("quad.png").at(20, 15)[1], 100);
  EXPECT_THAT(read_file(path("far/b.toml")), HasSubstr("mesh = \"../quad.obj\""));
  expect_error("gouraud init quad.obj -o far/b.toml", "exists");
  expect_error("gouraud init none.obj", "none.obj");
}

TEST_F(Render, InitSaysWhereTheModelIsAndWhatItsMaterialsAreCalled) {
  write_model("tile", "Kd 1 0 0");
  succeed("gouraud init tile.obj -D 'object.0.translate=[5, 0, 0]' -o scenes/");
  const std::string scene = read_file(path("scenes/tile.toml"));
  EXPECT_THAT(scene, HasSubstr("looks at [5, 0, 0]"));
  EXPECT_THAT(scene, HasSubstr("\n#   Paint 1\n"));
}

TEST_F(Render, BenchReportsItsTimings) {
  const json result = json::parse(succeed("gouraud bench ball.toml --frames 3 --threads 3 --json"));
  for (const char* key : {"load_ms", "frame_ms", "encode_ms"}) EXPECT_GT(result[key], 0) << key;
  EXPECT_EQ(result["threads"], 3);
  EXPECT_THAT(succeed("gouraud bench ball.toml --simd scalar"), HasSubstr("scalar"));
}

TEST_F(Render, HelpVersionAndManualDescribeTheCommand) {
  EXPECT_THAT(succeed("gouraud --version"), HasSubstr(instruction_sets().front()));
  EXPECT_THAT(succeed("gouraud render --help"), HasSubstr("gouraud render model.obj"));
  expect_error("gouraud draw", "'draw' is no subcommand; start with one of render, ");
  EXPECT_THAT(succeed("gouraud --manual"), HasSubstr("\\-\\-skip\\-existing"));
}

}  // namespace
}  // namespace gouraud
