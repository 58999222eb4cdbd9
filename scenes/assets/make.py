#!/usr/bin/python3
"""Writes the images in this folder and two of its models. Needs NumPy and Pillow."""
import base64
import json
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

FOLDER = Path(__file__).resolve().parent


def checker(side: int, cell: int, dark: int, light: int) -> Image.Image:
    y, x = np.indices((side, side)) // cell
    return Image.fromarray(np.where((x + y) % 2, dark, light).astype(np.uint8))


def chart() -> Image.Image:
    """A letter F, on cells that grow redder with u and greener with v: no flip can hide."""
    image = Image.new("RGB", (32, 32))
    draw = ImageDraw.Draw(image)
    for u, v in product(range(4), repeat=2):
        color = (40 + 70 * u, 40 + 70 * v, 200 if (u + v) % 2 else 70)
        draw.rectangle((8 * u, 24 - 8 * v, 8 * u + 7, 31 - 8 * v), color)
    for stroke in ((10, 6, 13, 26), (10, 6, 23, 9), (10, 14, 20, 17)):
        draw.rectangle(stroke, "white")
    return image


def flower() -> Image.Image:
    """Five petals, whose alpha falls from 1 to 0 over a few texels."""
    y, x = np.indices((64, 64)) / 31.5 - 1
    r = np.hypot(x, y)
    alpha = 0.5 + 4 * (0.62 + 0.24 * np.cos(5 * np.arctan2(x, -y)) - r)
    texels = np.dstack([np.ones_like(r), 1 - r, 0.2 + 0.4 * r, alpha])
    return Image.fromarray(np.round(255 * texels.clip(0, 1)).astype(np.uint8))


def spots() -> Image.Image:
    y, x = np.indices((64, 64)) % 16 - 7.5
    return Image.fromarray(np.round(255 * (np.hypot(x, y) / 3 - 1).clip(0, 1)).astype(np.uint8))


def tiles(glaze: str, mortar: str) -> Image.Image:
    image = Image.new("RGB", (64, 64), mortar)
    ImageDraw.Draw(image).rectangle((5, 5, 58, 58), glaze)
    return image


def leaves() -> Image.Image:
    """Thin green blades. Under alpha 0 it is magenta, which should never show."""
    y, x = np.indices((64, 64))
    blade = abs((x + y // 4) % 16 - 7.5) < 3.5 * np.sin(np.pi * (y + 0.5) / 64)
    texels = np.where(blade[..., None], (70, 190, 60, 255), (255, 0, 255, 0))
    return Image.fromarray(texels.astype(np.uint8))


def sprite() -> Image.Image:
    """A ring on a magenta ground, with no alpha."""
    image = Image.new("RGB", (16, 16), "#ff00ff")
    ImageDraw.Draw(image).ellipse((1, 1, 14, 14), outline="gold", width=4)
    return image


def island() -> Image.Image:
    """A green square in a red atlas. island.obj stays one texel inside the square."""
    image = Image.new("RGB", (32, 32), "red")
    ImageDraw.Draw(image).rectangle((7, 7, 24, 24), "#30c040")
    return image


def two_uv_sets() -> str:
    """A glTF square. Its first set covers a texture, and its second turns that by 45 degrees."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]])
    arrays = [np.pad(corners, ((0, 0), (0, 1))), (1 + corners * [1, -1]) / 2,
              (1 + corners @ [[0.5, -0.5], [-0.5, -0.5]]) / 2]
    parts = [array.astype("<f4").tobytes() for array in arrays]
    data = b"".join(parts)
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}}]}],
        "accessors": [{"bufferView": i, "componentType": 5126, "count": len(array),
                       "type": f"VEC{array.shape[1]}", "min": array.min(0).tolist(),
                       "max": array.max(0).tolist()} for i, array in enumerate(arrays)],
        "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, parts[:i])),
                         "byteLength": len(part)} for i, part in enumerate(parts)],
        "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(data).decode()}]}) + "\n"


def stretched_normals() -> str:
    """A sphere scaled by M, with the classic mistake: its normals went through M too."""
    scale = np.array([1, 0.4, 1])
    rows, columns = 12, 24
    lines = ["# Made by make.py. The normals are wrong on purpose."]
    for row, column in product(range(rows + 1), range(columns)):
        up, around = np.pi * (row / rows - 0.5), 2 * np.pi * column / columns
        point = scale * [np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)]
        numbers = " ".join(f"{value + 0:g}" for value in point.round(5))
        lines += [f"v {numbers}", f"vn {numbers}"]
    for row, column in product(range(rows), range(columns)):
        a, b = (row * columns + (column + step) % columns + 1 for step in (0, 1))
        for face in ((a, b, b + columns), (a, b + columns, a + columns)):
            lines.append("f " + " ".join(f"{index}//{index}" for index in face))
    return "\n".join(lines) + "\n"


def main() -> None:
    pictures = {
        "checker.png": checker(64, 8, 50, 235),
        "flower.png": flower(),
        "island.png": island(),
        "leaves.png": leaves(),
        "sprite.png": sprite(),
        "spots.png": spots(),
        "tiles.png": tiles("#16307a", "#a09a8c"),
        "tiles-specular.png": tiles("white", "black"),
        "chart-odd.png": chart().resize((37, 23), Image.Resampling.NEAREST),
        **{f"chart.{kind}": chart() for kind in ("png", "jpg", "tga", "bmp")}}
    for name, picture in pictures.items():
        picture.save(FOLDER / name, quality=90)
    (FOLDER / "stretched-normals.obj").write_text(stretched_normals())
    (FOLDER / "two-uv-sets.gltf").write_text(two_uv_sets())


if __name__ == "__main__":
    main()
