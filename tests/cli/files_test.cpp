// No file is lost, whatever is in an output's way and however the command ends.
#include <fmt/core.h>

#include <csignal>

#include "support/ball_scene.h"

namespace gouraud {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Files : public BallSceneTest {};
class PosixFiles : public BallSceneTest {};

TEST_F(Files, AFolderThatIsGivenIsAnAssetRoot) {
  write_texel("pack/art/red.png", {255, 0, 0, 255});
  write_model("pack/props/late", "map_Kd ../art/red.png");
  succeed("gouraud render pack --strict -o out/");
  succeed("gouraud test pack --models --update");
  expect_error("gouraud render pack/props --strict -o out/", "--asset-root");
}

TEST_F(PosixFiles, StandardInputHoldsAModelOrAScene) {
  write("m.x", "xof 0303txt 0032\nMesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;; }\n");
  for (const std::string input : {"quad.obj", "m.x", "ball.toml"}) {
    succeed(fmt::format("gouraud render {0} -o file.png; cat {0} | gouraud render -", input));
    EXPECT_EQ(picture("stdin.png"), picture("file.png")) << input;
  }
}

TEST_F(PosixFiles, InitAndInfoRefuseWhatTheyCannotUseOnStandardInput) {
  expect_error("gouraud init - <quad.obj", "save it first");
  succeed("set -e; gouraud init quad.obj -o a.toml; gouraud init - <a.toml");
  expect_error("gouraud info - <a.toml", "this is a scene");
  succeed("gouraud info - <quad.obj");
}

TEST_F(PosixFiles, AnStlInANamedPipeIsRefusedAndNotWaitedFor) {
  expect_error("mkfifo m.stl; echo solid >m.stl & timeout 20 gouraud render m.stl", "named pipe");
}

TEST_F(PosixFiles, TheTextureOfAModelOnStandardInputIsNotOverwritten) {
  write_texel("quad.png", {255, 0, 0, 255});
  write_model("late", "map_Kd quad.png");
  expect_error("gouraud render quad.obj - --threads 1 <late.obj", "is an input");
  EXPECT_EQ(picture("quad.png").width, 1);
}

TEST_F(PosixFiles, CompareTellsAModelByItsFirstBytes) {
  succeed("cp quad.obj old; cp quad.obj new; gouraud compare old new");
  succeed("gouraud compare - quad.obj <quad.obj");
  succeed("gouraud render quad.obj; gouraud compare - quad.png <quad.png");
  expect_error("gouraud compare old quad.png", "give two models");
  expect_error("gouraud compare old absent", "absent: error");
  expect_error("gouraud render absent --scene ball.toml", "No such file");
}

TEST_F(Files, AnImageThatStartsAsAModelDoesNotStopTheMarking) {
  write_texel("red.png", {255, 0, 0, 255});
  write("class/a/out.png", "PK\3\4 a zip file");
  write_texel("class/b/out.png", {255, 0, 0, 255});
  const Outcome outcome = run("gouraud compare red.png class/a/out.png class/b/out.png");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::HasSubstr("1 passed, 1 unreadable"));
  expect_error("gouraud compare red.png quad.obj", "give two models");
}

TEST_F(Files, NoInputIsEverOverwritten) {
  write_texel("quad.png", {255, 0, 0, 255});
  write_model("late", "map_Kd quad.png");
  expect_error("gouraud render quad.obj --texture quad.png",
               "quad.png: error: this file is an input");
  expect_error("cp ball.toml scene; gouraud render scene -o ./scene", "listed as an input");

  // Only the last input shows that the first one's output is a texture.
  write("late.toml", "lighting.ambient = 1\nobject = [{mesh = 'late.obj'}]");
  for (const std::string last : {"late.obj", "late.toml"}) {
    write_texel("ball.png", {1, 2, 3, 255});
    expect_error("gouraud render quad.obj ball.toml --threads 1 " + last, "is an input");
    EXPECT_EQ(picture("quad.png").width, 1);
    EXPECT_EQ(picture("ball.png").width, 48);
  }

  write_texel("textures/quad.png", {255, 0, 0, 255});
  write_model("far/late", "map_Kd ../textures/quad.png");
  expect_error("gouraud render quad.obj far/late.obj --threads 1 -o textures/", "is an input");
  EXPECT_EQ(picture("textures/quad.png").width, 1);
}

