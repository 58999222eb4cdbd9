// Material libraries, and finding the files that a model names.
#include <atomic>

#include "gouraud/obj.h"
#include "io/folder.h"

namespace gouraud {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Mtl : public InFolder {
 protected:
  /// A triangle in each of `materials`.
  Model load(const std::string& head, const std::vector<std::string>& materials = {"a"},
             const std::string& tail = "") {
    std::string text = head + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
    for (const std::string& name : materials) text += "usemtl " + name + "\nf 1/1 2/1 3/1\n";
    return load_obj(write("m.obj", text + tail), options);
  }

  Model load_with(const std::string& statements) {
    write("m.mtl", "newmtl other\nKd 1 0 0\nnewmtl a\n" + statements);
    return load("mtllib m.mtl");
  }

  Material material(const std::string& statements) {
    const Model model = load_with(statements);
    EXPECT_THAT(model.warnings, testing::IsEmpty());
    return model.materials.at(0);
  }

  std::filesystem::path texture(const std::string& name = "t.png") const {
    return write(name, "P2 1 1 9 9");
  }

  ObjOptions options;
};

TEST_F(Mtl, ValuesAreReadInAnyCaseAndNumberForm) {
  const Material m = material(
      "ka 0.25 0 0\rKD 0,5 0,25 1\r\n\tKs .5 # grey\nKe 0 0 2\nNS 1e1\nd -halo 0.5\nNi 1.4");
  EXPECT_EQ(m.name, "a");
  EXPECT_EQ(m.ambient, (Color{0.25, 0, 0}));
  EXPECT_EQ(m.diffuse, (Color{0.5, 0.25, 1}));
  EXPECT_EQ(m.specular, grey(0.5));
  EXPECT_EQ(m.emissive, (Color{0, 0, 2}));
  EXPECT_EQ(m.power, 10);
  EXPECT_EQ(m.opacity, 0.5);
  EXPECT_TRUE(m.lit);
}

TEST_F(Mtl, ColoursInBytesAreScaled) {
  EXPECT_EQ(material("Kd 255 51 0").diffuse, (Color{1, 0.2, 0}));
  EXPECT_EQ(material("Kd 10 10 10").diffuse, grey(10));
}

TEST_F(Mtl, AMapIsNotHiddenByAColourThatIsAbsentOrBlack) {
  texture();
  EXPECT_EQ(material("").diffuse, grey(0.8));
  EXPECT_EQ(material("map_kd t.png").diffuse, grey(1));
  EXPECT_EQ(material("Kd 0 0 0\nmap_Kd t.png").diffuse, grey(1));
  EXPECT_EQ(material("map_Kd t.png\nKd 0.5").diffuse, grey(0.5));
  EXPECT_EQ(material("Kd 0 0 0").diffuse, grey(0));
  EXPECT_EQ(material("map_Ks t.png").specular, grey(1));
}

TEST_F(Mtl, DWinsOverTrAndALoneTrOneIsOpaque) {
  EXPECT_EQ(material("Tr 0.25").opacity, 0.75);
  EXPECT_EQ(material("Tr 1").opacity, 1);
  EXPECT_EQ(material("Tr 0.25\nd 0.5").opacity, 0.5);
}

TEST_F(Mtl, AModelIsNeverWhollyInvisible) {
  write("m.mtl", "newmtl a\nd 0\nnewmtl b\nd 0\nnewmtl c\n");
  EXPECT_EQ(load("mtllib m.mtl", {"a", "b"}).materials.at(0).opacity, 1);
  EXPECT_EQ(load("mtllib m.mtl", {"a", "c"}).materials.at(0).opacity, 0);
}

TEST_F(Mtl, TheColourThatTheFileHasIsUsed) {
  texture();
  EXPECT_TRUE(material("map_Ka t.png").diffuse_texture.texture);
  const Material glowing = material("Ke 0 0 0\nmap_Ke t.png");
  EXPECT_TRUE(glowing.emissive_texture.texture);
  EXPECT_EQ(glowing.emissive, grey(1));
  write("m.mtl", "newmtl only\nKd 0 1 0\n");
  EXPECT_EQ(load("mtllib m.mtl", {}, "f 1 2 3\n").materials.at(0).diffuse, (Color{0, 1, 0}));
}

TEST_F(Mtl, EachRuleForBareModelsChangesOnlyWhatItNames) {
  texture();
  const std::string grey_map = "Ka 0 0 0\nKd 0.5\nmap_Kd t.png\nillum 0";
  options.rules = {.ambient_follows_diffuse = true};
  EXPECT_FALSE(material(grey_map).ambient);
  EXPECT_EQ(material(grey_map).diffuse, grey(0.5));
  options.rules = {.white_under_texture = true, .light_untextured = true};
  EXPECT_EQ(material(grey_map).ambient, grey(0));
  EXPECT_EQ(material(grey_map).diffuse, grey(1));
  EXPECT_EQ(material("Kd 0.5 0 0\nmap_Kd t.png").diffuse, (Color{0.5, 0, 0}));
  EXPECT_EQ(material("Kd 0.5").diffuse, grey(0.5));
  EXPECT_FALSE(material(grey_map).lit);
  EXPECT_TRUE(material("illum 0").lit);
  EXPECT_EQ(material("Kd 0\nillum 7").opacity, 1);
  options.rules = {.mirrors_and_glass = true};
  EXPECT_EQ(material("Kd 0\nillum 7").opacity, 0.3);
  EXPECT_EQ(material("Kd 0\nKs 1 0 0\nillum 5").diffuse, (Color{0.6, 0, 0}));
  EXPECT_EQ(material("Kd 0\nKs 1\nillum 4").diffuse, grey(0));
}

TEST_F(Mtl, OnlyTinyTexturesThatRepeatLittleAreCrisp) {
  write("tiny.pgm", "P5 16 1 255 " + std::string(16, 'x'));
  write("wide.pgm", "P5 256 1 255 " + std::string(256, 'x'));
  write("m.mtl",
        "newmtl a\nmap_Kd tiny.pgm\nnewmtl b\nmap_Kd wide.pgm\nnewmtl c\nmap_Kd tiny.pgm\n");
  options.rules = {.crisp_pixel_art = true, .default_filter = Filter::kAnisotropic};
  const Model model = load("mtllib m.mtl", {"a", "b", "c"}, "vt 100 0\nf 1/1 2/2 3/1\n");
  EXPECT_EQ(model.materials.at(0).filter, Filter::kNearest);
  EXPECT_EQ(model.materials.at(1).filter, Filter::kAnisotropic);
  EXPECT_EQ(model.materials.at(2).filter, Filter::kAnisotropic);
}

TEST_F(Mtl, ANearMissOfAKeywordIsAWarning) {
  texture("a");
  EXPECT_THAT(load_with("Kf 1 0 0").warnings.at(0).text("warning"),
              AllOf(HasSubstr("m.mtl:4:"), HasSubstr("Kd?")));
  EXPECT_THAT(load_with("mpa_Kd t.png").warnings.at(0).message, HasSubstr("map_Kd?"));
  EXPECT_THAT(
      load_with(
          "Ni 1\nTf 1 1 1\nPr 1\nKm 1\nmap_Ns a\nmap_Bump a\nmap_Pr a\nmap_RMA a\nsharpness 1")
          .warnings,
      testing::IsEmpty());
}

TEST_F(Mtl, ExportersDefaultsDoNotWashTheModelOut) {
  EXPECT_FALSE(material("Ka 1 1 1").ambient);
  EXPECT_FALSE(material("").ambient);
  EXPECT_EQ(material("Ks 1\nNs 0").specular, grey(0));
  EXPECT_EQ(load_with("Ke 1 1 1\nmap_Ke gone.png").materials.at(0).emissive, grey(0));
}

TEST_F(Mtl, IllumChoosesUnlitMatteOrShiny) {
  EXPECT_FALSE(material("illum 0").lit);
  EXPECT_EQ(material("Ks 1\nillum 1").specular, grey(0));
  EXPECT_EQ(material("Ks 1\nillum 7").specular, grey(1));
  EXPECT_EQ(material("Ks 1").specular, grey(1));
}

TEST_F(Mtl, TextureOptionsTakeOneToThreeNumbersOnEitherSideOfTheName) {
  texture("1 t.png");
  texture();
  const Material m = material(
      "map_Kd -bm 1 -o 0.25 0.5 0 -s 2 3 1 1 t.png\nmap_Ks -s 2 -clamp on t.png\nmap_d t.png "
      "-imfchan m -s 2 3");
  ASSERT_TRUE(m.diffuse_texture.texture && m.specular_texture.texture && m.opacity_texture.texture);
  EXPECT_EQ(m.diffuse_texture.mapping.uv_offset, (Vec2{0.25, 0.5}));
  EXPECT_EQ(m.diffuse_texture.mapping.uv_scale, (Vec2{2, 3}));
  EXPECT_EQ(m.diffuse_texture.mapping.wrap, Wrap::kRepeat);
  EXPECT_EQ(m.specular_texture.mapping.uv_scale, (Vec2{2, 1}));
  EXPECT_EQ(m.specular_texture.mapping.wrap, Wrap::kClamp);
  EXPECT_EQ(m.opacity_texture.mapping.uv_scale, (Vec2{2, 3}));
}

TEST_F(Mtl, TheDiffuseMapsAlphaIsNotAppliedTwice) {
  texture();
  EXPECT_FALSE(material("map_Kd t.png\nmap_d t.png").opacity_texture.texture);
}

TEST_F(Mtl, BrokenStatementsAreErrorsWithTheirLine) {
  for (const char* line : {"Kd 1 2", "Kd red", "Ks 1,0,0", "Ns nan", "d", "illum two"}) {
    EXPECT_THAT(error_of([&] { load_with(line); }),
                AllOf(HasSubstr("m.mtl:4: error"), HasSubstr(line)));
  }
  write("page.mtl", "<html>");
  EXPECT_THAT(error_of([&] { load("mtllib page.mtl"); }),
              AllOf(HasSubstr("page.mtl:1: error"), testing::Not(HasSubstr("html"))));
}

TEST_F(Mtl, NamesRunToTheEndOfTheLine) {
  write("m.mtl",
        "\xEF\xBB\xBFnewmtl Paint 1\nd 0\nnewmtl  Paint #2 \nd 0.5\nnewmtl Paint # old\nd 1\n");
  const Model model =
      load("mtllib m.mtl", {"Paint #2", "Paint 1", "Paint", "Paint 1 # again", "Paint #3"});
  ASSERT_EQ(model.materials.size(), 5);
  EXPECT_EQ(model.materials[0].opacity, 0.5);
  EXPECT_EQ(model.materials[1].opacity, 0);
  EXPECT_EQ(model.materials[2].name, "Paint # old");
  EXPECT_EQ(model.materials[3].name, "Paint 1");
  EXPECT_EQ(model.materials[4].name, "");
  ASSERT_EQ(model.warnings.size(), 1);
  EXPECT_THAT(model.warnings[0].text("warning"),
              HasSubstr("m.obj:14: warning: material \"Paint #3\""));
}

TEST_F(Mtl, AMaterialWithNoNameOrAShorterOneDoesNotShiftTheOthers) {
  write("m.mtl", "newmtl\nd 0.25\nnewmtl a b\nd 0.5\nnewmtl\nnewmtl a\nd 0.75\n");
  const Model model = load("mtllib m.mtl", {"a b", "a"});
  EXPECT_EQ(model.materials.at(0).opacity, 0.5);
  EXPECT_DOUBLE_EQ(model.materials.at(1).opacity, 0.75);
}

TEST_F(Mtl, ANameMatchesExactlyOrElseInAnyCaseAndSpacing) {
  write("m.mtl", "newmtl Old  Oak\nd 0\nnewmtl old oak\nd 1\n");
  const Model model = load("mtllib m.mtl", {"old oak", "OLD\u00A0OAK"});
  EXPECT_EQ(model.materials.at(0).name, "old oak");
  EXPECT_EQ(model.materials.at(1).name, "Old  Oak");
}

TEST_F(Mtl, TheLibraryNamedLikeTheModelServesIfNoOtherDoes) {
  write("m.mtl", "newmtl a\nd 0.5\n");
  write("other.mtl", "newmtl b\n");
  EXPECT_EQ(load("").materials.at(0).opacity, 0.5);
  const Model renamed = load("mtllib earlier.mtl");
  EXPECT_EQ(renamed.materials.at(0).opacity, 0.5);
  EXPECT_EQ(renamed.warnings.size(), 1);
  EXPECT_EQ(load("mtllib other.mtl").materials.at(0).opacity, 1);
  EXPECT_EQ(load("", {""}).files.size(), 1);
}

TEST_F(Mtl, LibrariesAreFoundHoweverAndWhereverTheyAreNamed) {
  write("my lib/a b.mtl", "newmtl a\n");
  write("b.mtl", "newmtl b\n");
  write("c", "newmtl b\n");
  for (const char* lines :
       {"mtllib my lib/a b.mtl\nmtllib b.mtl", "mtllib b.mtl .\\MY LIB\\A B.MTL # two",
        "mtllib \"my lib/a b.mtl\" c", "mtllib my\\ lib/a\\ b.mtl b.mtl"}) {
    for (const Model& model : {load(lines, {"a", "b"}), load("", {"a", "b"}, lines)}) {
      EXPECT_EQ(model.materials.at(0).name + model.materials.at(1).name, "ab") << lines;
      EXPECT_EQ(model.files.size(), 3);
      EXPECT_THAT(model.warnings, testing::IsEmpty());
    }
  }
}

TEST_F(Mtl, TexturesAreSearchedForFromTheLibrarysFolder) {
  texture("maps/old wood.png");
  const auto wanted = texture("lib/maps/old wood.png");
  for (const char* name : {"maps/old wood.png", ".\\maps\\\\old wood.png", "\"MAPS/Old Wood.PNG\"",
                           "C:\\Users\\me\\maps\\old wood.png", "/gone/maps/old wood.png # oak",
                           "\"maps/old wood.png\" # oak", "file:///C:/maps/old%20wood.png"}) {
    write("lib/m.mtl", std::string("newmtl a\nmap_Kd ") + name);
    EXPECT_EQ(load("mtllib lib/m.mtl").files.back(), wanted) << name;
  }
  const auto gathered = texture("textures/far.png");
  EXPECT_EQ(load_with("map_Kd D:\\far.png").files.back(), gathered);
  const auto beside = texture("pack/textures/near.png");
  write("pack/source/m.mtl", "newmtl a\nmap_Kd near.png");
  EXPECT_TRUE(std::filesystem::equivalent(load("mtllib pack/source/m.mtl").files.back(), beside));
}

TEST_F(Mtl, AnEncodingThatWaitsForAccentsKeepsTheLastLetter) {
  texture();
  options.encoding = "cp1258";
  EXPECT_TRUE(material("map_Kd t.png").diffuse_texture.texture);
}

TEST_F(Mtl, NamesInOtherEncodingsNeedTheOption) {
  texture("maps/表面.png");
  for (const auto& [encoding, name] : {std::pair{"cp932", "\x95\x5C\x96\xCA"},
                                       {"shift_jis", "\x95\x5C\x96\xCA"},
                                       {"gbk", "\xB1\xED\xC3\xE6"}}) {
    const std::string statement = std::string("map_Kd maps\\") + name + ".png";
    options.encoding = "";
    EXPECT_THAT(error_of([&] { load_with(statement); }),
                AllOf(HasSubstr("m.mtl:4: error"), HasSubstr("--encoding")));
    options.encoding = encoding;
    EXPECT_TRUE(material(statement).diffuse_texture.texture) << encoding;
  }
}

TEST_F(Mtl, WhatIsAbsentIsAWarningAndWhatIsBrokenAnError) {
  EXPECT_THAT(load("mtllib gone.mtl").warnings.at(0).text("warning"),
              AllOf(HasSubstr("m.obj:1:"), HasSubstr("gone.mtl")));
  EXPECT_THAT(load_with("map_Kd gone.png").warnings.at(0).text("warning"),
              AllOf(HasSubstr("m.mtl:4:"), HasSubstr("gone.png")));
  write("cut.ppm", "P6 9 9 255 abc");
  EXPECT_THAT(error_of([&] { load_with("map_Kd cut.ppm"); }),
              AllOf(HasSubstr("m.mtl:4: error"), HasSubstr("cut.ppm")));
}

TEST_F(Mtl, AMapThatIsNotDrawnMustStillBeThereAndBeAnImage) {
  texture();
  texture("the map.png");
  write("pointer.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
  for (const std::string keyword :
       {"bump -bm 0.5", "map_Bump", "norm", "disp -mm 0 1", "decal", "refl -type sphere", "map_Ns",
        "map_Pr", "map_Pm", "map_Ps", "map_RMA", "map_Ka"}) {
    const auto warnings = [&](const char* name) {
      std::string text;
      for (const Diagnostic& each : load_with(keyword + name + "\nmap_Kd t.png").warnings)
        text += each.text("warning");
      return text;
    };
    EXPECT_EQ(warnings(" the map.png"), "") << keyword;
    EXPECT_THAT(warnings(" gone.png"), AllOf(HasSubstr("m.mtl:4:"), HasSubstr("\"gone.png\"")));
    EXPECT_THAT(warnings(" pointer.png"), AllOf(HasSubstr("m.mtl:4:"), HasSubstr("Git LFS")));
  }
  EXPECT_THAT(load_with("map_aat on\nbump\nnewmtl spare\nnorm gone.png").warnings,
              testing::IsEmpty());
}

TEST_F(Mtl, ATextureOfAFormatOrSizeThatIsNotReadCountsAsAbsent) {
  write("a.gif", "GIF89a");
  write("b.ppm", "P6 40000 20000 255 ");
  const Model model = load_with("map_Kd a.gif\nmap_Ks b.ppm");
  EXPECT_FALSE(model.materials.at(0).diffuse_texture.texture);
  EXPECT_THAT(model.warnings.at(0).text("warning"),
              AllOf(HasSubstr("m.mtl:4:"), HasSubstr("a.gif: GIF")));
  EXPECT_THAT(model.warnings.at(1).message, HasSubstr("40000x20000"));
}

TEST_F(Mtl, AFileFromAnotherFolderThanTheNamedOneIsNeverTakenSilently) {
  texture("diffuse.png");
  const Model guessed = load_with("map_Kd wood/diffuse.png");
  EXPECT_TRUE(guessed.materials.at(0).diffuse_texture.texture);
  EXPECT_THAT(guessed.warnings.at(0).message, HasSubstr("diffuse.png is used"));
  EXPECT_FALSE(load_with("map_Kd wood/diffuse.png\nmap_Ks diffuse.png")
                   .materials.at(0)
                   .diffuse_texture.texture);
  texture("wood/other.png");
  EXPECT_FALSE(load_with("map_Kd wood/diffuse.png").materials.at(0).diffuse_texture.texture);
}

TEST_F(Mtl, AModelMayNameOnlyTheFilesNearIt) {
  const auto secret = texture("home/secret.png");
  const auto model =
      write("pack/obj/m.obj", "mtllib m.mtl\nv 0 0 0\nvt 0 0\nusemtl a\nf 1/1 1/1 1/1\n");
  const auto verdict = [&](const std::string& name) {
    write("pack/obj/m.mtl", "newmtl a\nmap_Kd " + name);
    const Model loaded = load_model(model, options);
    return loaded.materials.at(0).diffuse_texture.texture ? "drawn" : loaded.warnings.at(0).message;
  };
  std::filesystem::create_symlink(secret, folder / "pack/obj/link.png");
  std::filesystem::create_directory_symlink(folder / "home", folder / "pack/obj/textures");
  const std::array<std::string, 5> ways = {secret.string(), "../../home/secret.png",
                                           "..\\..\\HOME\\secret.png", "link.png",
                                           "textures/secret.png"};
  for (const std::string& name : ways)
    EXPECT_THAT(verdict(name), HasSubstr("--asset-root")) << name;

  EXPECT_THAT(verdict(texture("other/textures/far.png").string()), HasSubstr("--asset-root"));
  texture("pack/Textures/wood/oak.png");
  EXPECT_EQ(verdict("../Textures/wood/oak.png"), "drawn");
  EXPECT_EQ(verdict("D:/pack/textures/wood/oak.png"), "drawn");
  EXPECT_EQ(verdict(texture("pack/obj/maps/own.png").string()), "drawn");
  options.asset_roots = {folder / "home"};
  for (const std::string& name : ways) EXPECT_EQ(verdict(name), "drawn") << name;
}

TEST_F(Mtl, OnlyTexturesInUseAreLoadedAndEachOnce) {
  texture();
  write("broken.png", "");
  write("m.mtl",
        "newmtl a\nmap_Kd t.png\nmap_Ks ./t.png\nnewmtl b\nmap_Kd T.PNG\nnewmtl c\nmap_Kd "
        "broken.png\n");
  std::atomic<int> loads = 0;
  options.load_texture = [&](const std::filesystem::path& path) {
    ++loads;
    return Texture(load_image(path));
  };
  const Model model = load("mtllib m.mtl", {"a", "b", "a"}, "usemtl c\n");
  EXPECT_EQ(loads, 1);
  ASSERT_EQ(model.materials.size(), 2);
  EXPECT_TRUE(model.materials[1].diffuse_texture.texture);
}

TEST_F(Mtl, NoLibraryIsOpenedIfMaterialsAreNotWanted) {
  options.read_materials = false;
  const Model model = load("mtllib gone.mtl", {"a", "b"});
  EXPECT_THAT(model.warnings, testing::IsEmpty());
  EXPECT_EQ(model.mesh.material_count(), 1);
}

}  // namespace
}  // namespace gouraud
