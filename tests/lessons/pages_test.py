"""Holds docs/lessons and docs/explain.md to the program that $GOURAUD names."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs/lessons"
LESSONS = sorted(FOLDER.glob("[0-9]*.md"))
PAGES = [*LESSONS, FOLDER / "README.md", ROOT / "docs/explain.md", ROOT / "docs/diagnosis.md",
         *(ROOT / "docs/assignment").glob("*.md")]
GOURAUD = Path(os.environ.get("GOURAUD", ROOT / "build/gouraud")).resolve()

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
LINK = re.compile(r"\[([^]]*)\]\(([^)]*)\)")
BOLD = re.compile(r"\*\*([^*]+)\*\*")
LIVE = re.compile(r"^<!-- live (.*) -->$", re.M)


def blocks(page: Path, language: str) -> list[str]:
    return [body for kind, body in BLOCK.findall(page.read_text()) if kind == language]


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def excerpt_pattern(excerpt: str) -> str:
    """A line of three dots stands for any lines."""
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n"
                   for line in excerpt.splitlines())


class Lessons(unittest.TestCase):
    def test_each_has_every_part(self) -> None:
        self.assertGreaterEqual(len(LESSONS), 15)
        for page in LESSONS:
            with self.subTest(page.name):
                for part in ("](../../scenes/lessons/", "](images/", "```sh", "```console",
                             "<!-- live ", "## Exercise", "<summary>Answer</summary>"):
                    self.assertIn(part, page.read_text())
                self.assertIn(f"]({page.name})", (FOLDER / "README.md").read_text())

    def test_quoted_output_is_what_the_command_prints(self) -> None:
        environment = {**os.environ, "PATH": f"{GOURAUD.parent}:{os.environ['PATH']}"}
        for page in PAGES:
            for session in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
                command, excerpt = session.split("\n", 1)
                with self.subTest(page.name, command=command):
                    printed = subprocess.check_output(["bash", "-o", "pipefail", "-c", command],
                                                      cwd=ROOT, env=environment, text=True)
                    self.assertTrue(re.fullmatch(excerpt_pattern(excerpt), printed),
                                    f"the page has\n{excerpt}\nbut it prints\n{printed}")

    def test_numbers_in_bold_are_in_the_output(self) -> None:
        for page in LESSONS:
            for number in BOLD.findall(prose(page).replace("\n", " ")):
                self.assertRegex("".join(blocks(page, "console")),
                                 rf"(?<![\d.]){re.escape(number)}", page.name)

    def test_links_lead_to_files(self) -> None:
        for page in PAGES:
            for _, target in LINK.findall(prose(page)):
                if not target.startswith("https:"):
                    self.assertTrue((page.parent / target.split("#")[0]).exists(), (page, target))

    def test_live_figures_take_each_choice_and_both_ends_of_each_range(self) -> None:
        for page in LESSONS:
            for figure in map(json.loads, LIVE.findall(page.read_text())):
                fixed = [f"-D{setting}" for setting in figure.get("settings", [])]
                for control in figure["controls"]:
                    values = control.get("choices", {}).values() or [control["min"], control["max"]]
                    sweep = f"{control['key']}={','.join(map(str, values))}"
                    with self.subTest(page.name, sweep=sweep):
                        subprocess.run([GOURAUD, "render", figure["scene"], *fixed, "-q", "--sweep",
                                        sweep, "--size", "64x48", "--strict", "-o", "-"],
                                       cwd=ROOT, stdout=subprocess.DEVNULL, check=True)

    def test_figures_are_what_the_commands_make(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([FOLDER / "figures", folder], check=True)
            made = sorted(os.listdir(folder))
            self.assertEqual(made, sorted(os.listdir(FOLDER / "images")))
            for name in made:
                compare = [str(GOURAUD), "compare"] if name.endswith(".png") else ["cmp"]
                result = subprocess.run([*compare, FOLDER / "images" / name, Path(folder, name)],
                                        stdout=subprocess.DEVNULL)
                self.assertEqual(result.returncode, 0, f"{name} is stale; run ./dev figures")


if __name__ == "__main__":
    unittest.main()
