// gouraud compare and gouraud test, run as a user runs them.
#include <fmt/core.h>

#include <pugixml.hpp>

#include "golden/suite_test.h"

namespace gouraud {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Golden : public SuiteTest {
 protected:
  Golden() {
    for (const char* name : {"a", "b", "more/c"}) write_scene(name);
  }
};

class PosixGolden : public Golden {};

TEST_F(Golden, OnlyFindsASceneWhoseExtensionIsInCapitals) {
  succeed("mv scenes/b.toml scenes/B.TOML");
  EXPECT_EQ(outcomes("--only B", 1), "B=missing ");
}

TEST_F(Golden, CompareExitsAsDiffDoes) {
  write_texel("a.png", {10, 20, 30, 255});
  write("same.ppm", "P6 1 1 255\n\x0a\x14\x1e");
  write_texel("b.png", {10, 23, 30, 255});
  EXPECT_EQ(succeed("gouraud compare a.png same.ppm"), "identical (1x1)\n");
  const Json result = json("gouraud compare a.png b.png --diff out/diff.png", 1);
  EXPECT_EQ(result["differing_pixels"], 1);
  EXPECT_EQ(result["worst"]["actual"], Json({10, 23, 30, 255}));
  EXPECT_EQ(picture("out/diff.png").at(0, 0), (Rgba{255, 0, 0, 255}));
  succeed("gouraud compare a.png b.png --max-delta 3 --diff out/diff.png");
  EXPECT_NE(picture("out/diff.png").at(0, 0), (Rgba{255, 0, 0, 255}));
  succeed("gouraud compare a.png b.png --max-pixels 1");

  expect_error("gouraud compare lost.png gone.png", "lost.png");
  expect_error("head -c 40 a.png >cut.png; gouraud compare cut.png cut.png", "cut.png");
  expect_error("gouraud compare a.png b.png --diff ./b.png", "is an input");
  expect_error("gouraud compare a.png b.png --diff diff.jpg", "ends in .png");
  expect_error("gouraud compare a.png b.png --shading flat", "--scene");
}

TEST_F(Golden, CompareWithASceneNamesTheObjectAndTheMistake) {
  succeed("gouraud render scenes/a.toml; gouraud render scenes/a.toml --shading flat -o mine.png");
  const Json result = json("gouraud compare a.png mine.png --scene scenes/a.toml", 1);
  EXPECT_EQ(result["objects"][0]["name"], "ball");
  EXPECT_EQ(result["objects"][0]["pixels"], result["differing_pixels"]);
  EXPECT_EQ(result["diagnosis"]["causes"][0]["id"], "flat_shading");
}

TEST_F(Golden, AChangeFailsAndLeavesPicturesUntilItIsAccepted) {
  EXPECT_EQ(outcomes("", 1), "a=missing b=missing more/c=missing ");
  EXPECT_THAT(list("reference_images"), IsEmpty());
  succeed("gouraud test --update");
  EXPECT_EQ(outcomes("", 0), "a=passed b=passed more/c=passed ");

  write_scene("more/c", kBrighter);
  const Outcome failed = run("gouraud test");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("ball: "));
  EXPECT_THAT(
      failed.out,
      testing::ContainsRegex("\n  [^\n]*gouraud[.exe']* test --reviewed [0-9a-f]{16} --update\n$"));
  EXPECT_THAT(list("test_failures/more"), ElementsAre("c.actual.png", "c.diff.png"));
  const Image actual = picture("test_failures/more/c.actual.png");

  const auto written = std::filesystem::last_write_time(path("reference_images/a.png"));
  EXPECT_EQ(outcomes("--update", 0), "a=passed b=passed more/c=updated ");
  EXPECT_EQ(std::filesystem::last_write_time(path("reference_images/a.png")), written);
  EXPECT_EQ(picture("reference_images/more/c.png"), actual);
  EXPECT_THAT(list("test_failures/more"), IsEmpty());
}

TEST_F(Golden, AFolderOrFileInTheSuiteKeepsItsScenesNames) {
  write_scene("more [1]/a", kBrighter);
  EXPECT_EQ(outcomes("'scenes/more [1]/' --update", 0), "more [1]/a=updated ");
  EXPECT_THAT(list("reference_images"), ElementsAre("more [1]"));
  EXPECT_EQ(outcomes("./scenes/more --filter c", 1), "more/c=missing ");
  EXPECT_EQ(outcomes("scenes/more --only c", 1), "more/c=missing ");
  EXPECT_EQ(outcomes("scenes/more/c.toml", 1), "more/c=missing ");
  EXPECT_EQ(outcomes("scenes/ --filter b", 1), "b=missing ");
  EXPECT_EQ(outcomes("scenes/more --references elsewhere", 1), "c=missing ");
}

TEST_F(Golden, TheTwoReportsNeedAFileEach) {
  expect_error("gouraud test --report out --junit ./out", "would both be written");
}

