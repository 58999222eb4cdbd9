"""Two small models as plain data, which a test can edit and then save in many ways."""
import copy
import io
import json
import math
import random
import struct
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Model = dict[str, Any]


def ball(rings: int, radius: float = 1) -> Model:
    """Its quads are flat, and their texture coordinates are no affine map of them."""
    uv = np.array([[u / rings / 2, v / rings] for v in range(rings + 1)
                   for u in range(2 * rings + 1)])
    around, down = 2 * math.pi * uv[:, 0] + 0.1, math.pi * uv[:, 1]
    normals = np.stack(
        [np.sin(down) * np.cos(around),
         np.cos(down), np.sin(down) * np.sin(around)], 1)
    row = 2 * rings + 1
    uv[:row, 0] = uv[-row:, 0] = 0.5
    quads = [[i, i + 1, i + row + 1, i + row] for i in range(rings * row) if i % row < 2 * rings]
    return {
        "quads": quads, "targets": {}, "POSITION": radius * normals, "NORMAL": normals,
        "TEXCOORD_0": uv}


def picture(seed: int) -> Image.Image:
    return Image.frombytes("RGB", (8, 8), random.Random(seed).randbytes(192))


def turn(angle: float) -> list[float]:
    return [0, 0, math.sin(angle / 2), math.cos(angle / 2)]


def knight() -> Model:
    """All but its hull is out of sight, inside that. A name that starts with ? is not saved."""
    heart, cape = ball(24, 0.5), ball(4, 0.2)
    height = heart["TEXCOORD_0"][:, 1:]
    heart |= {
        "TEXCOORD_1": heart["TEXCOORD_0"] / 2, "COLOR_0": abs(heart["NORMAL"]),
        "JOINTS_0": 0 * height + [0, 1, 0, 0], "WEIGHTS_0": height * [1, -1, 0, 0] + [0, 1, 0, 0]}
    cape["targets"] = {
        "Wind": cape["POSITION"] * [0.1, 0, 0], "Fold": cape["POSITION"] * [0, 0.2, 0]}
    times = np.arange(31) / 30
    wave = np.array([[0, 0], [1, 0], [0, 1], [0, 0.0]])
    return {
        "meshes": {"hull": [ball(8) | {"material": "stone"}],
                   "heart": [heart | {"material": "steel"}],
                   "cape": [cape | {"material": "cloth"}, ball(3, 0.1) | {"material": "steel"}],
                   "stud": [ball(3, 0.05) | {"material": "?"}]},
        "nodes": {"hull": {"mesh": "hull"},
                  "Heart": {"mesh": "heart", "skin": 0},
                  "Hips": {"translation": [0, -0.25, 0]},
                  "Spine": {"parent": "Hips", "translation": [0, 0.5, 0]},
                  "Cape": {"parent": "Spine", "mesh": "cape", "rotation": turn(0.3)},
                  "Socket": {"parent": "Hips", "translation": [0.123456789, 0, 0]},
                  "?1": {"mesh": "stud", "translation": [0.1, 0, 0]},
                  "?2": {"mesh": "stud", "translation": [0, 0.1, 0]}},
        "images": dict(color=picture(1), bumps=picture(2), metal=picture(3), coat=picture(4)),
        "materials": {
            "stone": {"normalTexture": {"index": "bumps"},
                      "pbrMetallicRoughness": {"baseColorTexture": {"index": "color"},
                                               "metallicRoughnessTexture": {"index": "metal"}}},
            "steel": {
                "pbrMetallicRoughness": {"roughnessFactor": 0.312345678},
                "extensions": {"KHR_materials_clearcoat": {"clearcoatTexture": {"index": "coat"}}}},
            "cloth": {"doubleSided": True},
            "?": {"emissiveFactor": [0.5, 0, 0]}},
        "sampler": {},
        "clips": {"Walk": {("Spine", "rotation"): [times, np.array([turn(t) for t in times])],
                           ("Hips", "translation"): [times, times[:, None] * [0, 0, 0.7]]},
                  "Wave": {("Cape", "weights"): [times[::10], wave],
                           ("?1", "rotation"): [times[::30], np.array([turn(0), turn(1)])]}}}


