// The formats that assimp reads, from files written out by hand.
#include "files/platform/process.h"
#include "gouraud/scene_file.h"
#include "io/formats.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class Import : public Formats {
 protected:
  Import() { look_in(sibling_program("..")); }
  ~Import() override { look_in(usual_path_); }

  static void look_in(const fs::path& programs) { setenv("PATH", programs.c_str(), 1); }

  /// The corners of the first triangle, one after the other.
  static std::vector<float> corners(const MeshData& mesh) {
    std::vector<float> numbers;
    for (const std::uint32_t vertex : mesh.triangles.at(0))
      numbers.insert(numbers.end(), mesh.positions[vertex].begin(), mesh.positions[vertex].end());
    return numbers;
  }
  static auto are(const std::vector<float>& expected) {
    return Pointwise(FloatNear(1e-5), expected);
  }

  static std::string direct_x(const std::string& texture) {
    return R"(xof 0303txt 0032
      Frame Hull { FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
        Mesh { 3; 0;0;0;, 0;1;0;, 1;0;1;; 1; 3;0,1,2;;
          MeshTextureCoords { 3; 0;1;, 0;0.25;, 1;1;; }
          MeshMaterialList { 1; 1; 0;;
            Material Paint { 1;0.5;0.25;0.75;; 20; 1;1;1;; 0;0;0.5;; TextureFilename { ")" +
           texture + R"("; } } } } })";
  }

 private:
  const std::string usual_path_ = std::getenv("PATH");
};

TEST_F(Import, ADirectXFileKeepsItsNumbersInALeftHandedSceneAndIsNotMirroredInARightHandedOne) {
  const fs::path texture = write("t.pgm", "P2 1 1 9 9");
  EXPECT_THAT(corners(read("m.x", direct_x("t.pgm"))), are({0, 0, -5, 1, 0, -6, 0, 1, -5}));
  EXPECT_THAT(model.files, ElementsAre(folder / "m.x", texture));
  EXPECT_THAT(model.parts, ElementsAre(Field(&Part::name, "Hull")));

  const LoadedScene left = load_scene(folder / "m.x", {.settings = {"camera.handedness=left"}});
  const MeshData mesh = left.scene.objects.at(0).mesh.data();
  EXPECT_THAT(corners(mesh), are({0, 0, 5, 0, 1, 5, 1, 0, 6}));
  EXPECT_EQ(mesh.uvs.at(mesh.triangles[0][1]), (Float2{0, 0.75}));
  const Material& paint = left.scene.objects[0].materials[0];
  EXPECT_EQ(paint.name, "Paint");
  EXPECT_EQ(paint.diffuse, (Color{1, 0.5, 0.25}));
  EXPECT_EQ(paint.specular, grey(1));
  EXPECT_EQ(paint.emissive, (Color{0, 0, 0.5}));
  EXPECT_EQ(paint.power, 20);
  EXPECT_EQ(paint.opacity, 0.75);
}

TEST_F(Import, TexturesObeyTheRuleOnFiles) {
  write("private/t.pgm", "P2 1 1 9 9");
  read("models/m.x", direct_x("../private/t.pgm"));
  EXPECT_FALSE(model.materials.at(0).diffuse_texture.texture);
  EXPECT_THAT(model.warnings.at(0).message, HasSubstr("--asset-root"));
}

