"""Runs a command and measures it."""
import json
import os
import subprocess
import sys
import time
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
GOURAUD = BUILD / "gouraud"


def timed(*command: str | Path) -> dict[str, float]:
    """Wall time and peak memory, with the fields of any JSON that the command printed."""
    start = time.perf_counter()
    run = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True,
                         env=os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"})
    wall_ms = (time.perf_counter() - start) * 1000
    if run.returncode != (1 if "compare" in command else 0):  # The pictures compared differ.
        sys.exit(f"{run.stderr}{command[0]} failed")
    printed: dict[str, float] = json.loads(run.stdout) if run.stdout.startswith("{") else {}
    return printed | dict(wall_ms=wall_ms, mb=int(run.stderr.split()[-1]) / 1024)
