"""Holds docs/lessons and docs/explain.md to the program that $GOURAUD names, and to its source."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "docs/lessons"
LESSONS = sorted(FOLDER.glob("[0-9]*.md"))
PAGES = [*LESSONS, FOLDER / "README.md", ROOT / "docs/explain.md"]
GOURAUD = Path(os.environ.get("GOURAUD", ROOT / "build/gouraud")).resolve()

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
LINK = re.compile(r"\[([^]]*)\]\(([^)]*)\)")
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?!\w)")


def blocks(page: Path, language: str) -> list[str]:
    return [body for kind, body in BLOCK.findall(page.read_text()) if kind == language]


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def excerpt_pattern(excerpt: str) -> str:
    """A line of three dots stands for any lines."""
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n"
                   for line in excerpt.splitlines())


def function_body(source: str, name: str) -> str | None:
    """From the line that begins the function's definition to the brace under its start."""
    found = re.search(rf"^( *)\w[^=(\n]* {name}\([^;]*?\{{\n.*?^\1\}}", source, re.M | re.S)
    return found[0] if found else None


class Lessons(unittest.TestCase):
    def test_each_has_every_part(self) -> None:
        self.assertGreaterEqual(len(LESSONS), 10)
        for page in LESSONS:
            with self.subTest(page.name):
                for part in ("](../../scenes/lessons/", "](images/", "```sh", "```console",
                             "## Try this", "](../../src/", "```cpp"):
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

    def test_numbers_in_the_prose_come_from_the_output_or_the_scene(self) -> None:
        for page in LESSONS:
            sources = blocks(page, "console") + blocks(page, "sh")
            sources += [(FOLDER / target).read_text() for _, target in LINK.findall(prose(page))
                        if target.endswith(".toml")]
            known = {"0", "1", "2", *NUMBER.findall(" ".join(sources))}
            _, body = LINK.sub(r"\1", prose(page)).split("\n", 1)
            self.assertEqual(set(NUMBER.findall(body)) - known, set(), page.name)

    def test_links_lead_to_files(self) -> None:
        for page in PAGES:
            for _, target in LINK.findall(prose(page)):
                self.assertTrue((page.parent / target.split("#")[0]).exists(), f"{page}: {target}")

    def test_quoted_source_is_in_a_function_that_the_lesson_links_to(self) -> None:
        for page in LESSONS:
            linked = ""
            for text, target in LINK.findall(prose(page)):
                if target.startswith("../../src/"):
                    body = function_body((FOLDER / target).read_text(), text.strip("`"))
                    self.assertIsNotNone(body, f"{page.name}: {target} does not define {text}")
                    linked += " ".join(str(body).split())
            for line in "".join(blocks(page, "cpp")).splitlines():
                self.assertTrue(" ".join(line.split()) in linked, f"{page.name}: {line}")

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