TEST_F(Import, AnFbxIsTurnedToYUpAndMetresAndMayEmbedItsTexture) {
  const MeshData mesh = read("m.fbx", R"(; FBX 7.4.0 project file
    FBXHeaderExtension: { FBXVersion: 7400
    }
    GlobalSettings: { Properties70: {
      P: "UpAxis", "int", "Integer", "",2
      P: "FrontAxis", "int", "Integer", "",1
      P: "FrontAxisSign", "int", "Integer", "",-1
      P: "UnitScaleFactor", "double", "Number", "",10
    } }
    Objects: {
      Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 10,0,0, 0,20,0, 0,0,30
        }
        PolygonVertexIndex: *3 { a: 0,1,-3
        }
        LayerElementMaterial: 0 {
          MappingInformationType: "AllSame"
          ReferenceInformationType: "IndexToDirect"
          Materials: *1 { a: 0
        } }
        Layer: 0 { LayerElement: {
          Type: "LayerElementMaterial"
          TypedIndex: 0
      } } }
      Model: 2, "Model::Sail", "Mesh" { Properties70: {
        P: "RotationPivot", "Vector3D", "Vector", "",1,2,3
      } }
      Material: 3, "Material::Cloth", "" { Properties70: {
        P: "DiffuseColor", "Color", "", "A",1,0,0
      } }
      Texture: 4, "Texture::", "" { RelativeFilename: "cloth.pgm"
      }
      Video: 5, "Video::", "Clip" { RelativeFilename: "cloth.pgm"
        Content: , "UDIgMSAxIDkgMyAg"
    } }
    Connections: {
      C: "OO",2,0
      C: "OO",1,2
      C: "OO",3,2
      C: "OP",4,3, "DiffuseColor"
      C: "OO",5,4
    }
  )");
  EXPECT_THAT(corners(mesh), are({1, 0, 0, 0, 0, -2, 0, 3, 0}));
  EXPECT_THAT(model.parts, ElementsAre(Field(&Part::name, "Sail")));
  EXPECT_EQ(model.materials.at(0).diffuse, grey(1));
  ASSERT_TRUE(model.materials[0].diffuse_texture.texture);
  EXPECT_THAT(model.materials[0].diffuse_texture.texture.image().pixels, ElementsAre(85, 85, 85));
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(Import, ColladaMayHaveBlanksInvertedOpacityAndFacesWithNoMaterial) {
  const std::string text = R"(<?xml version="1.0"?><COLLADA version="1.4.1">
    <asset><unit meter="2"/><up_axis>Z_UP</up_axis></asset>
    <library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
      <diffuse><color>
        1 0.5 0 1 </color></diffuse>
      <transparent><color>1 1 1 1</color></transparent><transparency><float>0</float></transparency>
    </lambert></technique></profile_COMMON></effect></library_effects>
    <library_materials><material id="m" name="Clay"><instance_effect url="#e"/></material></library_materials>
    <library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array id="a" count="9">1 0 0 0 1 0 0 0 1</float_array><technique_common>
        <accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
      </technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <triangles count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="w"><node name="Pot"><instance_geometry url="#g">
      <bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material>
    </instance_geometry></node><node><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#w"/></scene></COLLADA>)";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, '\0'};
  for (const std::string& bytes : {text, utf16}) {
    EXPECT_THAT(corners(read("m.dae", bytes)), are({2, 0, 0, 0, 0, -2, 0, 2, 0}));
    ASSERT_THAT(model.materials,
                ElementsAre(Field(&Material::name, "Clay"), Field(&Material::name, "")));
    EXPECT_THAT(model.materials[0].diffuse, Pointwise(DoubleNear(1e-6), Color{1, 0.5, 0}));
    EXPECT_EQ(model.materials[0].specular, grey(0));
    EXPECT_EQ(model.materials[0].opacity, 1);
  }
}

TEST_F(Import, ABrokenFileIsAnErrorThatNamesIt) {
  for (const std::string name : {"m.fbx", "m.dae", "m.x", "m.3ds", "m.3mf"}) {
    EXPECT_THAT(refusal(name, "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                HasSubstr(name + ": error: "));
    EXPECT_THAT(refusal(name, ""), HasSubstr(name + ": error: the file is cut short"));
  }
  EXPECT_THAT(refusal("m.fbx", "version https://git-lfs.github.com/spec/v1\n"),
              HasSubstr("git lfs pull"));
}

TEST_F(Import, AnImporterThatIsAbsentCrashesOrPrintsNonsenseIsAnError) {
  // The PATH cannot hold the folder's name, which has a colon.
  const fs::path here = fs::current_path();
  fs::current_path(folder);
  look_in(".");
  EXPECT_THAT(refusal("m.fbx", "x"),
              AllOf(HasSubstr("gouraud-assimp"), HasSubstr("assimp export")));
  const auto fault_with = [&](const std::string& script) {
    fs::permissions(write("gouraud-assimp", "#!/bin/sh\n" + script), fs::perms::owner_all);
    return refusal("m.fbx", "x");
  };
  EXPECT_THAT(fault_with("kill -KILL $$"), HasSubstr("m.fbx: error: assimp cannot read this file"));
  EXPECT_THAT(fault_with("printf 'gouraud-assimp 1\\nzzzzzzzz'"), HasSubstr("makes no sense"));
  fs::current_path(here);
}

}  // namespace
}  // namespace gouraud
