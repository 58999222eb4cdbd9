// Meshes, materials and textures behind a scene; the cache; and scenes written out again.
#include <gmock/gmock.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <nlohmann/json.hpp>

#include "files/scene_file/asset_cache.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "support/workspace.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Loading : public testing::Test, public Workspace {
 protected:
  LoadedScene load(const std::string& text, const LoadOptions& options = {}) const {
    return load_scene(write("scene.toml", text), options);
  }

  static const Material& first_material(const LoadedScene& loaded) {
    return loaded.scene.objects.at(0).materials.at(0);
  }

  static const PreparedMesh* first_mesh(const LoadedScene& loaded) {
    return loaded.scene.objects.at(0).mesh.prepared();
  }
};

TEST_F(Loading, ATableChangesOnlyTheKeysThatItHasOfAnMtlMaterial) {
  write_texel("red.png", {255, 0, 0, 255});
  write_model("a", "Kd 0.5 0.25 1\nNs 10\nKs 1 1 1\nmap_Ks red.png");
  const LoadedScene loaded = load(R"(
    object = [{mesh = "a.obj"}]
    material."*" = {power = 2, opacity = 0.5}
    material."Paint 1" = {power = 3, diffuse_texture = "red.png", specular_texture = ""})");
  const Material& material = first_material(loaded);
  EXPECT_EQ(material.diffuse, (Color{0.5, 0.25, 1}));
  EXPECT_EQ(material.power, 3);
  EXPECT_EQ(material.opacity, 0.5);
  EXPECT_TRUE(material.diffuse_texture.texture);
  EXPECT_FALSE(material.specular_texture.texture);
  EXPECT_THAT(loaded.files, testing::UnorderedElementsAre(path("scene.toml"), path("a.obj"),
                                                          path("a.mtl"), path("red.png")));
}

TEST_F(Loading, AnObjectsOwnMaterialLeavesTheMtlUnread) {
  write_model("a", "map_Kd missing.png");
  EXPECT_EQ(load("object = [{mesh = 'a.obj'}]").warnings.size(), 1);
  EXPECT_THROW(load("object = [{mesh = 'a.obj'}]", {.strict = true}), Error);
  const LoadedScene loaded =
      load("object = [{mesh = 'a.obj', material = 'm'}]\nmaterial.m.power = 5", {.strict = true});
  EXPECT_EQ(first_material(loaded).power, 5);
}

TEST_F(Loading, ABareMeshIsGreyOnlyWhereItHasNoMaterial) {
  EXPECT_EQ(first_material(load_scene(write("plain.OBJ", kQuadObj))).diffuse, grey(0.7));
  EXPECT_EQ(first_material(load_scene(write_model("red", "Kd 1 0 0"))).diffuse, (Color{1, 0, 0}));
}

TEST_F(Loading, TheTableWithNoNameGivesAShapeItsTexture) {
  write_texel("red.png", {255, 0, 0, 255});
  const LoadedScene loaded =
      load("object = [{shape = 'cube'}]\nmaterial.''.diffuse_texture = 'red.png'");
  EXPECT_EQ(first_material(loaded).diffuse_texture.texture.image().at(0, 0),
            (Rgba{255, 0, 0, 255}));
}

TEST_F(Loading, AMisspeltMaterialIsAWarningButASpareOneIsNot) {
  write_model("a", "Kd 1 0 0");
  const std::string object = "object = [{mesh = 'a.obj'}]\n";
  EXPECT_THAT(load(object + "[material.spare]").warnings, testing::IsEmpty());
  EXPECT_THAT(load(object + "[material.Paint1]").warnings.at(0).text("warning"),
              HasSubstr("scene.toml:2: warning: nothing uses material.Paint1; did you mean"));
  EXPECT_THAT(load(object, {.settings = {"material.spare.power=1"}}).warnings.at(0).message,
              HasSubstr("nothing uses material.spare; choose from Paint 1"));
  EXPECT_THAT(load(object, {.settings = {R"(material."".power=1)"}}).warnings, testing::IsEmpty());
}

TEST_F(Loading, PathsStartAtTheSceneAndMayComeFromWindows) {
  write("模型/a.obj", kQuadObj);
  const LoadedScene loaded = load(R"(object = [{mesh = '模型\a.obj'}, {mesh = "./模型/a.obj"}])");
  EXPECT_EQ(first_mesh(loaded), loaded.scene.objects.at(1).mesh.prepared());
}

