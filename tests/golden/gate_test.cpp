// A folder of models under guard, and references that are never lost or mistaken for one another.
#include <fmt/core.h>

#include "golden/suite_test.h"
#include "gouraud/vector.h"

namespace gouraud {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTest = "gouraud test assets --models --size 64x48 ";

class Gate : public SuiteTest {
 protected:
  Gate() {
    write_texel("assets/textures/atlas.png", {200, 100, 50, 255});
    write("assets/a/pack.mtl",
          "newmtl wood\nmap_Kd ../textures/atlas.png\nnewmtl slate\nKd 0 0 1\n");
    for (const char* name : {"barrel", "wall"}) write_house(name);
    succeed(std::string(kTest) + "--update");
  }

  /// A textured square under a plain triangle, whose tip is at a height of `tip`.
  void write_house(const std::string& name, double scale = 1, double x = 0, double tip = 3,
                   const std::string& more = "") const {
    std::string text = "mtllib pack.mtl\nvt 0 0\n";
    for (const Vec2& corner : {Vec2{-1, 0}, {1, 0}, {1, 2}, {-1, 2}, {0, tip}}) {
      text += fmt::format("v {} {} 0\n", x + scale * corner[0], scale * corner[1]);
    }
    write("assets/a/" + name + ".obj",
          text + "g front\nusemtl wood\nf 1/1 2/1 3/1 4/1\ng roof\nusemtl slate\nf 4/1 3/1 5/1\n" +
              more);
  }

