"""Harm that no camera sees fails in words that name it, and saving again does not."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as Xml
from pathlib import Path
from typing import Any

from PIL import Image

from models import Model, Saver, ball, chest, knight, picture, turn

GOURAUD = Path(os.environ.get("GOURAUD", Path(__file__).parents[2] / "build/gouraud")).resolve()
GATE = ("test", "assets", "--models", "--turntable", "2", "--size", "48")
RED = Image.new("RGB", (8, 8), "red")

# Each is a statement that edits the model, and all that must be said of it.
KNIGHT_HARMS = [
    ("del clips['Walk']", "the clip 'Walk' is gone"),
    ("clips['Run'] = clips.pop('Walk')", "the clip 'Walk' was renamed 'Run'"),
    ("clips['Walk']['Spine', 'rotation'][1][17] = turn(17 / 30 + 0.02)",
     "the clip 'Walk' moves in another way"),
    ("clips['Walk']['Hips', 'translation'][1][3, 0] = 0.02",
     "the clip 'Walk' moves in another way"),
    ("clips['Walk']['Hips', 'translation'].append('STEP')", "the clip 'Walk' moves in another way"),
    ("clips['Walk']['Socket', 'rotation'] = clips['Walk'].pop(('Spine', 'rotation'))",
     "the clip 'Walk' moves in another way"),
    ("clips['Wave']['?2', 'rotation'] = clips['Wave'].pop(('?1', 'rotation'))",
     "the clip 'Wave' moves in another way"),
    ("clips['Wave']['Cape', 'weights'][1][2, 1] = 0.9", "the clip 'Wave' moves in another way"),
    ("for keys in clips['Walk'].values(): keys[0] = keys[0] * 2",
     "the duration of 'Walk' has changed from 1 to 2 seconds"),
    ("for keys in clips['Walk'].values(): keys[:] = [k[::2] for k in keys]; keys[1][1] *= 0.9",
     "the clip 'Walk' was resampled from 30 to 15 keys a second"),
    ("meshes['hull'][0]['TANGENT'] = 0 * meshes['hull'][0]['NORMAL'] + 1",
     "the tangents of 'hull' are new"),
    ("del nodes['Socket']", "part 'Socket' was removed"),
    ("nodes['Peg'] = nodes.pop('Socket')", "part 'Socket' was renamed 'Peg'"),
    ("nodes['Socket']['parent'] = 'Spine'", "part 'Socket' is now under 'Spine'"),
    ("nodes['Socket']['translation'][2] = 0.01", "part 'Socket' has moved"),
    ("nodes['Socket']['rotation'] = turn(0.01)", "part 'Socket' was turned or scaled"),
    ("nodes['Heart']['in_scene'] = False", "part 'Heart' is now hidden"),
    ("nodes['Cape']['extensions'] = {'KHR_node_visibility': {'visible': False}}",
     "part 'Cape' is now hidden"),
    ("nodes['?2']['translation'][1] = 0.2", "part 'node_7' has moved"),
    ("nodes['Cape']['weights'] = [0.5, 0]; del clips['Wave']",
     "the morph weights of 'Cape' are new; the clip 'Wave' is gone"),
    ("del heart['quads'][500]", "part 'Heart' has lost 2 of its 2304 triangles"),
    ("heart['POSITION'][600] *= 1.02", "part 'Heart' has changed shape"),
    ("heart['POSITION'] *= 1.001", "part 'Heart' was scaled"),
    ("for quad in heart['quads']: quad.reverse()", "'Heart' is inside out"),
    ("heart['quads'][500].reverse()", "part 'Heart' has some faces that are flipped"),
    ("heart['NORMAL'][600] *= -1", "the normals of 'Heart' have changed"),
    ("heart['TEXCOORD_0'][:, 0] += 0.01", "the texture coordinates of 'Heart' have changed"),
    ("heart['TEXCOORD_1'][600] = 0", "the second texture coordinates of 'Heart' have changed"),
    ("del heart['TEXCOORD_1']", "the second texture coordinates of 'Heart' are gone"),
    ("heart['COLOR_0'][600] = [0, 1, 0]", "the vertex colours of 'Heart' have changed"),
    ("heart['WEIGHTS_0'][100] = [1, 0, 0, 0]", "the skin weights of 'Heart' have changed"),
    ("heart['JOINTS_0'][:, :2] = [1, 0]", "the skin weights of 'Heart' have changed"),
    ("del nodes['Heart']['skin']", "the skin weights of 'Heart' are gone"),
    ("cape['targets']['Fold'][20, 0] = 0.01", "the morph target 'Fold' of 'Cape' has changed"),
    ("cape['targets']['Fold'] *= 0", "the morph target 'Fold' of 'Cape' is gone"),
    ("cape['material'], meshes['cape'][1]['material'] = 'steel', 'cloth'",
     "the material of 'Cape' has changed"),
    ("heart['material'] = 'cloth'", "the material of 'Heart' has changed from 'steel' to 'cloth'"),
    ("materials['silk'] = materials.pop('cloth'); cape['material'] = 'silk'",
     "material 'cloth' was renamed 'silk'"),
    ("images['bumps'] = RED", "the normal map of 'stone' has changed"),
    ("images['metal'].putpixel((1, 1), (0, 0, 0))",
     "the metallic roughness map of 'stone' has changed"),
    ("images['coat'] = RED", "the clearcoat map of 'steel' has changed"),
    ("del materials['stone']['normalTexture']", "the normal map of 'stone' is gone"),
    ("materials['stone']['normalTexture']['scale'] = -1",
     "the normal map scale of 'stone' has changed from 1 to -1"),
    ("materials['stone']['normalTexture']['texCoord'] = 1",
     "the normal map texCoord of 'stone' has changed from 0 to 1"),
    ("materials['cloth']['alphaMode'] = 'MASK'",
     "the alphaMode of 'cloth' has changed from OPAQUE to MASK"),
    ("del materials['cloth']['doubleSided']",
     "the doubleSided of 'cloth' has changed from true to false"),
    ("materials['cloth']['extensions'] = {'KHR_materials_unlit': {}}",
     "the KHR_materials_unlit of 'cloth' is new"),
    ("materials['cloth']['extensions'] = {'ACME_fur': {'length': 2}}",
     "the ACME_fur length of 'cloth' is new"),
    ("materials['steel']['pbrMetallicRoughness']['roughnessFactor'] = 0.32",
     "the roughnessFactor of 'steel' has changed from 0.3123 to 0.32"),
    ("materials['?']['emissiveFactor'][1] = 0.1",
     "the emissiveFactor of 'material_3' has changed from [0.5, 0, 0] to [0.5, 0.1, 0]"),
]
CHEST_HARMS = [
    ("del parts['lid']", "part 'lid' was removed; material 'steel' was removed"),
    ("for quad in parts['lid']['quads']: quad.reverse()", "'lid' is inside out"),
    ("parts['lid']['POSITION'][600] *= 1.02", "part 'lid' has changed shape"),
    ("parts['lock']['POSITION'] += 0.01", "part 'lock' has moved"),
    ("parts['lock']['material'] = 'steel'",
     "the material of 'lock' has changed from 'stone' to 'steel'"),
    ("parts['latch'] = parts.pop('lock')", "part 'lock' was renamed 'latch'"),
    ("materials['steel']['d'] = '0'", "the opacity of 'steel' has changed from 1 to 0"),
    ("materials['steel']['Ni'] = '2'", "the Ni of 'steel' has changed from 1.4 to 2"),
    ("materials['steel']['Pm'] = '1'", "the Pm of 'steel' is new"),
    ("materials['steel']['map_Bump'] = 'metal.png'",
     "the bump or normal map option -bm of 'steel' has changed from 2 to 1"),
    ("images['bumps'] = RED", "the normal map of 'stone' has changed"),
]
RESAVES: list[Model] = [{"seed": 1}, {"seed": 2, "split": True}, {"diagonal": 1},
                        {"image_mode": "RGBA", "seed": 3}, {"decimals": 6},
                        {"decimals": 5, "seed": 4}, {"decimals": 4, "seed": 5, "diagonal": 1}]


def edited(model: Model, statement: str) -> Model:
    meshes = {name: primitives[0] for name, primitives in model.get("meshes", {}).items()}
    exec(statement, {"RED": RED, "turn": turn} | meshes | model)
    return model


class Folder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="gouraud-"))
        self.assets = self.folder / "assets"
        self.addCleanup(shutil.rmtree, self.folder)

    def gouraud(self, *words: object, status: int | tuple[int, ...] = 0) -> str:
        done = subprocess.run([GOURAUD, *map(str, words)], cwd=self.folder, capture_output=True,
                              text=True)
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,),
                      done.stdout + done.stderr)
        self.errors = done.stderr
        return done.stdout

    def gate(self, *words: object, status: int | tuple[int, ...] = 1) -> Any:
        return json.loads(self.gouraud(*GATE, *words, "--json", status=status))

    def accept(self, command: str) -> None:
        subprocess.run(command, shell=True, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def save(self, model: Model, name: str, **how: Any) -> None:
        saver = Saver(**how)
        (saver.obj if name.endswith(".obj") else saver.gltf)(model, self.assets / name)

    def references(self) -> list[str]:
        return sorted(
            file.relative_to(self.folder / "reference_images").as_posix()
            for file in (self.folder / "reference_images").rglob("*"))


class Changes(Folder):
    def test_harm_fails_in_words_that_name_it(self) -> None:
        for make, name, harms in ((knight, "m.gltf", KNIGHT_HARMS), (chest, "m.obj", CHEST_HARMS)):
            self.save(make(), name)
            self.gouraud(*GATE, "--only", name, "--update")
            for statement, words in harms:
                with self.subTest(statement):
                    self.save(edited(make(), statement), name)
                    self.assertEqual("; ".join(self.gate("--only", name)["scenes"][0]["changes"]),
                                     words)
                    self.save(edited(make(), statement), name, seed=7)
                    self.assertEqual(len(self.gate("--only", name)["scenes"][0]["changes"]),
                                     words.count(";") + 1)

    def test_saving_again_changes_nothing(self) -> None:
        for make, name in ((knight, "m.gltf"), (chest, "m.obj")):
            self.save(make(), name)
            self.gouraud(*GATE, "--only", name, "--update")
            lines = self.gouraud("info", self.assets / name)
            for how in RESAVES:
                with self.subTest(name, **how):
                    self.save(make(), name, **how)
                    suite = self.gate("--only", name, status=(0, 1))
                    self.assertEqual(suite["scenes"][0]["changes"], [])
                    for group in suite["groups"]:
                        self.assertIn("no part, material or clip changed", group["summary"])
                    if "decimals" not in how:
                        self.assertEqual(self.gouraud("info", self.assets / name), lines)

    def test_copies_that_share_one_place_are_recorded(self) -> None:
        self.save(knight(), "m.gltf")
        model = self.assets / "m.gltf"
        file = json.loads(model.read_text())
        scales = file["meshes"][3]["primitives"][0]["attributes"]["NORMAL"]
        file["nodes"][6]["extensions"] = {
            "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": scales}}}
        model.write_text(json.dumps(file))
        self.gouraud(*GATE, "--update")
        model.write_text(json.dumps(file, indent=1))
        self.gouraud(*GATE)

    def test_a_model_far_from_the_origin_matches_its_record(self) -> None:
        self.assets.mkdir()
        model = self.assets / "m.obj"
        model.write_text("v 1e15 0 0\nv 1e15 1 0\nv 1e15 0 1\nf 1 2 3\n")
        self.gouraud(*GATE, "--update")
        model.write_text(model.read_text() + "# A comment.\n")
        self.gouraud(*GATE)

    def test_a_material_may_state_what_a_part_has(self) -> None:
        self.save(edited(chest(), "materials['steel']['radius'] = 'wide'"), "m.obj")
        self.assertIn('radius "wide"', self.gouraud("info", "assets/m.obj"))

    def test_an_edit_with_more_decimals_is_no_rounding(self) -> None:
        self.save(chest(), "a.obj", decimals=4)
        lines = (self.assets / "a.obj").read_text().splitlines()
        at = lines.index("o lid") + 600
        lines[at] = "v" + "".join(f" {float(x) + 0.001234:.6f}" for x in lines[at].split()[1:])
        (self.assets / "b.obj").write_text("\n".join(lines) + "\n")
        self.assertIn("part 'lid' has changed shape",
                      self.gouraud("compare", "assets/a.obj", "assets/b.obj", status=1))

    def test_other_spellings_change_nothing(self) -> None:
        self.save(knight(), "a.gltf")
        self.save(
            edited(
                knight(),
                "materials['cloth'] |= {'alphaMode': 'OPAQUE', 'emissiveFactor': [0, 0, 0]}\n"
                "heart['TANGENT'] = heart['NORMAL']\n"
                "nodes['Heart'] = {'mesh': 'heart', 'skin': 0, 'translation': [5, 0, 0]}\n"
                "sampler |= {'wrapS': 10497}; nodes['hull']['scale'] = [1, 1, 1]\n"
                "keys = clips['Walk']['Hips', 'translation']; keys[:] = [k[::30] for k in keys]\n"
                "clips['Walk']['Spine', 'rotation'][1][5:] *= -1"), "b.glb")
        self.save(chest(), "a.obj")
        self.save(
            edited(
                chest(),
                "materials['steel'] = dict(kd='0.5', Tr='0', Ni='1.400', bump='metal.png -bm 2')"
            ), "b.obj")
        for old, new in (("a.gltf", "b.glb"), ("a.obj", "b.obj")):
            self.assertIn("no part, material or clip changed",
                          self.gouraud("compare", self.assets / old, self.assets / new))

    def test_compare_and_info_tell_the_same(self) -> None:
        self.save(knight(), "old.glb")
        self.save(edited(knight(), "del clips['Walk']; meshes['hull'][0]['POSITION'] *= 3"),
                  "new.glb")
        models = ("assets/old.glb", "assets/new.glb")
        result = json.loads(
            self.gouraud("compare", *models, "--size", 48, "--turntable", 2, "--json", "--diff",
                         "d.png", "--report", "r.html", status=1))
        self.assertEqual(result["changes"], ["part 'hull' was scaled", "the clip 'Walk' is gone"])
        self.assertGreater(result["differing_pixels"], 500)
        self.assertTrue(0 < result["bounds"]["left"] < result["bounds"]["right"] < 47)
        with Image.open(self.folder / "d.png") as diff:
            self.assertEqual(diff.size, (48, 48))
        self.assertEqual((self.folder / "r.html").read_text().count("data:image/png"), 6)
        old, new = (set(self.gouraud("info", model).splitlines()) for model in models)
        self.assertIn('clip "Walk" 1.000 s', old - new)
        self.gouraud("compare", models[0], "d.png", status=2)

    def test_the_first_view_alone_holds_the_inventory(self) -> None:
        self.save(knight(), "m.glb")
        self.gouraud(*GATE, "--update")
        views = []
        for view in (0, 1):
            with Image.open(self.folder / f"reference_images/m.glb@00{view}.png") as image:
                views.append(image.info)
        first, second = views
        self.assertLess(len(first["gouraud:inventory"]), 4000)
        self.assertNotIn("gouraud:inventory", second)

    def test_a_scene_is_about_its_image(self) -> None:
        self.save(knight(), "m.glb")
        (self.assets / "room.toml").write_text(
            'object = [{mesh = "m.glb"}]\nlighting.ambient = 1\nimage = {width = 32, height = 32}')
        self.gouraud("test", "assets", "--update")
        self.save(edited(knight(), "del clips['Walk']"), "m.glb")
        self.gouraud("test", "assets")
        self.save(edited(knight(), "images['color'] = RED"), "m.glb")
        self.assertIn("m.glb: the base color map of 'stone' has changed",
                      self.gouraud("test", "assets", status=1))

    def test_a_reference_of_the_last_release(self) -> None:
        shutil.copytree(Path(__file__).parent / "0.2.0", self.folder, dirs_exist_ok=True)
        model = self.assets / "box.obj"
        text = model.read_text()
        self.assertIn("no inventory yet", self.gouraud(*GATE))
        model.write_bytes(text.replace("\n", "\r\n").encode())
        self.gouraud(*GATE)
        model.write_text(text.replace("o inside", "o within"))
        self.assertIn("its files have changed and its reference has no inventory",
                      self.gouraud(*GATE, status=1))
        model.write_text(text)
        self.assertEqual(self.gate("--update", status=0)["scenes"][0]["outcome"], "updated")
        self.assertEqual(self.gate("--update", status=0)["counts"]["passed"], 2)
        model.write_text(text.replace("o inside", "o within"))
        self.assertIn("part 'inside' was renamed 'within'", self.gouraud(*GATE, status=1))


class Findings(Folder):
    """Three models that share their images."""

    def setUp(self) -> None:
        super().setUp()
        for name in "abc":
            self.save(self.model(name), f"props/{name}.obj")
        self.gouraud(*GATE, "--update")

    def model(self, name: str) -> Model:
        model = chest()
        model["parts"]["lid"] = ball(ord(name) - 94, 0.5) | {"material": "steel"}
        return model

    def groups(self) -> list[tuple[bool, str]]:
        return [(group["shared"], "".join(name[6] for name in group["scenes"]))
                for group in self.gate()["groups"]]

    def stretch(self, name: str) -> None:
        self.save(
            edited(self.model(name), "parts['hull']['POSITION'][:, 1] *= 1.3; images.clear()"),
            f"props/{name}.obj")

    def test_what_no_inventory_covers_passes_and_is_listed(self) -> None:
        picture(1).save(self.assets / "props/color.png", compress_level=9, dpi=(9, 9))
        (self.assets / "source.blend").write_text("BLENDER")
        self.assertEqual([
            Path(note["file"]).name
            for note in self.gate("--junit", "j.xml", status=0)["unchecked"]],
                         ["color.png", "source.blend"])
        self.assertIn("source.blend", (self.folder / "j.xml").read_text())
        self.stretch("a")
        self.stretch("b")
        self.assertEqual(self.groups(), [(False, "a"), (False, "b")])

    def test_an_image_that_becomes_a_link_to_another_fails(self) -> None:
        (self.assets / "props/bumps.png").unlink()
        (self.assets / "props/bumps.png").symlink_to("color.png")
        self.assertIn("the normal map of 'stone' has changed", self.gouraud(*GATE, status=1))

    def test_a_model_that_needs_an_absent_importer_is_listed(self) -> None:
        alone = shutil.copy(GOURAUD, self.folder)
        (self.assets / "lamp.fbx").write_text("; FBX 7.3.0 project file")
        done = subprocess.run([alone, *GATE], cwd=self.folder, env=os.environ | {"PATH": ""},
                              capture_output=True, text=True, check=True)
        self.assertIn("lamp.fbx: this format is not read here", done.stdout)

    def test_models_that_were_saved_again_are_accepted_together(self) -> None:
        for name in "ab":
            self.save(self.model(name), f"props/{name}.obj", diagonal=1)
        self.save(edited(self.model("c"), "del parts['lock']"), "props/c.obj", diagonal=1)
        self.assertEqual(self.groups(), [(True, "ab"), (False, "c")])
        self.accept(
            self.gouraud(*GATE, status=1).split("Accept these alone with:\n")[1].splitlines()[0])
        self.assertEqual(self.groups(), [(False, "c")])

    def test_a_group_holds_only_models_with_no_other_finding(self) -> None:
        image = picture(1)
        image.putpixel((0, 0), (0, 0, 0))
        image.save(self.assets / "props/color.png")
        self.stretch("b")
        self.assertEqual(self.groups(), [(True, "ac"), (False, "b")])
        self.accept(self.gate()["groups"][0]["accept"])
        self.assertEqual(self.groups(), [(False, "b")])
        self.gouraud(*GATE, "--update")
        self.stretch("a")
        self.stretch("c")
        self.assertEqual(self.groups(), [(False, "a"), (False, "c")])

    def test_a_corrupt_texture_is_one_error(self) -> None:
        image = self.assets / "props/color.png"
        image.write_bytes(image.read_bytes()[:60])
        self.assertRegex(self.gouraud(*GATE, status=2),
                         r"^FAILED 3 models use \S*color.png, which has an error\n.*\n\n")
        self.assertEqual(len(self.errors.splitlines()), 1)

    def test_a_move_is_one_line_and_an_update_follows_it(self) -> None:
        (self.assets / "props").rename(self.assets / "things")
        self.save(self.model("b"), "things/barrel.obj")
        (self.assets / "things/b.obj").unlink()
        self.assertEqual(
            self.gouraud(*GATE, status=1).split("\n\n")[0].splitlines(), [
                "MOVED things/a.obj: it was props/a.obj",
                "MOVED things/barrel.obj: it was props/b.obj",
                "MOVED things/c.obj: it was props/c.obj"])
        suite = self.gate()
        self.accept(suite["scenes"][0]["accept"])
        self.accept(suite["accept"])
        self.gouraud(*GATE)
        self.assertEqual(
            self.references(), ["things"] +
            [f"things/{n}.obj@00{v}.png" for n in ("a", "barrel", "c") for v in (0, 1)])

    def test_harm_cannot_hide_in_a_move(self) -> None:
        (self.assets / "props").rename(self.assets / "things")
        self.save(edited(self.model("b"), "del parts['lock']"), "things/b.obj")
        self.assertIn("FAILED things/b.obj: it was props/b.obj; part 'lock' was removed",
                      self.gouraud(*GATE, status=1))

    def test_prune_deletes_only_what_gouraud_wrote(self) -> None:
        (self.assets / "props/c.obj").unlink()
        self.assertEqual(self.gouraud(*GATE, "--junit", "j.xml", status=1).count("ORPHAN"), 1)
        report = Xml.parse(self.folder / "j.xml").getroot()
        self.assertEqual(report.attrib.keys(), {"tests", "failures", "errors", "time"})
        self.assertEqual({key for case in report.iter("testcase") for key in case.attrib},
                         {"name", "classname", "time"})
        RED.save(self.folder / "reference_images/photo.png")
        self.gouraud("render", "assets/props/a.obj", "--size", 8, "-o",
                     "reference_images/poster.png")
        self.gouraud(*GATE, "--prune", status=2)
        self.gouraud(*GATE, "--prune", "--update", "--filter", "props/a*", status=2)
        self.assertEqual(len(self.gate("--update", "--prune")["pruned"]), 2)
        self.assertEqual(self.references(), ["photo.png", "poster.png", "props"] +
                         [f"props/{n}.obj@00{v}.png" for n in "ab" for v in (0, 1)])

    def test_a_tolerance_excuses_pixels_and_nothing_else(self) -> None:
        brighter = ("-D", "lighting.ambient=0.345")
        self.gouraud(*GATE, *brighter, status=1)
        self.gouraud(*GATE, *brighter, "--max-delta", 3)
        self.gouraud(*GATE, *brighter, "--max-pixels", 48 * 48)
        self.save(edited(self.model("c"), "del parts['lock']"), "props/c.obj")
        self.gouraud(*GATE, "--max-delta", 255, status=1)


if __name__ == "__main__":
    unittest.main()
