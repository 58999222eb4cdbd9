"""Marks a class and exports scenes as a lecturer would, with the program that $GOURAUD names."""
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GOURAUD = Path(os.environ.get("GOURAUD", ROOT / "build/gouraud")).resolve()
ASSIGNMENT = ROOT / "docs/assignment"
SCENE = ASSIGNMENT / "scenes/05-diffuse.toml"
REFERENCE = ASSIGNMENT / "references/05-diffuse.png"
MARKUP = '<img src=x onerror="alert(1)">'
FORMULA = '=1+1,"x"'


class InFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def gouraud(self, *arguments: str | Path, status: int = 0) -> str:
        result = subprocess.run([GOURAUD, *arguments], cwd=self.folder, capture_output=True,
                                text=True, timeout=120)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stderr if status == 2 else result.stdout


class Marking(InFolder):
    def setUp(self) -> None:
        super().setUp()
        self.hand_in("ada")
        self.hand_in("close", "-D", "lighting.ambient=[0.205, 0.2, 0.25]")
        self.hand_in(MARKUP, "--shading", "flat")
        self.hand_in(FORMULA, "--size", "32x24")
        for name in ("broken", "absent"):
            (self.folder / "class" / name).mkdir()
        (self.folder / "class/broken/out.png").write_bytes(REFERENCE.read_bytes()[:500])
        self.files = sorted(self.folder.glob("class/*/out.png"))

    def hand_in(self, name: str, *options: str) -> None:
        self.gouraud("render", SCENE, *options, "-o", f"class/{name}/out.png")

    def mark(self, *options: str, status: int = 1) -> str:
        return self.gouraud("compare", REFERENCE, *self.files, "--scene", SCENE, *options,
                            status=status)

    def test_each_student_has_a_row_whose_name_is_text(self) -> None:
        self.mark("--csv", "marks.csv")
        with open(self.folder / "marks.csv", newline="") as file:
            rows = {row["name"]: row for row in csv.DictReader(file)}
        self.assertEqual({name: row["verdict"] for name, row in rows.items()},
                         {"ada": "passed", "close": "passed", MARKUP: "different",
                          "'" + FORMULA: "different", "broken": "unreadable", "absent": "missing"})
        self.assertEqual([rows[MARKUP]["stage"], rows[MARKUP]["causes"]],
                         ["lighting", "flat_shading"])
        self.assertIn("32x24", rows["'" + FORMULA]["feedback"])

    def test_json_counts_the_verdicts(self) -> None:
        self.assertEqual(json.loads(self.mark("--json"))["counts"],
                         {"passed": 2, "different": 2, "missing": 1, "unreadable": 1})

    def test_the_most_common_mistake_comes_first(self) -> None:
        for name in ("dim", "dull"):
            self.hand_in(name, "-D", "lighting.ambient=0")
        self.files = sorted(self.folder.glob("class/*/out.png"))
        self.assertRegex(self.mark(), "most common mistakes:\n +2  the ambient term")
        self.assertEqual(json.loads(self.mark("--json"))["mistakes"][0]["names"], ["dim", "dull"])

    def test_rows_are_in_order_with_the_cause_first_and_nothing_from_macos(self) -> None:
        self.hand_in("__MACOSX")
        self.files = sorted(self.folder.glob("class/*/out.png"))
        rows = json.loads(self.mark("--json"))["submissions"]
        self.assertEqual([row["name"] for row in rows],
                         [MARKUP, FORMULA, "absent", "ada", "broken", "close"])
        self.assertRegex(rows[0]["summary"], "^shading is flat")

    def test_a_table_with_accents_tells_excel_its_encoding(self) -> None:
        self.hand_in("Zoë")
        self.files = sorted(self.folder.glob("class/*/out.png"))
        for _ in range(2):
            self.mark("--csv", "marks.csv")
        self.assertRegex((self.folder / "marks.csv").read_text(), "(?s)^\ufeffname,.*Zoë")

    def test_a_students_feedback_holds_no_one_else(self) -> None:
        self.mark("--feedback", "pages")
        self.assertEqual(len(list((self.folder / "pages").iterdir())), 6)
        page = (self.folder / "pages/broken.html").read_text()
        self.assertIn("Feedback for broken", page)
        self.assertNotIn("class/ada", page)

    def test_the_wrong_scene_or_reference_gets_a_warning(self) -> None:
        def warnings(reference: Path, scene: Path) -> str:
            return str(json.loads(self.gouraud("compare", reference, *self.files, "--scene", scene,
                                               "--json", status=1))["warnings"])

        other = ASSIGNMENT / "scenes/06-highlights.toml"
        self.assertEqual(warnings(REFERENCE, SCENE), "[]")
        self.assertIn("is not the scene's image", warnings(REFERENCE, other))
        for name in "wxyz":
            self.hand_in(name)
        self.files = sorted(self.folder.glob("class/?/out.png")) + [Path("class/ada/out.png")]
        self.assertIn("many match each other",
                      warnings(ASSIGNMENT / "references/06-highlights.png", other))

    def test_a_few_chosen_students_are_not_the_whole_class(self) -> None:
        self.files = [Path("class/ada/out.png"), Path("class/close/out.png")]
        self.assertIn("2 submissions: 2 passed", self.mark(status=0))

    def test_a_table_is_replaced_only_while_it_is_as_it_was_written(self) -> None:
        table = self.folder / "marks.csv"
        self.mark("--csv", "marks.csv")
        self.mark("--csv", "marks.csv", "--max-delta", "0")
        ours = table.read_text()
        for text in ("name,mark\nada,9\n", ours.replace("\n", ",9\n"),
                     ours.replace("missing", "excused"), "".join(ours.splitlines(True)[:-1])):
            table.write_text(text)
            self.assertIn("not replaced", self.mark("--csv", "marks.csv", status=2))
            self.assertEqual(table.read_text(), text)

    def test_a_pipe_does_not_hold_up_the_class(self) -> None:
        os.mkfifo(self.folder / "pipe.png")
        self.files = [Path("class/ada/out.png"), Path("pipe.png")]
        self.assertIn("1 passed, 1 unreadable", self.mark())

    def test_a_file_that_cannot_be_reached_has_the_systems_reason(self) -> None:
        (self.folder / "loop.png").symlink_to("loop.png")
        self.files = [Path("class/ada/out.png"), Path("loop.png")]
        self.assertIn("loop.png: cannot read the file", self.mark())

    def test_no_output_replaces_a_submission(self) -> None:
        first = self.files.pop(0)
        before = first.read_bytes()
        for option in ("--csv", "--report", "--diff"):
            self.mark(option, str(first), status=2)
        self.assertEqual(first.read_bytes(), before)

    def test_the_tolerance_is_the_scenes_unless_an_option_gives_it(self) -> None:
        self.files = [Path("class/close/out.png")]
        self.mark(status=0)
        self.mark("--max-delta", "0", status=1)
        self.gouraud("compare", REFERENCE, *self.files, status=1)