  Json wall(int status = 1) const { return json(kTest, status)["scenes"][1]; }
};

TEST_F(Gate, ANewModelFailsAndARemovedOneToo) {
  write_house("new");
  EXPECT_EQ(outcomes("assets --models --size 64x48", 1),
            "a/barrel.obj=passed a/new.obj=missing a/wall.obj=passed ");
  succeed("rm assets/a/{new,wall}.obj");
  EXPECT_EQ(json(kTest, 1)["orphans"].size(), 1);
}

TEST_F(Gate, AModelThatIsScaledOrMovedFailsAndTheFailureSaysSo) {
  for (const auto& [scale, x, says] : std::vector<std::tuple<double, double, std::string>>{
           {100, 0, "its bounds grew 100 times"},
           {2, 0, "its bounds grew 2 times"},
           {0.9, 0, "its bounds shrank by 10%"},
           {0.001, 0, "its bounds shrank 1000 times"},
           {1, 0.125, "it moved by (0.125, 0, 0)"},
           {1, 50, "it moved by (50, 0, 0)"}}) {
    write_house("wall", scale, x);
    const Json result = wall();
    EXPECT_EQ(result["outcome"], "different");
    EXPECT_EQ(result["reasons"][0], says);
  }
}

TEST_F(Gate, WhatAppearsOutsideTheViewFails) {
  write_house("wall", 1, 0, 3, "v 0 40 0\nv 9 40 0\nv 0 49 0\nf 6/1 7/1 8/1\n");
  const Json result = wall();
  EXPECT_EQ(result["comparison"]["differing_pixels"], 0);
  EXPECT_EQ(result["outcome"], "different");
}

TEST_F(Gate, ARaisedVertexChangesOnlyItsOwnPart) {
  write_house("wall", 1, 0, 3.1);
  const Json result = wall();
  EXPECT_EQ(result["reasons"], Json({"its bounds grew by 3.3% along y"}));
  EXPECT_LT(result["comparison"]["bounds"]["bottom"], 22);
  EXPECT_EQ(result["surfaces"][0]["part"], "roof");
  EXPECT_EQ(result["surfaces"][0]["material"], "slate");
  EXPECT_EQ(result["objects"][0]["name"], "wall.obj");
}

TEST_F(Gate, ACameraThatTheSceneAsksForReplacesTheRecordedOne) {
  EXPECT_EQ(json(std::string(kTest) + "-D camera.azimuth=35", 1)["counts"]["different"], 2);
}

TEST_F(Gate, AFlatModelMayBeEdgeOnInSomeViewsButNotEmptyInAll) {
  const std::string views = std::string(kTest) + "--turntable 3 --references views --update ";
  expect_error(views + "-D camera.far=0.001", "empty");
  succeed(views);
}

TEST_F(Gate, AnEditedAtlasIsOneFinding) {
  const std::string views = std::string(kTest) + "--turntable 2 --references views ";
  succeed(views + "--update");
  EXPECT_THAT(list("views/a"), testing::Contains("wall.obj@001.png"));
  write_texel("assets/textures/atlas.png", {100, 100, 50, 255});

  const Json suite = json(views + "--markdown summary.md", 1);
  ASSERT_EQ(suite["groups"].size(), 1);
  EXPECT_EQ(suite["groups"][0]["scenes"], Json({"a/barrel.obj", "a/wall.obj"}));
  EXPECT_THAT(
      suite["scenes"][0]["surfaces"][0]["summary"].get<std::string>(),
      testing::ContainsRegex("barrel.obj, part 'front', material 'wood', texture .*atlas.png"));
  EXPECT_THAT(
      read_file(path("summary.md")),
      testing::ContainsRegex("2 models use `assets.textures.atlas.png`, which has changed"));

  // One command accepts all the views of one model, and the command for all still serves.
  succeed(from_path(suite["scenes"][0]["accept"]));
  EXPECT_EQ(json(views, 1)["counts"]["passed"], 2);
  succeed(from_path(suite["accept"]));
  succeed(views);
}

TEST_F(Gate, ModelsThatShareAnUnchangedAtlasAreSeparateFindings) {
  write_house("wall", 0.9);
  write_house("barrel", 0.9);
  EXPECT_EQ(json(kTest, 1)["groups"].size(), 2);
}

TEST_F(Gate, AcceptStoresTheReviewedImageOrNothing) {
  write_house("wall", 1, 0, 3.1);
  write_house("new");
  const Json suite = json(kTest, 1);
  const Image reviewed = picture("test_failures/a/wall.obj.actual.png");

  write_house("wall", 1, 0, 2.8);
  succeed("cp -r reference_images before");
  expect_error(from_path(suite["accept"]), "no longer those that were reviewed");
  expect_error(from_path(suite["scenes"][2]["accept"]), "no longer those that were reviewed");
  succeed("diff -r before reference_images");

  write_house("wall", 1, 0, 3.1);
  succeed("rm -r test_failures;" + from_path(suite["accept"]));
  EXPECT_EQ(picture("reference_images/a/wall.obj.png"), reviewed);
  succeed(kTest);
}

TEST_F(Gate, AcceptCoversTheRecordAndTheReferenceThatWasCompared) {
  // From a camera that is fitted afresh, every power of two gives the same image.
  write_house("wall", 2);
  const std::string accept = from_path(wall()["accept"]);
  write_house("wall", 256);
  expect_error(accept, "no longer those that were reviewed");

  succeed(std::string("cp -r reference_images before;") + kTest + "--update");
  write_house("wall", 2);
  expect_error(accept, "no longer those that were reviewed");

  // A checkout on Windows is the same work.
  succeed("cp -r before/* reference_images; sed -i 's/$/\\r/' assets/a/*;" + accept);
  wall(0);
}

TEST_F(Gate, AModelThatHasOutgrownItsCameraIsAcceptedFromANewOne) {
  write_house("wall", 100);
  const Json result = wall();
  const Image reviewed = picture(with_slashes(result["refitted"]));
  succeed(from_path(result["accept"]));
  EXPECT_EQ(picture("reference_images/a/wall.obj.png"), reviewed);
  wall(0);
  write_house("wall");
  wall(1);
}

TEST_F(Gate, ScenesAndModelsCanShareTheirFolderOfReferences) {
  write_scene("ball", "test.turntable = 3\n");
  EXPECT_EQ(outcomes("--update", 0), "ball=updated ball=updated ball=updated ");
  succeed(std::string(kTest) + "&& gouraud test");
  EXPECT_EQ(outcomes("assets/a/wall.obj --models --size 64x48", 0), "a/wall.obj=passed ");

  write_scene("ball", "test.turntable = 2\n");
  EXPECT_THAT(run("gouraud test --update").out, testing::ContainsRegex("ORPHAN .*ball@002.png"));
}

TEST_F(Gate, NamesStayTextInMarkdown) {
  write_house("a`b``[c](d)");
  run(std::string(kTest) + "--markdown summary.md");
  EXPECT_THAT(read_file(path("summary.md")), HasSubstr("**``` a/a`b``[c](d).obj ```**"));
}

class References : public SuiteTest {
 protected:
  References() {
    write_scene("one");
    write_scene("a/one", kBrighter);
  }

