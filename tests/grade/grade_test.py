"""Holds `gouraud grade` to being fair, strict and safe. $GOURAUD names the program.

$SEEDS says how many seeds a correct program is tried on, and $STRICT_SEEDS a broken one.
"""
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from itertools import product
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ASSIGNMENT = HERE.parents[1] / "docs/assignment"
GOURAUD = Path(os.environ.get("GOURAUD", HERE.parents[1] / "build/gouraud")).resolve()
STUDENT = GOURAUD.parent / "tests/grade_student"
RULES = {rule: int(step) for step, rule in
         re.findall(r'BROKEN\((\d), "([^"]+)"\)', (HERE / "student.cpp").read_text())}


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class Grade(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.scratch = self.folder / "tmp"
        self.scratch.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.scratch)}

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.iterdir()), [])

    def run_grade(self, options: str, *program: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([GOURAUD, "grade", *options.split(), "--", *program], text=True,
                              cwd=self.folder, env=self.environment, capture_output=True)

    def steps(self, options: str, *program: str | Path) -> Any:
        result = self.run_grade(options + " --json", *program)
        steps = json.loads(result.stdout)["steps"]
        self.assertEqual(result.returncode, 0 if all(step["passed"] for step in steps) else 1)
        return steps

    def test_a_correct_program_passes_on_every_seed(self) -> None:
        for seed, choices in product(range(int(os.environ.get("SEEDS", 3))),
                                     ["", "float", "snap", "float snap"]):
            with self.subTest(seed=seed, choices=choices):
                result = self.run_grade(f"--seed {seed}", STUDENT, *choices.split())
                self.assertEqual((result.returncode, result.stdout.count("passed  Step")), (0, 9),
                                 result.stdout)

    def test_each_broken_rule_fails_its_step(self) -> None:
        self.assertGreater(len(RULES), 60)
        for seed, (rule, step) in product(range(int(os.environ.get("STRICT_SEEDS", 2))),
                                          RULES.items()):
            with self.subTest(rule, seed=seed):
                result = self.run_grade(f"--seed {seed} --step {step} -q", STUDENT, rule)
                self.assertIn("pixels differ", result.stdout)
                self.assertEqual(result.returncode, 1)

    def test_a_step_needs_nothing_from_a_later_one(self) -> None:
        for seed, step in product(range(int(os.environ.get("STRICT_SEEDS", 2))), range(1, 9)):
            later = [rule for rule, first in RULES.items() if first > step]
            if step in (5, 6, 7):
                later.remove("D is clamped")  # It is taught in step 5, and may show from there on.
            with self.subTest(seed=seed, step=step):
                result = self.run_grade(f"--seed {seed} --step {step} -q", STUDENT, *later)
                self.assertEqual(result.returncode, 0, result.stdout)

    def test_the_feedback_names_the_mistake(self) -> None:
        for rule, cause in [("fill rule, keeping every edge", "fill_rule"),
                            ("fill rule for front faces", "fill_rule"),
                            ("the whole bounding box", "bounding_box"),
                            ("bytes are rounded", "bytes_truncated"),
                            ("the later wins a tie", "depth_ties"),
                            ("highlights need N.L > 0", "highlight_on_unlit_side"),
                            ("att is not clamped", "attenuation_clamped")]:
            with self.subTest(rule):
                [step] = self.steps(f"--seed 5 --step {RULES[rule]}", STUDENT, rule)
                self.assertEqual(step["causes"][:1], [cause], step["feedback"])

    def test_a_copied_reference_passes_with_seed_0_alone(self) -> None:
        copy = ["sh", "-c", 'cp "$0/$(basename "$1" .toml).png" "$2"', ASSIGNMENT / "references"]
        self.assertIn("9 of 9", self.run_grade("-q", *map(str, copy)).stdout)
        self.assertIn("0 of 9", self.run_grade("-q --seed 1", *map(str, copy)).stdout)

    def test_a_seed_gives_the_same_scene_with_or_without_the_other_steps(self) -> None:
        self.run_grade("--seed 7 --keep all", "true")
        self.run_grade("--seed 7 --keep one --step 6", "true")
        scene = (self.folder / "one/step-6/06-highlights.toml").read_text()
        self.assertEqual(scene, (self.folder / "all/step-6/06-highlights.toml").read_text())
        self.assertNotEqual(scene, (ASSIGNMENT / "scenes/06-highlights.toml").read_text())

    def test_no_reference_is_on_disk_while_the_program_runs(self) -> None:
        for _ in range(2):
            self.run_grade("--keep out", "sh", "-c", "find . -name '*.png' >>seen")
        seen = {Path(path).name for path in (self.folder / "seen").read_text().split()}
        self.assertEqual(seen, {"chart.png"})
        self.assertTrue((self.folder / "out/step-9/expected.png").exists())

    def test_a_program_cannot_change_the_scene_that_it_is_held_to(self) -> None:
        script = 'sed -i s/0.85/0.2/ "$1" && "$0" render "$1" -o "$2"'
        [step] = self.steps("--step 1", "sh", "-c", script, GOURAUD)
        self.assertIn("pixels differ", step["feedback"])

    def test_the_programs_arguments_arrive_as_they_are(self) -> None:
        words = ["[a,b]", "", "--", "--json", "render", "a b"]
        self.run_grade("--step 1", "sh", "-c", 'printf "%s\\n" "$@" >words', "sh", *words)
        self.assertEqual((self.folder / "words").read_text().splitlines()[:-2], words)

    def test_keep_replaces_no_folder_that_it_did_not_make(self) -> None:
        mine = self.folder / "step-2/expected.png"
        mine.parent.mkdir()
        mine.write_text("mine")
        self.assertEqual(self.run_grade("--keep .", STUDENT).returncode, 2)
        self.assertEqual(mine.read_text(), "mine")

    def test_a_program_that_misbehaves_fails_with_the_reason(self) -> None:
        for script, reason in [("echo lost >&2; kill -TERM $$", "crashed: Terminated"),
                               ("printf 'a\\033[2J\\377' >&2; exit 3", "| a\\x1b[2J\ufffd"),
                               (f'"{STUDENT}" "$0" "$1"; exit 3', "status 3"),
                               ("sleep 600", "timed out"), ("yes", "printed 16 MB"),
                               ("cat", "wrote no image"), ('mkfifo "$1"', "wrote no image"),
                               ('echo text >"$1"', "cannot be read"),
                               ('echo "P6 1 1 255 abc" >"$1"', "is 1x1")]:
            with self.subTest(script):
                timeout = 1 if "sleep" in script else 600
                [step] = self.steps(f"--step 1 --timeout {timeout}", "sh", "-c", script)
                self.assertFalse(step["passed"])
                self.assertIn(reason.lower(), step["feedback"].lower())
        self.assertIn("cannot run ./absent", self.steps("--step 1", "./absent")[0]["feedback"])

    def test_ctrl_c_leaves_no_process_and_no_file(self) -> None:
        script = "setsid sleep 600 & echo $$ $! >ids.new; mv ids.new ids; exec sleep 600"
        with subprocess.Popen([GOURAUD, "grade", "--", "sh", "-c", script], cwd=self.folder,
                              env=self.environment) as grade:
            while not (self.folder / "ids").exists() and grade.poll() is None:
                time.sleep(0.01)
            grade.send_signal(signal.SIGTERM)
        self.assertEqual(grade.returncode, -signal.SIGTERM)
        ids = (self.folder / "ids").read_text().split()
        self.assertEqual([is_running(int(pid)) for pid in ids], [False, False])

    def test_the_starter_code_writes_a_blank_image(self) -> None:
        for program in ([GOURAUD.parent / "tests/grade_starter"],
                        [Path(sys.executable), ASSIGNMENT / "starter/render.py"]):
            [step] = self.steps("--step 1", *program)
            self.assertEqual((step["stage"], step["causes"]), ("geometry", ["empty_image"]))

    def test_the_manuals_autograder_writes_gradescopes_results(self) -> None:
        blocks = re.findall(r"```bash\n(.*?)```", (ASSIGNMENT / "grading.md").read_text(), re.S)
        [script] = [block for block in blocks if "--gradescope" in block]
        (self.folder / "submission").mkdir()
        (self.folder / "results").mkdir()
        (self.folder / "results/results.json").write_text('{"score": 9}')
        (self.folder / "submission/Makefile").write_text("render:\n\ttrue\n")
        program = self.folder / "submission/render"
        program.write_text(f'#!/bin/sh\ncase $1 in */04-*) exit 1;; esac; exec "{STUDENT}" "$@"')
        program.chmod(0o755)
        subprocess.run(["bash", "-c", script.replace("/autograder", str(self.folder))], check=True,
                       env={**self.environment, "PATH": f"{GOURAUD.parent}:{os.environ['PATH']}"},
                       capture_output=True)
        results = json.loads((self.folder / "results/results.json").read_text())
        self.assertEqual(results["score"], 8)
        self.assertEqual([test["score"] for test in results["tests"]], [1, 1, 1, 0, 1, 1, 1, 1, 1])
        self.assertEqual(results["tests"][3], {
            "number": "4", "name": "Depth", "score": 0, "max_score": 1, "status": "failed",
            "output": "the program exited with status 1", "visibility": "visible"})


if __name__ == "__main__":
    unittest.main()