class Absent(InFolder):
    def missing(self, files: str, command: str) -> list[str]:
        """The files that a command reports as missing. A name that ends in / is a folder."""
        shutil.rmtree(self.folder)
        for name in files.split():
            (self.folder / (name + "x")).parent.mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                shutil.copy(REFERENCE, self.folder / name)
        result = subprocess.run(f"'{GOURAUD}' compare '{REFERENCE}' {command} --json", shell=True,
                                cwd=self.folder, capture_output=True, text=True, timeout=120)
        rows = json.loads(result.stdout).get("submissions", [])
        missing = [row["file"] for row in rows if row["verdict"] == "missing"]
        self.assertEqual(result.returncode, 1 if missing else 0, result.stderr)
        return missing

    def test_each_has_a_row_however_the_pattern_is_written(self) -> None:
        for files, command, missing in [
            ("a/out.png b/out.png c/ .git/", "*/out.png", "c/out.png"),
            ("a/out.png b/out.png c/", "./*/out.png", "./c/out.png"),
            ("a/out.png b/out.png c/", '"$PWD"/*/out.png', f"{self.folder}/c/out.png"),
            ("k/a/out.png k/b/ k/c/out.png k/d/out.PNG", "k/*/out.*", "k/b/out.png"),
            ("k/a/out.png k/b/out.png k/c/out.bmp", "k/*/out.png", "k/c/out.png"),
            ("k/a/out.png k/b/ k/c/", "k/*/out.png --csv m.csv", "k/b/out.png k/c/out.png"),
            ("a/out.png a/out.PNG b/ m/", "*/out.* --report m/m.html", "b/out.PNG"),
            ("k/a/bin/out.png k/b/", "k/*/bin/out.png --csv m.csv", "k/b/bin/out.png"),
            ("k/a/ k/b/", "k/*/out.png --csv m.csv", "k/a/out.png k/b/out.png"),
            ("k/a/x.png k/b/y.png k/c/", "k/*/*.png --csv m.csv", "k/c/x.png"),
            ("g/a/o.png g/b/o.png g/c/ h/d/o.png h/e/o.png", "*/*/o.png", "g/c/o.png"),
        ]:
            with self.subTest(command):
                self.assertEqual(self.missing(files, command), missing.split())

    def test_other_folders_are_not_taken_for_students(self) -> None:
        for files, command in [
            ("bin/out.png src/", "bin/out.png"),
            ("bin/out.png src/", "bin/out.png --csv m.csv --only-listed"),
            ("k/a.png k/b.png notes/", "k/*.png --csv m.csv"),
            ("a/out.png b/out.png c/", "a/out.png --csv m.csv"),
            ("gl/a.png vk/b.png src/", "gl/a.png vk/b.png"),
        ]:
            with self.subTest(command):
                self.assertEqual(self.missing(files, command), [])