TEST_F(Files, AShardLeavesTheTextureOfAnotherShardsModel) {
  python("from PIL import Image; Image.new('RGB', (2, 2)).save('quad.png')");
  write_model("late", "map_Kd quad.png");
  expect_error("gouraud render quad.obj late.obj -o '{name}.png' --shard 1/2", "is an input");
  expect_error("gouraud render late.obj quad.obj -o '{name}.png' --shard 2/2", "is an input");
  EXPECT_EQ(picture("quad.png").width, 2);
}

TEST_F(Files, ADefaultNameReplacesOnlyWhatGouraudWrote) {
  // No MTL file names this texture.
  for (const std::string format : {"PNG", "BMP", "GIF"}) {
    python("from PIL import Image; Image.new('RGB', (2, 2)).save('quad.png', '" + format + "')");
    const std::string texture = read_file(path("quad.png"));
    for (const std::string options : {"", "-o ./ ball.toml", "--turntable 2 --sheet"}) {
      expect_error("gouraud render quad.obj " + options, "quad.png: error: another program made");
      EXPECT_EQ(read_file(path("quad.png")), texture) << format << options;
    }
  }
  succeed("gouraud render quad.obj -o quad.png && gouraud render quad.obj --size 5x5");
  EXPECT_EQ(picture("quad.png").width, 5);
}

TEST_F(Files, TextIsNotWrittenOverAModel) {
  write("other.obj", kQuadObj);
  expect_error("gouraud explain quad.obj --vertices -o other.obj", "not a .obj file");
  EXPECT_EQ(read_file(path("other.obj")), kQuadObj);
}

TEST_F(Files, ANameThatIsGivenReplacesAnyFileButAnInput) {
  for (const std::string command : {"render", "explain --vertices"}) {
    write("out", "earlier");
    succeed("gouraud " + command + " ball.toml -o out");
    EXPECT_NE(read_file(path("out")), "earlier") << command;
    expect_error("cp ball.toml scene; gouraud " + command + " scene -o scene", "an input");
  }
}

TEST_F(Files, AFolderWithBracesIsNoTemplate) {
  succeed(
      "mkdir 'd{0}'; gouraud render ball.toml -o 'd{0}/' && gouraud render ball.toml -o 'd{0}' "
      "&& gouraud render ball.toml -o 'd{0}/{name}-2.png'");
  EXPECT_THAT(list("d{0}"), testing::ElementsAre("ball-2.png", "ball.png"));
}

TEST_F(Files, SkipExistingSkipsOnlyWholeFiles) {
  for (const std::string type : {"png", "jpg", "npy"}) {
    const std::string render =
        "gouraud render ball.toml --turntable 4 -o 'out/{frame}." + type + "'";
    succeed("rm -rf out whole;" + render);
    succeed(
        "set -e; cp -r out whole; cd out; truncate -s 0 0.*; truncate -s -1 1.*;"
        "truncate -s 100 2.*");
    succeed(render + " --skip-existing");
    expect_same_files("out", "whole");
  }
  succeed(": >ball.png; gouraud render ball.toml --skip-existing");
  EXPECT_EQ(picture("ball.png").width, 48);
}

class Resuming : public BallSceneTest {
 protected:
  /// Expects that a file is drawn again once, and is then what a fresh render gives.
  void expect_redrawn(const std::string& options, const std::string& type) const {
    const std::string render = "gouraud render -q --size 16x16 " + options + " --json -o ";
    for (const char* status : {"written", "skipped"}) {
      EXPECT_THAT(succeed(fmt::format("{}out/a.{} --skip-existing", render, type)),
                  HasSubstr(status))
          << options;
    }
    succeed(render + "fresh/a." + type);
    expect_same_files("out", "fresh");
  }
};

