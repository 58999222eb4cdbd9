// The scene file's keys and settings, and what is said about each kind of mistake.
#include <gmock/gmock.h>

#include <cmath>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "support/workspace.h"

namespace gouraud {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Settings = std::vector<std::string>;

LoadedScene load(const std::string& text, const Settings& settings = {}) {
  return load_scene("s.toml", {.settings = settings, .text = text});
}

std::string error_of(const std::string& text, const Settings& settings = {}) {
  try {
    load(text, settings);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

const std::string spot_light = "[[light]]\ntype = 'spot'\n";
const std::string cube_object = "[[object]]\nshape = 'cube'\n";

TEST(SceneFile, KeysReachTheirFields) {
  const Scene scene = load(R"(
    image = {width = 3, height = 4.0, background = "#ff003380", samples = 8, show = "uv"}
    camera = {position = [1, 2, 3], projection = "orthographic", height = 2, handedness = "left"}
    lighting = {model = "luna", shading = "phong", ambient = 0.25, highlight = "half"}
    fog = {mode = "exp2", density = 3, radial = true}
    light = [{type = "Spot", space = "camera", specular = "#00FF00", attenuation = [0, 0, 1]}]
    material.m = {wrap = "mirror", uv_scale = [2, 3], vertex_color = ["emissive"], alpha = "cutout"}
    object = [{shape = "plane", segments = 2, material = "m", scale = 2, cull = "front"}]
    test = {max_delta = 2, max_pixels = 7})")
                          .scene;
  EXPECT_EQ(scene.image.height, 4);
  EXPECT_EQ(scene.image.background, (Color{1, 0, 0.2}));
  EXPECT_EQ(scene.image.background_alpha, 128 / 255.0);
  EXPECT_EQ(scene.image.show, Show::kUv);
  EXPECT_EQ(scene.camera.position, (Vec3{1, 2, 3}));
  EXPECT_EQ(scene.camera.projection, Projection::kOrthographic);
  EXPECT_EQ(scene.camera.handedness, Handedness::kLeft);
  EXPECT_EQ(scene.lighting.model, LightingModel::kLuna);
  EXPECT_EQ(scene.lighting.shading, Shading::kPhong);
  EXPECT_EQ(scene.lighting.ambient, grey(0.25));
  EXPECT_EQ(scene.lighting.highlight, Highlight::kHalf);
  EXPECT_EQ(scene.fog.value().mode, FogMode::kExp2);
  EXPECT_EQ(scene.lights.at(0).type, LightType::kSpot);
  EXPECT_EQ(scene.lights.at(0).specular, (Color{0, 1, 0}));
  EXPECT_EQ(scene.test.max_pixels, 7);

  const Object& object = scene.objects.at(0);
  EXPECT_EQ(object.mesh.triangle_count(), 8);
  EXPECT_EQ(object.scale, (Vec3{2, 2, 2}));
  EXPECT_EQ(object.cull, Cull::kFront);
  const Material& material = object.materials.at(0);
  EXPECT_EQ(material.diffuse_texture.mapping.wrap, Wrap::kMirror);
  EXPECT_EQ(material.opacity_texture.mapping.uv_scale, (Vec2{2, 3}));
  EXPECT_TRUE(material.vertex_color.emissive && !material.vertex_color.diffuse);
  EXPECT_EQ(material.alpha, AlphaMode::kCutout);
}

TEST(SceneFile, OnlyABackgroundWithAlphaGivesAlpha) {
  EXPECT_EQ(load("image.background = [0, 0, 1]").scene.image.background_alpha, std::nullopt);
  EXPECT_EQ(load("image.background = 'transparent'").scene.image.background_alpha, 0);
  EXPECT_EQ(load("image.background = [0, 0, 1, 1]").scene.image.background_alpha, 1);
}

TEST(SceneFile, ReadsWhatWindowsEditorsSave) {
  EXPECT_EQ(load("\xef\xbb\xbf[image]\r\nwidth = 7\r\n").scene.image.width, 7);
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("[image]\r\nwidth = 7\r\n")) utf16 += {letter, '\0'};
  EXPECT_EQ(load_scene(Workspace().write("s.toml", utf16)).scene.image.width, 7);
}

TEST(SceneFile, AKeyDeepEnoughToOverflowTheStackIsRefused) {
  std::string key = "a";
  std::string numbers = "0.5";
  for (int i = 0; i < 200000; ++i) key += ".a", numbers += ", 0.5";
  const auto too_deep = HasSubstr("a key has over 1000");
  EXPECT_THAT(error_of("\n" + key + " = 1"), testing::AllOf(StartsWith("s.toml:2:"), too_deep));
  EXPECT_THAT(error_of("\"'\"." + key + " = 1"), too_deep);
  EXPECT_THAT(error_of(cube_object, {"camera={" + key + "=1}"}), too_deep);
  EXPECT_THAT(error_of("zzz = [" + numbers + "]"), HasSubstr("zzz"));
}

TEST(SceneFile, EachMistakeIsNamedAtItsLine) {
  struct Case {
    std::string text;
    int line;
    std::string says;
  };
  const std::vector<Case> cases = {
      {"[image]\nwidht = 3", 2, "did you mean 'width'?"},
      {"\n[[lights]]", 2, "did you mean 'light'?"},
      {"width = 3", 1, "did you mean 'image.width'?"},
      {"[fog]\nzzz = 3", 2, "choose from mode, color"},
      {"[image]\nwidth = 1.5", 2, "image.width is 1.5; it must be a whole number"},
      {"[image]\nwidth = '3'", 2, "image.width is \"3\""},
      {"[image]\nwidth = 16385", 2, "from 1 to 16384"},
      {"[image]\nsamples = 3", 2, "1, 2, 4 or 8"},
      {"[image]\nbackground = [255, 128, 0]", 2, "[1, 0.502, 0] or \"#ff8000\""},
      {"[image]\nbackground = [0, 0, 0, 255]", 2, "alpha"},
      {"[image]\nbackground = '#12345g'", 2, "#rrggbb"},
      {"[image]\nwidth = 3,5", 2, "cannot read \"width = 3,5"},
      {"[[object]]\nmesh = \"C:\\models\\a.obj\"", 2, "write paths with /"},
      {"[image]\nwidth =\u00A03", 2, "no-break space"},
      {"[image]\nshow = \u201Cuv\u201D", 2, "straight quotes"},
      {"# old Mac\r[image]\r", 1, "end lines with LF"},
      {"# caf\xe9\n", 1, "save the file as UTF-8"},
      {"[camera]\nfov = nan", 2, "finite"},
      {"[camera]\nfov = 180", 2, "less than 180"},
      {"[camera]\nposition = [1e39, 0, 0]", 2, "3.4e38"},
      {"[camera]\ntarget = [1, 1, 1]\nposition = [1, 1, 1]", 3, "must differ"},
      {"[camera]\ntarget = [0, 0, 0]\nposition = [0, 5, 0]", 1, "camera.up is [0, 1, 0]"},
      {"[camera]\nfar = 1\nnear = 2", 3, "less than camera.far"},
      {"[camera]\nnear = 0", 2, "more than 0"},
      {"[light]\ntype = 'spot'", 1, "[[light]]"},
      {spot_light + "[[light]]\nrange = 1", 3, "light.1 has no type"},
      {"[[light]]\ntype = 'sun'", 2, R"("directional", "point" or "spot")"},
      {spot_light + "direction = [0, 0, 0]", 3, "light.0.direction"},
      {spot_light + "attenuation = [0, 0, 0]", 3, "attenuation"},
      {spot_light + "attenuation = [1, -1, 0]", 3, "negative"},
      {spot_light + "inner_angle = 50", 3, "must not exceed outer_angle"},
      {spot_light + "outer_angle = 360", 3, "from 0 to 180"},
      {spot_light + "falloff = -1", 3, "0 or more"},
      {spot_light + "diffuse = [200, 100, 50]", 3, "#c86432"},
      {"[material]\ndiffuse = 1", 2, "[material.NAME]"},
      {"[material.'a.b c']\n\nopacity = 2", 3, "material.\"a.b c\".opacity is 2"},
      {"[material.m]\ndiffuse = [255.0, 128.0, 0.0]", 2, "#ff8000"},
      {"[material.m]\ndiffuse_texture = 'none.png'", 2, "there is no file none.png"},
      {"[material.brass]\n" + cube_object + "material = 'bras'", 4, "did you mean 'brass'?"},
      {"[[object]]\nscale = 2", 1, "either mesh"},
      {"[[object]]\nmesh = 'none.obj'", 2, "there is no file none.obj"},
      {"[[object]]\nmesh = \"models\\teapot.obj\"", 2, "write paths with /"},
      {cube_object + "segments = 0", 3, "at least 1"},
      {cube_object + "segments = 999999999", 3, "past the limit"},
      {cube_object + "segments = 3000\n" + cube_object + "segments = 3000", 6, "past the limit"},
      {cube_object + "scale = 0", 3, "nothing to draw"},
      {cube_object + "matrix = [[1,0,0,0],[0,1,0,0],[0,0,1,0],[5,0,0,1]]", 3, "transpose"},
      {cube_object + "scale = 2\nmatrix = [[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]", 4,
       "keep one"},
      {"[test]\nmax_pixels = -1", 2, "0 or more"},
  };
  for (const Case& each : cases) {
    EXPECT_THAT(error_of(each.text),
                StartsWith("s.toml:" + std::to_string(each.line) + ": error: "))
        << each.text;
    EXPECT_THAT(error_of(each.text), HasSubstr(each.says));
  }
}

TEST(SceneFile, AnEmptyFileIsAnError) {
  EXPECT_THAT(error_of(""), HasSubstr("is empty"));
  EXPECT_THAT(error_of("", {"image.width=3", "object.*.cull=back"}), HasSubstr("is empty"));
  EXPECT_EQ(load("", {"object.0={shape='cube'}"}).scene.objects.size(), 1);
}

TEST(SceneFile, AcceptsWhatTheModelsAllow) {
  for (const std::string& text : std::vector<std::string>{
           "fog = {start = 2, end = 2}",
           "fog = {start = 2, end = -1}",
           "camera = {far = inf}",
           "camera = {projection = 'orthographic', near = -1, fov = 0}",
           "camera.projection_matrix = [[1,0,0,0],[0,1,0,0],[0,0,0,0],[0,0,0,1]]",
           "lighting.model = 'luna'\n" + spot_light + "inner_angle = 90\nfalloff = -1",
           "lighting.model = 'opengl'\nmaterial.m.power = 500\n" + spot_light + "outer_angle = 360",
           "[[light]]\ntype = 'point'\ndirection = [0, 0, 0]",
           spot_light + "diffuse = [2, 3, -1]",
           spot_light + "diffuse = 20.0",
           spot_light + "diffuse = 100\nattenuation = [0, 0, 1]",
           cube_object + "scale = [1, 0, -1]",
       }) {
    EXPECT_THAT(load(text).warnings, testing::IsEmpty()) << text;
  }
}

TEST(SceneFile, ABrightLightMayBeWrittenInWholeNumbers) {
  for (const auto& [text, level] : {std::pair{"100", 100}, {"[10, 10, 10]", 10}}) {
    const auto loaded = load(spot_light + "diffuse = " + text);
    EXPECT_EQ(loaded.scene.lights[0].diffuse, grey(level));
    EXPECT_TRUE(loaded.warnings.empty());
  }
}

TEST(SceneFile, AFadingLightInBytesIsAWarning) {
  const Warnings warnings =
      load(spot_light + "diffuse = [255, 128, 0]\nattenuation = [1, 1, 0]").warnings;
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].text("warning"), StartsWith("s.toml:3: warning: light.0.diffuse"));
}

