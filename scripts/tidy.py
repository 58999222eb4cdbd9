#!/usr/bin/python3
"""tidy.py BUILD FILE...: runs clang-tidy on the files, with a build folder's compile commands.

Nearly all of clang-tidy's time goes on the libraries' headers. So the files of one folder that
share their flags are checked as one translation unit, or as a few if their private names collide.
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Flags = tuple[str, ...]


def flags_of(command: str) -> Flags:
    """Those that decide what the code means."""
    words = shlex.split(command)
    return tuple(word for before, word in zip(words, words[1:])
                 if word.startswith(("-D", "-I", "-isystem", "-std")) or before == "-isystem")


def windows_flags() -> Flags:
    """clang does not find Debian's mingw-w64 C++ headers by itself."""
    target = "x86_64-w64-mingw32"
    headers = max(Path("/usr/lib/gcc", target).glob("*-posix/include/c++"))
    return (f"--target={target}", f"-isystem{headers}", f"-isystem{headers / target}")


def sources_of(compiled: Path) -> list[Path]:
    """The build compiles most of src/ through units that only include its files."""
    if compiled.parent.name != "units":
        return [compiled]
    return [ROOT / "src" / name for name in compiled.read_text().split('"')[1::2]]


def group(build: Path, files: list[Path]) -> dict[tuple[Path, Flags], list[Path]]:
    commands = json.loads((build / "compile_commands.json").read_text())
    known = {source: flags_of(entry["command"])
             for entry in commands for source in sources_of(Path(entry["file"]))}
    groups = defaultdict(list)
    for file in files:
        # A file that this build leaves out takes the flags of its nearest neighbour with the most.
        nearest = max(known, key=lambda other: (len(os.path.commonpath([file, other])),
                                                len(known[other])))
        extra = windows_flags() if file.parent.name == "windows" else ()
        groups[file.parent, known[nearest] + extra].append(file)
    return groups


def check(files: list[Path], flags: Flags) -> str:
    """What clang-tidy finds."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        unit.flush()
        syntax = ["clang++", "-fsyntax-only", "-w", *flags, unit.name]
        if len(files) > 1 and subprocess.run(syntax, capture_output=True).returncode:
            return check(files[::2], flags) + check(files[1::2], flags)
        run = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy",
                              unit.name, "--", *flags], capture_output=True, text=True)
    return (run.stdout or run.stderr) if run.returncode else ""


def main(build: str, *files: str) -> int:
    groups = group(Path(build), [Path(file).resolve() for file in files])
    largest_first = sorted(groups, key=lambda key: -len(groups[key]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = False
        for found in pool.map(lambda key: check(groups[key], key[1]), largest_first):
            print(found, end="", flush=True)
            failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
