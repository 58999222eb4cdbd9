#!/usr/bin/python3
"""Writes lamp.glb: a desk lamp with a skinned neck, a rigid shade, a bulb that morphs, a box to
hide, and two clips. Needs NumPy."""
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDES = 12
COMPONENT_TYPES = {"<u2": 5123, "<f4": 5126}
Json = dict[str, Any]


class Buffer:
    """The binary chunk, and the JSON that describes it."""

    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def add(self, values: Any, dtype: str = "<f4") -> int:
        array = np.asarray(values).round(5).astype(dtype).reshape(len(values), -1)
        width = array.shape[1]
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        self.accessors.append({
            "bufferView": len(self.accessors), "componentType": COMPONENT_TYPES[dtype],
            "count": len(array), "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
            "min": array.min(0).tolist(), "max": array.max(0).tolist()})
        return len(self.accessors) - 1


def lathe(outline: list[tuple[float, float]], sides: int = SIDES) -> NDArray[Any]:
    """A ring of points about y for each radius and height."""
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    return np.array([(r * np.sin(a), y, r * np.cos(a)) for r, y in outline for a in angles])


def primitive(buffer: Buffer, points: NDArray[Any], material: int, sides: int = SIDES) -> Json:
    corners = []
    for a in range(len(points) - sides):
        b = a - a % sides + (a + 1) % sides
        corners += [a, b, b + sides, a, b + sides, a + sides]
    return {"attributes": {"POSITION": buffer.add(points)}, "material": material,
            "indices": buffer.add(corners, "<u2")}


def neck(buffer: Buffer) -> Json:
    """A tube 2 high, whose joints are at the heights 0, 1 and 2."""
    points = lathe([(0.09, y) for y in np.linspace(0, 2, 9)])
    weights = np.maximum(0, 1 - abs(points[:, 1:2] - np.arange(4)))
    tube = primitive(buffer, points, 1)
    tube["attributes"] |= {"NORMAL": buffer.add(points * [1, 0, 1] / 0.09),
                           "JOINTS_0": buffer.add((weights > 0) * np.arange(4), "<u2"),
                           "WEIGHTS_0": buffer.add(weights)}
    return tube


def bulb(buffer: Buffer) -> Json:
    """Its one morph target makes it longer and wider."""
    points = lathe([(0, 0.2), (0.15, 0.35), (0.2, 0.5), (0.14, 0.64), (0, 0.7)])
    return primitive(buffer, points, 2) | {"targets": [{"POSITION": buffer.add(points * 0.6)}]}


def about_z(*degrees: float) -> list[list[float]]:
    return [[0, 0, np.sin(half), np.cos(half)] for half in np.radians(degrees) / 2]


def clip(buffer: Buffer, name: str, channels: list[tuple[int, str, str, Any]]) -> Json:
    """Each channel is a node, a path, an interpolation, and values for the times 0, 1 and 2."""
    times = buffer.add([0, 1, 2])
    return {"name": name,
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path, _, _) in enumerate(channels)],
            "samplers": [{"input": times, "output": buffer.add(values), "interpolation": way}
                         for _, _, way, values in channels]}


def material(name: str, color: list[float], glow: float = 0) -> Json:
    return {"name": name, "doubleSided": True, "emissiveFactor": [glow * c for c in color],
            "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0}}


def lamp(buffer: Buffer) -> Json:
    foot = lathe([(0, 0), (0.55, 0), (0.55, 0.08), (0.15, 0.2), (0, 0.2)])
    shade = lathe([(0, -0.05), (0.18, 0), (0.25, 0.2), (0.5, 0.55)])
    box = lathe([(0, 0), (0.5, 0), (0.5, 0.6), (0, 0.6)], 4)
    inverse_binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1] for y in range(3)]
    hop = [[0, y, 0] for y in (0, 0, 2, 0, 0.8, 0, -2, 0, 0)]  # Tangent, value, tangent.
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 6, 7]}],
        "nodes": [{"name": "Foot", "mesh": 0, "children": [1]},
                  {"name": "Hip", "children": [2]},
                  {"name": "Knee", "translation": [0, 1, 0], "children": [3]},
                  {"name": "Head", "translation": [0, 1, 0], "children": [4]},
                  {"name": "Shade", "mesh": 1, "rotation": about_z(-60)[0], "children": [5]},
                  {"name": "Bulb", "mesh": 2},
                  {"name": "Neck", "mesh": 3, "skin": 0},
                  {"name": "Box", "mesh": 4, "translation": [0.3, 0, 1.1]}],
        "meshes": [{"primitives": [one]} for one in (
            primitive(buffer, foot, 0), primitive(buffer, shade, 0), bulb(buffer), neck(buffer),
            primitive(buffer, box, 3, 4))],
        "materials": [material("Paint", [0.7, 0.06, 0.04]), material("Steel", [0.5, 0.55, 0.6]),
                      material("Glass", [1, 0.85, 0.3], 0.6), material("Card", [0.45, 0.25, 0.1])],
        "skins": [{"joints": [1, 2, 3], "inverseBindMatrices": buffer.add(inverse_binds)}],
        "animations": [
            clip(buffer, "Bow", [(1, "rotation", "LINEAR", about_z(0, 20, 0)),
                                 (2, "rotation", "LINEAR", about_z(0, -50, 0)),
                                 (3, "rotation", "LINEAR", about_z(0, -35, 0)),
                                 (5, "weights", "LINEAR", [0, 1, 0])]),
            clip(buffer, "Hop", [(0, "translation", "CUBICSPLINE", hop),
                                 (4, "scale", "STEP", [[1] * 3, [1.4] * 3, [1] * 3])])]}


def write_glb(path: Path, document: Json, buffer: Buffer) -> None:
    document = document | {"accessors": buffer.accessors, "bufferViews": buffer.views,
                           "buffers": [{"byteLength": len(buffer.data)}]}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = b"".join(struct.pack("<I4s", len(data), kind) + data
                      for kind, data in ((b"JSON", text), (b"BIN", buffer.data)))
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def main() -> None:
    buffer = Buffer()
    write_glb(Path(__file__).with_name("lamp.glb"), lamp(buffer), buffer)


if __name__ == "__main__":
    main()