TEST(Validate, ScenesBuiltInCodeAreCheckedToo) {
  const auto key_at_fault = [](const Scene& scene) -> std::string {
    try {
      render(scene);
    } catch (const Error& error) {
      return error.diagnostic().key;
    }
    return "none";
  };
  const Mesh cube(make_shape(Shape::kCube, 100));
  EXPECT_EQ(key_at_fault({.lights = {{}, {.range = NAN}}}), "light.1.range");
  EXPECT_EQ(key_at_fault({.objects = {Object{}}}), "object.0");
  EXPECT_EQ(key_at_fault({.objects = {{.mesh = cube, .materials = {{.power = -1}}}}}),
            "object.0.material.power");
  EXPECT_EQ(key_at_fault({.objects = std::vector<Object>(2000, {.mesh = cube})}), "object.1666");
}

TEST(Settings, ReachKeysByIndexNameAndStar) {
  const Scene scene =
      load(spot_light + spot_light + "name = 'key light'\n" + cube_object + cube_object,
           {"image.width=5", "image.width = 6", "light.0.range=2", "light.\"key light\".range=3",
            "light.2={type='point', position=[1,2,3]}", "light.2.position.1=7",
            "light.3.type=directional", "object.*.cull=back", "image.background=#0000ff",
            "material.'a.b'.power=9", "object.1.material=a.b", "fog.end=4"})
          .scene;
  EXPECT_EQ(scene.image.width, 6);
  EXPECT_EQ(scene.image.background, (Color{0, 0, 1}));
  ASSERT_EQ(scene.lights.size(), 4);
  EXPECT_EQ(scene.lights[0].range, 2);
  EXPECT_EQ(scene.lights[1].range, 3);
  EXPECT_EQ(scene.lights[2].position, (Vec3{1, 7, 3}));
  EXPECT_EQ(scene.objects[0].cull, Cull::kBack);
  EXPECT_EQ(scene.objects[1].cull, Cull::kBack);
  EXPECT_EQ(scene.objects[1].materials.at(0).power, 9);
  EXPECT_EQ(scene.fog.value().end, 4);
}