TEST_F(Loading, TheFirstFaultIsReportedAndEveryFileListed) {
  std::string slow;
  for (int i = 0; i < 20000; ++i) slow += "v 0 0 0\n";
  write("slow.obj", slow + "f 1 2 999999\n");
  write("quick.obj", "v nan 0 0\n");
  std::vector<fs::path> files;
  try {
    load("object = [{mesh = 'slow.obj'}, {mesh = 'quick.obj'}]",
         {.on_file = [&](const fs::path& file) { files.push_back(file); }});
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("slow.obj:20001:"));
  }
  EXPECT_THAT(files, testing::ElementsAre(path("scene.toml"), path("slow.obj"), path("quick.obj")));
}

TEST_F(Loading, ThreadsThatShareACacheLoadEachFileOnce) {
  write_texel("shared.png", {0, 255, 0, 255});
  const fs::path models[] = {write_model("a", "map_Kd shared.png"),
                             write_model("b", "map_Kd shared.png")};
  const LoadOptions options = {.assets = make_asset_cache()};
  std::vector<LoadedScene> scenes(200);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 8);
  tbb::task_arena(8).execute([&] {
    tbb::parallel_for(0, 200, [&](int i) { scenes[i] = load_scene(models[i % 2], options); });
  });
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    EXPECT_EQ(first_mesh(scenes[i]), first_mesh(scenes[i % 2]));
    EXPECT_EQ(first_material(scenes[i]).diffuse_texture.texture.levels(),
              first_material(scenes[0]).diffuse_texture.texture.levels());
  }
}

TEST_F(Loading, TheCacheNoticesAChangedFile) {
  const LoadOptions options = {.assets = make_asset_cache()};
  const fs::path model = write_model("a", "Kd 1 0 0");
  EXPECT_EQ(first_material(load_scene(model, options)).diffuse, (Color{1, 0, 0}));
  write("a.mtl", "newmtl Paint 1\nKd 0 0.5 0\n");
  EXPECT_EQ(first_material(load_scene(model, options)).diffuse, (Color{0, 0.5, 0}));
}

TEST_F(Loading, TheCacheKeepsWhatIsInUseAndDropsTheRest) {
  const LoadOptions options = {.assets = make_asset_cache(0)};
  const fs::path a = write("a.obj", kQuadObj);
  const fs::path b = write("b.obj", kQuadObj);
  std::optional<LoadedScene> held = load_scene(a, options);
  const Mesh first = held->scene.objects.at(0).mesh;
  load_scene(b, options);
  EXPECT_EQ(first_mesh(load_scene(a, options)), first.prepared());
  held.reset();
  load_scene(b, options);
  EXPECT_NE(first_mesh(load_scene(a, options)), first.prepared());
}

TEST_F(Loading, ACacheOnTrialGrowsOnceAModelOrAnImageComesAgain) {
  write_texel("one.png", {0, 255, 0, 255});
  write_texel("same.png", {0, 255, 0, 255});
  const fs::path a = write_model("a", "map_Kd one.png");
  const auto is_kept_across = [&](const fs::path& other) {
    const LoadOptions options = {.assets = std::make_shared<AssetCache>(1 << 20, 0)};
    const auto mesh_of = [&](const fs::path& path) {
      return load_scene(path, options).scene.objects.at(0).mesh;
    };
    const Mesh first = mesh_of(a);
    mesh_of(other);
    const Mesh second = mesh_of(a);
    mesh_of(other);
    EXPECT_EQ(mesh_of(a).prepared(), second.prepared());
    return first.prepared() == second.prepared();
  };
  EXPECT_FALSE(is_kept_across(write_model("plain", "Kd 1 0 0")));
  EXPECT_TRUE(is_kept_across(write_model("alike", "map_Kd same.png")));
}

TEST_F(Loading, ModelsShareATextureEvenIfTheCacheHasNoRoomToSpare) {
  write_texel("atlas.png", {0, 255, 0, 255});
  const LoadOptions options = {.assets = make_asset_cache(0)};
  const Texture first = first_material(load_scene(write_model("a", "map_Kd atlas.png"), options))
                            .diffuse_texture.texture;
  EXPECT_EQ(first_material(load_scene(write_model("b", "map_Kd atlas.png"), options))
                .diffuse_texture.texture,
            first);
}

