// The keys of texture stages, blending, layers and primitives, and tables for one object alone.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gouraud/scene_file.h"
#include "support/workspace.h"

namespace gouraud {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Json = nlohmann::json;

const std::string every_state = R"(
lighting.normalize = false
fog.per_pixel = true
test.turntable = 4
light = [{type = "point", name = "key"}, {type = "point", name = "fill"}]

[material.m]
blend = "subtract"
alpha_ref = 0.25
alpha_filter = "plain"
fog = false
emissive_texture = "a.png"
color_key = "#ff00ff"
vertex_color = ["opacity"]
filter = "anisotropic"
anisotropy = 4
wrap = ["clamp", "mirror"]
uv_origin = "top"

[[material.m.stage]]
texture = "a.png"
op = "add_signed"
uv = "sphere"

[[material.m.stage]]
texture = "b.png"
uv_scale = [2, 3]

[[object]]
shape = "cube"
material = "m"
layer = -2
lights = ["fill"]
shading = "flat"
draw = ["lines", "points"]
fill = "wireframe"
line_width = 1.5
point_size = 3

[[object]]
shape = "cube"
material = "m"
asset_root = "."
materials.m = {power = 7, stage = []}
)";

class States : public testing::Test {
 protected:
  States() {
    folder_.write_texel("a.png", {1, 2, 3, 255});
    folder_.write_texel("b.png", {4, 5, 6, 255});
  }

  LoadedScene load(const std::vector<std::string>& settings = {}) const {
    return load_scene(file_, {.settings = settings});
  }