TEST_F(Golden, AReportThatWasEditedIsNotReplaced) {
  for (const std::string option : {"--report r.html", "--junit r.xml", "--markdown r.md"}) {
    const std::string test = "gouraud test --update " + option + ";";
    succeed(fmt::format("set -e; rm -f r.*;{0}sed -i 's/$/\\r/' r.*;{0}", test));
    expect_error("echo Approved | tee -a r.* >/dev/null;" + test, "has been edited");
    EXPECT_EQ(succeed("tail -n 1 r.*"), "Approved\n");
  }
}

TEST_F(Golden, ADiffReplacesNoOtherImage) {
  succeed("gouraud test --update; gouraud render scenes/a.toml scenes/b.toml");
  python("from PIL import Image; Image.new('RGB', (2, 2)).save('photo.png')");
  for (const std::string image : {"photo.png", "b.png", "reference_images/b.png"}) {
    expect_error("gouraud compare a.png a.png --diff " + image, "not a diff");
  }
}

TEST_F(Golden, TheScenesToleranceApplies) {
  succeed("gouraud test --update");
  write_scene("a", std::string(kBrighter) + "test.max_delta = 26\n");
  write_scene("b", std::string(kBrighter) + "test.max_delta = 24\n");
  EXPECT_EQ(outcomes("", 1), "a=passed b=different more/c=passed ");
}

TEST_F(Golden, AnErrorOrWarningStopsOnlyItsSceneAndIsNeverAccepted) {
  succeed("gouraud test --update; cp -r reference_images before");
  write("scenes/a.toml", "image.widht = 3\n");
  write_model("scenes/model", "map_Kd lost.png");
  write("scenes/b.toml", "lighting.ambient = 1\nobject = [{mesh = 'model.obj'}]\n");
  write("scenes/unlit.toml", "object = [{shape = 'cube'}]\n");
  EXPECT_EQ(outcomes("--update", 2), "a=error b=error more/c=passed unlit=error ");
  succeed("diff -r before reference_images");
  const Outcome outcome = run("gouraud test");
  EXPECT_THAT(with_slashes(outcome.err), HasSubstr("scenes/a.toml:1: error: "));
  EXPECT_THAT(outcome.out, Not(HasSubstr("--update")));
}

TEST_F(Golden, ACorruptReferenceFailsAndCanBeReplaced) {
  succeed("gouraud test --update; truncate -s 60 reference_images/b.png");
  EXPECT_EQ(outcomes("", 2), "a=passed b=bad_reference more/c=passed ");
  EXPECT_EQ(outcomes("--update", 0), "a=passed b=updated more/c=passed ");
}

TEST_F(Golden, CheckingNothingIsAnError) {
  expect_error("mkdir empty; gouraud test empty", "no scenes");
  expect_error("gouraud test nowhere", "nowhere: error: ");
  expect_error("gouraud test --filter z", "no scene matches");
  expect_error("gouraud test --only z", "z.toml");
  expect_error("gouraud test --only ../scenes/a --update", "no scene's name");
  expect_error("gouraud test --simd abacus", "abacus");
}

TEST_F(Golden, FiltersAndShardsListOrphansButDoNotFailForThem) {
  succeed("gouraud test --update; cp reference_images/{a,old}.png");
  EXPECT_EQ(outcomes("--filter 'more/*' --filter a.toml", 0), "a=passed more/c=passed ");
  EXPECT_EQ(outcomes("--shard 1/2", 0), "a=passed more/c=passed ");
  EXPECT_EQ(outcomes("--shard 2/2", 0), "b=passed ");
  EXPECT_EQ(outcomes("--filter '[bm]*' --shard 2/2", 0), "more/c=passed ");
  EXPECT_EQ(outcomes("scenes/more/c.toml", 0), "more/c=passed ");
  for (const std::string options : {"", "--filter a", "--shard 2/2", "--shard 4/4", "--update"}) {
    const int status = options.empty() || options == "--update" ? 1 : 0;
    const Json orphans = json("gouraud test " + options, status)["orphans"];
    ASSERT_EQ(orphans.size(), 1) << options;
    EXPECT_EQ(with_slashes(orphans[0]), "reference_images/old.png");
  }
}

TEST_F(PosixGolden, FollowsLinksButNotInCirclesAndSkipsHiddenFiles) {
  write("elsewhere/d.toml", kBall);
  write("scenes/._a.toml", "\x05\x16\x07");
  succeed("ln -s ../elsewhere scenes/linked; ln -s .. scenes/more/loop");
  EXPECT_EQ(outcomes("--update", 0), "a=updated b=updated linked/d=updated more/c=updated ");
}

