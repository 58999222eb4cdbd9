"""A Gouraud rasterizer as a student would write it from docs/assignment/conventions.md.

It shares no code with the project. planted.py changes its text to give it mistakes, so a line that
is quoted there must stay as it is.
"""
import math
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Array = Any
Table = dict[str, Any]


def vec(value: Any) -> Array:
    return np.zeros(3) + np.array(value, dtype=float)


def unit(v: Array) -> Array:
    return v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-12)


def dot(a: Array, b: Array) -> Array:
    return np.sum(a * b, axis=-1, keepdims=True)


def read_obj(path: Path) -> tuple[Array, Array, Array, Array]:
    lists: dict[str, list[list[str]]] = {"v": [], "vt": [], "vn": [], "f": []}
    for line in path.read_text().splitlines():
        keyword, *words = line.split() or [""]
        lists.get(keyword, []).append(words)
    vertices = np.array(lists["v"], dtype=float)
    uvs = np.array(lists["vt"] or [["0", "0"]] * len(vertices), dtype=float)
    faces = np.array([[int(corner.split("/")[0]) - 1 for corner in f] for f in lists["f"]])
    return vertices, uvs, np.array(lists["vn"], dtype=float), faces


def rotation(axis: int, degrees: float) -> Array:
    angle = math.radians(degrees)
    i, j = (axis + 1) % 3, (axis + 2) % 3
    m = np.eye(4)
    m[i, i] = m[j, j] = math.cos(angle)
    m[j, i], m[i, j] = math.sin(angle), -math.sin(angle)
    return m


def model_matrix(thing: Table) -> Array:
    scale = np.diag([*vec(thing.get("scale", 1)), 1])
    rx, ry, rz = (rotation(i, a) for i, a in enumerate(thing.get("rotate", [0, 0, 0])))
    move = np.eye(4)
    move[:3, 3] = thing.get("translate", [0, 0, 0])
    return move @ rz @ ry @ rx @ scale


def view_matrix(camera: Table) -> Array:
    eye, up = vec(camera["position"]), vec(camera.get("up", [0, 1, 0]))
    back = unit(eye - vec(camera["target"]))
    right = unit(np.cross(up, back))
    view = np.eye(4)
    view[:3, :3] = [right, np.cross(back, right), back]
    view[:3, 3] = -view[:3, :3] @ eye
    return view


def projection_matrix(camera: Table, aspect: float) -> Array:
    near, far = camera["near"], camera["far"]
    if camera.get("projection") == "orthographic":
        k = 2 / camera["height"]
        return np.array([[k / aspect, 0, 0, 0], [0, k, 0, 0],
                         [0, 0, -1 / (far - near), -near / (far - near)], [0, 0, 0, 1]])
    f = 1 / math.tan(math.radians(camera.get("fov", 45)) / 2)
    return np.array([[f / aspect, 0, 0, 0], [0, f, 0, 0],
                     [0, 0, far / (near - far), near * far / (near - far)], [0, 0, -1, 0]])


def light_vertices(scene: Table, material: Table, view: Array, p: Array, n: Array,
                   md: Array) -> tuple[Array, Array]:
    if not material.get("lit", True):
        return md + 0 * p, 0 * p
    ma = vec(material["ambient"]) if "ambient" in material else md
    ms = vec(material.get("specular", 0))
    global_ambient = vec(scene.get("lighting", {}).get("ambient", 0))
    diffuse = vec(material.get("emissive", 0)) + ma * global_ambient + 0 * p
    specular = 0 * p
    to_eye = unit(-p)
    for light in scene.get("light", []):
        axis = unit(view[:3, :3] @ vec(light.get("direction", [0, 0, -1])))
        to_light = -axis
        reach: Array = 1.0
        if light["type"] != "directional":
            offset = (view @ [*light["position"], 1])[:3] - p
            d = np.linalg.norm(offset, axis=1, keepdims=True)
            to_light = offset / d
            a0, a1, a2 = light.get("attenuation", [1, 0, 0])
            reach = (d <= light.get("range", math.inf)) / (a0 + a1 * d + a2 * d * d)
        if light["type"] == "spot":
            inner, outer = (math.cos(math.radians(light[key]) / 2)
                            for key in ("inner_angle", "outer_angle"))
            ramp = np.clip((dot(-to_light, axis) - outer) / (inner - outer), 0, 1)
            reach = reach * ramp ** light.get("falloff", 1)
        ld = vec(light.get("diffuse", 1))
        ls = vec(light.get("specular", ld))
        n_dot_l = dot(n, to_light)
        half = unit(to_light + to_eye)
        shine = np.maximum(dot(n, half), 0) ** material.get("power", 32) * (n_dot_l > 0)
        diffuse += reach * ma * vec(light.get("ambient", 0))
        diffuse += reach * md * ld * np.maximum(n_dot_l, 0)
        specular += reach * ms * ls * shine
    return np.clip(diffuse, 0, 1), np.clip(specular, 0, 1)


