// A request changes plain values, and nothing else.
#include "apps/viewer/request.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "gouraud/scene_file.h"

namespace gouraud::viewer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> settings_of(const std::string& list) {
  return read_request(R"({"settings": [)" + list + "]}").settings;
}

void expect_refused(const std::string& list, const std::string& says) {
  EXPECT_THAT([&] { settings_of(list); }, ThrowsMessage<Error>(HasSubstr(says))) << list;
}

TEST(Request, SettingsAreWrittenAsTheCommandLineTakesThem) {
  EXPECT_THAT(settings_of(R"([["lighting", "shading"], "phong"], [["image", "wireframe"], true],
                             [["light", 2, "diffuse"], [20, 0.5, 0]], [["light", 0, "range"], "inf"],
                             [["material", "Paint 1", "power"], 8])"),
              ElementsAre("lighting.shading=phong", "image.wireframe=true",
                          "light.2.diffuse=[20.0,0.5,0.0]", "light.0.range=inf",
                          R"(material."Paint 1".power=8)"));
}

TEST(Request, ListsOfNamesAndOneObjectsMaterialAreWrittenToo) {
  EXPECT_THAT(
      settings_of(R"([["object", 1, "lights"], ["key", "a\"b"]],
                             [["object", 1, "materials", "Paint 1", "vertex_color"], []],
                             [["material", "m", "stage", 0, "op"], "add"])"),
      ElementsAre(R"(object.1.lights=["key","a\"b"])",
                  R"(object.1.materials."Paint 1".vertex_color=[])", "material.m.stage.0.op=add"));
}

TEST(Request, AClipsNameStaysAName) {
  EXPECT_THAT(settings_of(R"([["object", 0, "clip"], "7"], [["object", 1, "clip"], 7],
                             [["object", 2, "clip"], "a\"\nmesh='b.obj'"])"),
              ElementsAre(R"(object.0.clip="7")", "object.1.clip=7",
                          R"(object.2.clip="a\"\nmesh='b.obj'")"));
}

TEST(Request, ALightCanBeNamedAndNothingElseCan) {
  EXPECT_THAT(settings_of(R"([["light", 0, "name"], "7"], [["light", 1, "name"], "a\"\nb=1"])"),
              ElementsAre(R"(light.0.name="7")", R"(light.1.name="a\"\nb=1")"));
  expect_refused(R"([["object", 0, "name"], "a"])", "refuses the key");
}

TEST(Request, NoKeyNamesAFile) {
  for (const char* key : {R"(["object", 0, "mesh"])",
                          R"(["material", "m", "diffuse_texture"])",
                          R"(["material", "m", "specular_texture"])",
                          R"(["material", "m", "opacity_texture"])",
                          R"(["object", 0, "*"])",
                          R"(["object", 0])",
                          R"(["object"])",
                          R"(["material", "m"])",
                          R"(["object", "0.mesh", "normals"])",
                          R"(["object", 0, "segments normals"])",
                          R"(["object", 0, "encoding"])",
                          R"(["object", 9, "shape"])",
                          R"(["image", 0, "width"])",
                          R"(["object", 0, "asset_root"])",
                          R"(["object", 0, "materials", "m", "diffuse_texture"])",
                          R"(["material", "m", "stage", 0, "texture"])",
                          R"(["material", "m", "stage"])",
                          R"("object.0.mesh")",
                          R"(["object", 0, "materials"])",
                          R"(["image"])",
                          R"(["image", "width", "width"])",
                          R"(["light", "*", "range"])",
                          R"(["object", 0, "material"])",
                          "[]"}) {
    expect_refused(fmt::format(R"([{}, "secret"])", key), "refuses the key");
  }
}

TEST(Request, NoValueHoldsATableOrASecondKey) {
  for (const char* value : {R"({"mesh": "a"})", R"("{mesh='a.obj'}")", R"("1\nmesh='a.obj'")",
                            R"("a.obj")", R"("")", "null", "[1, 2]", R"([1, 2, "a"])"}) {
    expect_refused(fmt::format(R"([["object", 0, "normals"], {}])", value), "refuses the value");
  }
}

TEST(Request, AMaterialsNameStaysOnePartOfItsKey) {
  for (const char* name : {R"(m.diffuse_texture=a.png #)", R"(m\".diffuse_texture=\"a.png)",
                           R"(m\\)", R"('\n)", "\xE8\xB5\xA4", ""}) {
    const std::vector<std::string> settings =
        settings_of(fmt::format(R"([["material", "{}", "power"], 7])", name));
    const std::string scene = scene_text("scene.toml", {.settings = settings, .text = "[image]"});
    EXPECT_THAT(scene, HasSubstr("\"]\npower = 7 ")) << name;
    EXPECT_THAT(scene, testing::Not(HasSubstr("\ndiffuse_texture"))) << name;
  }
}

TEST(Request, SizesStopAtTheLimits) {
  EXPECT_THAT(settings_of(R"([["image", "width"], 4096], [["object", 0, "segments"], 256])"),
              ElementsAre("image.width=4096", "object.0.segments=256"));
  for (const char* value : {"0", "4097", "1e4", "-1", R"("16384")", R"("0x4000")", "4294967297"}) {
    expect_refused(fmt::format(R"([["image", "width"], {}])", value), "from 1 to 4096");
    expect_refused(fmt::format(R"([["image", "height"], {}])", value), "from 1 to 4096");
  }
  expect_refused(R"([["object", 0, "segments"], 257])", "from 1 to 256");

  const std::string setting = R"([["image", "samples"], 1])";
  std::string most = setting;
  for (std::size_t i = 1; i < kMaxSettings; ++i) most += "," + setting;
  EXPECT_EQ(settings_of(most).size(), 2000);
  expect_refused(most + "," + setting, "at most 2000");
}

TEST(Request, AnyOtherBodyIsAnError) {
  const std::string deep =
      R"({"settings": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}";
  for (const std::string& body :
       std::vector<std::string>{"", "[]", "{", R"({"settings": 1})", R"({"settings": [1]})",
                                R"({"x": -1})", R"({"y": "1"})", "{\"\xFF\": 1}", deep}) {
    EXPECT_THROW(read_request(body), Error) << body.substr(0, 40);
  }
}

}  // namespace
}  // namespace gouraud::viewer
