"""The scenes that are timed beside llvmpipe. Another seed gives others of the same kinds.

The Stanford bunny and the textures are read from Debian's glmark2-data package.
"""
import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import meshes

GLMARK = Path("/usr/share/glmark2")
Table = dict[str, Any]


def write_scene(path: Path, **sections: Any) -> None:
    def table(header: str, values: Table) -> str:
        lines = [f"{key} = {json.dumps(value, separators=(', ', ' = '))}\n"
                 for key, value in values.items()]
        return header + "\n" + "".join(lines)

    parts = []
    for name, section in sections.items():
        if name == "material":
            parts += [table(f"[material.{key}]", values) for key, values in section.items()]
        elif isinstance(section, list):
            parts += [table(f"[[{name}]]", values) for values in section]
        else:
            parts.append(table(f"[{name}]", section))
    path.write_text("\n".join(parts))


def write_meshes(out: Path, rng: np.random.Generator) -> None:
    shuffled = meshes.grid(700, 350, meshes.rough_ball(rng))
    shuffled.faces = rng.permutation(shuffled.faces)
    made = {
        "bunny": meshes.read_triangles(GLMARK / "models/bunny.obj"),
        "scan": meshes.grid(1414, 707, meshes.rough_ball(rng)),
        "shuffled": shuffled,
        "needles": meshes.needles(20000, rng),
        "knot": meshes.grid(160, 16, meshes.knot, (8, 1)),
        "ball": meshes.grid(48, 24, meshes.ball, (2, 1)),
        "quad": meshes.grid(1, 1, meshes.panel, (12, 12)),
        "panel": meshes.grid(48, 48, meshes.panel, (8, 8)),
        "column": meshes.grid(64, 24, meshes.column, (2, 4)),
        "hills": meshes.grid(128, 128, meshes.hills(rng), (8, 8)),
        "leaves": meshes.leaves(600, rng),
        "sparks": meshes.sparks(10000, rng),
    }
    for name, mesh in made.items():
        mesh.write(out / f"{name}.obj")
    cloud = meshes.grid(999, 999, meshes.rough_ball(rng)).points
    colors = np.clip(cloud / 2 + 0.5, 0, 1)
    np.savetxt(out / "cloud.obj", np.hstack([cloud, colors]), "v" + " %.6f" * 6)


def write_sprites(out: Path) -> None:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 128)] * 2)
    inside = np.clip(30 * (0.6 * (1 - y * y) - abs(x)), 0, 1)
    green = 0.7 + 0.2 * np.sin(20 * (y - abs(x)))
    glow = np.clip(1 - np.hypot(x, y), 0, 1) ** 2
    sprites = dict(leaf=[green / 3, green, green / 5, inside], spark=[glow] * 3)
    for name, channels in sprites.items():
        Image.fromarray((255 * np.dstack(channels)).astype(np.uint8)).save(out / f"{name}.png")


def make_materials(out: Path, rng: np.random.Generator) -> dict[str, Table]:
    crate, grass, stone, nasa = (str(GLMARK / "textures" / name) for name in (
        "crate-base.png", "terrain-grasslight-512.jpg", "terrain-backgrounddetailed6.jpg",
        "nasa1.png"))
    Image.open(stone).resize((1001, 733)).save(out / "odd.png")
    Image.open(crate).resize((301, 457)).save(out / "odder.png")
    write_sprites(out)
    shiny = dict(specular=[0.8, 0.8, 0.8], power=24.0)
    return dict(
        clay=dict(diffuse=[0.8, 0.6, 0.45], **shiny),
        grass=dict(diffuse_texture=grass, specular_texture=nasa, **shiny),
        stone=dict(diffuse_texture=stone, specular_texture=crate, **shiny),
        wood=dict(diffuse_texture=crate),
        glass=dict(diffuse_texture=nasa, opacity=0.3, **shiny),
        odd=dict(diffuse_texture="odd.png", specular_texture="odder.png", **shiny),
        # Mesa has only the plain filter for alpha.
        leaf=dict(diffuse_texture="leaf.png", alpha="cutout", alpha_filter="plain"),
        spark=dict(diffuse_texture="spark.png", diffuse=[0.5, 0.25, 0.1], lit=False, blend="add"),
        land=dict(diffuse_texture=grass, filter="anisotropic", stage=[dict(
            texture=stone, op="modulate2x", filter="anisotropic", uv_scale=[4, 4])]),
        **{f"paint{i}": dict(diffuse=rng.uniform(0.2, 1, 3).tolist(), **shiny,
                             diffuse_texture=(crate, grass, stone, nasa)[i % 4])
           for i in range(200)})


def near(rng: np.random.Generator, values: list[float], spread: float) -> Any:
    return np.round(np.array(values) + rng.uniform(-spread, spread, len(values)), 3).tolist()


