"""What gouraud.exe does as a Windows program. scripts/windows runs this under Wine."""
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.request
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from PIL import Image

GOURAUD = Path(os.environ["GOURAUD_COMMAND_DIR"]) / "gouraud"
QUAD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
SMALL = ("--size", "16x16")


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


def fetch(address: str, body: bytes | None = None) -> bytes:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(address, body, timeout=30) as response:
        return bytes(response.read())


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str = QUAD, encoding: str = "utf-8") -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    def run_command(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run([GOURAUD, *words], cwd=self.folder, capture_output=True, timeout=60)
        self.assertEqual(result.returncode, status, result.stderr.decode())
        return result

    def start(self, *words: str) -> subprocess.Popen[bytes]:
        process = self.enterContext(subprocess.Popen(
            [GOURAUD, *words], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        self.addCleanup(process.kill)
        return process

    def image(self, name: str) -> Image.Image:
        with Image.open(self.folder / name) as image:
            return image.copy()

    def assert_red(self, name: str) -> None:
        red, green, _ = self.image(name).convert("RGB").getpixel((8, 8))
        self.assertTrue(red > 100 and green < 50, name)

    def test_needs_only_the_dlls_of_windows(self) -> None:
        headers = subprocess.check_output(
            ["x86_64-w64-mingw32-objdump", "-p", GOURAUD.parents[1] / "gouraud.exe"], text=True)
        names = set(re.findall(r"dll name: (\S+)\.dll", headers.lower()))
        self.assertIn("kernel32", names)
        self.assertLessEqual(
            names, {"advapi32", "kernel32", "msvcrt", "ole32", "shell32", "user32", "ws2_32"})

    def test_unicode_and_long_paths(self) -> None:
        folder = "/".join(["模型 é 🎲" + "x" * 40] * 7)
        self.write(f"{folder}/椅子.obj", "mtllib 椅子.mtl\nusemtl a\n" + QUAD)
        self.write(f"{folder}/椅子.mtl", "newmtl a\nmap_Kd 木.png\n")
        Image.new("RGB", (1, 1), "red").save(self.folder / folder / "木.png")
        windows_folder = folder.replace("/", "\\")
        self.run_command("render", windows_folder + "\\椅子.obj", *SMALL, "--strict",
                         "-o", windows_folder + "\\出力\\")
        self.assert_red(f"{folder}/出力/椅子.png")
        self.assertIn("無い.obj", self.run_command("render", "無い.obj", status=2).stderr.decode())

    def test_a_network_path_is_refused_and_not_taken_for_a_local_one(self) -> None:
        self.write("a.obj")
        for words in (("-o", r"\\localhost\share\a.png"), ("--output=//localhost/share/",),
                      ("-o", r"\\?\UNC\localhost\share\a.png")):
            result = self.run_command("render", "a.obj", *words, status=2)
            self.assertIn(b"net use", result.stderr)

    def test_a_drive_may_have_the_prefix_of_long_paths(self) -> None:
        self.write("a.obj")
        folder = rf"\\?\Z:{PureWindowsPath(self.folder)}"
        self.run_command("render", rf"{folder}\*.obj", *SMALL, rf"--output={folder}\b.png")
        self.assertEqual(self.image("b.png").size, (16, 16))

    def test_wildcards(self) -> None:
        for name in ("b.obj", "A.OBJ", "[c].obj", "d.objx", ".e.obj", "in/f/g.obj"):
            self.write(name)
        result = self.run_command("render", "*.obj", "i?\\*\\g.obj", *SMALL, "-o", "out/", "--json",
                                  "-D", "material.*.lit=false")
        images = json.loads(result.stdout)["pictures"]
        written = [PureWindowsPath(each["output"]).name for each in images]
        self.assertEqual(written, ["A.png", "[c].png", "b.png", "g.png"])

    def test_a_pattern_of_parts_is_not_matched_with_files(self) -> None:
        self.write("knight.obj", QUAD + "o Knight_Shield\nf 1 2 3\n")
        self.run_command("render", "knight.obj", *SMALL, "--hide", "Knight*")

    def test_standard_output_is_binary(self) -> None:
        self.write("a.obj")
        self.run_command("render", "a.obj", *SMALL)
        self.assertEqual(self.run_command("render", "a.obj", *SMALL, "-o", "-").stdout,
                         (self.folder / "a.png").read_bytes())
        self.run_command("render", "a.obj", *SMALL, "-o", "NUL")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.obj", "a.png"])

    def test_a_file_is_replaced_and_not_written_over(self) -> None:
        self.write("a.obj")
        os.link(self.write("out.png", "earlier"), self.folder / "link")
        self.run_command("render", "a.obj", *SMALL, "-o", "out.png")
        self.assertEqual(self.image("out.png").size, (16, 16))
        self.assertEqual((self.folder / "link").read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.obj", "link", "out.png"])

    def test_an_input_is_safe_in_any_letter_case_and_through_a_junction(self) -> None:
        self.write("a.obj", "mtllib a.mtl\nusemtl a\n" + QUAD)
        self.write("a.mtl", "newmtl a\nmap_Kd wood.png\n")
        Image.new("RGB", (1, 1), "red").save(self.folder / "wood.png")
        (self.folder / "here").symlink_to(".")  # Wine shows this as a junction.
        for name in ("WOOD.PNG", "here\\wood.png"):
            self.run_command("render", "a.obj", *SMALL, "-o", name, status=2)
            self.assertEqual(self.image("wood.png").size, (1, 1))

    def test_a_model_reads_no_private_file_through_a_junction(self) -> None:
        self.write("model/a.obj", "mtllib maps/a.mtl\nusemtl a\n" + QUAD)
        self.write("private/a.mtl", "newmtl a\nKd 1 0 0\n")
        (self.folder / "model/maps").symlink_to("../private")
        command = ("render", "model/a.obj", *SMALL, "--strict")
        self.assertIn(b"--asset-root", self.run_command(*command, status=2).stderr)
        self.run_command(*command, "--asset-root", "private")
        self.assert_red("a.png")

    def test_encodings(self) -> None:
        for name in ("木目表.png", "дуб.png"):
            Image.new("RGB", (1, 1), "red").save(self.folder / name)
        for encoding, word in (("cp932", "木目表"), ("Shift_JIS", "木目表"), ("gbk", "木目表"),
                               ("windows-1251", "дуб"), ("ISO-8859-5", "дуб"), ("utf-16", "木目表"),
                               ("utf-16be", "дуб"), ("utf-32", "дуб")):
            with self.subTest(encoding):
                self.write("a.obj", "# 🎲\n".encode(encoding, "ignore").decode(encoding)
                           + f"mtllib a.mtl\nusemtl {word}\n" + QUAD, encoding)
                self.write("a.mtl", f"newmtl {word}\nmap_Kd {word}.png\n", encoding)
                self.run_command("render", "a.obj", *SMALL, "--strict", "--encoding", encoding)
                self.assert_red("a.png")

    def test_text_in_the_wrong_encoding(self) -> None:
        self.write("a.obj", "mtllib a.mtl\nusemtl a\n" + QUAD)
        self.write("a.mtl", "newmtl a\nmap_Kd 木目.png\n", "cp932")
        self.assertIn(b"a.mtl:2", self.run_command("render", "a.obj", status=2).stderr)
        (self.folder / "b.obj").write_bytes(b"#\n#\n# \x81\n" + QUAD.encode())
        for encoding, says in (("cp932", b"b.obj:3"), ("cp99", b"unknown encoding")):
            result = self.run_command("render", "b.obj", "--encoding", encoding, status=2)
            self.assertIn(says, result.stderr)

    def test_printed_commands_are_for_powershell(self) -> None:
        self.write("Ann's scenes/a.toml", "lighting.ambient = 1\nobject = [{shape = 'cube'}]\n")
        result = self.run_command("test", "Ann's scenes", "--references", "$refs", status=1)
        printed = (result.stdout + result.stderr).decode()
        self.assertIn("'Ann''s scenes", printed)
        self.assertIn("'$refs'", printed)

    def test_ctrl_c_leaves_only_whole_files(self) -> None:
        self.write("a.obj")
        process = self.start("render", "a.obj", "--turntable", "100000", "-o", "out/")
        wait_until(lambda: len(list(self.folder.glob("out/*.png"))) >= 3)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=30), 3)
        files = list((self.folder / "out").iterdir())
        self.assertGreaterEqual(len(files), 3)
        for file in files:
            self.assertRegex(file.name, r"^a-\d+\.png$")
            self.image(f"out/{file.name}")

    def test_the_viewer_opens_the_browser(self) -> None:
        # Wine hands an address to the first browser in this list.
        browser = self.write("browser", '#!/bin/sh\necho "$1" >"$0.part"; mv "$0.part" "$0.txt"\n')
        browser.chmod(0o755)
        subprocess.run(["wine", "reg", "add", r"HKCU\Software\Wine\WineBrowser", "/f",
                        "/v", "Browsers", "/d", browser], check=True, capture_output=True)
        self.start("view")
        wait_until((self.folder / "browser.txt").exists)
        self.assertIn(b"<html", fetch((self.folder / "browser.txt").read_text().strip()))

    def test_the_viewer_sees_two_saves_within_a_second(self) -> None:
        model = self.write("a.obj")
        process = self.start("view", "a.obj", "--no-open", "--json")
        assert process.stdout is not None
        address = json.loads(process.stdout.readline())["address"]
        revisions = set()
        for seconds in (1_700_000_000.1, 1_700_000_000.2):
            os.utime(model, (seconds, seconds))
            revisions.add(json.loads(fetch(address + "status", b"{}"))["revision"])
        self.assertEqual(len(revisions), 2)


if __name__ == "__main__":
    unittest.main()