class Saver:
    """A seed other than 0 shuffles every list."""

    def __init__(self, seed: int = 0, decimals: int | None = None, diagonal: int = 0,
                 split: bool = False, image_mode: str = "RGB") -> None:
        self.seed, self.decimals, self.diagonal = seed, decimals, diagonal
        self.split, self.image_mode = split, image_mode
        self.random = random.Random(seed)
        self.bytes = b""
        self.views: list[Model] = []
        self.accessors: list[Model] = []

    def order(self, items: Any) -> list[Any]:
        return self.random.sample(list(items), len(items)) if self.seed else list(items)

    def rounded(self, values: Any) -> Any:
        return values if self.decimals is None else np.round(values, self.decimals)

    def png(self, image: Image.Image) -> bytes:
        file = io.BytesIO()
        image.convert(self.image_mode).save(file, "PNG", compress_level=self.seed % 9)
        return file.getvalue()

    def elements(self, mesh: Model) -> tuple[list[int], Any]:
        """The vertices to write, and the triangles that they make."""
        quads = [quad[self.diagonal:] + quad[:self.diagonal] for quad in mesh["quads"]]
        corners = np.array(self.order([t for a, b, c, d in quads
                                       for t in ([a, b, c], [c, d, a])])).ravel()
        if self.split:
            return list(corners), np.arange(len(corners))
        vertices = self.order(range(len(mesh["POSITION"])))
        return vertices, np.argsort(vertices)[corners]

    def view(self, data: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.bytes), "byteLength": len(data)})
        self.bytes += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def accessor(self, values: Any, whole: bool = False) -> int:
        values = np.array(values).reshape(len(values), -1)
        data = values.astype("<u2") if whole else self.rounded(values).astype("<f4")
        self.accessors.append({
            "bufferView": self.view(data.tobytes()), "componentType": 5123 if whole else 5126,
            "count": len(values), "type": {1: "SCALAR",
                                           16: "MAT4"}.get(data.shape[1], f"VEC{data.shape[1]}")})
        return len(self.accessors) - 1

    def gltf(self, model: Model, path: Path) -> None:
        model = copy.deepcopy(model)
        names = {
            key: self.order(model[key])
            for key in ("meshes", "nodes", "images", "materials", "clips")}

        def named(name: str) -> Model:
            return {} if name.startswith("?") else {"name": name}

        def numbered(value: Any) -> Any:
            if isinstance(value, dict):
                return {
                    key: names["images"].index(one) if key == "index" else numbered(one)
                    for key, one in value.items()}
            return self.rounded(np.array(value)).tolist() if isinstance(value,
                                                                        (float, list)) else value

        def primitive(mesh: Model) -> Model:
            vertices, corners = self.elements(mesh)
            return {
                "attributes": {
                    key: self.accessor(mesh[key][vertices], key == "JOINTS_0") for key in mesh
                    if key.isupper()}, "indices": self.accessor(corners, True),
                "material": names["materials"].index(mesh["material"]),
                "targets": [{"POSITION": self.accessor(moves[vertices])}
                            for moves in mesh["targets"].values()]}

        def node(name: str) -> Model:
            own = {
                key: value for key, value in model["nodes"][name].items()
                if key not in ("parent", "in_scene")}
            if "mesh" in own:
                own["mesh"] = names["meshes"].index(own["mesh"])
            children = [
                i for i, other in enumerate(names["nodes"])
                if model["nodes"][other].get("parent") == name]
            return named(name) | dict(numbered(own)) | {"children": children}

        def clip(name: str) -> Model:
            keys = self.order(model["clips"][name].items())
            channels = [{"sampler": i, "target": {"node": names["nodes"].index(part), "path": what}}
                        for i, ((part, what), _) in enumerate(keys)]
            samplers = [{"input": self.accessor(times), "interpolation": (way or ["LINEAR"])[0],
                         "output": self.accessor(values.ravel() if what == "weights" else values)}
                        for (_, what), (times, values, *way) in keys]
            return named(name) | {"channels": channels, "samplers": samplers}

        def mesh(primitives: list[Model]) -> Model:
            return {"primitives": [primitive(one) for one in self.order(primitives)],
                    "extras": {"targetNames": list(primitives[0]["targets"])}}

        def is_root(own: Model) -> bool:
            return bool(own.get("in_scene", "parent" not in own))

        def image(name: str) -> Model:
            data = self.png(model["images"][name])
            if path.suffix == ".glb":
                return {"bufferView": self.view(data), "mimeType": "image/png"}
            path.with_name(name + ".png").write_bytes(data)
            return {"uri": name + ".png"}

        path.parent.mkdir(parents=True, exist_ok=True)
        binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1] for y in (0.25, -0.25)]
        roots = [i for i, name in enumerate(names["nodes"]) if is_root(model["nodes"][name])]
        file: Model = {
            "asset": {"version": "2.0"},
            "samplers": [model["sampler"]],
            "images": [image(name) for name in names["images"]],
            "textures": [{"source": i, "sampler": 0} for i in range(len(names["images"]))],
            "materials": [named(name) | numbered(model["materials"][name])
                          for name in names["materials"]],
            "meshes": [mesh(model["meshes"][name]) for name in names["meshes"]],
            "nodes": [node(name) for name in names["nodes"]],
            "animations": [clip(name) for name in names["clips"]],
            "skins": [{"joints": [names["nodes"].index(name) for name in ("Hips", "Spine")],
                       "inverseBindMatrices": self.accessor(binds)}],
            "scenes": [{"nodes": roots}],
            "bufferViews": self.views,
            "accessors": self.accessors,
            "buffers": [{"byteLength": len(self.bytes)}]}
        if path.suffix == ".glb":
            text = json.dumps(file).encode()
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack(
                "<I4s", len(self.bytes), b"BIN") + self.bytes
            path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        else:
            file["buffers"][0]["uri"] = path.stem + ".bin"
            path.with_suffix(".bin").write_bytes(self.bytes)
            path.write_text(json.dumps(file, indent=1))

    def obj(self, model: Model, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        lines, first = [f"mtllib {path.stem}.mtl"], 1
        for name, mesh in self.order(model["parts"].items()):
            vertices, corners = self.elements(mesh)
            lines += [f"o {name}", f"usemtl {mesh['material']}"]
            for word, key in (("v", "POSITION"), ("vt", "TEXCOORD_0"), ("vn", "NORMAL")):
                lines += [
                    word + "".join(f" {x:.{self.decimals or 6}f}" for x in row)
                    for row in mesh[key][vertices]]
            lines += [
                "f" + "".join(f" {i}/{i}/{i}" for i in row)
                for row in corners.reshape(-1, 3) + first]
            first += len(vertices)
        path.write_text("\n".join(lines) + "\n")
        path.with_suffix(".mtl").write_text("".join(
            f"newmtl {name}\n" + "".join(f"{word} {value}\n"
                                         for word, value in self.order(statements.items()))
            for name, statements in self.order(model["materials"].items())))
        for name, image in model["images"].items():
            path.with_name(name + ".png").write_bytes(self.png(image))


def chest() -> Model:
    """The same in the terms of OBJ and MTL."""
    return {
        "parts": {
            "hull": ball(8) | {"material": "stone"}, "lid": ball(24, 0.5) | {"material": "steel"},
            "lock": ball(4, 0.1) | {"material": "stone"}},
        "materials": {
            "stone": {"Kd": "1 1 1", "map_Kd": "color.png", "norm": "bumps.png"},
            "steel": {"Kd": "0.5 0.5 0.5", "d": "1", "Ni": "1.4", "map_Bump": "-bm 2 metal.png"}},
        "images": {"color": picture(1), "bumps": picture(2), "metal": picture(3)}}