def sample(texture: Array, uv: Array) -> Array:
    rows, columns = texture.shape[:2]
    x, y = uv[:, :1] * columns - 0.5, (1 - uv[:, 1:]) * rows - 0.5
    fx, fy = x - np.floor(x), y - np.floor(y)

    def texel(right: int, down: int) -> Array:
        i, j = np.floor(x[:, 0]).astype(int) + right, np.floor(y[:, 0]).astype(int) + down
        return texture[j % rows, i % columns]

    upper = (1 - fx) * texel(0, 0) + fx * texel(1, 0)
    lower = (1 - fx) * texel(0, 1) + fx * texel(1, 1)
    return (1 - fy) * upper + fy * lower


def clip_near(triangle: Array) -> list[Array]:
    """A vertex is a row of clip x, y, z and w, then D, S and uv."""
    if (triangle[:, 2] >= 0).all():
        return [triangle]
    kept = []
    for start, end in zip(triangle, np.roll(triangle, -1, axis=0)):
        if start[2] >= 0:
            kept.append(start)
        if (start[2] >= 0) != (end[2] >= 0):
            kept.append(start + start[2] / (start[2] - end[2]) * (end - start))
    return [np.array([kept[0], kept[i - 1], kept[i]]) for i in range(2, len(kept))]


def draw_triangle(triangle: Array, cull: str, texture: Array, image: Array, depths: Array) -> None:
    height, width = depths.shape
    w = triangle[:, 3]
    xs = (1 + triangle[:, 0] / w) * width / 2
    ys = (1 - triangle[:, 1] / w) * height / 2
    area = (xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0])
    if not abs(area) > 0 or (cull == "back" and area > 0):
        return
    left, top = max(math.floor(xs.min()), 0), max(math.floor(ys.min()), 0)
    right, bottom = min(math.ceil(xs.max()), width), min(math.ceil(ys.max()), height)
    if left >= right or top >= bottom:
        return
    row, column = np.indices((bottom - top, right - left)).reshape(2, -1) + [[top], [left]]
    px, py = column[:, None] + 0.5, row[:, None] + 0.5

    # Edge i lies opposite vertex i.
    x0, y0 = xs[[1, 2, 0]], ys[[1, 2, 0]]
    dx, dy = (xs[[2, 0, 1]] - x0) / area, (ys[[2, 0, 1]] - y0) / area
    weights = dx * (py - y0) - dy * (px - x0)
    top_left = (dy < 0) | ((dy == 0) & (dx > 0))
    inside = np.where(top_left, weights >= -1e-12, weights > 1e-12).all(axis=1)
    depth = weights @ (triangle[:, 2] / w)
    seen = inside & (depth <= depths[row, column])
    if not seen.any():
        return
    row, column, weights = row[seen], column[seen], weights[seen]
    depths[row, column] = depth[seen]

    corrected = weights / w
    corrected = corrected / corrected.sum(axis=1, keepdims=True)
    values = corrected @ triangle[:, 4:]
    texel = 1 if texture is None else sample(texture, values[:, 6:])
    image[row, column] = np.clip(values[:, :3] * texel + values[:, 3:6], 0, 1)


def render(path: Path) -> Array:
    scene = tomllib.loads(path.read_text())
    width, height = scene["image"]["width"], scene["image"]["height"]
    image = np.zeros((height, width, 3)) + vec(scene["image"].get("background", 0))
    depths = np.ones((height, width))
    view = view_matrix(scene["camera"])
    projection = projection_matrix(scene["camera"], width / height)

    for thing in scene["object"]:
        material = scene["material"][thing["material"]]
        vertices, uvs, normals, faces = read_obj(path.parent / thing["mesh"])
        texture = None
        if "diffuse_texture" in material:
            with Image.open(path.parent / material["diffuse_texture"]) as file:
                texture = np.array(file.convert("RGB")) / 255

        model = model_matrix(thing)
        to_view = view @ model
        p = np.c_[vertices[:, :3], np.ones(len(vertices))] @ to_view.T
        n = unit(normals @ np.linalg.inv(to_view[:3, :3]))
        md = vertices[:, 3:] if vertices.shape[1] == 6 else vec(material.get("diffuse", 1))
        diffuse, specular = light_vertices(scene, material, view, p[:, :3], n, md)
        table = np.c_[p @ projection.T, diffuse, specular, uvs * material.get("uv_scale", 1)]
        for face in faces:
            for triangle in clip_near(table[face]):
                draw_triangle(triangle, thing.get("cull", "none"), texture, image, depths)

    return np.floor(255 * image + 0.5).astype(int).astype(np.uint8)