TEST(Settings, AMistakeBlamesTheSettingAndNotTheFile) {
  const std::string text = "[image]\nwidth = 5\n" + spot_light + "name = 'key'";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"image.width=0", "from 1 to"},
      {"image.width=", "needs a key and a value"},
      {"image.width", "needs a key and a value"},
      {"image..width=1", "is not a key"},
      {"image.width.x=1", "single value"},
      {"image={widht=1}", "did you mean 'width'?"},
      {"imag.width=1", "did you mean 'image'?"},
      {"camera.up=[0,1", "not a TOML value"},
      {"light.kye.range=1", "did you mean 'key'?"},
      {"light.key.range=-1", "0 or more"},
      {"light.1.range=1", "has no type"},
      {"light.2.range=1", "light.1 would add one"},
  };
  for (const auto& [setting, says] : cases) {
    EXPECT_THAT(error_of(text, {setting}), StartsWith("s.toml: error: -D " + setting + ": "));
    EXPECT_THAT(error_of(text, {setting}), HasSubstr(says));
  }
  EXPECT_THAT(error_of("[image]\nwidth = 0", {"image.height=5"}), StartsWith("s.toml:2:"));
}

TEST(Settings, AnAngleThatTheScenesPositionOverridesIsAWarning) {
  EXPECT_EQ(load("camera.position = [0, 0, 1]", {"camera.azimuth=5"}).warnings.size(), 1);
  EXPECT_EQ(load("camera.azimuth = 5", {"camera.position=[0, 0, 1]"}).warnings.size(), 0);
}