TEST_F(Resuming, AnyChangeOfTheCommandDrawsAgain) {
  write_texel("paint.png", {255, 0, 0, 255});
  for (const std::string type : {"png", "jpg", "npy"}) {
    succeed("rm -rf out fresh");
    for (const char* options :
         {"ball.toml", "quad.obj", "quad.obj --size 9x9", "quad.obj -D camera.azimuth=30.000001",
          "quad.obj", "quad.obj --show normal", "quad.obj --show depth", "quad.obj --turntable 1",
          "quad.obj --scene ball.toml", "quad.obj --texture paint.png",
          "quad.obj --sweep camera.fov=20", "quad.obj --sweep camera.fov=21"}) {
      expect_redrawn(options, type);
    }
  }
  succeed("rm -r out fresh; cp quad.obj other.obj");
  for (const char* options :
       {"quad.obj", "quad.obj --sheet", "other.obj --sheet", "quad.obj other.obj --sheet",
        "other.obj quad.obj --sheet", "quad.obj --turntable 4 --sheet",
        "quad.obj --turntable 4 --atlas", "quad.obj --turntable 4 --atlas --columns 2",
        "quad.obj --turntable 3 --atlas --columns 2", "quad.obj --show color,uv --sheet",
        "quad.obj --show color,normal --sheet"}) {
    expect_redrawn(options, "png");
  }
}

TEST_F(Resuming, AnyChangeOfAFileDrawsAgainWhateverItsTime) {
  write_texel("red.png", {255, 0, 0, 255});
  write_texel("blue.png", {0, 0, 255, 255});
  // The survey does not know the second spelling, so there the model has to be loaded.
  for (const std::string statement : {"map_Kd -s 1 1 1", "MAP_KD"}) {
    for (const char* options : {"m/tile.obj", "m/tile.obj quad.obj --sheet"}) {
      succeed("rm -rf m");
      write_model("m/tile", statement + " C:\\art\\my paint.png");
      for (const char* change :
           {":", "cp red.png 'm/my paint.png'", "cp blue.png 'm/my paint.png'",
            "mkdir m/art; cp red.png 'm/art/my paint.png'", "echo Ke 0 1 0 >>m/tile.mtl",
            "echo f 1 2 3 >>m/tile.obj", "rm -r m/art m/*.png"}) {
        SCOPED_TRACE(statement + change);
        succeed(std::string(change) + "; find m -exec touch -d 2001-01-01 {} +");
        expect_redrawn(options, "png");
      }
    }
  }
}

TEST_F(Resuming, StrictKeepsNoImageWhoseDrawingGaveAWarning) {
  for (const std::string options : {"-o a.png", "--turntable 2 --atlas -o b.png"}) {
    const std::string render = "gouraud render ball.toml -q --skip-existing --json " + options;
    succeed(render);
    EXPECT_THAT(succeed(render + " --strict"), HasSubstr("skipped"));

    const std::string away = render + " -D 'camera={position=[0, 0, 9], target=[0, 0, 20], far=1}'";
    succeed(away);
    EXPECT_THAT(succeed(away), HasSubstr("skipped"));
    EXPECT_EQ(run(away + " --strict").status, 2);
  }
}

TEST_F(Files, AnExportsNamesAreNoOptionsOrDevices) {
  write("m/-a.obj", kQuadObj);
  write("m/A ux.obj", kQuadObj);
  write("s.toml", R"(object = [{mesh = "m/-a.obj"}, {mesh = "m/A ux.obj"}])");
  succeed("gouraud export s.toml -q -o out");
  EXPECT_THAT(list("out"), testing::UnorderedElementsAre("a.obj", "Aux_2.obj", "s.toml"));
}

TEST_F(Resuming, AProjectThatIsMovedIsNotDrawnAgainAndItsImagesNameNoFile) {
  write_texel("first/secret/paint.png", {255, 0, 0, 255});
  write_model("first/secret/tile", "map_Kd paint.png");
  const std::string render =
      "gouraud render secret --asset-root ../$(basename \"$PWD\") --size 8x8 -o out/ "
      "--skip-existing --json";
  succeed("cd first;" + render);
  EXPECT_THAT(succeed("cp -r first second; rm -r first; cd second;" + render),
              HasSubstr("skipped"));
  EXPECT_EQ(run("grep -a -e secret -e paint -e tile second/out/tile.png").status, 1);
}

TEST_F(Resuming, AnImageOfAnotherProgramIsNeitherTrustedNorLost) {
  python("from PIL import Image; Image.new('RGB', (2, 2)).save('mine.png')");
  expect_error("gouraud render ball.toml -o mine.png --skip-existing", "another program made");
  EXPECT_EQ(picture("mine.png").width, 2);

  python("from PIL import Image; Image.new('RGB', (2, 2)).save('paint.jpg')");
  write_model("paint", "map_Kd paint.jpg");
  expect_error("gouraud render ball.toml -o paint.jpg --skip-existing", "another program made");
  expect_error("gouraud render paint.obj -o '{name}.jpg'", "is an input");
  EXPECT_EQ(picture("paint.jpg").width, 2);
}

