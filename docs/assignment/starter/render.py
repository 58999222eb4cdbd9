"""A start for the assignment. It reads a scene, and writes an image of its background.

It needs Python 3.11 or later, and Pillow (`pip install pillow`).

    gouraud grade -- python3 render.py
"""
import sys
import tomllib
from pathlib import Path
from typing import Any

from PIL import Image

Vec3 = list[float]


def vec3(value: Any) -> Vec3:
    """A colour or a vector. A scene may give one number for all three."""
    return value if isinstance(value, list) else [value] * 3


def render(scene: dict[str, Any], folder: Path) -> list[list[Vec3]]:
    """Pixel (i, j) is rows[j][i]. The top row comes first."""
    image = scene["image"]
    rows = [[vec3(image.get("background", 0))] * image["width"] for _ in range(image["height"])]

    for thing in scene["object"]:
        material = scene["material"][thing["material"]]
        mesh = folder / thing["mesh"]
        diffuse = vec3(material.get("diffuse", 1))

        # Step 1 starts here: read the mesh, and draw its triangles in this colour.
        print(mesh, diffuse)
    return rows


def write_png(rows: list[list[Vec3]], path: Path) -> None:
    levels = bytes(round(255 * min(max(value, 0), 1))
                   for row in rows for color in row for value in color)
    Image.frombytes("RGB", (len(rows[0]), len(rows)), levels).save(path)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: render.py SCENE IMAGE.png")
    scene_path = Path(sys.argv[1])
    write_png(render(tomllib.loads(scene_path.read_text()), scene_path.parent), Path(sys.argv[2]))
