"""The gate sees what is not drawn of the formats that assimp reads. The files are written out."""
import unittest

from PIL import Image

from inventory_test import GATE, Folder

CLIP = """AnimationSet Walk { Animation { { Arm }
  AnimationKey { 0; 2; 0;4;1,0,0,0;;, 30;4;0.8,0.6,0,0;;; }
  AnimationKey { 2; 2; 0;3;0,0,0;;, 30;3;0,2,0;;; } } }
"""
JOINTS = [f"""SkinWeights {{ "{name}"; 2; {vertices}; 1,0.5; 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1;; }}"""
          for name, vertices in [("Arm", "0,1"), ("Leg", "2,1")]]
DIRECT_X = f"""xof 0303txt 0032
AnimTicksPerSecond {{ 30; }}
Frame Root {{ Frame Arm {{ }} Frame Leg {{ }}
  Frame Body {{ Mesh {{ 3; 0;0;0;, 0;1;0;, 1;0;1;; 1; 3;0,1,2;; {' '.join(JOINTS)} }} }} }}
{CLIP}"""

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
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
  Model: 2, "Model::Sail", "Mesh" { }
  Material: 3, "Material::Cloth", "" { }
  Texture: 4, "Texture::", "" { RelativeFilename: "bumps.png"
  }
  Texture: 5, "Texture::", "" { RelativeFilename: "gloss.pgm"
  }
  Video: 6, "Video::", "Clip" { RelativeFilename: "gloss.pgm"
    Content: , "UDIgMSAxIDkgMyAg"
  }
  AnimationStack: 7, "AnimStack::Flap", "" { }
  AnimationLayer: 8, "AnimLayer::", "" { }
  AnimationCurveNode: 9, "AnimCurveNode::T", "" { }
  AnimationCurve: 10, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000
    }
    KeyValueFloat: *2 { a: 0,5
} } }
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3, "NormalMap"
  C: "OP",5,3, "ShininessExponent"
  C: "OO",6,5
  C: "OO",8,7
  C: "OO",9,8
  C: "OP",9,2, "Lcl Translation"
  C: "OP",10,9, "d|X"
}
"""

# A model, an edit of its text, and what must be said of that.
EDITS = [
    ("m.x", CLIP, "", "the clip 'Walk' is gone"),
    ("m.x", "0.8,0.6,0,0", "0.8,0,0.6,0", "the clip 'Walk' moves in another way"),
    ("m.x", "0,2,0;;", "0,2.01,0;;", "the clip 'Walk' moves in another way"),
    ("m.x", "{ Arm }", "{ Leg }", "the clip 'Walk' moves in another way"),
    ("m.x", "{ 30; }", "{ 15; }", "the duration of 'Walk' has changed from 1 to 2 seconds"),
    ("m.x", "2; 0,1; 1,0.5", "2; 0,1; 1,0.4", "the skin weights of 'Body' have changed"),
    ("m.x", "0.8,0.6,0,0", "-0.8,-0.6,0,0", None),
    ("m.x", " ".join(JOINTS), " ".join(JOINTS[::-1]), None),
    ("m.fbx", '  C: "OO",9,8\n', "", "the clip 'Flap' is gone"),
    ("m.fbx", "a: 0,5", "a: 0,6", "the clip 'Flap' moves in another way"),
    ("m.fbx", "IDkgMyAg", "IDkgNCAg", "the shininess map of 'Cloth' has changed"),
    ("m.fbx", '  C: "OP",4,3, "NormalMap"\n', "", "the normal map of 'Cloth' is gone"),
]


class Imported(Folder):
    def setUp(self) -> None:
        super().setUp()
        self.assets.mkdir()
        Image.new("RGB", (2, 2), (128, 128, 255)).save(self.assets / "bumps.png")
        (self.assets / "m.x").write_text(DIRECT_X)
        (self.assets / "m.fbx").write_text(FBX)
        self.gouraud(*GATE, "--update")

    def test_harm_fails_in_words_that_name_it(self) -> None:
        for name, old, new, sentence in EDITS:
            with self.subTest(old=old, new=new):
                text = DIRECT_X if name == "m.x" else FBX
                self.assertEqual(text.count(old), 1)
                (self.assets / name).write_text(text.replace(old, new))
                scenes = self.gate("--only", name, status=1 if sentence else 0)["scenes"]
                self.assertEqual(scenes[0]["changes"], [sentence] if sentence else [])

    def test_a_normal_map_that_is_painted_red_fails(self) -> None:
        Image.new("RGB", (2, 2), "red").save(self.assets / "bumps.png")
        self.assertIn("the normal map of 'Cloth' has changed", self.gouraud(*GATE, status=1))

    def test_a_clip_is_listed_and_cannot_be_played(self) -> None:
        self.assertIn('clip "Flap" 1.000 s', self.gouraud("info", "assets/m.fbx"))
        self.gouraud("render", "assets/m.fbx", "--clip", "Flap", status=2)
        self.assertIn("only a glTF's clips are played", self.errors)

    def test_an_unknown_encoding_is_an_error(self) -> None:
        self.gouraud("render", "assets/m.x", "--encoding", "morse", status=2)
        self.assertIn("unknown encoding", self.errors)


if __name__ == "__main__":
    unittest.main()