TEST_F(PosixFiles, ASceneFromAPipeIsAlwaysDrawn) {
  const std::string render = "gouraud render <(cat ball.toml) -o a.png --skip-existing --json;";
  EXPECT_THAT(succeed(render + render), Not(HasSubstr("skipped")));
}

TEST_F(PosixFiles, ADefaultNameIsNotWrittenThroughALinkToAnotherFile) {
  write("notes.txt", "mine");
  write("empty.txt", "");
  for (const std::string target : {"notes.txt", "empty.txt", "absent.txt"}) {
    expect_error("ln -sf " + target + " quad.png; gouraud render quad.obj", "not replaced");
  }
  EXPECT_EQ(succeed("cat *.txt"), "mine");

  write_texel("paint.png", {255, 0, 0, 255});
  write_model("late", "map_Kd paint.png");
  expect_error("ln -s paint.png link.png; gouraud render late.obj -o link.png", "is an input");
}

TEST_F(PosixFiles, AReplacedFileKeepsItsOwnerAndPermissions) {
  succeed("gouraud render ball.toml; chmod 640 ball.png");
  if (run("chown 12:34 ball.png").status != 0) GTEST_SKIP() << "only root can give a file away";
  EXPECT_EQ(succeed("gouraud render ball.toml --size 9x9; stat -c '%u %g %a' ball.png"),
            "12 34 640\n");
}

TEST_F(PosixFiles, AFailedWriteLeavesTheEarlierFileWhole) {
  write("quad.png", "earlier");
  expect_error("ulimit -f 1; gouraud render quad.obj -o quad.png", "quad.png: error: cannot write");
  EXPECT_EQ(read_file(path("quad.png")), "earlier");
  EXPECT_THAT(list(), Each(Not(StartsWith("."))));
  expect_error("gouraud render ball.toml -o - >/dev/full", "cannot write to standard output");
}

TEST_F(PosixFiles, AnInterruptOrAKillLeavesWholeImagesAndKeepsThoseThatAreDone) {
  for (const int signal : {SIGINT, SIGKILL}) {
    succeed("rm -rf out");
    write_texel("out/ball-000.png", {1, 2, 3, 255});
    const Outcome outcome = run(
        "set -m; gouraud render ball.toml --turntable 20000 --sweep image.samples=1,2 -o out/ &\n"
        "until [ -e out/ball-400.png ] || ! kill -0 $!; do sleep 0.01; done; kill -" +
        std::to_string(signal) + " $!; wait $!");
    EXPECT_EQ(outcome.status, 128 + signal);
    for (const std::string& name : list("out")) {
      if (signal == SIGKILL && name.starts_with(".gouraud-")) continue;
      EXPECT_EQ(picture("out/" + name).width, 48) << name;
    }
  }
}

TEST_F(PosixFiles, ARunClearsWhatKilledOnesLeftButNotWhatALiveOneHolds) {
  for (const char* name : {".gouraud-12-00ab.tmp", ".gouraud-13-00ab.tmp", ".gouraud-notes"}) {
    write(std::string("out/") + name, "x");
  }
  succeed("flock out/.gouraud-13-00ab.tmp gouraud render ball.toml -o out/");
  EXPECT_THAT(list("out"),
              testing::ElementsAre(".gouraud-13-00ab.tmp", ".gouraud-notes", "ball.png"));
}

TEST_F(PosixFiles, ABatchOutlivesTheReaderOfItsMessages) {
  for (int i = 0; i < 30; ++i) write_model("m/" + std::to_string(i), "map_Kd absent.png");
  succeed(
      "gouraud render m --size 4x4 -q -o out/; gouraud render m --size 5x5 -o out/ 2>&1 | true");
  ASSERT_EQ(list("out").size(), 30);
  for (const std::string& name : list("out")) EXPECT_EQ(picture("out/" + name).width, 5);
}

TEST_F(PosixFiles, APipeWithNoReaderDoesNotHoldOffASignal) {
  EXPECT_EQ(run("mkfifo pipe; timeout --kill-after 20 0.3 gouraud render ball.toml -o pipe").status,
            124);
}

}  // namespace
}  // namespace gouraud
