// An object's clip, time and hide.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gouraud/export.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "support/workspace.h"

namespace gouraud {
namespace {

class PoseKeys : public testing::Test, public Workspace {
 protected:
  LoadedScene load_lamp(const std::vector<std::string>& settings) const {
    return load_scene(lamp, {.settings = settings, .assets = cache});
  }

  std::string refusal(const std::string& object) const {
    try {
      load_scene(write("scene.toml", "[[object]]\n" + object));
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  const std::filesystem::path lamp =
      write("lamp.glb", read_file(GOURAUD_SOURCE_DIR "/scenes/assets/lamp.glb"));
  const std::shared_ptr<AssetCache> cache = make_asset_cache();
  const std::vector<std::string> bowing = {"object.*.clip=Bow", "object.*.time=0.5",
                                           "object.*.hide=B?x", "image.width=80",
                                           "image.height=60"};
};

TEST_F(PoseKeys, AModelIsLoadedOnceAndPosedOnceForEachPose) {
  const LoadedScene first = load_lamp(bowing);
  const LoadedScene later = load_lamp({"object.0.clip=0", "object.0.time=1"});
  EXPECT_EQ(model_of(first, 0), model_of(later, 0));
  EXPECT_EQ(load_lamp(bowing).scene.objects[0].mesh.prepared(),
            first.scene.objects[0].mesh.prepared());
  EXPECT_THAT(first.scene.objects[0].mesh.part_names(),
              testing::ElementsAre("Foot", "Shade", "Bulb", "Neck"));
  EXPECT_THAT(later.scene.objects[0].mesh.part_names(), testing::Contains("Box"));
  EXPECT_EQ(pose_of(first, 0).clip, ClipChoice("Bow"));
  EXPECT_EQ(pose_of(later, 0).clip, ClipChoice(std::size_t{0}));
  EXPECT_EQ(model_of(load_scene(write("s.toml", "[[object]]\nshape = 'cube'")), 0), nullptr);
}

TEST_F(PoseKeys, APoseIsPrintedListedAndExported) {
  const LoadedScene loaded = load_lamp(bowing);
  const auto values = nlohmann::json::parse(scene_values(loaded))["object"][0];
  EXPECT_EQ(values["clip"], "Bow");
  EXPECT_EQ(values["time"], 0.5);
  EXPECT_EQ(values["hide"][0], "B?x");

  const auto printed = write("printed.toml", scene_text(lamp, {.settings = bowing}, path()));
  EXPECT_EQ(render(load_scene(printed).scene), render(loaded.scene));
  EXPECT_THAT(export_scene(printed, path("out")).warnings, testing::IsEmpty());
  EXPECT_EQ(load_scene(path("out/printed.toml")).scene.objects[0].mesh.triangle_count(),
            loaded.scene.objects[0].mesh.triangle_count());
}

TEST_F(PoseKeys, WhatMatchesNothingIsAnErrorAtItsLine) {
  const std::string mesh = "mesh = 'lamp.glb'\n";
  EXPECT_THAT(refusal(mesh + "clip = 'Run'"), testing::ContainsRegex(R"(toml:3.*"Bow", "Hop")"));
  EXPECT_THAT(refusal(mesh + "clip = 2"), testing::ContainsRegex("toml:3.*no clip 2"));
  EXPECT_THAT(refusal(mesh + "clip = 0\nhide = ['Lid']"), testing::ContainsRegex("toml:4.*Shade"));
  EXPECT_THAT(refusal("shape = 'cube'\nclip = 0"), testing::ContainsRegex("toml:3.*no clips"));
  EXPECT_THAT(refusal("shape = 'cube'\nhide = ['*']"), testing::HasSubstr("no parts"));
}

TEST_F(PoseKeys, ASettingThatShowsNothingIsWorthAWarning) {
  EXPECT_THAT(load_lamp({"object.0.time=1"}).warnings.at(0).message,
              testing::HasSubstr("without a clip"));
  EXPECT_THAT(load_lamp({"object.0.hide=*"}).warnings.at(0).message,
              testing::HasSubstr("whole model"));
}

TEST_F(PoseKeys, AHiddenPartDoesNotCountInTheFittedCamera) {
  const auto whole = write(
      "whole.obj", std::string(kQuadObj) + "o stray\nv 900 0 0\nv 901 0 0\nv 900 1 0\nf 5 6 7\n");
  EXPECT_THAT(load_scene(whole).warnings, testing::SizeIs(1));
  const LoadedScene hidden = load_scene(whole, {.settings = {"object.0.hide=stray"}});
  EXPECT_THAT(hidden.warnings, testing::IsEmpty());
  EXPECT_EQ(render(hidden.scene), render(load_scene(write("quad.obj", kQuadObj)).scene));
}

}  // namespace
}  // namespace gouraud