  std::string error_of(const std::string& setting) const {
    try {
      load({setting});
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  Workspace folder_;
  std::filesystem::path file_ = folder_.write("s.toml", every_state);
};

TEST_F(States, KeysReachTheirFields) {
  const Scene scene = load().scene;
  EXPECT_FALSE(scene.lighting.normalize);
  EXPECT_TRUE(scene.fog.value().per_pixel);
  EXPECT_EQ(scene.test_turntable, 4);

  const Object& object = scene.objects.at(0);
  EXPECT_EQ(object.layer, -2);
  EXPECT_THAT(object.lights.value(), ElementsAre("fill"));
  EXPECT_EQ(object.shading, Shading::kFlat);
  const Primitives draw = object.draw.value();
  EXPECT_TRUE(!draw.faces && draw.lines && draw.points);
  EXPECT_EQ(object.fill, Fill::kWireframe);
  EXPECT_EQ(object.line_width, 1.5);
  EXPECT_EQ(object.point_size, 3);

  const Material& material = object.materials.at(0);
  EXPECT_EQ(material.blend, Blend::kSubtract);
  EXPECT_EQ(material.alpha_ref, 0.25);
  EXPECT_EQ(material.alpha_filter, AlphaFilter::kPlain);
  EXPECT_FALSE(material.fog);
  EXPECT_EQ(material.color_key, (Color{1, 0, 1}));
  EXPECT_TRUE(material.vertex_color.opacity && !material.vertex_color.diffuse);
  EXPECT_EQ(material.filter, Filter::kAnisotropic);
  EXPECT_EQ(material.anisotropy, 4);
  EXPECT_EQ(material.uv_origin, UvOrigin::kTop);
  EXPECT_EQ(material.emissive_texture.mapping.wrap, Wrap::kClamp);
  EXPECT_EQ(material.emissive_texture.mapping.wrap_v, Wrap::kMirror);

  ASSERT_EQ(material.stages.size(), 2);
  EXPECT_EQ(material.stages[0].op, StageOp::kAddSigned);
  EXPECT_EQ(material.stages[0].uv, UvSource::kSphere);
  EXPECT_EQ(material.stages[0].texture.texture, material.emissive_texture.texture);
  EXPECT_EQ(material.stages[1].texture.texture.image().at(0, 0)[0], 4);
  EXPECT_EQ(material.stages[1].texture.mapping.uv_scale, (Vec2{2, 3}));
  EXPECT_EQ(material.stages[1].texture.mapping.wrap, Wrap::kRepeat);
  EXPECT_EQ(material.stages[1].filter, Filter::kTrilinear);
}

TEST_F(States, ANumberPicksOneOfAModelsMaterialsOfOneName) {
  const std::filesystem::path model = folder_.write("twins.gltf", R"({"asset": {"version": "2.0"},
    "buffers": [{"byteLength": 36,
                 "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "materials": [{"name": "paint"}, {"name": "paint"}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0},
                               {"attributes": {"POSITION": 0}, "material": 1}]}]})");
  const LoadedScene loaded = load_scene(
      model, {.settings = {R"(object.0.materials."paint#2".power=9)", "material.paint.power=5"}});
  EXPECT_EQ(loaded.scene.objects[0].materials.at(0).power, 5);
  EXPECT_EQ(loaded.scene.objects[0].materials.at(1).power, 9);
  EXPECT_TRUE(loaded.warnings.empty());
}

TEST_F(States, AnObjectsOwnTableChangesThatObjectAlone) {
  const LoadedScene loaded = load();
  EXPECT_EQ(loaded.scene.objects[0].materials[0].power, 32);
  const Material& own = loaded.scene.objects[1].materials[0];
  EXPECT_EQ(own.power, 7);
  EXPECT_EQ(own.blend, Blend::kSubtract);
  EXPECT_TRUE(own.stages.empty());

  const Json values = Json::parse(scene_values(loaded));
  EXPECT_EQ(values["object"][0]["materials"], Json::object());
  EXPECT_EQ(values["object"][1]["materials"]["m"]["power"], 7);
  EXPECT_THAT(load({"object.1.materials.n.power=1"}).warnings.at(0).message,
              HasSubstr("object.1 has no material 'n'"));
}

TEST_F(States, AMaterialWithNoNameIsNotSuggested) {
  const std::filesystem::path scene =
      folder_.write("cube.toml", R"(object = [{shape = "cube", materials.x.power = 2}])");
  EXPECT_THAT(load_scene(scene).warnings.at(0).message, HasSubstr(R"(so use "*")"));
}

TEST_F(States, SettingsAddAndChangeStages) {
  const Scene scene = load({"material.*.stage.*.op=decal", "material.m.stage.2.texture=a.png",
                            "object.1.materials.*.stage.0.texture=b.png"})
                          .scene;
  const std::vector<TextureStage>& stages = scene.objects[0].materials[0].stages;
  ASSERT_EQ(stages.size(), 3);
  EXPECT_EQ(stages[1].op, StageOp::kDecal);
  EXPECT_EQ(stages[2].op, StageOp::kModulate);
  EXPECT_EQ(scene.objects[1].materials[0].stages.size(), 1);
}

TEST_F(States, APrintedSceneHasTheSameValues) {
  const std::filesystem::path copy = folder_.write("below/s.toml", "");
  const std::string text = scene_text(file_, {}, copy.parent_path());
  EXPECT_THAT(text, HasSubstr("texture = \"../b.png\""));
  Json values = Json::parse(scene_values(load()));
  EXPECT_EQ(values["material"]["m"]["wrap"], Json::array({"clamp", "mirror"}));
  EXPECT_EQ(values["material"]["m"]["stage"][0]["op"], "add_signed");
  EXPECT_EQ(values["object"][1]["shading"], "gouraud");
  EXPECT_EQ(values["object"][1]["draw"], Json::array({"faces"}));
  values["object"][1]["asset_root"] = "..";
  EXPECT_EQ(Json::parse(scene_values(load_scene(copy, {.text = text}))), values);
}

TEST_F(States, MistakesNameTheirKey) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"material.m.stage.0.op=mix", "stage.0.op is \"mix\"; it must be \"modulate\""},
      {"material.m.stage.0.textur=a.png", "did you mean 'texture'"},
      {"material.m.stage.2.op=add", "material.m.stage.2 has no texture"},
      {"material.m.stage.1.texture=c.png", "there is no file"},
      {"material.m.stage.1.anisotropy=17", "stage.1.anisotropy is 17; it must be from 1 to 16"},
      {"material.m.stage={op='add'}", "start each with [[material.m.stage]]"},
      {"material.m.wrap=['clamp']", "a pair for u and v"},
      {"material.m.alpha_ref=128", "from 0 to 1"},
      {"material.m.color_key=[255, 0, 255]", "#ff00ff"},
      {"object.0.lights=['kye']", "the names are 'fill', 'key'"},
      {"object.0.line_width=0", "more than 0 and at most 256"},
      {"object.0.point_size=nan", "more than 0 and at most 256"},
      {"test.turntable=-1", "test.turntable is -1"}};
  for (const auto& [setting, message] : mistakes) {
    EXPECT_THAT(error_of(setting), HasSubstr(message));
  }
  std::string eight = "material.m.stage=[";
  for (int i = 0; i < 8; ++i) eight += "{texture='a.png'},";
  EXPECT_THAT(error_of(eight + "]"), HasSubstr("8 stages, past the limit of 7"));
}

TEST_F(States, ObjectsOfOneMeshShareTheirMaterials) {
  const Scene scene = load({"object.1.materials={}"}).scene;
  EXPECT_EQ(&scene.objects[0].materials.read(), &scene.objects[1].materials.read());
}

}  // namespace
}  // namespace gouraud