TEST(Settings, AZoomWithNothingFittedIsAWarning) {
  const auto warnings_of = [](const std::string& keys) {
    return load("camera = {" + keys + "}", {"camera.zoom=2"}).warnings;
  };
  EXPECT_THAT(warnings_of("position = [0, 0, 1]").at(0).message, HasSubstr("camera.position"));
  EXPECT_THAT(warnings_of("projection = 'orthographic', height = 2").at(0).message,
              HasSubstr("camera.height"));
  EXPECT_EQ(warnings_of("projection = 'orthographic', position = [0, 0, 1]").size(), 0);
  EXPECT_EQ(warnings_of("azimuth = 5").size(), 0);
}

TEST(SceneFile, AimingADirectionalLightByItsPositionIsAWarning) {
  const std::string sun = "[[light]]\ntype = 'directional'\n";
  const std::string aimed = sun + "direction = [0, -1, 0]\n";
  EXPECT_THAT(load(sun + "position = [1, 2, 3]").warnings.at(0).text("warning"),
              StartsWith("s.toml:3: warning: a directional light has no position"));
  EXPECT_EQ(load(aimed, {"light.0.position=[1, 2, 3]"}).warnings.size(), 1);
  EXPECT_EQ(load(aimed + "position = [1, 2, 3]").warnings.size(), 0);
  EXPECT_EQ(load(spot_light + "position = [1, 2, 3]", {"light.0.type=directional"}).warnings.size(),
            0);
}

TEST(SceneFile, ALightsIntensityDoesNotExcuseItsOtherColours) {
  EXPECT_EQ(error_of(spot_light + "diffuse = 20"), "no error");
  EXPECT_THAT(error_of(spot_light + "diffuse = 20\nspecular = [255, 128, 0]"),
              StartsWith("s.toml:4: error"));
}

}  // namespace
}  // namespace gouraud