class Export(InFolder):
    def test_each_feature_scene_keeps_its_pixels(self) -> None:
        for scene in sorted((ROOT / "scenes/features").glob("*.toml")):
            with self.subTest(scene.stem):
                if 'uv = "second"' in scene.read_text():  # OBJ has one set of coordinates.
                    self.assertIn("is not the same", self.gouraud(
                        "export", scene, "-o", scene.stem, "--strict", status=2))
                    continue
                self.gouraud("export", scene, "-o", scene.stem)
                self.gouraud("render", scene, "-o", "before.png")
                self.gouraud("render", f"{scene.stem}/{scene.name}", "-o", "after.png", "--strict")
                self.gouraud("compare", "before.png", "after.png")

    def test_a_bare_model_becomes_triangles_with_a_placed_camera(self) -> None:
        shutil.copy(ROOT / "scenes/assets/house.obj", self.folder)
        shutil.copy(ROOT / "scenes/assets/house.mtl", self.folder)
        for texture in (ROOT / "scenes/assets").glob("*.png"):
            shutil.copy(texture, self.folder)
        self.gouraud("export", "house.obj", "-o", "first", "--strict")
        self.gouraud("render", "house.obj", "-o", "before.png")
        (self.folder / "first").rename(self.folder / "moved")
        self.gouraud("render", "moved/house.toml", "-o", "after.png", "--strict")
        self.gouraud("compare", "before.png", "after.png")

        scene = tomllib.loads((self.folder / "moved/house.toml").read_text())
        self.assertIn("position", scene["camera"])
        lines = (self.folder / "moved/house.obj").read_text().splitlines()
        faces = [line for line in lines if line.startswith("f ")]
        self.assertGreater(len(faces), 10)
        for face in faces:
            self.assertTrue(re.fullmatch(r"f( (\d+)/(\2)?/\2){3}", face), face)

    def test_it_warns_of_what_it_cannot_keep(self) -> None:
        shutil.copy(ASSIGNMENT / "scenes/assets/chart.png", self.folder)
        ball = (ASSIGNMENT / "scenes/assets/sphere.obj").read_text()
        (self.folder / "ball.obj").write_text("mtllib ball.mtl\nusemtl paint\n" + ball)
        (self.folder / "ball.mtl").write_text(
            "newmtl paint\nNs 2\nmap_Kd chart.png\nmap_Ks -s 3 3 1 chart.png\n")
        self.assertIn("is not the same",
                      self.gouraud("export", "ball.obj", "-o", "out", "--strict", status=2))

    def test_a_file_that_differs_stops_it_before_anything_is_written(self) -> None:
        self.gouraud("export", SCENE, "-o", "out")
        self.gouraud("export", SCENE, "-o", "out")
        (self.folder / "out/sphere.obj").unlink()
        (self.folder / "out" / SCENE.name).write_text("my notes")
        self.assertIn("is not replaced", self.gouraud("export", SCENE, "-o", "out", status=2))
        self.assertEqual((self.folder / "out" / SCENE.name).read_text(), "my notes")
        self.assertFalse((self.folder / "out/sphere.obj").exists())


class Assignment(InFolder):
    def test_each_reference_is_exactly_its_scene(self) -> None:
        self.gouraud("test", ASSIGNMENT / "scenes", "--references", ASSIGNMENT / "references",
                     "-D", "test={}")

    def test_the_page_lists_each_step(self) -> None:
        for scene in (ASSIGNMENT / "scenes").glob("*.toml"):
            self.assertIn(f"(scenes/{scene.name})", (ASSIGNMENT / "README.md").read_text())


if __name__ == "__main__":
    unittest.main()
