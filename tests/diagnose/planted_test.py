"""Plants mistakes in student.py, and holds `compare --scene` to what it should say of them.

Each mistake is tried in one scene in turn. With `--all` it is tried in every scene.
$GOURAUD names the program.
"""
import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from planted import BY_NAME, MISTAKES, PAIRS, SHORTFALLS, Planted

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
GOURAUD = Path(os.environ.get("GOURAUD", ROOT / "build/gouraud")).resolve()
EVERY_SCENE = "--all" in sys.argv
JPEG_SETTINGS = list(product([30, 75, 90, 95, 100], ["4:4:4", "4:2:2", "4:2:0"]))


def gouraud(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([GOURAUD, *arguments], stdout=subprocess.PIPE, text=True)
    assert result.returncode in (0, 1), arguments
    return result


def student_image(scene: Path, mistakes: tuple[Planted, ...] = ()) -> Any:
    source = (HERE / "student.py").read_text()
    for mistake in mistakes:
        for old, new in zip(mistake.replacements[::2], mistake.replacements[1::2]):
            assert old in source, f"{mistake.name}: student.py has no {old!r}"
            source = source.replace(old, new)
    program: dict[str, Any] = {}
    exec(source, program)
    with np.errstate(all="ignore"):
        return program["render"](scene)


def with_alpha(image: Any) -> Any:
    return np.array(Image.fromarray(image).convert("RGBA"), dtype=int)


def through_jpeg(image: Any, quality: int, subsampling: str) -> Any:
    file = io.BytesIO()
    Image.fromarray(image).convert("RGB").save(file, "JPEG", quality=quality,
                                               subsampling=subsampling)
    return np.array(Image.open(file))


def compare(reference: Path, image: Any, scene: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(image).save(Path(folder, "out.png"))
        return json.loads(gouraud("compare", reference, Path(folder, "out.png"), "--scene", scene,
                                  "--json", "--threads", "1").stdout)


@dataclass
class Outcome:
    scene: Path
    mistakes: tuple[Planted, ...]
    diagnosis: Any

    def causes(self) -> list[str]:
        return [cause["id"] for cause in self.diagnosis["causes"]]

    def stage_is_right(self) -> bool:
        order = ["geometry", "visibility", "lighting", "texturing", "output"]
        first = min((mistake.stage.split(" or ") for mistake in self.mistakes),
                    key=lambda stages: order.index(stages[0]))
        return self.diagnosis["stage"] in first

    def is_named(self) -> bool:
        return self.mistakes[0].cause in self.causes()

    def names_a_wrong_cause(self) -> bool:
        """Whether some group of causes has none that was planted. An empty image is no guess."""
        planted = {"empty_image", *(mistake.cause for mistake in self.mistakes)}
        groups = {cause["group"] for cause in self.diagnosis["causes"]}
        return any(all(cause["id"] not in planted for cause in self.diagnosis["causes"]
                       if cause["group"] == group) for group in groups)

    def key(self) -> tuple[str, str]:
        return " + ".join(mistake.name for mistake in self.mistakes), self.scene.stem


def try_mistakes(scenes: list[Path], mistakes: tuple[Planted, ...]) -> Outcome | None:
    """In the first scene where the first mistake shows."""
    for scene in scenes:
        image = student_image(scene, mistakes)
        without = np.load(scene.with_suffix(".npy"))
        if len(mistakes) > 1:
            without = student_image(scene, mistakes[1:])
        least = 1 if mistakes[0].cause == "bytes_truncated" else 4
        if (abs(with_alpha(image) - with_alpha(without)).max(axis=2) >= least).sum() >= 30:
            return Outcome(scene, mistakes,
                           compare(scene.with_suffix(".png"), image, scene)["diagnosis"])
    return None


class PlantedMistakes(unittest.TestCase):
    scenes: list[Path]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.scenes = []
        for source in sorted((HERE / "scenes").glob("*.toml")):
            gouraud("export", source, "-o", folder / source.stem, "--strict")
            scene = folder / source.stem / source.name
            gouraud("render", source, "-o", scene.with_suffix(".png"))
            np.save(scene.with_suffix(".npy"), student_image(scene))
            cls.scenes.append(scene)

    def check(self, trials: list[tuple[Planted, ...]]) -> None:
        count = len(self.scenes)
        jobs = [([scene], trial) for trial in trials for scene in self.scenes] if EVERY_SCENE else [
            ((2 * self.scenes)[i % count:][:count], trial) for i, trial in enumerate(trials)]
        with ProcessPoolExecutor() as pool:
            found = [outcome for outcome in pool.map(try_mistakes, *zip(*jobs)) if outcome]
        for outcome in found:
            with self.subTest(outcome.key(), diagnosis=outcome.diagnosis):
                self.assertFalse(outcome.names_a_wrong_cause())
                if shortfall := SHORTFALLS.get(outcome.key()):
                    self.assertEqual((outcome.diagnosis["stage"], outcome.is_named()), shortfall)
                else:
                    self.assertTrue(outcome.stage_is_right())
                    self.assertEqual(outcome.is_named(), outcome.mistakes[0].cause is not None)
        known = [outcome for outcome in found if outcome.mistakes[0].cause]
        print(f"{len(found)} images: {sum(outcome.stage_is_right() for outcome in found)} right "
              f"stages; {sum(outcome.is_named() for outcome in known)} of {len(known)} named")
        self.assertEqual(set(trials) - {outcome.mistakes for outcome in found}, set(),
                         "these show in no scene")

    def test_a_right_renderer_has_no_wrong_stage(self) -> None:
        for scene in self.scenes:
            result = compare(scene.with_suffix(".png"), np.load(scene.with_suffix(".npy")), scene)
            self.assertIsNone(result["diagnosis"]["stage"], scene.stem)
            self.assertEqual(result["diagnosis"]["causes"], [], scene.stem)

    def test_a_right_renderer_passes_each_step_of_the_assignment(self) -> None:
        steps = sorted((ROOT / "docs/assignment/scenes").glob("*.toml"))
        self.assertGreaterEqual(len(steps), 8)
        for scene in steps:
            reference = scene.parents[1] / "references" / f"{scene.stem}.png"
            self.assertTrue(compare(reference, student_image(scene), scene)["match"], scene.stem)

    def test_wrong_weights_in_an_unlit_scene_are_not_called_lighting(self) -> None:
        scene = ROOT / "docs/assignment/scenes/02-colors.toml"
        squared = Planted("?", "", None, ("corrected = weights / w", "corrected = weights ** 2"))
        for mistake in (BY_NAME["barycentric_order"], squared):
            result = compare(scene.parents[1] / "references/02-colors.png",
                             student_image(scene, (mistake,)), scene)
            self.assertEqual(result["diagnosis"]["stage"], "interpolation")

    def test_a_right_image_that_has_been_a_jpeg_is_told_so(self) -> None:
        pairs = [(scene.with_suffix(".png"), scene) for scene in self.scenes] + [
            (ROOT / f"docs/assignment/references/{name}.png",
             ROOT / f"docs/assignment/scenes/{name}.toml") for name in ("01-triangles", "07-spot")]
        for (reference, scene), saved_as in product(pairs, JPEG_SETTINGS):
            with self.subTest(scene=scene.stem, saved_as=saved_as):
                image = through_jpeg(np.array(Image.open(reference)), *saved_as)
                result = compare(reference, image, scene)
                if result["match"]:
                    continue
                self.assertIsNone(result["diagnosis"]["stage"])
                self.assertIn("JPEG. That explains", result["diagnosis"]["notes"][0])

    def test_a_wrong_image_that_has_been_a_jpeg_gets_no_stage(self) -> None:
        names = ["upside_down", "light_negated", "fov_not_halved", "gamma", "texture_missing"]
        for name, scene in zip(names, cycle(self.scenes[::-1])):
            image = student_image(scene, (BY_NAME[name],))
            for saved_as in JPEG_SETTINGS:
                with self.subTest(name, saved_as=saved_as):
                    found = compare(scene.with_suffix(".png"), through_jpeg(image, *saved_as),
                                    scene)["diagnosis"]
                    self.assertEqual((found["stage"], found["causes"]), (None, []))
                    self.assertIn("JPEG, and differs by more", found["notes"][0])

    def test_known_mistakes_are_named(self) -> None:
        self.check([(m,) for m in MISTAKES if m.cause])

    def test_unknown_mistakes_have_their_stage_and_no_cause(self) -> None:
        self.check([(m,) for m in MISTAKES if not m.cause])

    def test_a_second_mistake_does_not_hide_the_first(self) -> None:
        self.check(list(PAIRS))


if __name__ == "__main__":
    unittest.main(argv=[argument for argument in sys.argv if argument != "--all"])
