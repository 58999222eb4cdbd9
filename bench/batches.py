#!/usr/bin/python3
"""Times batches: thumbnails, a turntable, a suite of small scenes, and compare beside odiff.

Each figure is the best of its rounds, since noise only adds time.
"""
import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from meshes import grid, knot
from timing import BUILD, GOURAUD

COUNT = 1000
SHOWCASE = BUILD.parent / "scenes" / "showcase.toml"


def measure(title: str, script: str, rounds: int, status: int = 0) -> None:
    """Prints a row: the script's wall time and processor time."""
    runs = []
    for _ in range(rounds):
        shutil.rmtree("out", ignore_errors=True)
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        run = subprocess.run(script, shell=True, capture_output=True, text=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        if run.returncode != status:
            raise SystemExit(f"{run.stderr}{script} exited with {run.returncode}")
        runs.append((wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    wall, processor = (1000 * min(times) for times in zip(*runs))
    print(f"| {title:58} | {wall:7.0f} | {processor:7.0f} |", flush=True)


def gouraud(*words: str | Path) -> str:
    return subprocess.run(["gouraud", *words], check=True, capture_output=True, text=True).stdout


def thumbnails(rounds: int) -> None:
    Path("models").mkdir()
    for i in range(COUNT):
        shutil.copy("knot.obj", f"models/{i}.obj")
    render = "gouraud render --size 256x256 -o out/"
    measure("1,000 thumbnails of 4,000 triangles, one process", f"{render} models/*", rounds)
    measure("The same, a process each, one at a time", f"ls models/* | xargs -n1 {render}", rounds)
    measure("The same, a process each, one a core",
            f"ls models/* | xargs -n1 -P$(nproc) {render}", rounds)


def turntable(rounds: int) -> None:
    scene = ["showcase.toml", "--size", "1280x720"]
    measure("The showcase at 1280x720, a turntable of 120 PNG files",
            f"gouraud render {' '.join(scene)} --turntable 120 -o out/", rounds)
    runs = [json.loads(gouraud("bench", *scene, "--json")) for _ in range(rounds)]
    for field in "frame_ms", "encode_ms":
        print(f"| {'120 times its ' + field:58} | {120 * min(r[field] for r in runs):7.0f} | |")


def suite(rounds: int) -> None:
    Path("scenes").mkdir()
    for i in range(COUNT):
        Path(f"scenes/{i}.toml").write_text(
            f"image = {{width = 160, height = 120, samples = 4}}\ncamera.azimuth = {i / 3}\n"
            "light = [{type = 'directional'}]\nobject = [{mesh = '../knot.obj'}]\n")
    gouraud("test", "--update")
    measure("gouraud test, 1,000 scenes at 160x120, all passing", "gouraud test", rounds)
    measure("The same, all failing, with a report",
            "gouraud test -D light.0.diffuse=0.8 --failures out --report out/r.html", rounds, 1)


def compare(rounds: int, odiff: Path | None) -> None:
    """Pillow saves the pictures again, so that they are filtered and packed as most PNGs are."""
    gouraud("render", "showcase.toml", "--size", "1920x1080", "-o", "a.png")
    pixels = np.array(Image.open("a.png"))
    Image.fromarray(pixels).save("a.png")
    pixels[500:600, 900:1000] //= 2
    Image.fromarray(pixels).save("b.png")
    measure("compare, two 1080p PNGs", "gouraud compare a.png b.png", 5 * rounds, 1)
    measure("The same with a diff", "gouraud compare a.png b.png --diff d.png", 5 * rounds, 1)
    if odiff:
        measure("odiff", f"'{odiff}' a.png b.png", 5 * rounds, 22)
        measure("odiff with a diff", f"'{odiff}' a.png b.png d.png", 5 * rounds, 22)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--odiff", type=lambda path: Path(path).resolve(),
                        help="odiff's native program")
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{GOURAUD.parent}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for entry in SHOWCASE.parent.iterdir():
            Path(entry.name).symlink_to(entry)
        grid(125, 16, knot).write(Path("knot.obj"))
        print(f"| {'Job':58} | Wall ms |  CPU ms |\n|---|---|---|")
        thumbnails(arguments.rounds)
        turntable(arguments.rounds)
        suite(arguments.rounds)
        compare(arguments.rounds, arguments.odiff)


if __name__ == "__main__":
    main()