def make_lights(rng: np.random.Generator, count: int, reach: float) -> list[Table]:
    lights: list[Table] = [
        dict(type="directional", direction=near(rng, [-0.5, -0.8, -0.7], 0.2), diffuse=0.7)]
    for i in range(1, count):
        place = [rng.uniform(-reach, reach), 3, 1.5 - rng.uniform(0, 2 * reach - 2)]
        lights.append(dict(type="point", position=near(rng, place, 0.5),
                           diffuse=near(rng, [0.6] * 3, 0.35), attenuation=[1, 0.05, 0.03]))
        if i % 2 == 0:
            lights[-1] |= dict(type="spot", direction=near(rng, [0, -1, -0.4], 0.15),
                               inner_angle=40.0, outer_angle=90.0)
    return lights


def thing(mesh: str, material: str, **placement: Any) -> Table:
    return dict(mesh=mesh + ".obj", material=material, cull="back") | placement


def ground(size: float, y: float, mesh: str = "panel", material: str = "grass") -> Table:
    return thing(mesh, material, rotate=[-90, 0, 0], scale=size, translate=[0, y, 0])


def make_hall(rng: np.random.Generator) -> list[Table]:
    return [
        ground(24, 0),
        thing("panel", "stone", rotate=[90, 0, 0], scale=24, translate=[0, 6, 0]),
        thing("panel", "wood", scale=24, translate=[0, 0, -23]),
        *(thing("panel", "wood", rotate=[0, -90 * side, 0], scale=24, translate=[9 * side, 0, 0])
          for side in (-1, 1)),
        *(thing("column", "stone", translate=[x, 0, int(z) * 2.5 - 21])
          for z in rng.permutation(18) for x in (-6, -2.5, 2.5, 6))]


def write_workloads(out: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    write_meshes(out, rng)
    materials = make_materials(out, rng)

    def scene(name: str, objects: list[Table], eye: list[float], target: Any = (0, 0, 0),
              lights: tuple[int, float] = (3, 1), shading: str = "gouraud", fov: float = 45,
              **image: int) -> None:
        write_scene(
            out / f"{name}.toml",
            image=dict(width=1920, height=1080, background=[0.12, 0.14, 0.2]) | image,
            camera=dict(position=near(rng, eye, 0.1), target=target, fov=fov, near=0.1, far=200),
            lighting=dict(shading=shading, ambient=0.2), light=make_lights(rng, *lights),
            material={each["material"]: materials[each["material"]] for each in objects},
            object=objects)

    close, knot, hall = [0.6, 0.5, 2.8], [thing("knot", "stone"), ground(6, -1)], make_hall(rng)
    crowd = [thing("knot", "stone", translate=near(rng, [2 * x - 19, 0, -2 * z], 0.2),
                   rotate=[0, rng.uniform(-90, 90), 0])
             for z in rng.permutation(20).tolist() for x in range(20)]
    shells = [thing("ball", "glass", scale=1.1 + 0.1 * i) for i in range(6)]
    beads = [thing("ball", f"paint{i}", scale=0.12, translate=near(rng, [0, 0, 0], 1))
             for i in range(200)]

    scene("thumbnail", knot[:1], close, width=256, height=256, samples=4)
    scene("knot", knot, close)
    scene("knot-phong", knot, close, shading="phong")
    scene("glass", knot + shells, [0.6, 0.5, 3.6])
    for name in ("bunny", "scan"):
        scene(name, [thing(name, "clay")], close)
    for name in ("shuffled", "needles"):
        scene(name, [thing(name, "clay", cull="none")], close)
    scene("odd-maps", [thing("knot", "odd"), ground(6, -1, material="odd")], close)
    scene("materials", beads, close)
    scene("crowd", crowd + [ground(45, -1)], [0, 6, 7], (0, 0, -9), (8, 12))
    for name, samples in (("hall", 1), ("hall-msaa", 4)):
        scene(name, hall, [0.8, 1.7, 14], (-1, 2.4, 0), (8, 6), fov=65, samples=samples)
    bushes = [thing("leaves", "leaf", cull="none", translate=near(rng, [x - 3, 0, -1.5 * z], 0.3))
              for z in range(5) for x in range(7)]
    scene("foliage", [ground(12, -1)] + bushes, [0, 1, 4])
    scene("terrain", [ground(30, -1, "hills", "land")], [0, 1.5, 14], (0, -1, 0))
    scene("particles", knot + [thing("sparks", "spark")], [0.3, 0.3, 3.6])
    scene("points", [thing("cloud", "clay", point_size=2)], close)
    wall = thing("quad", "stone", scale=20, translate=[0, 0, -6])
    scene("fill-4k", [ground(20, 0, "quad"), wall], [0, 1.5, 5], (0, 0.5, 0), (1, 1),
          width=3840, height=2160)
