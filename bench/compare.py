#!/usr/bin/python3
"""Times gouraud and Mesa's llvmpipe on the same scenes, turn about, and prints a table.

Each figure is the best of its rounds, since noise only adds time. It fails if two pictures differ.
"""
import argparse
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from PIL import Image

from timing import BUILD, GOURAUD, timed
from workloads import write_workloads

PEER = BUILD / "bench" / "llvmpipe_peer"
FRAMES = "9"


def pictures_agree(ours: Path, theirs: Path) -> bool:
    """Mesa's anisotropic filter is of another kind, so the terrain may differ by more."""
    error = abs(np.asarray(Image.open(ours), int) - np.asarray(Image.open(theirs), int))
    most = 2 if ours.name.startswith("terrain") else 1
    return bool(error.mean() < most and (error.max(2) > 24).mean() < 0.005)


def measure(scene: Path, options: list[str], rounds: int) -> tuple[float, float, bool]:
    """Prints a row. Returns the two ratios, and whether the pictures agree."""
    ours, theirs = scene.with_suffix(".ours.png"), scene.with_suffix(".theirs.png")
    runs = [(timed(GOURAUD, "bench", scene, "--frames", FRAMES, "--json", *options),
             timed(PEER, scene, theirs, FRAMES),
             timed(GOURAUD, "render", scene, "-o", ours, *options),
             timed(PEER, scene, theirs)) for _ in range(rounds)]
    frame, peer_frame, whole, peer_whole, mb, peer_mb = (
        min(run[i][field] for run in runs) for i, field in (
            (0, "frame_ms"), (1, "frame_ms"), (2, "wall_ms"), (3, "wall_ms"), (2, "mb"), (3, "mb")))
    agree = pictures_agree(ours, theirs)
    print(f"| {scene.stem:10} | {frame:8.2f} | {peer_frame:8.1f} | {peer_frame / frame:5.1f} "
          f"| {whole:8.0f} | {peer_whole:8.0f} | {peer_whole / whole:5.1f} | {mb:4.0f} "
          f"| {peer_mb:8.0f} | {ours.stat().st_size / theirs.stat().st_size:8.2f} |"
          f"{'' if agree else ' PICTURES DIFFER'}", flush=True)
    return peer_frame / frame, peer_whole / whole, agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads to time (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--simd", help="passed on to gouraud")
    args = parser.parse_args()

    subprocess.run(["cmake", BUILD], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", BUILD, "-t", PEER.name], check=True, stdout=sys.stderr)
    folder = BUILD / "bench" / f"seed-{args.seed}"
    if not (folder / "fill-4k.toml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_workloads(folder, args.seed)

    print("| Workload   | Frame ms | llvmpipe | Ratio | Whole ms | llvmpipe | Ratio |   MB "
          "| llvmpipe | PNG size |\n|---|" + "--:|" * 9)
    scenes = [folder / f"{name}.toml" for name in args.names] or sorted(folder.glob("*.toml"))
    options = ["--simd", args.simd] if args.simd else []
    frames, wholes, agreed = zip(*(measure(scene, options, args.rounds) for scene in scenes))
    for kind, ratios in (("Frames", frames), ("Whole commands", wholes)):
        print(f"{kind}: {geometric_mean(ratios):.1f}x as a geometric mean, "
              f"{min(ratios):.1f}x at worst.")
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
