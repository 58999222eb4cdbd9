#!/usr/bin/python3
"""Writes orrery.obj, orrery.mtl and their textures beside this file. Needs NumPy and Pillow."""
from pathlib import Path

import numpy as np
from PIL import Image

import orrery
import paint
from orrery import DIAL_RADIUS, Part
from shapes import Array, vector

FOLDER = Path(__file__).resolve().parent

POLISHED = "Kd 1 1 1\nKs 0.14 0.11 0.06\nNs 40"
FINISHES = {
    "brass": "Kd 0.46 0.3 0.115\nKs 0.46 0.3 0.115\nNs 26",
    "desk": "Kd 1 1 1\nKs 0.3 0.26 0.2\nNs 14",
    "wall": "Kd 1 1 1\nKs 0.5 0.45 0.3\nNs 5",
    "dial": "Kd 1 1 1\nKs 0.6 0.55 0.4\nNs 9",
    "earth": "Kd 1 1 1\nKs 0.45 0.36 0.24\nNs 60",
    "rings": "Kd 1 1 1\nKe 0.08 0.05 0.02",
    "sun": "Kd 1 1 1\nillum 0",
    "glow": "Kd 1 1 1\nillum 0",
}


def texture_coordinates(part: Part) -> Array:
    if part.material == "dial":
        return part.grid[..., [0, 2]] * vector(0.5, -0.5) / DIAL_RADIUS + 0.5
    return paint.sheet(part.grid.shape[1], part.grid.shape[0])[..., :2]


def save_map(name: str, texels: Array, reduction: int = 1) -> str:
    image = Image.fromarray(np.round(np.clip(texels[::-1], 0, 1) * 255).astype(np.uint8))
    name += ".png" if image.mode == "RGBA" else ".jpg"
    image.reduce(reduction).save(FOLDER / name, quality=86, subsampling=0, optimize=True)
    return name


def material_text(part: Part) -> str:
    lines = [f"newmtl {part.material}", FINISHES.get(part.material, POLISHED)]
    if part.diffuse is not None:
        lines.append("map_Kd " + save_map(part.material, part.diffuse))
    if part.specular is not None:
        lines.append("map_Ks " + save_map(part.material + "-specular", part.specular, 2))
    return "\n".join(lines) + "\n"


def number_lines(keyword: str, grid: Array) -> list[str]:
    return [" ".join([keyword, *(f"{value + 0:g}" for value in row)])
            for row in grid.reshape(-1, grid.shape[-1]).round(4)]


def mesh_lines(part: Part) -> list[str]:
    """With indices that count back from the end, so that each part stands alone."""
    rows, columns, _ = part.grid.shape
    if part.diffuse is None:
        lines = number_lines("v", part.grid)
        corner = "{0}"
    else:
        lines = number_lines("v", part.grid) + number_lines("vt", texture_coordinates(part))
        corner = "{0}/{0}"
    lines += [f"g {'sun' if part.material == 'sun' else 'solid'}", f"usemtl {part.material}"]
    for row, column in np.ndindex(rows - 1, columns - 1):
        first = (row - rows) * columns + column
        quad = (first, first + 1, first + columns + 1, first + columns)
        lines.append("f " + " ".join(corner.format(index) for index in quad))
    return lines


def main() -> None:
    materials: dict[str, str] = {}
    lines = ["# Made by make.py.", "mtllib orrery.mtl"]
    for part in orrery.parts():
        materials[part.material] = material_text(part)
        lines += mesh_lines(part)
    (FOLDER / "orrery.obj").write_text("\n".join(lines) + "\n")
    (FOLDER / "orrery.mtl").write_text("\n".join(["# Made by make.py.\n", *materials.values()]))


if __name__ == "__main__":
    main()