TEST_F(PosixGolden, TheAcceptCommandRepeatsTheRunInAnyShell) {
  const std::string check =
      R"(gouraud test "it's \$HOME" --references='-r *' --failures 'a;b' --filter '[ab]' )"
      R"(--shard 2/2 --size 8x6 -D 'object.0.name="x y"')";
  succeed(R"(mv scenes "it's \$HOME")");
  succeed(check + " | tail -n 1 >accept; sh accept");
  EXPECT_THAT(list("-r *"), ElementsAre("b.png"));
  EXPECT_EQ(picture("-r */b.png").width, 8);
  EXPECT_THAT(list("a;b"), IsEmpty());
  succeed(check);
}

TEST_F(Golden, RemovesItsOwnStalePicturesAndTouchesNoOtherFile) {
  run("gouraud test; cp test_failures/{a,kept}.actual.png");
  write_texel("test_failures/b.actual.png", {1, 2, 3, 255});
  write("scenes/a.toml", "broken");
  const Outcome outcome = run("rm scenes/more/c.toml; gouraud test");
  EXPECT_THAT(outcome.err, HasSubstr("b.actual.png: warning: "));
  EXPECT_THAT(outcome.out, Not(HasSubstr("b.actual.png")));
  run("gouraud test --update");
  EXPECT_THAT(list("test_failures"), ElementsAre("b.actual.png", "kept.actual.png", "more"));
  EXPECT_THAT(list("test_failures/more"), IsEmpty());
  EXPECT_EQ(picture("test_failures/b.actual.png").width, 1);

  run("gouraud test --report out.html --junit out.xml");
  EXPECT_THAT(run("gouraud test --report out.html --junit out.xml").err, Not(HasSubstr("out.")));
  expect_error("gouraud test --report scenes/b.toml", "not a report");
  expect_error("gouraud test --junit reference_images/b.png", "not a report");
}

TEST_F(Golden, NeverTakesATextureForAReferenceToReplace) {
  write_texel("scenes/a.png", {1, 2, 3, 255});
  write_scene("b", "material.paint.diffuse_texture = 'a.png'\n");
  expect_error(
      "gouraud test --references scenes --update -D object.0.material=paint "
      "-D material.paint.diffuse=1",
      "a scene reads this file");
  EXPECT_EQ(picture("scenes/a.png").width, 1);
}

TEST_F(PosixGolden, NamesStayTextInJsonAndXml) {
  succeed("gouraud test --update");
  write_scene("a", kBrighter);
  write("scenes/b.toml", "broken");
  write_scene("<x a=\"&\">]]>\x01\n\xff\xef\xbf\xbf");
  const Json suite = json("gouraud test --junit out.xml", 2);
  EXPECT_EQ(suite["scenes"][0]["name"], "<x a=\"&\">]]>\x01\n\uFFFD\uFFFF");

  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_file(path("out.xml").c_str()));
  const auto value = [&](const char* query) {
    return pugi::xpath_query(query).evaluate_string(xml);
  };
  EXPECT_EQ(value("//testcase[1]/@name"), "<x a=\"&\">]]>\\x01\\x0a\uFFFD\uFFFD");
  EXPECT_EQ(value("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)"), "421");
  EXPECT_THAT(value("//testcase[@name='a']/failure"), HasSubstr("worst pixel"));
  EXPECT_THAT(value("//testcase[@name='b']/error/@message"), HasSubstr("b.toml:1"));
  EXPECT_EQ(value("count(//testcase[@name='more/c']/*)"), "0");
  EXPECT_EQ(read_file(path("out.xml")).find_first_of("\x01\xff"), std::string::npos);
}

TEST_F(PosixGolden, CMakeMakesEachSceneATest) {
  write_scene("odd [1] name");
  write("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.22)
project(user NONE)
enable_testing()
add_executable(gouraud::command IMPORTED)
set_target_properties(gouraud::command PROPERTIES IMPORTED_LOCATION ")" GOURAUD_COMMAND_DIR
                          R"(/gouraud")
include(")" GOURAUD_SOURCE_DIR R"(/cmake/gouraud-golden-tests.cmake")
gouraud_add_golden_tests(OPTIONS --size 8x6)
)");
  const std::string cmake = "'" GOURAUD_CMAKE "' ";
  const std::string ctest = "'" GOURAUD_CTEST "' --test-dir out -L golden";
  succeed(cmake + "-B out -G Ninja");
  EXPECT_THAT(run(ctest).out, HasSubstr("4 tests failed out of 5"));
  succeed(cmake + "--build out --target golden_update");
  EXPECT_EQ(picture("reference_images/more/c.png").width, 8);

  write_scene("new");
  succeed(cmake + "--build out 2>&1");
  const std::string out = run(ctest).out;
  EXPECT_THAT(out, HasSubstr("1 tests failed out of 6"));
  EXPECT_THAT(out, HasSubstr("golden/new (Failed)"));

  succeed("rm scenes/new.toml scenes/a.toml;" + cmake + "--build out 2>&1");
  EXPECT_THAT(run(ctest).out, HasSubstr("golden_orphans (Failed)"));
}

}  // namespace
}  // namespace gouraud