  /// As an optimiser of PNG files does.
  void strip_record(const std::string& file) const {
    python("from PIL import Image; f = '" + file + "'; Image.open(f).copy().save(f)");
  }
};

class PosixReferences : public References {};

TEST_F(PosixReferences, DoNotDependOnHowAPathIsSpelt) {
  succeed(
      "gouraud test --update; ln -s . here; ln -s scenes/a part; mkdir tests; cp -r scenes "
      "tests/shots\n"
      "gouraud test tests/shots --references tests/golden --update");
  for (const char* options :
       {"scenes/a --references reference_images/", "$PWD/here/scenes/a", "part", "part/one.toml",
        "scenes/a/../a/. --references $PWD/here/reference_images",
        "tests/shots/a/one.toml --references tests/golden",
        "tests/shots/a --references tests/golden"}) {
    EXPECT_EQ(outcomes(std::string(options) + " --update", 0), "a/one=passed ") << options;
  }
}

TEST_F(References, AreNotTakenForAnotherScenes) {
  succeed("gouraud test --only one --references golden --update");
  const Image one = picture("golden/one.png");
  succeed("cp -r scenes/a other");
  expect_error("gouraud test other --references golden --update",
               "this is the reference of scenes");
  strip_record("golden/one.png");
  expect_error("gouraud test scenes/a --references golden --update", "could be those of");
  EXPECT_EQ(picture("golden/one.png"), one);
}

TEST_F(References, WithNoRecordServeIfTheCameraIsNotFitted) {
  const std::string placed = "-D 'camera={position = [0, 0, 5], target = [0, 0, 0]}'";
  succeed("gouraud test --update " + placed);
  strip_record("reference_images/one.png");
  EXPECT_EQ(outcomes(placed, 0), "a/one=passed one=passed ");
  write_scene("one", kBrighter);
  EXPECT_THAT(run("gouraud test " + placed).out, Not(HasSubstr("revision")));
}

TEST_F(References, WithNoRecordOfAFittedCameraFailUntilAnUpdateAddsOnlyThat) {
  write_scene("one", "test.max_delta = 2\n");
  succeed("gouraud test --update");
  python(R"(
from PIL import Image
f = 'reference_images/one.png'
Image.open(f).point(lambda level: level + 1).save(f, dpi=(50, 50))
)");
  const Image theirs = picture("reference_images/one.png");
  const Json suite = json("gouraud test", 1);
  EXPECT_THAT(suite["scenes"][1]["summary"].get<std::string>(), HasSubstr("no record"));

  EXPECT_THAT(succeed(from_path(suite["accept"])), HasSubstr("only its record is new"));
  EXPECT_EQ(picture("reference_images/one.png"), theirs);
  python(R"(
from PIL import Image
image = Image.open('reference_images/one.png')
assert 'gouraud:reference' in image.text and 'Software' not in image.text and 'dpi' in image.info
)");
  succeed("gouraud test");
  EXPECT_THAT(run("gouraud test -D object.0.scale=100").out, HasSubstr("grew 100 times"));
}

TEST_F(References, WhoseRecordIsOfAnotherViewGetANewOne) {
  // This is the same direction, so no pixel differs.
  succeed("gouraud test --update");
  const std::string taller = "-D 'camera.up=[0, 2, 0]' ";
  EXPECT_EQ(outcomes(taller + "-D object.0.scale=128", 1), "a/one=different one=different ");
  EXPECT_EQ(outcomes(taller + "--update", 0), "a/one=updated one=updated ");
  succeed("gouraud test " + taller);
}

TEST_F(References, OfAnEarlierRevisionPassWhileTheirPixelsAgree) {
  succeed("gouraud test --update");
  for (const std::string revision : {"1", "2"}) {
    python("revision = " + revision + R"(
import json
from PIL import Image, PngImagePlugin
image = Image.open('reference_images/one.png')
text = PngImagePlugin.PngInfo()
text.add_text('gouraud:reference',
              json.dumps(json.loads(image.text['gouraud:reference']) | {'revision': revision}))
image.copy().save('reference_images/one.png', pnginfo=text)
)");
    succeed("gouraud test");
  }
}

TEST_F(References, FromAnotherProgramAreKeptWhenTheyAreReplaced) {
  for (const std::string number : {"1", "2"}) {
    succeed("mkdir -p reference_images");
    python("from PIL import Image; Image.new('L', (32, 24), " + number +
           ").save('reference_images/one.png')");
    const std::string screenshot = read_file(path("reference_images/one.png"));
    const std::string copy = "one.png." + number + ".bak";
    EXPECT_THAT(run("gouraud test --update").err, HasSubstr("a copy is kept as " + copy));
    EXPECT_EQ(read_file(path("reference_images/" + copy)), screenshot);
    succeed("gouraud test");
  }
  succeed("gouraud test --shading flat --update");
  EXPECT_THAT(list("reference_images"),
              testing::ElementsAre("a", "one.png", "one.png.1.bak", "one.png.2.bak"));
}

TEST_F(References, FromTheFirstReleaseSaySoWhenTheyFail) {
  // Its files have no text, and the zlib header in a chunk of its own.
  python(R"(
import os, struct, zlib
def chunk(kind, data):
    return struct.pack('>I', len(data)) + kind + data + struct.pack('>I', zlib.crc32(kind + data))
pixels = zlib.compress(bytes(24 * (1 + 3 * 32)), 1)
os.mkdir('reference_images')
open('reference_images/one.png', 'wb').write(
    b'\x89PNG\r\n\x1a\n' + chunk(b'IHDR', struct.pack('>IIBBBBB', 32, 24, 8, 2, 0, 0, 0)) +
    chunk(b'IDAT', pixels[:2]) + chunk(b'IDAT', pixels[2:]) + chunk(b'IEND', b''))
)");
  EXPECT_THAT(run("gouraud test").out,
              HasSubstr("one: its reference is from an earlier pixel revision (1,"));
}

TEST_F(PosixReferences, AreNotWrittenOverOtherKindsOfFile) {
  write("notes.txt", "mine");
  succeed("mkdir -p reference_images/a; ln -s ../notes.txt reference_images/one.png");
  python(
      "from PIL import Image; Image.new('RGB', (2, 2)).save('reference_images/a/one.png', 'BMP')");
  EXPECT_EQ(outcomes("--update", 2), "a/one=error one=error ");
  EXPECT_EQ(read_file(path("notes.txt")), "mine");
  EXPECT_THAT(read_file(path("reference_images/a/one.png")), testing::StartsWith("BM"));
}

TEST_F(References, WithNoSceneFailAWholeRunInEveryReport) {
  succeed("gouraud test --update; mv scenes/one.toml scenes/one.tml");
  EXPECT_EQ(json("gouraud test --junit j.xml --markdown s.md --report r.html", 1)["passed"], false);
  EXPECT_THAT(read_file(path("j.xml")), HasSubstr("failures=\"1\""));
  for (const char* report : {"j.xml", "s.md", "r.html"}) {
    EXPECT_THAT(read_file(path(report)), testing::ContainsRegex("reference_images.{1,2}one.png"));
  }
  EXPECT_EQ(outcomes("--orphans", 1), "");
}

TEST_F(PosixReferences, OfALinkedFolderFailOnceTheLinkIsBroken) {
  write("elsewhere/two.toml", kBall);
  succeed("ln -s ../elsewhere scenes/linked; gouraud test --update; ln -sfn ../gone scenes/linked");
  EXPECT_EQ(json("gouraud test", 1)["orphans"], Json({"reference_images/linked/two.png"}));
}

TEST_F(PosixReferences, NoReportOutlivesItsRun) {
  const std::string passes = "gouraud test --update --junit j.xml >/dev/null;";
  run(passes + "gouraud test --shading flat --junit j.xml | true");
  EXPECT_THAT(read_file(path("j.xml")), HasSubstr("failures=\"2\""));

  expect_error(passes + "gouraud test --filter one --filter 'tow*' --junit j.xml",
               "the filter 'tow*'");
  EXPECT_THAT(read_file(path("j.xml")), HasSubstr("errors=\"1\""));

  // The run waits for ever on a scene that is a pipe.
  run(passes +
      "mkfifo scenes/z.toml; gouraud test --junit j.xml & exec 3>scenes/z.toml; kill -KILL $!; "
      "wait");
  EXPECT_THAT(read_file(path("j.xml")), HasSubstr("did not finish"));
}

TEST_F(References, SixteenBitsAreComparedInFull) {
  write("a.pgm", "P5 1 1 65535\n\x03\xe8");
  write("b.pgm", "P5 1 1 65535\n\x03\x84");
  const Json result = json("gouraud compare a.pgm b.pgm", 1);
  EXPECT_EQ(result["worst_in_16_bits"]["expected"], Json({1000, 1000, 1000, 65535}));
  EXPECT_NEAR(result["mean_error"], 100 / 257.0, 1e-12);
  succeed("gouraud compare a.pgm b.pgm --max-delta 1");
  write("deep.pgm", "P5 1 1 65535\n\x04\x04");
  write("plain.pgm", "P5 1 1 255\n\x04");
  succeed("gouraud compare deep.pgm plain.pgm");
}

TEST_F(References, AFullReportKeepsACropOfEachLaterFailure) {
  // Noise cannot be compressed, so four of these are more than a report holds.
  python(R"(
import os
from PIL import Image
os.mkdir('reference_images')
for name in 'pqrs':
    open('scenes/%s.toml' % name, 'w').write(open('scenes/one.toml').read())
    Image.frombytes('RGB', (2048, 2048), os.urandom(3 << 22)).save(
        'reference_images/%s.png' % name, compress_level=0)
)");
  run("gouraud test --filter '?' --size 2048x2048 --report r.html");
  python(R"(
import json
page = open('r.html').read()
scenes = json.loads(page.split('id="data">')[1].split('</script>')[0])['scenes']
assert len(page) < 49e6 and scenes[0]['pictures']['expected']['crop'] is None
worst = scenes[3]['comparison']['worst']
for role in 'expected', 'actual', 'diff':
    crop = scenes[3]['pictures'][role]['crop']
    assert crop['left'] <= worst['x'] <= crop['right'] and crop['top'] <= worst['y'] <= crop['bottom']
)");
}

}  // namespace
}  // namespace gouraud
