#!/usr/bin/python3
"""Writes vase.glb, which has every kind of attribute and a clip, and compresses it and two images
with their makers' tools. Needs NumPy, Debian's draco and webp, and gltfpack 1.0 or later."""
import os
import subprocess
from pathlib import Path

import numpy as np
from make_lamp import Buffer, Json, about_z, clip, lathe, write_glb

RINGS = 17
SIDES = 16
COMMANDS = [
    "draco_transcoder -i vase.glb -o vase-draco.glb -qp 14 -qt 12 -qn 10 -qw 12",
    # The octahedral filter in 8 bits, and the quaternion and exponential filters.
    "gltfpack -i vase.glb -o vase-meshopt.glb -cc -ce ext -kv -vtf -af 2",
    # Version 1 of the streams, and the octahedral and colour filters in 16 bits.
    "gltfpack -i vase.glb -o vase-meshopt-khr.glb -cz -ce khr -kv -vtf -vpf -vn 12 -vc 12 -af 2",
    "cwebp -quiet -q 60 chart.png -o chart.webp",
    "cwebp -quiet -lossless -exact chart.png -o chart-lossless.webp",
    "cwebp -quiet -q 60 flower.png -o flower.webp",
]


def vase(buffer: Buffer) -> Json:
    heights = np.linspace(0, 2, RINGS)
    points = lathe([(0.45 + 0.25 * np.sin(3 * y), y) for y in heights], SIDES)
    points = points.reshape(RINGS, SIDES, 3)[:, [*range(SIDES), 0]].reshape(-1, 3)  # With a seam.
    u, v = np.tile(np.linspace(0, 1, SIDES + 1), RINGS), points[:, 1] / 2
    normals = points / np.hypot(points[:, :1], points[:, 2:])
    normals[:, 1] = -0.75 * np.cos(6 * v)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    corners = [a + step for a in range(len(points) - SIDES - 1) if a % (SIDES + 1) < SIDES
               for step in (0, 1, SIDES + 2, 0, SIDES + 2, SIDES + 1)]
    attributes = {
        "POSITION": buffer.add(points), "NORMAL": buffer.add(normals),
        "TEXCOORD_0": buffer.add(np.stack([u, 1 - v], 1)),
        "COLOR_0": buffer.add(np.stack([1 - v / 2, 0.5 + v / 2, 0.4 + abs(u - 0.5), 1 - v / 4], 1)),
        "JOINTS_0": buffer.add(np.outer(v > 0, [0, 1, 0, 0]), "<u2"),
        "WEIGHTS_0": buffer.add(np.stack([1 - v, v, 0 * v, 0 * v], 1))}
    return {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "Vase", "mesh": 0, "skin": 0}, {"children": [2]}, {}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0,
                                    "indices": buffer.add(corners, "<u2")}]}],
        "materials": [{"name": "Glaze", "doubleSided": True}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": buffer.add([np.eye(4)] * 2)}],
        "animations": [clip(buffer, "Lean", [
            (2, "rotation", "LINEAR", about_z(0, 25, 0)),
            (2, "translation", "LINEAR", [[0, 0, 0], [0.5, 0.1, 0], [0, 0, 0]])])]}


def main() -> None:
    os.chdir(Path(__file__).parent)
    buffer = Buffer()
    write_glb(Path("vase.glb"), vase(buffer), buffer)
    for command in COMMANDS:
        subprocess.run(command.split(), check=True)


if __name__ == "__main__":
    main()