TEST_F(Loading, ACancelledHostLoopDoesNotCutLoadingShort) {
  const fs::path model = write_model("a", "Kd 1 0 0");
  tbb::task_group group;
  LoadedScene loaded;
  group.run_and_wait([&] {
    group.cancel();
    loaded = load_scene(model, {.assets = make_asset_cache()});
  });
  EXPECT_EQ(first_material(loaded).diffuse, (Color{1, 0, 0}));
}

TEST_F(Loading, AModelMayUseTheScenesFolderAndItsAssetRoot) {
  write_texel("scenes/near.png", {1, 2, 3, 255});
  write_texel("art/far.png", {1, 2, 3, 255});
  write_model("scenes/models/a", "map_Kd ../near.png\nmap_Ks ../../art/far.png");
  const fs::path scene = write("scenes/s.toml", "object = [{mesh = 'models/a.obj'}]");
  const LoadOptions options = {.assets = make_asset_cache()};
  EXPECT_EQ(
      load_scene(scene, {{"object.0.asset_root=../art"}, false, options.assets}).warnings.size(),
      0);
  EXPECT_EQ(load_scene(scene, options).warnings.size(), 1);
  EXPECT_EQ(load_scene(path("scenes/models/a.obj"), options).warnings.size(), 2);
}

TEST_F(Loading, ABareModelsRulesAreKeysThatItsSceneHolds) {
  const fs::path model = write_model("a", "Ka 0 0 0\nillum 0");
  for (const LoadedScene& bare : {load_scene(model), load(scene_text(model))}) {
    EXPECT_TRUE(first_material(bare).lit);
    EXPECT_FALSE(first_material(bare).ambient);
    EXPECT_EQ(first_material(bare).filter, Filter::kAnisotropic);
  }
  EXPECT_FALSE(first_material(load("object = [{mesh = 'a.obj'}]")).lit);
}

TEST_F(Loading, AFarSpeckMattersOnlyToAFittedCamera) {
  const fs::path model =
      write("a.obj", std::string(kQuadObj) + "v 900 0 0\nv 901 0 0\nv 900 1 0\nf -3 -2 -1\n");
  EXPECT_THAT(load_scene(model).warnings.at(0).message, HasSubstr("(900, 0, 0)"));
  EXPECT_THAT(load_scene(model, {.settings = {"camera.position=[0,0,5]"}}).warnings,
              testing::IsEmpty());
}

TEST_F(Loading, ASceneWrittenOutGivesTheSamePixelsFromAnotherFolder) {
  write_texel("in/t.png", {10, 200, 90, 255});
  const fs::path mesh = write_model("in/it's \"a\"", "Kd 0.9 0.8 0.7");
  const LoadOptions options = {
      .settings = {"image={width=40, height=30}", "material.\"Paint 1\".diffuse_texture=t.png",
                   "light.2={type='point', position=[0.1, 1e-7, 3], diffuse=0.30000000000000004}",
                   "fog={end=30, color='#336699'}", "object.0.rotate.2=10"}};
  const Image expected = render(load_scene(mesh, options).scene);
  for (const fs::path& folder : {path("out/deep"), fs::path()}) {
    const std::string text = scene_text(mesh, options, folder);
    EXPECT_THAT(text, HasSubstr(folder.empty() ? path("in/t.png").string() : "\"../../in/t.png\""));
    EXPECT_EQ(render(load_scene(write("out/deep/s.toml", text), {.strict = true}).scene), expected);
  }
}

TEST_F(Loading, ValuesIncludeDefaultsAndMtlFiles) {
  const LoadedScene loaded = load_scene(write_model("a", "Kd 0.5 0.25 1"));
  const nlohmann::json values = nlohmann::json::parse(scene_values(loaded));
  EXPECT_EQ(values["material"]["Paint 1"]["ambient"][1], 0.25);
  EXPECT_EQ(values["light"][1]["name"], "fill");
  EXPECT_EQ(values["light"][0]["range"], "Infinity");
  EXPECT_EQ(values["lighting"]["model"], "d3d9");
  EXPECT_EQ(values["object"][0]["mesh"], "a.obj");
  EXPECT_FALSE(values["camera"].contains("position"));
  const LoadedScene cube = load("object = [{shape = 'cube'}]");
  EXPECT_EQ(nlohmann::json::parse(scene_values(cube))["material"][""]["power"], 32);
}

}  // namespace
}  // namespace gouraud
